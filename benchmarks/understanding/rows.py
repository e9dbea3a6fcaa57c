"""What each part reads and reports."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None
    """None for a figure that has no target."""


def share(count: int, total: int) -> str:
    return f"{count / max(total, 1):.1%} ({count} of {total})"


def manifest(folder: Path, name: str = "manifest.tsv") -> list[dict[str, str]]:
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
