"""The ringing that a caller hears while a person is called for them."""

import asyncio
from functools import cache

import numpy as np

from audio.resample import to_samples
from audio.sound import Sound
from gateway.call.line import Line

_EVERY_SECONDS = 4.0


class Ringback:
    """Rings until it is stopped."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._ring()

    def stop(self) -> None:
        if not self._timer.cancelled():
            self._timer.cancel()
            self._line.clear()

    def _ring(self) -> None:
        self._line.send(_tone(self._line.output_rate))
        self._timer = asyncio.get_running_loop().call_later(_EVERY_SECONDS, self._ring)


@cache
def _tone(rate: int) -> Sound:
    time = np.arange(rate * 3 // 2) / rate
    waves = np.sin(2 * np.pi * np.outer(time, (440, 480)))
    return Sound(to_samples(2000 * waves.sum(axis=1)), rate)
