"""A caller on any wire: it speaks in real time, and sends silence when it does not."""

import asyncio
import math
import time
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from audio.metronome import Metronome
from audio.resample import resample
from audio.sound import Samples, Sound
from gateway.client.ear import FRAME_SECONDS, Ear, Heard
from gateway.client.wires.base import Wire

QUIET = 0.02
"""The share of a sound's peak below which it is not speech."""


@dataclass(slots=True)
class Spoken:
    """When an utterance began, and when its speech ended, by `time.monotonic`."""

    start: float = 0.0
    end: float = 0.0


@dataclass(slots=True)
class _Utterance:
    frames: deque[Samples]
    fading: int
    """How many of the frames come after the last sample of speech."""
    spoken: Spoken = field(default_factory=Spoken)
    sent: asyncio.Event = field(default_factory=asyncio.Event)


class Caller:
    def __init__(self, wire: Wire, ear: Ear, clock: Metronome | None = None) -> None:
        self.wire = wire
        self.ear = wire.ear = ear
        self._clock = clock or Metronome(most_made_up=math.inf)
        self._mouth: deque[_Utterance] = deque()

    @property
    def played(self) -> list[Heard]:
        """Every sentence that has reached the ear so far, whole or in part."""
        return self.ear.heard(time.monotonic())

    @property
    def ended(self) -> bool:
        return self.wire.ended.is_set()

    async def dial(self) -> None:
        """Connect, or raise `CallRefused` or `Unreachable`. Call `hang_up` in either case."""
        await self.wire.dial()
        self._clock.add(self._tick)

    async def speak(self, sound: Sound) -> Spoken:
        """Return once the last sample has been sent, or the call has ended."""
        samples, size = (
            resample(sound, self.wire.rate).samples,
            round(self.wire.rate * FRAME_SECONDS),
        )
        _, last = speech_span(samples)
        padded = np.pad(samples, (-last % size, (last - len(samples)) % size))
        utterance = _Utterance(deque(padded.reshape(-1, size)), -((last - len(samples)) // size))
        if self.ended or not utterance.frames:
            return Spoken(time.monotonic(), time.monotonic())
        self._mouth.append(utterance)
        await utterance.sent.wait()
        return utterance.spoken

    def press(self, keys: str) -> None:
        for key in keys:
            self.wire.press(key)

    async def hang_up(self, *, abruptly: bool = False) -> None:
        self._clock.remove(self._tick)
        self.ear.clear(time.monotonic())
        while self._mouth:
            self._finish_utterance()
        await self.wire.hang_up(abruptly=abruptly)

    def _tick(self) -> None:
        if not self._mouth:
            self._send(None)
            return
        utterance = self._mouth[0]
        utterance.spoken.start = utterance.spoken.start or time.monotonic() - FRAME_SECONDS
        self._send(utterance.frames.popleft())
        if len(utterance.frames) == utterance.fading:
            utterance.spoken.end = time.monotonic()
        if not utterance.frames or self.ended:
            self._finish_utterance()

    def _send(self, frame: Samples | None) -> None:
        self.wire.send(frame)

    def _finish_utterance(self) -> None:
        utterance = self._mouth.popleft()
        utterance.spoken.end = utterance.spoken.end or time.monotonic()
        utterance.spoken.start = utterance.spoken.start or utterance.spoken.end
        utterance.sent.set()


def speech_span(samples: Samples) -> tuple[int, int]:
    """The slice from the first to the last sample of speech, or all of a silent sound."""
    quiet = int(QUIET * max(int(samples.max(initial=0)), -int(samples.min(initial=0))))
    loud = samples > quiet
    loud |= samples < -quiet
    if not loud.any():
        return 0, len(samples)
    return int(loud.argmax()), len(samples) - int(loud[::-1].argmax())
