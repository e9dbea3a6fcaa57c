"""Changing the sample rate, of a whole sound or of a stream."""

import numpy as np
import soxr
from numpy.typing import NDArray

from audio.sound import Samples, Sound


def to_samples(values: NDArray[np.floating]) -> Samples:
    """Round and clip values on the 16-bit scale."""
    samples: Samples = np.clip(np.rint(values), -32768, 32767).astype(np.int16)
    return samples


def resample(sound: Sound, rate: int) -> Sound:
    """The sound at another rate, or the same object if it is at that rate already."""
    if sound.rate == rate:
        return sound
    # On integers soxr adds dither, which would make silence noisy and results unrepeatable.
    return Sound(
        to_samples(soxr.resample(sound.samples.astype(np.float32), sound.rate, rate)), rate
    )


class StreamResampler:
    """Resamples chunks of any size with no seams. A few milliseconds stay inside until `flush`."""

    def __init__(self, from_rate: int, to_rate: int) -> None:
        self._stream = (
            None
            if from_rate == to_rate
            else soxr.ResampleStream(from_rate, to_rate, 1, dtype="float32", quality="LQ")
        )

    def push(self, samples: Samples) -> Samples:
        if self._stream is None:
            return samples
        return to_samples(self._stream.resample_chunk(samples.astype(np.float32)))

    def flush(self) -> Samples:
        """Return what is still inside, and start afresh."""
        if self._stream is None:
            return np.zeros(0, np.int16)
        rest = self._stream.resample_chunk(np.zeros(0, np.float32), last=True)
        self._stream.clear()
        return to_samples(rest)
