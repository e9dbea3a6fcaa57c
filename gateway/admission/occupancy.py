"""The calls that each worker holds and the room that it has, in memory that all workers share."""

import fcntl
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESOURCES = ("loop", "models")
Weights = tuple[float, float]
"""What a call takes of each resource."""

_PID, _WARMING, _ROOM = 0, 1, 2
_CALLS = _ROOM + 3 * len(RESOURCES)
_MOST_EXPECTED = 1024


@dataclass(frozen=True, slots=True)
class Worker:
    """One process's place among those that serve a port."""

    index: int = 0
    count: int = 1
    table: Path | None = None
    """The file behind the shared memory, of `table_bytes`. A lone worker needs none."""
    replacement: bool = False
    """It takes a dead worker's place, and so listens only once it is warm."""


class Room(NamedTuple):
    """Each has a number for each resource."""

    load: NDArray[np.float64]
    limit: NDArray[np.float64]
    refusing: NDArray[np.float64]


def table_bytes(services: int, workers: int) -> int:
    return 8 * (workers * (_CALLS + services) + _MOST_EXPECTED * (1 + len(RESOURCES)))


class Occupancy:
    """A row for each worker. The lock dies with its holder, so a killed worker blocks nobody."""

    def __init__(self, services: Sequence[str], worker: Worker) -> None:
        self._column = {name: _CALLS + offset for offset, name in enumerate(services)}
        self._row = worker.index
        self._file = worker.table.open("r+b") if worker.table else None
        size = table_bytes(len(services), worker.count)
        cells = np.frombuffer(mmap.mmap(self._file.fileno() if self._file else -1, size))
        rows, expected = np.split(cells, [worker.count * (_CALLS + len(services))])
        self._table = rows.reshape(worker.count, -1)
        self._expected = expected.reshape(_MOST_EXPECTED, -1)
        """For each call that is on its way, when it is given up on, and then its weights."""
        self.own = Room(*self._table[self._row, _ROOM:_CALLS].reshape(3, -1))

    @property
    def total(self) -> Room:
        return Room(*self._table[:, _ROOM:_CALLS].sum(axis=0).reshape(3, -1))

    def calls(self, service: str | None = None) -> int:
        columns = slice(_CALLS, None) if service is None else self._column[service]
        return int(self._table[:, columns].sum())

    def has_room(self, service: str, limit: int, overall: int | None) -> bool:
        return self.calls(service) < limit and (overall is None or self.calls() < overall)

    def take(self, service: str, limit: int, overall: int | None, weights: Weights) -> bool:
        with self._locked():
            if room := self.has_room(service, limit, overall):
                self._count(service, weights, 1)
        return room

    def give_back(self, service: str, weights: Weights) -> None:
        self._count(service, weights, -1)

    def expect(self, weights: Weights, until: float) -> None:
        """Keep room for a call that has been promised, and may come to any worker."""
        with self._locked():
            self._expected[self._expected[:, 0].argmin()] = (until, *weights)

    def arrived(self, now: float) -> None:
        with self._locked():
            deadlines = self._expected[:, 0]
            deadlines[np.where(deadlines > now, deadlines, np.inf).argmin()] = 0

    def expected(self, now: float) -> NDArray[np.float64]:
        weights: NDArray[np.float64] = self._expected[self._expected[:, 0] > now, 1:].sum(axis=0)
        return weights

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
        if self._file:
            self._file.close()

    def _count(self, service: str, weights: Weights, change: int) -> None:
        self._table[self._row, self._column[service]] += change
        self.own.load[:] = (self.own.load + np.multiply(weights, change)).round(6)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if self._file:
            fcntl.flock(self._file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            if self._file:
                fcntl.flock(self._file, fcntl.LOCK_UN)
