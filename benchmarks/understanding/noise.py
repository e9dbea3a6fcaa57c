"""Turns that come of sounds with no speech in them."""

import asyncio
from pathlib import Path

from audio.hearing.types import VoiceStarted
from benchmarks.understanding.feed import by_phone, events_of, local_hearing, padded, turns_in
from benchmarks.understanding.recordings import Clip, clips
from benchmarks.understanding.rows import Row


def score(data: Path) -> list[Row]:
    return asyncio.run(_score(clips(data / "noise")))


async def _score(noises: list[Clip]) -> list[Row]:
    hearing = local_hearing()
    await hearing.start()
    events = []
    for clip in noises:
        events += await events_of(hearing, padded(by_phone(clip.sound)))
    await hearing.aclose()
    turns = len(turns_in(events))
    starts = sum(isinstance(event, VoiceStarted) for _, event in events)
    return [
        Row(f"Turns in {len(noises)} clips of noise", str(turns), "at most 1", turns <= 1),
        Row("Times that they were taken for a voice", str(starts)),
    ]
