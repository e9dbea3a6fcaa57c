"""One 20 ms clock for all the lines that the gateway paces itself."""

import asyncio
import logging
import time
from collections.abc import Callable

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.02
MOST_TICKS_MADE_UP = 10
"""After a longer stall, a burst would only overflow the callers' jitter buffers."""


class Metronome:
    """Runs only while somebody listens."""

    def __init__(self) -> None:
        self._listeners: dict[Callable[[], None], Callable[[], None]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0

    def add(self, on_tick: Callable[[], None], on_fault: Callable[[], None]) -> None:
        self._listeners[on_tick] = on_fault
        if self._timer is None:
            self._due = time.monotonic()
            self._schedule()

    def remove(self, on_tick: Callable[[], None]) -> None:
        self._listeners.pop(on_tick, None)
        if self._timer and not self._listeners:
            self._timer.cancel()
            self._timer = None

    def _schedule(self) -> None:
        now = time.monotonic()
        self._due = max(self._due + TICK_SECONDS, now - MOST_TICKS_MADE_UP * TICK_SECONDS)
        self._timer = asyncio.get_running_loop().call_later(max(0, self._due - now), self._tick)

    def _tick(self) -> None:
        self._schedule()
        for on_tick, on_fault in list(self._listeners.items()):
            try:
                on_tick()
            except Exception:
                logger.exception("A line failed.")
                self.remove(on_tick)
                on_fault()
