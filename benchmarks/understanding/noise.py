"""Turns that come of sounds with no speech in them."""

import asyncio
from pathlib import Path

from audio.hearing.types import VoiceStarted
from benchmarks.understanding.feed import by_phone, hear_each, padded, turns_in
from benchmarks.understanding.recordings import clips
from benchmarks.understanding.rows import Row


def score(data: Path) -> list[Row]:
    heard = asyncio.run(hear_each([padded(by_phone(clip.sound)) for clip in clips(data / "noise")]))
    turns = sum(len(turns_in(events)) for events in heard)
    starts = sum(isinstance(event, VoiceStarted) for events in heard for event in events)
    return [
        Row(f"Turns in {len(heard)} clips of noise", str(turns), "at most 1", turns <= 1),
        Row("Times that they were taken for a voice", str(starts)),
    ]
