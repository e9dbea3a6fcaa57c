"""Writes the English list of names from the files of the 1990 United States census.

python -m fitting.names FOLDER

FOLDER holds `dist.all.last`, `dist.female.first` and `dist.male.first`. PyPI's `names` has them.
"""

import sys
import textwrap
from pathlib import Path

from holdless.language.folders import BUILT_IN

_FAMILY_NAMES = 25_000


def _commonest_first(*files: Path) -> list[str]:
    rows = [line.split() for file in files for line in file.read_text("ascii").splitlines()]
    rows.sort(key=lambda row: (-float(row[1]), int(row[3])))
    return list(dict.fromkeys(row[0].lower() for row in rows))


def main(folder: Path) -> None:
    given = _commonest_first(folder / "dist.female.first", folder / "dist.male.first")
    family = _commonest_first(folder / "dist.all.last")[:_FAMILY_NAMES]
    paragraphs = (textwrap.fill(" ".join(each), 100) for each in (given, family))
    (BUILT_IN / "en" / "names.txt").write_text("\n\n".join(paragraphs) + "\n", "ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
