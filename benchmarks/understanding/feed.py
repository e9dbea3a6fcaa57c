"""Plays audio to a listener as fast as it keeps up, as if recognition took no time."""

import asyncio

import numpy as np

from audio.codecs import decode_mulaw, encode_mulaw
from audio.hearing.service import ServiceHearing
from audio.hearing.types import HearingEvent, TurnEnded
from audio.resample import resample
from audio.settings import SttSettings
from audio.sound import Sound

STEP_SECONDS = 0.1


def local_hearing(**options) -> ServiceHearing:
    """Its clock stands still, so that time is only the audio's."""
    return ServiceHearing(SttSettings(timeout=120), language="en", clock=lambda: 0.0, **options)


def by_phone(sound: Sound) -> Sound:
    return Sound(decode_mulaw(encode_mulaw(resample(sound, 8000).samples)), 8000)


def padded(sound: Sound, before: float = 0.5, after: float = 2.2) -> Sound:
    return Sound(
        np.pad(sound.samples, (int(before * sound.rate), int(after * sound.rate))), sound.rate
    )


async def events_of(
    hearing: ServiceHearing, sound: Sound, question: str | None = None
) -> list[tuple[float, HearingEvent]]:
    """Each event with the time, in the audio, by which it had come."""
    events = []
    size = round(STEP_SECONDS * sound.rate)
    end = 0
    listener = hearing.listen(sound.rate, lambda event: events.append((end / sound.rate, event)))
    listener.expect_answer(question)
    for end in range(size, len(sound.samples) + size, size):
        listener.hear(sound.samples[end - size : end])
        while listener.busy:  # noqa: ASYNC110
            await asyncio.sleep(0.002)
    await listener.aclose()
    return events


def turns_in(events: list[tuple[float, HearingEvent]]) -> list[TurnEnded]:
    return [event for _, event in events if isinstance(event, TurnEnded)]
