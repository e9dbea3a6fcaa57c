"""Tells the agent's own voice, coming back down the line, from the caller's.

Two tests work together. A frame no louder than the line's usual echo of what just played is
masked. What passes the mask and would start a turn is first compared with the agent's waveform.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audio.hearing.frames import FRAME, FRAME_SECONDS, SILENCE, Frame, frames_in
from audio.hearing.likeness import best_match
from audio.hearing.silero import RATE
from audio.resample import resample
from audio.sound import Sound

_MAX_DELAY = frames_in(0.7)
_KEPT = frames_in(3)
_ASSUMED_RETURN = -20.0  # Decibels, until the line has shown its own.
_LOUDEST_RETURN = -9.0
_MARGIN = 5.0
_BLOCK = frames_in(0.8)
_AUDIBLE = -45.0
_SAME_WAVEFORM = 0.8


@dataclass(slots=True)
class _Played:
    start: int
    end: int
    sound: Sound
    levels: NDArray[np.float32]


class EchoGuard:
    """Times are frame numbers on the caller's audio."""

    def __init__(self) -> None:
        self._played: deque[_Played] = deque()
        self._returns = deque([_ASSUMED_RETURN], maxlen=3)
        self._return = _ASSUMED_RETURN
        self._block_sent = self._block_heard = SILENCE
        self._block_frames = 0

    def playing(self, sound: Sound, now: int) -> None:
        self._forget(now)
        size = round(sound.rate * FRAME_SECONDS)
        count = -(-len(sound.samples) // size)
        if not count:
            return
        values = np.zeros((count, size), np.float32)
        values.reshape(-1)[: len(sound.samples)] = sound.samples
        levels = 10 * np.log10(np.einsum("ij,ij->i", values, values) / size + 1) + SILENCE
        start = max(now, self._played[-1].end) if self._played else now
        self._played.append(_Played(start, start + count, sound, levels))

    def cleared(self, now: int) -> None:
        while self._played and self._played[-1].start > now:
            self._played.pop()
        if self._played:
            self._played[-1].end = min(self._played[-1].end, now + 1)

    def masks(self, frame: Frame) -> bool:
        """Whether echo alone could be this loud. Give it every frame, for it learns from them."""
        if not self._played:
            return False
        self._forget(frame.index)
        sent = self._loudest_sent(frame.index)
        if sent > _AUDIBLE and len(frame.samples):
            self._learn(sent, frame.level)
        return frame.level < sent + self._return + _MARGIN and frame.window is not None

    def matches(self, frames: Sequence[Frame]) -> bool:
        """Whether these frames, which are consecutive, repeat what the agent just played."""
        if self._loudest_sent(frames[-1].index) <= _AUDIBLE:
            return False
        heard = np.concatenate([frame.narrow for frame in frames]).astype(np.float64)
        sent = self._waveform(frames[0].index - _MAX_DELAY, frames[-1].index + 3)
        likeness, gain = best_match(np.diff(heard), np.diff(sent))
        if likeness < _SAME_WAVEFORM:
            return False
        self._return = max(self._return, min(20 * math.log10(gain), _LOUDEST_RETURN))
        self._returns.clear()
        self._returns.append(self._return)
        return True

    def _learn(self, sent: float, heard: float) -> None:
        """A caller who talks only adds to a block's level, so the quietest block is the echo."""
        self._block_sent = max(self._block_sent, sent)
        self._block_heard = max(self._block_heard, heard)
        self._block_frames += 1
        if self._block_frames == _BLOCK:
            self._returns.append(self._block_heard - self._block_sent)
            self._return = min(*self._returns, _LOUDEST_RETURN)
            self._block_sent = self._block_heard = SILENCE
            self._block_frames = 0

    def _forget(self, now: int) -> None:
        while self._played and self._played[0].end < now - _KEPT:
            self._played.popleft()

    def _loudest_sent(self, now: int) -> float:
        loudest = SILENCE
        for played in self._played:
            if played.start > now:
                break
            first, last = max(now - _MAX_DELAY, played.start), min(now + 2, played.end)
            if first < last:
                levels = played.levels[first - played.start : last - played.start]
                loudest = max(loudest, float(levels.max()))
        return loudest

    def _waveform(self, start: int, end: int) -> NDArray[np.float64]:
        waveform = np.zeros((end - start) * FRAME)
        for played in self._played:
            first, last = max(start, played.start), min(end, played.end)
            if first < last:
                size = round(played.sound.rate * FRAME_SECONDS)
                part = played.sound.samples[(first - played.start) * size :][
                    : (last - first) * size
                ]
                part = resample(Sound(part, played.sound.rate), RATE).samples
                room = waveform[(first - start) * FRAME :][: len(part)]
                room[:] = part[: len(room)]
        return waveform
