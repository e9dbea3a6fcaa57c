"""Plays audio to a listener as fast as it keeps up, as if recognition took no time."""

import asyncio
from collections.abc import Sequence

import numpy as np

from audio.codecs import decode_mulaw, encode_mulaw
from audio.hearing.service import ServiceHearing
from audio.hearing.types import HearingEvent, TurnEnded
from audio.resample import resample
from audio.settings import SttSettings
from audio.sound import Sound
from holdless.language.awaited import Awaited

STEP_SECONDS = 0.1
CALLS_AT_ONCE = 6


def by_phone(sound: Sound) -> Sound:
    return Sound(decode_mulaw(encode_mulaw(resample(sound, 8000).samples)), 8000)


def padded(sound: Sound, before: float = 0.5, after: float = 2.2) -> Sound:
    return Sound(
        np.pad(sound.samples, (int(before * sound.rate), int(after * sound.rate))), sound.rate
    )


async def hear_each(sounds: list[Sound], asked: Sequence[Awaited] = ()) -> list[list[HearingEvent]]:
    """The events of each sound, as a call of its own to the embedded recogniser."""
    # The clock stands still, so that time is only the audio's.
    hearing = ServiceHearing(SttSettings(timeout=120), language="en", clock=lambda: 0.0)
    lines = asyncio.Semaphore(CALLS_AT_ONCE)

    async def call(sound: Sound, awaited: Awaited) -> list[HearingEvent]:
        async with lines:
            return await _events_of(hearing, sound, awaited)

    try:
        await hearing.start()
        return await asyncio.gather(*map(call, sounds, asked or [Awaited()] * len(sounds)))
    finally:
        await hearing.aclose()


async def _events_of(hearing: ServiceHearing, sound: Sound, awaited: Awaited) -> list[HearingEvent]:
    events: list[HearingEvent] = []
    listener = hearing.listen(sound.rate, events.append)
    listener.expect(awaited)
    size = round(STEP_SECONDS * sound.rate)
    for start in range(0, len(sound.samples), size):
        listener.hear(sound.samples[start : start + size])
        while listener.busy:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await listener.aclose()
    return events


def turns_in(events: list[HearingEvent]) -> list[TurnEnded]:
    return [event for event in events if isinstance(event, TurnEnded)]
