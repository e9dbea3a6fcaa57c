"""How many calls each worker holds for each service, in memory that all workers share."""

import fcntl
import mmap
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

_PID, _WARMING, _CALLS = 0, 1, 2


@dataclass(frozen=True, slots=True)
class Worker:
    """One process's place among those that serve a port."""

    index: int = 0
    count: int = 1
    table: Path | None = None
    """The file behind the shared memory. A lone worker needs none."""
    replacement: bool = False
    """It takes a dead worker's place, and so listens only once it is warm."""


class Occupancy:
    """A row for each worker. The lock dies with its holder, so a killed worker blocks nobody."""

    def __init__(self, services: Sequence[str], worker: Worker) -> None:
        self._column = {name: _CALLS + offset for offset, name in enumerate(services)}
        self._row = worker.index
        self._file = worker.table.open("r+b") if worker.table else tempfile.TemporaryFile()  # noqa: SIM115
        shape = (worker.count, _CALLS + len(services))
        self._file.truncate(shape[0] * shape[1] * 8)
        self._table = np.frombuffer(mmap.mmap(self._file.fileno(), 0), np.int64).reshape(shape)

    def calls(self, service: str | None = None) -> int:
        columns = slice(_CALLS, None) if service is None else self._column[service]
        return int(self._table[:, columns].sum())

    def has_room(self, service: str, limit: int, overall: int | None) -> bool:
        return self.calls(service) < limit and (overall is None or self.calls() < overall)

    def take(self, service: str, limit: int, overall: int | None) -> bool:
        with self._locked():
            if room := self.has_room(service, limit, overall):
                self._table[self._row, self._column[service]] += 1
        return room

    def give_back(self, service: str) -> None:
        self._table[self._row, self._column[service]] -= 1

    @property
    def pids(self) -> list[int]:
        return [int(pid) for pid in self._table[:, _PID] if pid]

    @property
    def warming(self) -> list[int]:
        """The workers that may get a connection and cannot take a call yet."""
        return [int(index) for index in np.flatnonzero(self._table[:, _WARMING])]

    def reset(self, index: int, *, warming: bool = False) -> None:
        self._table[index] = 0
        self._table[index, _WARMING] = warming

    def mark_listening(self) -> None:
        self._table[self._row, _PID] = os.getpid()

    def mark_warm(self) -> None:
        self._table[self._row, _WARMING] = 0

    def close(self) -> None:
        self._file.close()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        fcntl.flock(self._file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(self._file, fcntl.LOCK_UN)
