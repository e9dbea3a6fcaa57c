"""Tells the agent's own voice, coming back down the line, from the caller's.

A frame no louder than the line's usual echo of what just played is masked. Where the echo can be
subtracted the mask is lower, so that a quiet caller is heard. Whatever would start a turn is
first compared with the agent's waveform, which catches an echo that is new or has grown.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from audio.hearing.canceller import Canceller, find_echo
from audio.hearing.frames import SILENCE, Frame, frames_in, level_of
from audio.hearing.playback import Playback

_AUDIBLE = -45.0
_ASSUMED_RETURN = -20.0  # The echo's level against the agent's, until the line has shown its own.
_LOUDEST_RETURN = -9.0
_FAINTEST_RETURN = -40.0
_MARGIN = 5.0
_MARGIN_WHEN_CANCELLED = -8.0
_BLOCK = frames_in(0.8)
_MOSTLY_ECHO, _SAME_WAVEFORM, _IDENTICAL = 0.45, 0.8, 0.98
_FITTED = frames_in(0.12)
_COMPARED = frames_in(0.16)
_SLIPPED = frames_in(0.06)


class EchoGuard:
    def __init__(self) -> None:
        self.playback = Playback()
        self.subtracted = False
        """Whether the last frame of echo was a copy that could be taken out."""
        self._canceller = Canceller(self.playback)
        self._return = _ASSUMED_RETURN
        self._returns: deque[float] = deque(maxlen=3)
        self._block = _Block()
        self._next_fit = 0

    def judge(self, recent: deque[Frame]) -> None:
        """Mark the last frame if it is echo, or clean it if it is more. Give it every frame."""
        frame = recent[-1]
        sent = self.playback.loudest(frame.index)
        if sent <= _AUDIBLE or not len(frame.samples):
            return
        block = self._block
        block.frames += 1
        block.sent, block.heard = max(block.sent, sent), max(block.heard, frame.level)
        if frame.window is not None:
            self._mask(recent, sent + self._return)
            block.unmasked |= frame.loud and not frame.echo
        if block.frames == _BLOCK:
            self._block = _Block()
            if not block.unmasked or find_echo(self.playback, list(recent)).likeness > _MOSTLY_ECHO:
                self._learn(block.heard - block.sent)

    def matches(self, frames: Sequence[Frame]) -> bool:
        """Whether the last of these frames repeat what the agent just played."""
        if self.playback.loudest(frames[-1].index) <= _AUDIBLE:
            return False
        if self._canceller.without_echo(frames[-1]) is None:
            return find_echo(self.playback, frames[-_COMPARED:]).likeness >= _SAME_WAVEFORM
        # A filter that held has let something through: the caller, unless the delay has slipped.
        match = find_echo(self.playback, frames[-_SLIPPED:])
        as_loud = abs(20 * math.log10(match.gain + 1e-9) - self._return) < _MARGIN
        if slipped := as_loud and match.likeness >= _IDENTICAL:
            self._canceller.forget()
        return slipped

    def _learn(self, level: float) -> None:
        self._returns.append(level)
        self._return = min(max(self._returns), _LOUDEST_RETURN)

    def _mask(self, recent: deque[Frame], expected: float) -> None:
        frame = recent[-1]
        left = self._canceller.without_echo(frame)
        self.subtracted = left is not None
        if left is not None:
            frame.level = level_of(left)
            frame.samples = left if frame.samples is frame.narrow else frame.samples
        frame.echo = frame.level < expected + (_MARGIN if left is None else _MARGIN_WHEN_CANCELLED)
        unexplained = left is None or not frame.echo
        if unexplained and self._return > _FAINTEST_RETURN and frame.index >= self._next_fit:
            self._next_fit = frame.index + _FITTED
            self._canceller.fit(list(recent)[-_FITTED:])


@dataclass(slots=True)
class _Block:
    """The peaks of a stretch of playback."""

    frames: int = 0
    sent: float = SILENCE
    heard: float = SILENCE
    unmasked: bool = False
