"""One clock that sends every caller's frames."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable

from gateway.client.ear import FRAME_SECONDS


class Clock:
    """Calls each subscriber every 20 ms, and catches up if it was late.

    Subscribers are spread over `phases`, since real calls do not all send at the same instant.
    """

    def __init__(self, phases: int = 1) -> None:
        self.lateness: Counter[int] = Counter()
        """How many ticks were late by each whole number of milliseconds."""
        self._phases: list[list[Callable[[], None]]] = [[] for _ in range(phases)]
        self._timer: asyncio.Handle | None = None
        self._due, self._ticks = 0.0, 0

    def add(self, tick: Callable[[], None]) -> None:
        min(self._phases, key=len).append(tick)
        if self._timer is None:
            self._due = time.monotonic()
            self._schedule()

    def remove(self, tick: Callable[[], None]) -> None:
        self._phases = [[each for each in phase if each != tick] for phase in self._phases]
        if self._timer and not any(self._phases):
            self._timer.cancel()
            self._timer = None

    def _schedule(self) -> None:
        self._due += FRAME_SECONDS / len(self._phases)
        wait = max(0.0, self._due - time.monotonic())
        self._timer = asyncio.get_running_loop().call_later(wait, self._tick)

    def _tick(self) -> None:
        self.lateness[max(0, int((time.monotonic() - self._due) * 1000))] += 1
        self._ticks += 1
        self._schedule()
        for tick in self._phases[self._ticks % len(self._phases)]:
            tick()
