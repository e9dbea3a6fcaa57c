"""Tells the caller from a fainter voice that goes on and on, such as a television's.

Faintness alone shows nothing, since some callers are faint. So a voice that is in doubt is held
back. If it stops and waits, it was the caller's, and is heard late. If it runs on, or a much
louder one speaks over it, it is background, and from then on a voice must stand out from it.
"""

import heapq
from collections import deque
from collections.abc import Collection, Sequence

from audio.hearing.frames import SILENCE, Frame, frames_in

FAINT = -20.0
"""A voice that is louder than this from the start is never in doubt."""
_STANDS_OUT, _STAYS_OUT = 7.0, 4.0  # Decibels above the background, to begin and to go on.
_BEHIND = 10.0  # Decibels below the caller.
_FADES = 3.0  # Decibels by which the caller's level may fall from one turn to the next.
_SOFT_SOUND = frames_in(0.2)
_BESIDE_CALLER = frames_in(0.5)
_LEVEL_KNOWN = frames_in(0.6)
_LEVEL_SPAN = frames_in(8)
_RUNS_ON = frames_in(1.2)
_LONGEST_DOUBT = frames_in(15)
_WAITS, _WAITS_PER_FRAME_HELD = frames_in(1.0), 0.3
_LULL, _LONG_LULL = frames_in(2.5), frames_in(8)
_LOUDEST_FRAMES = 5


class Background:
    def __init__(self) -> None:
        self.held: list[Frame] = []
        """Every frame since a voice that is in doubt began."""
        self._level: float | None = None
        self._levels: deque[float] = deque(maxlen=_LEVEL_SPAN)
        self._learned = 0
        self._lull = 0
        """The silence after which it is in doubt again, which grows with the evidence."""
        self._last_voice = self._last_clear = -_LONGEST_DOUBT
        self._turn: list[Frame] = []
        self._loudest: list[float] = []
        self._caller = SILENCE
        self._faint_for = 0
        self._earlier: list[float] = []
        """The levels of what was last taken for the caller's voice."""

    @property
    def suspected(self) -> bool:
        return self._level is not None or bool(self.held)

    def claims(self, frame: Frame, *, speaking: bool, doubtful: bool, faint: float) -> bool:
        """Whether a frame of voice is not, or not yet, to be taken for the caller's.

        A `doubtful` voice is held if it stays below the level `faint`.
        """
        lull, self._last_voice = frame.index - self._last_voice, frame.index
        level = self._level
        if level is None:
            if self._turn or not (self.held or doubtful):
                return False
            bar = faint
        else:
            doubtful = lull > self._lull and not self._turn
            bar = level + (_STAYS_OUT if speaking else _STANDS_OUT)
        if frame.level >= bar:
            self._last_clear = frame.index
            return False
        since_caller = frame.index - self._last_clear
        if since_caller <= _SOFT_SOUND and (speaking or level is None):
            return False
        if since_caller > _BESIDE_CALLER:
            self._learn(frame.level)
        if doubtful and not self.held:
            self.held.append(frame)
        return True

    def hold(self, frame: Frame, *, over_agent: bool) -> list[Frame]:
        """Take each frame while any is held. Returns them all if the voice has stopped to wait."""
        held = self.held
        if held[-1] is not frame:
            held.append(frame)
        span = self._last_voice - held[0].index
        if span > _LONGEST_DOUBT:
            self.held, self._lull = [], max(self._lull, _LULL)
            return []
        waits = min(_WAITS + span * _WAITS_PER_FRAME_HELD, _LULL)
        if over_agent or (self._level is not None and self._is_behind(self._level)):
            waits = _LULL
        return self.release() if frame.index - self._last_voice > waits else []

    def release(self) -> list[Frame]:
        """What was held is the caller's, so there is no background."""
        held, self.held = self.held, []
        self._level, self._learned, self._lull = None, 0, 0
        self._levels.clear()
        self._caller = SILENCE if held else self._caller
        for frame in held:
            frame.voiced |= frame.background and not frame.echo
            frame.background = False
        return held

    def begin_turn(self) -> list[Frame]:
        """Returns what was held, if it was only this voice's soft beginning."""
        if self._learned < _RUNS_ON:
            return self.release()
        if self.held or self._lull:
            self.held, self._lull = [], _LONG_LULL
        return []

    def follow(self, frame: Frame) -> bool:
        """Take each frame of a turn. True once it has run on in a voice far below the caller's."""
        self._turn.append(frame)
        if not frame.voiced:
            return False
        if len(self._loudest) < _LOUDEST_FRAMES:
            heapq.heappush(self._loudest, frame.level)
        else:
            heapq.heappushpop(self._loudest, frame.level)
            self._caller = max(self._caller, self._loudest[0])
        self._faint_for = self._faint_for + 1 if self._is_behind(frame.level) else 0
        return self._level is None and self._faint_for >= _RUNS_ON

    def split_turn(self) -> list[Frame]:
        """Hold the faint end of the turn, and return the stretch in which the caller spoke."""
        frames = self._turn
        voiced = ((at, each.level) for at, each in enumerate(frames) if each.voiced)
        clear = [at for at, level in voiced if not self._is_behind(level)]
        first, last = (clear[0], clear[-1] + _SOFT_SOUND) if clear else (0, 0)
        self.held = frames[last:]
        self._set_apart(self.held)
        before = frames[: max(first - _SOFT_SOUND, 0)]
        ran_on_before = sum(each.voiced for each in before) >= _LEVEL_KNOWN
        self._turn = frames[len(before) if ran_on_before else 0 : last]
        return self._turn

    def give_up_on_turn(self) -> None:
        """A voice that never pauses is background, however loud."""
        self._lull = _LULL
        for frame in self._turn[-_LEVEL_SPAN:]:
            if frame.voiced:
                self._learn(frame.level)

    def end_turn(self) -> None:
        """A turn far louder than the last puts that one's voice in doubt."""
        levels = [frame.level for frame in self._turn[-_LEVEL_SPAN:] if frame.voiced]
        if len(levels) >= _LOUDEST_FRAMES:
            self._caller = max(self._loudest[0], self._caller - _FADES)
            earlier, self._earlier = self._earlier, levels
            if self._level is None and earlier and self._is_behind(_level_of(earlier)):
                for level in earlier:
                    self._learn(level)
        self._turn, self._loudest, self._faint_for = [], [], 0

    def _is_behind(self, level: float) -> bool:
        return level < min(self._caller - _BEHIND, FAINT)

    def _set_apart(self, frames: Sequence[Frame]) -> None:
        for frame in frames:
            if frame.voiced:
                frame.voiced, frame.background = False, True
                self._learn(frame.level)

    def _learn(self, level: float) -> None:
        self._levels.append(level)
        self._learned += 1
        if self._learned >= _LEVEL_KNOWN and not self._learned % 5:
            self._level = _level_of(self._levels)


def _level_of(levels: Collection[float]) -> float:
    """A voice's level is that of its stressed syllables."""
    return heapq.nlargest(len(levels) // 20 + 1, levels)[-1]
