"""How long each embedded model has had work, which tells admission how much room is left."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class ModelQueue:
    """The requests that are with a model, which serves `slots` of them at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._requests = 0
        self._slots = 1
        self._busy = self._since = 0.0

    @contextmanager
    def request(self, slots: int = 1) -> Iterator[None]:
        self._slots = slots
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def busy_seconds(self) -> float:
        """Grows by one each second while every slot is taken."""
        self._count(0)
        return self._busy

    def _count(self, change: int) -> None:
        with self._lock:
            now = time.monotonic()
            self._busy += (now - self._since) * min(1, self._requests / self._slots)
            self._since = now
            self._requests += change


RECOGNISER, VOICE, LANGUAGE_MODEL = QUEUES = ModelQueue(), ModelQueue(), ModelQueue()
