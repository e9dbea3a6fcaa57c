"""Decides, frame by frame, when the caller's voice starts and stops."""

from collections import deque
from itertools import takewhile

from audio.hearing.canceller import heard_in
from audio.hearing.echo import EchoGuard
from audio.hearing.frames import SILENCE, Frame, frames_in
from audio.hearing.likeness import best_match

_STARTS = 0.5  # The detector's probability at which a voice starts,
_GOES_ON = 0.3  # and that at which it goes on.
_RANGE = 30.0  # Decibels below the turn's peak at which only breath and room are left.
_TO_START = 3
_TO_RESUME = 2
_RECENT = frames_in(0.6)
_LONGEST_ONSET = frames_in(0.3)
_STEADY = 0.99


class Activity:
    def __init__(self) -> None:
        self.echo = EchoGuard()
        self.recent: deque[Frame] = deque(maxlen=_RECENT)
        self._peak = SILENCE
        self._run = 0

    def judge(self, frame: Frame, *, speaking: bool) -> None:
        """Mark the frame as echo, voice or neither."""
        self.recent.append(frame)
        self.echo.judge(self.recent)
        frame.voiced = (
            not frame.echo
            and (speaking or frame.loud)
            and frame.probability >= (_GOES_ON if speaking else _STARTS)
            and frame.level > self._peak - _RANGE
        )
        if frame.voiced:
            self._peak = max(self._peak, frame.level)
        self._run = self._run + 1 if frame.voiced else 0

    def onset(self, *, resuming: bool) -> int | None:
        """If a voice has just proved itself, the number of frames since it began."""
        if self._run < (_TO_RESUME if resuming else _TO_START):
            return None
        frames = list(self.recent)
        if _is_steady(frames):
            return None
        if self.echo.matches(frames):
            for frame in frames[-self._run :]:
                frame.echo, frame.voiced = True, False
            self._run = 0
            return None
        sounding = takewhile(self._is_sounding, reversed(frames[-_LONGEST_ONSET:]))
        return max(self._run, sum(1 for _ in sounding))

    def reset(self) -> None:
        """A turn is over, and the next may be much quieter."""
        self._peak, self._run = SILENCE, 0
        self.recent.clear()

    def _is_sounding(self, frame: Frame) -> bool:
        return frame.loud and not frame.echo and frame.level > self._peak - _RANGE


def _is_steady(frames: list[Frame]) -> bool:
    """A hum or a tone repeats itself exactly, and a voice never does."""
    samples = heard_in(frames[-5:])
    late = 2 * len(frames[-1].narrow)
    return (
        len(samples) > 2 * late and best_match(samples[-late:], samples[:-late]).likeness > _STEADY
    )
