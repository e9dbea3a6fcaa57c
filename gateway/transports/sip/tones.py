"""Key presses that come as tones in the audio (ITU-T Q.23)."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from audio.sound import Samples

FREQUENCIES = (697, 770, 852, 941, 1209, 1336, 1477, 1633)
LAYOUT = ("123A", "456B", "789C", "*0#D")
BLOCK_SECONDS = 102 / 8000
"""The shortest key, of 40 ms, always fills two blocks."""
GAP_BLOCKS = 3
LEAST_AMPLITUDE = 250
LEAST_SHARE = 0.75
"""Of a block's energy, in the two tones together. Speech spreads its own."""
MOST_TWIST = 10.0
LEAST_LEAD = 6.0


@cache
def _waves(rate: int) -> NDArray[np.complex64]:
    size = round(BLOCK_SECONDS * rate)
    turns = np.outer(np.arange(size), FREQUENCIES) / rate
    return np.asarray(np.exp(2j * np.pi * turns) * 2 / size, np.complex64)


class ToneDetector:
    """A key is down after two like blocks, and up after three others, so a dropout is no gap."""

    def __init__(self, rate: int, press: Callable[[str], None]) -> None:
        self._waves, self._press = _waves(rate), press
        self._rest: Samples = np.zeros(0, np.int16)
        self._last = self._down = ""
        self._misses = 0

    def without_tones(self, samples: Samples) -> Samples:
        """Press the keys in it. Their tones are silenced, so they are not heard or recorded."""
        size, joined = len(self._waves), np.concatenate((self._rest, samples))
        whole = len(joined) - len(joined) % size
        self._rest, keyed = joined[whole:], bool(self._down)
        for block in joined[:whole].reshape(-1, size).astype(np.float32):
            key = self._key_in(block)
            self._misses = 0 if key == self._down else self._misses + 1
            if self._misses >= GAP_BLOCKS:
                self._down = ""
            if key and key == self._last != self._down:
                self._down, self._misses, keyed = key, 0, True
                self._press(key)
            self._last = key
        return np.zeros_like(samples) if keyed else samples

    def _key_in(self, block: NDArray[np.float32]) -> str:
        energy = 2 * float(block @ block) / len(block)
        if energy < 2 * LEAST_AMPLITUDE**2:
            return ""
        powers: list[float] = (np.abs(block @ self._waves) ** 2).tolist()
        rows, columns = sorted(powers[:4]), sorted(powers[4:])
        low, high = rows[-1], columns[-1]
        pure = low + high > LEAST_SHARE * energy and max(low, high) < MOST_TWIST * min(low, high)
        if pure and low > LEAST_LEAD * rows[-2] and high > LEAST_LEAD * columns[-2]:
            return LAYOUT[powers.index(low)][powers.index(high, 4) - 4]
        return ""
