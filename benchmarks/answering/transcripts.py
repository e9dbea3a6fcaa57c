"""What the listener reports of each sample, and when. Recognition is taken to need no time."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from audio.hearing import types
from audio.hearing.service import ServiceHearing
from audio.settings import SttSettings
from benchmarks.answering.samples import RATE, Sample

STEP = RATE // 10

Timed = list[tuple[float, types.HearingEvent]]


async def events_of(samples: Sequence[Sample], cache: Path | None) -> dict[str, Timed]:
    """With a `cache`, only the samples that it lacks are transcribed."""
    known = _read(cache)
    missing = [sample for sample in samples if sample.name not in known]
    for language, group in groupby(missing, lambda sample: sample.language):
        hearing = ServiceHearing(SttSettings(timeout=120), language=language, clock=lambda: 0.0)
        try:
            await hearing.start()
            for sample in group:
                known[sample.name] = await _listen(hearing, sample)
                if cache:
                    await asyncio.to_thread(cache.write_text, json.dumps(known))
        finally:
            await hearing.aclose()
    return {
        name: [(at, getattr(types, kind)(**fields)) for at, kind, fields in events]
        for name, events in known.items()
    }


def _read(cache: Path | None) -> dict[str, list[Any]]:
    return dict(json.loads(cache.read_text())) if cache and cache.is_file() else {}


async def _listen(hearing: ServiceHearing, sample: Sample) -> list[Any]:
    events: list[Any] = []

    def note(event: types.HearingEvent) -> None:
        bare = replace(event, sound=None) if isinstance(event, types.TurnEnded) else event
        events.append((end / RATE, type(event).__name__, asdict(bare)))

    listener = hearing.listen(RATE, note)
    for end in range(STEP, len(sample.sound.samples), STEP):
        listener.hear(sample.sound.samples[end - STEP : end])
        while listener.busy:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
    await listener.aclose()
    return events
