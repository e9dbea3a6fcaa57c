"""A jitter buffer for a listener that is a machine.

Nobody hears this audio as it arrives, so it need not be smooth, only whole and in order. A packet
that is next in line passes at once, and the wait is paid only for one that is missing.
"""

from collections.abc import Callable

import numpy as np
from aiortp import PcmConcealer

from audio.sound import Samples

WAIT_SECONDS = 0.08
MOST_CONCEALED = 5
MOST_WAITING = 50
RESTART_DISTANCE = 200

Content = Samples | Callable[[], Samples] | None
"""A codec with a memory must decode in order, so its packets wait as functions."""


class JitterBuffer:
    def __init__(self, deliver: Callable[[Samples], None], rate: int = 8000) -> None:
        self._deliver = deliver
        self._concealer = PcmConcealer(rate)
        self._next: int | None = None
        self._waiting: dict[int, tuple[float, Content]] = {}

    @property
    def is_empty(self) -> bool:
        """Whether no packet waits for one that is missing."""
        return not self._waiting

    def reset(self) -> None:
        self._next = None
        self._waiting.clear()

    def add(self, sequence: int, samples: Content, now: float) -> None:
        """Keypad and comfort noise packets have no `samples`, but take their place in line."""
        if sequence == self._next and not self._waiting:
            self._pass_on(sequence, samples)
            return
        if (
            self._next is None
            or RESTART_DISTANCE < self._ahead(sequence) < 65536 - RESTART_DISTANCE
        ):
            self.reset()
            self._next = sequence
        if self._ahead(sequence) <= RESTART_DISTANCE:
            self._waiting.setdefault(sequence, (now, samples))
        self.release(now)

    def release(self, now: float) -> None:
        """Deliver what is in order, and give up on the packets that are overdue."""
        while self._waiting:
            first = min(self._waiting, key=self._ahead)
            if missing := self._ahead(first):
                waited = now - min(arrival for arrival, _ in self._waiting.values())
                if waited < WAIT_SECONDS and len(self._waiting) < MOST_WAITING:
                    return
                self._conceal(min(missing, MOST_CONCEALED))
            self._pass_on(first, self._waiting.pop(first)[1])

    def _pass_on(self, sequence: int, samples: Content) -> None:
        self._next = (sequence + 1) % 65536
        if samples is not None:
            samples = samples() if callable(samples) else samples
            self._concealer.update(samples.tobytes())
            self._deliver(samples)

    def _ahead(self, sequence: int) -> int:
        return (sequence - (self._next or 0)) % 65536

    def _conceal(self, packets: int) -> None:
        if length := packets * self._concealer.frame_samples:
            self._deliver(np.frombuffer(self._concealer.conceal(length), np.int16))
