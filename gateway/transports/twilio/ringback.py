"""The ringing that a caller hears while a person is called for them."""

import asyncio

import numpy as np

from audio.resample import to_samples
from audio.sound import Sound
from gateway.call.line import Line

_RATE = 8000
_EVERY_SECONDS = 5.0
_TIME = np.arange(_RATE * 3 // 2) / _RATE
_RING = Sound(to_samples(2000 * np.sin(2 * np.pi * np.outer(_TIME, (440, 480))).sum(axis=1)), _RATE)


async def ring_back(line: Line) -> None:
    """Ring until cancelled."""
    while True:
        line.send(_RING)
        await asyncio.sleep(_EVERY_SECONDS)
