"""One 20 ms clock for everything in a process that sends sound in real time."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.02
MOST_TICKS_MADE_UP = 10
"""After a longer stall, a burst would only overflow the far end's jitter buffer."""

Callback = Callable[[], None]


class Metronome:
    """Runs only while somebody listens. Listeners are spread over `phases` of each tick."""

    def __init__(self, phases: int = 1, most_made_up: float = MOST_TICKS_MADE_UP) -> None:
        self.lateness: Counter[int] = Counter()
        """How many ticks were late by each whole number of milliseconds."""
        self._phases: list[dict[Callback, Callback | None]] = [{} for _ in range(phases)]
        self._most_behind = most_made_up * TICK_SECONDS
        self._timer: asyncio.TimerHandle | None = None
        self._due, self._ticks = 0.0, 0

    def add(self, on_tick: Callback, on_fault: Callback | None = None) -> None:
        """A listener that raises is removed if it has an `on_fault`, which is then called."""
        min(self._phases, key=len)[on_tick] = on_fault
        if self._timer is None:
            self._due = time.monotonic()
            self._schedule()

    def remove(self, on_tick: Callback) -> None:
        for phase in self._phases:
            phase.pop(on_tick, None)
        if self._timer and not any(self._phases):
            self._timer.cancel()
            self._timer = None

    def _schedule(self) -> None:
        now = time.monotonic()
        self._due = max(self._due + TICK_SECONDS / len(self._phases), now - self._most_behind)
        self._timer = asyncio.get_running_loop().call_later(max(0, self._due - now), self._tick)

    def _tick(self) -> None:
        self.lateness[max(0, int((time.monotonic() - self._due) * 1000))] += 1
        self._ticks += 1
        self._schedule()
        for on_tick, on_fault in list(self._phases[self._ticks % len(self._phases)].items()):
            try:
                on_tick()
            except Exception:
                logger.exception("A line failed.")
                if on_fault:
                    self.remove(on_tick)
                    on_fault()
