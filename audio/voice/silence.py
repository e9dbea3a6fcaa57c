"""Silence before a sentence is time that the caller waits."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

import numpy as np

from audio.sound import Sound

AUDIBLE = 130  # -48 dBFS
KEPT_SECONDS = 0.01
MOST_TRIMMED_SECONDS = 0.5


async def without_leading_silence(
    stream: AsyncGenerator[Sound, None],
) -> AsyncGenerator[Sound, None]:
    trimmed, sounding = 0.0, False
    async with aclosing(stream):
        async for sound in stream:
            if sounding or not len(sound.samples):
                yield sound
                continue
            audible = np.flatnonzero((sound.samples > AUDIBLE) | (sound.samples < -AUDIBLE))
            trimmed += sound.seconds
            sounding = len(audible) > 0 or trimmed > MOST_TRIMMED_SECONDS
            if sounding:
                onset = int(audible[0]) if len(audible) else 0
                start = max(0, onset - int(KEPT_SECONDS * sound.rate))
                yield Sound(sound.samples[start:], sound.rate)
