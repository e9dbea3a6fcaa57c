"""Changing the sample rate, of a whole sound or of a stream."""

import math
from functools import lru_cache

import numpy as np
import soxr
from numpy.typing import NDArray

from audio.sound import Samples, Sound

_REACH = 24  # Samples, at the lower rate, that the stream filter looks to each side.


def to_samples(values: NDArray[np.floating]) -> Samples:
    """Round and clip values on the 16-bit scale."""
    samples: Samples = np.minimum(np.maximum(np.rint(values), -32768), 32767).astype(np.int16)
    return samples


def resample(sound: Sound, rate: int) -> Sound:
    """The sound at another rate, or the same object if it is at that rate already."""
    if sound.rate == rate:
        return sound
    # On integers soxr adds dither, which would make silence noisy and results unrepeatable.
    return Sound(
        to_samples(soxr.resample(sound.samples.astype(np.float32), sound.rate, rate)), rate
    )


@lru_cache(maxsize=16)
def _filter_phases(up: int, down: int) -> NDArray[np.float32]:
    """A windowed-sinc low-pass filter, one row for each place between two input samples."""
    taps = 2 * math.ceil(_REACH * max(1, down / up))
    offsets = np.arange(taps) - (taps // 2 - 1) - np.arange(up)[:, None] / up
    window = np.i0(7 * np.sqrt(1 - (2 * offsets / taps) ** 2))
    rows = np.sinc(0.93 * min(1, up / down) * offsets) * window
    phases: NDArray[np.float32] = (rows / rows.sum(axis=1, keepdims=True)).astype(np.float32)
    return phases


class StreamResampler:
    """Resamples chunks of any size with no seams, 3 ms late at most. 20 ms in gives 20 ms out.

    soxr's streams work in blocks and hold back up to 150 ms, which a caller would wait for.
    """

    def __init__(self, from_rate: int, to_rate: int) -> None:
        common = math.gcd(from_rate, to_rate)
        self._up, self._down = to_rate // common, from_rate // common
        self._phases = _filter_phases(self._up, self._down)
        self._past = np.zeros(self._phases.shape[1] - 1, np.float32)
        self._next = 0  # The next output's place in the next chunk, in 1/up of a sample.

    def push(self, samples: Samples) -> Samples:
        if self._up == self._down or not len(samples):
            return samples
        joined = np.concatenate((self._past, samples), dtype=np.float32)
        first, end = self._next, len(samples) * self._up
        self._next = (first - end) % self._down
        self._past = joined[len(samples) :].copy()
        # Row n is the filter's span from sample n. This is a view, and cheaper than numpy's helper.
        shape = (len(samples), len(self._past) + 1)
        windows = np.ndarray(shape, np.float32, joined, strides=2 * joined.strides)
        if self._up == 1:
            return to_samples(np.einsum("ij,j->i", windows[first :: self._down], self._phases[0]))
        if self._down == 1:
            return to_samples(np.einsum("ij,pj->ip", windows, self._phases).ravel())
        starts, phases = np.divmod(np.arange(first, end, self._down), self._up)
        return to_samples(np.einsum("ij,ij->i", windows[starts], self._phases[phases]))

    def flush(self) -> Samples:
        """Return what is still inside, and start afresh."""
        held = 0 if self._up == self._down else self._phases.shape[1] // 2
        rest = self.push(np.zeros(held, np.int16))
        self._past[:] = self._next = 0
        return rest
