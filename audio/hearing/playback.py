"""What the agent has played lately, laid out on the frame numbers of the caller's audio."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from audio.hearing.frames import FRAME, FRAME_SECONDS, SILENCE, frames_in
from audio.hearing.silero import RATE
from audio.resample import resample
from audio.sound import Samples, Sound

MAX_DELAY = frames_in(0.7)
_KEPT = frames_in(1.5)


@dataclass
class _Played:
    start: int
    end: int
    sound: Sound
    levels: list[float]

    @cached_property
    def narrow(self) -> Samples:
        return resample(self.sound, RATE).samples


class Playback:
    def __init__(self) -> None:
        self._played: deque[_Played] = deque()

    def add(self, sound: Sound, now: int) -> None:
        self._forget(now)
        size = round(sound.rate * FRAME_SECONDS)
        count = -(-len(sound.samples) // size)
        if not count:
            return
        values = np.zeros((count, size), np.float32)
        values.reshape(-1)[: len(sound.samples)] = sound.samples
        levels = 10 * np.log10(np.einsum("ij,ij->i", values, values) / size + 1) + SILENCE
        start = max(now, self._played[-1].end) if self._played else now
        self._played.append(_Played(start, start + count, sound, levels.tolist()))

    def clear(self, now: int) -> None:
        while self._played and self._played[-1].start > now:
            self._played.pop()
        if self._played:
            self._played[-1].end = min(self._played[-1].end, now + 1)

    def is_playing(self, now: int) -> bool:
        return bool(self._played) and self._played[-1].end > now

    def loudest(self, now: int) -> float:
        """The highest level whose echo could be arriving now."""
        self._forget(now)
        loudest = SILENCE
        for played in self._played:
            first, last = max(now - MAX_DELAY, played.start), min(now + 2, played.end)
            if first < last:
                loudest = max(loudest, *played.levels[first - played.start : last - played.start])
        return loudest

    def sentence_at(self, sample: int) -> int | None:
        """The first frame of the latest sound that had begun by then."""
        begun = (played.start for played in self._played if played.start * FRAME <= sample)
        return max(begun, default=None)

    def waveform(self, start: int, end: int) -> NDArray[np.float64]:
        """Between two sample numbers, at the detector's rate."""
        waveform = np.zeros(end - start)
        for played in self._played:
            offset = played.start * FRAME
            first, last = max(start, offset), min(end, played.end * FRAME)
            if first < last:
                part = played.narrow[first - offset : last - offset]
                waveform[first - start :][: len(part)] = part
        return waveform

    def _forget(self, now: int) -> None:
        while self._played and self._played[0].end < now - _KEPT:
            self._played.popleft()
