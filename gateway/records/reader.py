"""Reading records: finished, still being written, or cut short by a crash. Every call blocks."""

import contextlib
import fcntl
import heapq
import math
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from gateway.errors import GatewayError
from gateway.records import overview, store
from gateway.records.lines import Json, is_event, parse
from gateway.records.search import Query

SCANNED_BYTES = 16 * 1024 * 1024
"""How much of a record a search or a summary reads, besides its end."""
_TAIL_BYTES = 256 * 1024
_HEADER_FIELDS = {"id", "service", "transport", "caller", "dialled", "started"}
_NOT_LISTED = ("variables", "writes")


class UnreadableRecord(GatewayError):
    pass


@dataclass(frozen=True, slots=True)
class Page:
    calls: list[Json]
    next: str | None
    """The `before` that goes on from here, unless every record has been looked at."""


def list_calls(folders: Iterable[Path], limit: int, before: str | None = None) -> list[Json]:
    """Summaries of the newest calls, leaving out files that are not records."""
    return find_calls(folders, Query(""), limit, before).calls


def find_calls(
    folders: Iterable[Path],
    query: Query,
    limit: int,
    before: str | None = None,
    seconds: float = math.inf,
) -> Page:
    """The newest calls that match, or as many as were found in that time."""
    deadline, calls, last = time.monotonic() + seconds, list[Json](), None
    sorted_paths = (store.newest_first(folder, before) for folder in folders)
    for path in heapq.merge(*sorted_paths, key=lambda path: path.name, reverse=True):
        if last and (len(calls) == limit or time.monotonic() >= deadline):
            break
        last = path
        with contextlib.suppress(UnreadableRecord):
            if row := RecordReader(path).row(query):
                calls.append(row)
    else:
        last = None
    calls.sort(key=lambda call: str(call["started"]), reverse=True)
    return Page(calls, last.stem if last else None)


class RecordReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0

    def summary(self) -> Json:
        """The header, overview and footer, with `state` (live, ended or cut) and `audio`."""
        return self._summary(*self._scan())

    def row(self, query: Query) -> Json | None:
        """The summary for a list, with the sentence that was `found`, if the call matches."""
        data, live = self._scan()
        found = query.found_in(data) if query else ""
        if found is None:
            return None
        row = {k: v for k, v in self._summary(data, live).items() if k not in _NOT_LISTED}
        return row | {"found": found} if found else row

    def whole(self) -> Json:
        return self.summary() | {"events": self.news()[0]}

    def news(self) -> tuple[list[Json], bool]:
        """The events written since this was last called, and whether more may come."""
        with self._open() as file:
            live = _is_being_written(file)
            file.seek(self._offset)
            data = file.read()
        if live:
            data = data[: data.rfind(b"\n") + 1]
        self._offset += len(data)
        return list(filter(is_event, parse(data.splitlines()))), live

    def _scan(self) -> tuple[bytes, bool]:
        with self._open() as file:
            live = _is_being_written(file)
            if os.fstat(file.fileno()).st_size <= SCANNED_BYTES + _TAIL_BYTES:
                return file.read(), live
            start = file.read(SCANNED_BYTES)
            file.seek(-_TAIL_BYTES, os.SEEK_END)
            return start + b"\n" + file.read(), live

    def _summary(self, data: bytes, live: bool) -> Json:
        first, *lines = data.split(b"\n")
        header = self._header(first)
        last = next(parse(reversed(lines)), {})
        ended = last.get("type") == store.FOOTER
        events = filter(is_event, parse(filter(overview.CONCERNS.search, lines)))
        footer = {name: value for name, value in last.items() if ended and name != "type"}
        return {
            **header,
            "seconds": last["t"] if is_event(last) else 0,
            "reason": None,
            **overview.overview(events, live=live and not ended),
            **footer,
            "state": "ended" if ended else "live" if live else "cut",
            "audio": store.recording_of(self._path).is_file(),
        }

    def _open(self) -> BinaryIO:
        try:
            return self._path.open("rb")
        except OSError as error:
            raise UnreadableRecord(f"Cannot read {self._path.name}: {error.strerror}.") from None

    def _header(self, line: bytes) -> Json:
        header = next(parse([line]), {})
        if header.pop("type", None) != store.HEADER:
            raise UnreadableRecord(f"{self._path.name} is not a call record.")
        if header.get("version") != store.VERSION:
            raise UnreadableRecord(f"{self._path.name} was written by a newer Holdless.")
        if not header.keys() >= _HEADER_FIELDS:
            raise UnreadableRecord(f"The first line of {self._path.name} is damaged.")
        return header


def _is_being_written(file: BinaryIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(file, fcntl.LOCK_UN)
    return False
