"""Word errors in the turns of real callers, on a mu-law line."""

import asyncio
from pathlib import Path

from audio.resample import to_samples
from audio.sound import Sound
from benchmarks.understanding.errors import errors_in
from benchmarks.understanding.feed import by_phone, hear_each, padded, turns_in
from benchmarks.understanding.recordings import Clip, callers
from benchmarks.understanding.rows import Row, share


def score(data: Path) -> list[Row]:
    errors, words = errors_at(callers(data), 0)
    return [
        Row("Word errors on callers", share(errors, words), "at most 12%", errors <= 0.12 * words)
    ]


def errors_at(clips: list[Clip], decibels: float) -> tuple[int, int]:
    gain = 10 ** (decibels / 20)
    sounds = [Sound(to_samples(clip.sound.samples * gain), clip.sound.rate) for clip in clips]
    heard = asyncio.run(hear_each([padded(by_phone(sound)) for sound in sounds]))
    texts = [" ".join(turn.text for turn in turns_in(events)) for events in heard]
    return errors_in([clip.text for clip in clips], texts)
