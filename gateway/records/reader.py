"""Reading records: finished, still being written, or cut short by a crash. Every call blocks."""

import contextlib
import fcntl
import heapq
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from gateway.errors import GatewayError
from gateway.records import store

_TAIL_BYTES = 16 * 1024
_HEADER_FIELDS = {"id", "service", "transport", "caller", "dialled", "started"}

Json = dict[str, Any]


class UnreadableRecord(GatewayError):
    pass


def list_calls(folders: Iterable[Path], limit: int, before: str | None = None) -> list[Json]:
    """Summaries of the newest calls, leaving out files that are not records."""
    sorted_paths = (store.newest_first(folder, before) for folder in folders)
    summaries: list[Json] = []
    for path in heapq.merge(*sorted_paths, key=lambda path: path.name, reverse=True):
        with contextlib.suppress(UnreadableRecord):
            summaries.append(RecordReader(path).summary())
        if len(summaries) == limit:
            break
    return sorted(summaries, key=lambda call: str(call["started"]), reverse=True)


class RecordReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0

    def summary(self) -> Json:
        """The header, with `state` (live, ended or cut), `seconds`, `reason` and `audio`."""
        with self._open() as file:
            live = _is_being_written(file)
            header = self._header(file)
            file.seek(max(file.tell(), os.fstat(file.fileno()).st_size - _TAIL_BYTES))
            last = (_parse(file.read()) or [{}])[-1]
        ended = last.get("type") == store.FOOTER
        if ended and "outcome" in last:
            header["outcome"] = last["outcome"]
        return header | {
            "state": "ended" if ended else "live" if live else "cut",
            "seconds": last.get("seconds" if ended else "t", 0),
            "reason": last.get("reason") if ended else None,
            "audio": store.recording_of(self._path).is_file(),
        }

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
        return [line for line in _parse(data) if isinstance(line.get("t"), int | float)], live

    def _open(self) -> BinaryIO:
        try:
            return self._path.open("rb")
        except OSError as error:
            raise UnreadableRecord(f"Cannot read {self._path.name}: {error.strerror}.") from None

    def _header(self, file: BinaryIO) -> Json:
        header = (_parse(file.readline(1024 * 1024)) or [{}])[0]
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


def _parse(data: bytes) -> list[Json]:
    lines = []
    for raw in data.splitlines():
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(line := json.loads(raw), dict) and "type" in line:
                lines.append(line)
    return lines
