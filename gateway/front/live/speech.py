"""One stretch of the model's speech, and the audio that belongs to some of its words.

The model sends sound as it plays, silence included, and marks no turns. Only the transcript has
times, so the two are lined up where the sound begins.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable

import numpy as np

from audio.errors import AudioError
from audio.resample import StreamResampler
from audio.sound import Samples, Sound
from gateway.front.realtime.request import RATE
from gateway.front.realtime.spoken import MAX_SECONDS, clearest_pause

ENDS_AFTER = 1.2
ENDS_AFTER_CALLER = 0.4
"""The quiet that ends a stretch, and the same once the caller has spoken over it."""
POLL_SECONDS = 0.03
STALL_SECONDS = 1.5
MAX_CHARACTERS = 4000
_AUDIBLE = 200
_REACH = int(0.3 * RATE)
"""How far a word's sound may lie from its time in the transcript."""
_ENOUGH = 0.8


def audible(samples: Samples) -> Samples:
    """The samples from the first that is not silence."""
    loud = np.flatnonzero((samples > _AUDIBLE) | (samples < -_AUDIBLE))
    return samples[loud[0] if len(loud) else len(samples) :]


class Speech:
    def __init__(self) -> None:
        self.transcript = ""
        self.began = self.active_at = self.words_at = time.monotonic()
        self.ends_after = ENDS_AFTER
        self._pcm = bytearray()
        self._characters: list[float] = []
        self._milliseconds: list[int] = []

    @property
    def over(self) -> bool:
        return time.monotonic() - self.active_at > self.ends_after

    def add_audio(self, samples: Samples) -> None:
        if len(sound := audible(samples)):
            self.active_at = time.monotonic()
        if self._arrived < RATE * MAX_SECONDS:
            self._pcm += (samples if self._pcm else sound).tobytes()

    def add_words(self, text: str, start_ms: int, end_ms: int) -> None:
        self.active_at = self.words_at = time.monotonic()
        if text and (length := len(self.transcript)) < MAX_CHARACTERS:
            self._characters += [length + 0.5, length + len(text)]
            self._milliseconds += [start_ms, end_ms]
            self.transcript += text

    def seconds(self, start: int, end: int) -> float:
        return (self._sample_at(end) - self._sample_at(start)) / RATE

    async def sound(
        self, start: int, cleared: Callable[[], tuple[int, bool]], rate: int
    ) -> AsyncGenerator[Sound, None]:
        """From the character `start`. `cleared` says how far it may go, and whether that is all.

        Raises `AudioError` if it stops short.
        """
        resampler, position, moved_at = StreamResampler(RATE, rate), None, time.monotonic()
        while time.monotonic() - moved_at < STALL_SECONDS:
            end, whole = cleared()
            target, arrived = self._sample_at(end), self._arrived
            ran_out = time.monotonic() - self.active_at > 0.2 and arrived >= target - _REACH
            ran_out |= self.over and arrived >= _ENOUGH * target
            done = whole and (arrived >= target + _REACH or ran_out)
            until = self._pause_near(end) if done else min(arrived, target - _REACH)
            if position is None and (done or until > self._sample_at(start)):
                position = self._pause_near(start) if self.transcript[:start].strip() else 0
            if position is not None and until > position:
                yield Sound(resampler.push(self._samples(position, until)), rate)
                position, moved_at = until, time.monotonic()
            if done:
                return
            await asyncio.sleep(POLL_SECONDS)
        raise AudioError("The model did not finish the sentence.")

    @property
    def _arrived(self) -> int:
        return len(self._pcm) // 2

    def _sample_at(self, character: int) -> int:
        at = np.interp(character, self._characters, self._milliseconds)
        return max(0, int(at - self._milliseconds[0]) * RATE // 1000)

    def _pause_near(self, character: int) -> int:
        near = min(self._sample_at(character), self._arrived)
        first = max(0, near - _REACH)
        return first + clearest_pause(self._samples(first, near + _REACH), near - first)

    def _samples(self, start: int, end: int) -> Samples:
        return np.frombuffer(self._pcm[2 * start : 2 * end], "<i2")
