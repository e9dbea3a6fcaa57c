"""The audio of one turn, with its long silences shortened, and its transcription in parts."""

import asyncio
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from audio.hearing.fallback import Fallbacks
from audio.hearing.frames import Frame, frames_in, level_of
from audio.hearing.recogniser import Hint, Transcript
from audio.sound import Samples, Sound

LEAD = frames_in(0.3)
_TAIL = frames_in(0.2)
_BESIDE_VOICE = 3
_SOFT_ONSET = frames_in(0.16)
_LONG_PART = frames_in(8)
_LONGEST_PART = frames_in(20)
_CUT_WITHIN = frames_in(3)


def only_the_caller(lead: list[Frame]) -> list[Samples]:
    """The frames up to a voice, with other voices muted except where it may have begun."""

    def is_muted(index: int, frame: Frame) -> bool:
        beside = lead[index : index + 1 + (_BESIDE_VOICE if frame.echo else _SOFT_ONSET)]
        return (frame.echo or frame.background) and not any(each.voiced for each in beside)

    return [
        np.zeros_like(frame.samples) if is_muted(index, frame) else frame.samples
        for index, frame in enumerate(lead)
    ]


@dataclass(slots=True)
class _Part:
    sound: Sound
    reading: asyncio.Task[Transcript] | None = None


class Recording:
    """A long turn is cut at its pauses, so that only the last part is read when it ends."""

    def __init__(self, rate: int, recognisers: Fallbacks, lead: Iterable[Samples]) -> None:
        self.hint: Hint | None = None
        self._rate = rate
        self._recognisers = recognisers
        self._parts: list[_Part] = []
        self._frames = list(lead)
        self._at_pause: _Part | None = None
        self._frames_at_pause = 0
        self._skipped: deque[Frame] = deque(maxlen=LEAD)

    def add(self, frame: Frame, quiet_for: int) -> None:
        if not len(frame.samples):
            return
        if quiet_for > _TAIL:
            self._skipped.append(frame)
        elif frame.background or (frame.echo and quiet_for > _BESIDE_VOICE):
            self._frames.append(np.zeros_like(frame.samples))
        else:
            self._frames.append(frame.samples)

    def read_ahead(self) -> None:
        """Start on a silence that may yet prove too short to be a pause."""
        self._read(self._fix(), 0)

    def pause(self) -> float:
        """Fix what is to be read, and return its length in seconds."""
        return sum(part.sound.seconds for part in [*self._parts, self._fix()])

    def resume(self) -> None:
        part, self._at_pause = self._at_pause, None
        if part and self._skipped and self._frames_at_pause >= _LONG_PART:
            self._parts.append(part)
            del self._frames[: self._frames_at_pause]
        elif part:
            _abandon(part)
        self._frames += only_the_caller(list(self._skipped))
        self._skipped.clear()

    def cut_if_long(self, *, read: bool) -> None:
        """Cut speech that never pauses at its quietest recent moment."""
        if len(self._frames) < _LONGEST_PART or self._at_pause is not None:
            return
        levels = [level_of(samples) for samples in self._frames[-_CUT_WITHIN:-_TAIL]]
        cut = (
            len(self._frames) - _CUT_WITHIN + int(np.convolve(levels, [1, 1, 1], "valid").argmin())
        )
        self._parts.append(_Part(self._joined(self._frames[: cut + 1])))
        del self._frames[: cut + 1]
        if read:
            self._read(self._parts[-1], 0)

    async def transcribe(self, spent: float = 0.0) -> list[Transcript]:
        """Each part up to the pause. Cancelling this stops no reading: `resume` and `close` do."""
        parts = [*self._parts, *filter(None, [self._at_pause])]
        readings = [self._read(part, spent) for part in parts]
        await asyncio.wait(readings)
        return [reading.result() for reading in readings]

    def sound(self) -> Sound:
        return self._joined([*(part.sound.samples for part in self._parts), *self._frames])

    def close(self) -> None:
        for part in filter(None, [*self._parts, self._at_pause]):
            _abandon(part)

    def _fix(self) -> _Part:
        if self._at_pause is None:
            self._at_pause = _Part(self._joined(self._frames))
            self._frames_at_pause = len(self._frames)
        return self._at_pause

    def _read(self, part: _Part, spent: float) -> asyncio.Task[Transcript]:
        if part.reading is None or (part.reading.done() and part.reading.exception()):
            part.reading = asyncio.create_task(
                self._recognisers.transcribe(part.sound, spent=spent, hint=self.hint)
            )
        return part.reading

    def _joined(self, pieces: list[Samples]) -> Sound:
        return Sound(np.concatenate(pieces), self._rate)


def _abandon(part: _Part) -> None:
    if part.reading is not None and not part.reading.cancel() and not part.reading.cancelled():
        part.reading.exception()
