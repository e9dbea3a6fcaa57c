"""A line whose far end has no buffer to speak of, so the gateway plays it in real time."""

import asyncio
from abc import abstractmethod
from collections import deque
from collections.abc import Iterator

import numpy as np

from audio.metronome import TICK_SECONDS, Metronome
from audio.sound import Samples, Sound
from gateway.admission.seat import Seat
from gateway.call.events import HUNG_UP, INTERNAL_ERROR
from gateway.call.line import REST_SECONDS, CallControl, Line

REST_TICKS = round(REST_SECONDS / TICK_SECONDS)
TAIL_SECONDS = 0.3
"""What the caller's jitter buffer may still hold of the goodbye."""


class PacedLine(Line):
    """Subclasses encode 20 ms frames and take them with `next_payload` on each `tick`."""

    confirms_playout = True
    call: CallControl | None = None
    tail_seconds = TAIL_SECONDS

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self._queue: deque[Samples | Iterator[bytes] | str] = deque()
        self._left = False

    @abstractmethod
    def encode(self, frame: Samples) -> bytes: ...

    @abstractmethod
    def tick(self) -> None: ...

    def send(self, sound: Sound) -> None:
        self._queue.append(sound.samples)

    @property
    def queued_seconds(self) -> float:
        """Of what `send` was given."""
        return (
            sum(len(each) for each in self._queue if isinstance(each, np.ndarray))
            / self.output_rate
        )

    def send_encoded(self, payloads: Iterator[bytes]) -> None:
        self._queue.append(payloads)

    def clear(self) -> None:
        self._queue.clear()

    def mark(self, name: str) -> None:
        self._queue.append(name)

    def leave(self, reason: str = HUNG_UP) -> None:
        """Note that the far end is gone, which ends the call."""
        self._left = True
        self.seat.hang_up(reason)

    async def converse(self, metronome: Metronome) -> None:
        """Hold the call. When this returns, the goodbye has been heard."""
        self.call = self.seat.connect(self)
        self.connected(self.call)
        metronome.add(self.tick, lambda: self.leave(INTERNAL_ERROR))
        try:
            await self.seat.run()
            self.call = None
            if not self._left:
                await asyncio.sleep(self.tail_seconds)
        finally:
            metronome.remove(self.tick)

    def connected(self, call: CallControl) -> None:
        """The place to subscribe, just before the call starts."""

    def next_payload(self) -> bytes | None:
        """The next frame, if any, after reporting the marks that the last one has reached."""
        while self._queue:
            item = self._queue[0]
            if isinstance(item, np.ndarray):
                return self.encode(self._take_frame())
            if not isinstance(item, str) and (payload := next(item, None)) is not None:
                return payload
            self._queue.popleft()
            if isinstance(item, str) and self.call:
                self.call.played(item)
        return None

    def _take_frame(self) -> Samples:
        frame = np.zeros(round(self.output_rate * TICK_SECONDS), np.int16)
        filled = 0
        while filled < len(frame) and self._queue:
            if not isinstance(samples := self._queue[0], np.ndarray):
                break
            taken = min(len(samples), len(frame) - filled)
            frame[filled : filled + taken] = samples[:taken]
            filled += taken
            if taken < len(samples):
                self._queue[0] = samples[taken:]
            else:
                self._queue.popleft()
        return frame
