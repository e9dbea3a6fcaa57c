"""Decides, frame by frame, when the caller's voice starts and stops."""

from collections import deque
from itertools import takewhile

from audio.hearing.background import FAINT, Background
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
_FIRST_SOUND, _GREETING = frames_in(0.3), frames_in(0.9)
_FAINT_UNGREETED = FAINT - 6


class Activity:
    def __init__(self, *, every_voice: bool) -> None:
        """With `every_voice`, none is taken for background."""
        self.echo = EchoGuard()
        self.background = Background()
        self._every_voice = every_voice
        self._held_a_voice = self._caller_heard = False
        self.recent: deque[Frame] = deque(maxlen=_RECENT)
        self._peak = SILENCE
        self._run = 0

    @property
    def stirring(self) -> bool:
        """Whether a voice may be about to prove itself."""
        return self._run > 0

    def judge(self, frame: Frame, *, speaking: bool) -> None:
        """Mark the frame as echo, background, the caller's voice or none of these."""
        self.recent.append(frame)
        self.echo.judge(self.recent)
        if (speaking or frame.loud) and frame.probability >= (_GOES_ON if speaking else _STARTS):
            self._attribute(frame, speaking=speaking)
        self._run = self._run + 1 if frame.voiced else 0

    def held_voice(self, frame: Frame | None) -> list[Frame]:
        """While a voice is in doubt, give this every frame, or None to have done with it.

        Returns the voice's frames once it has proved to be the caller's.
        """
        background = self.background
        if frame is None:
            frames = background.release()
        else:
            if frame.background and not self._held_a_voice:
                self._held_a_voice = self._ends_in_held_voice(list(self.recent))
            frames = background.hold(frame, over_agent=self.echo.playback.is_playing(frame.index))
        return frames if self._held_a_voice else []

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
        self._held_a_voice, self._caller_heard = bool(self.background.held), True
        self.recent.clear()
        self.background.end_turn()

    def _attribute(self, frame: Frame, *, speaking: bool) -> None:
        doubtful = self._came_with_the_call(frame)
        # Under the greeting, a faint voice passes for its echo, until a real one has been found.
        if frame.echo and (self.echo.subtracted or not (doubtful or self.background.suspected)):
            return
        if not self._every_voice:
            self._held_a_voice &= bool(self.background.held)
            faint = FAINT if self.echo.playback.is_playing(frame.index) else _FAINT_UNGREETED
            frame.background = self.background.claims(
                frame, speaking=speaking, doubtful=doubtful, faint=faint
            )
        frame.voiced = not (frame.echo or frame.background) and frame.level > self._peak - _RANGE
        if frame.voiced:
            self._peak = max(self._peak, frame.level)

    def _came_with_the_call(self, frame: Frame) -> bool:
        if frame.index >= _GREETING or self._caller_heard:
            return False
        return frame.index < _FIRST_SOUND or self.echo.playback.is_playing(frame.index)

    def _ends_in_held_voice(self, frames: list[Frame]) -> bool:
        run = all(each.background and not each.echo for each in frames[-_TO_START:])
        return run and not _is_steady(frames) and not self.echo.matches(frames)

    def _is_sounding(self, frame: Frame) -> bool:
        own = not (frame.echo or frame.background)
        return frame.loud and own and frame.level > self._peak - _RANGE


def _is_steady(frames: list[Frame]) -> bool:
    """A hum or a tone repeats itself exactly, and a voice never does."""
    samples = heard_in(frames[-5:])
    late = 2 * len(frames[-1].narrow)
    return (
        len(samples) > 2 * late and best_match(samples[-late:], samples[:-late]).likeness > _STEADY
    )
