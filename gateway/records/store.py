"""Where records lie: `FOLDER/SERVICE/DAY/CALL.jsonl`, with the day in UTC."""

import contextlib
import os
import re
import secrets
import string
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from gateway.service.types import Service

VERSION = 1
HEADER, FOOTER = "record", "record_end"

_CALL_ID = re.compile(r"[0-9]{8}T[0-9]{6}-[a-z]{10}")


def new_call_id() -> str:
    """Sorts by time and names its own day. Letters keep it from looking like a card number."""
    letters = "".join(secrets.choice(string.ascii_lowercase) for _ in range(10))
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{letters}"


def folder_of(service: Service) -> Path:
    if folder := service.settings.records.folder:
        return service.folder / folder.expanduser() / service.name
    if named := os.environ.get("HOLDLESS_RECORDS"):
        return Path(named).expanduser() / service.name
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    return state / "holdless" / "calls" / service.name


def path_of(folder: Path, call_id: str) -> Path:
    return folder / call_id[:8] / f"{call_id}.jsonl"


def recording_of(record: Path) -> Path:
    return record.with_suffix(".wav")


def find(folders: Iterable[Path], call_id: str) -> Path | None:
    if not _CALL_ID.fullmatch(call_id):
        return None
    return next(filter(Path.is_file, (path_of(folder, call_id) for folder in folders)), None)


def newest_first(folder: Path, before: str | None = None) -> Iterator[Path]:
    for day in sorted(_days(folder), reverse=True):
        if not before or day.name <= before:
            # Plain names, as a search walks thousands and paths cost more than reading them.
            for name in sorted(_names(day), reverse=True):
                call_id = name.removesuffix(".jsonl")
                is_record = call_id != name and _CALL_ID.fullmatch(call_id)
                if is_record and (not before or call_id < before):
                    yield day / name


def expire(folder: Path, keep_seconds: float) -> None:
    """Delete the records and recordings last written longer ago than that, and nothing else."""
    cutoff = time.time() - keep_seconds
    last_day = f"{datetime.fromtimestamp(max(0, cutoff), UTC):%Y%m%d}"
    for day in _days(folder):
        if day.name > last_day:
            continue
        for path in _files(day):
            with contextlib.suppress(OSError):
                if path.stat().st_mtime < cutoff:
                    path.unlink()
        if day.name < last_day:
            with contextlib.suppress(OSError):
                day.rmdir()


def _days(folder: Path) -> Iterator[Path]:
    return folder.glob("[0-9]" * 8)


def _names(day: Path) -> list[str]:
    try:
        return os.listdir(day)  # noqa: PTH208
    except OSError:  # It has just expired.
        return []


def _files(day: Path) -> Iterator[Path]:
    ours = (path for path in day.glob("*") if path.suffix in (".jsonl", ".wav"))
    return (path for path in ours if _CALL_ID.fullmatch(path.stem))
