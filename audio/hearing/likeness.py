"""How alike two waveforms are."""

from typing import NamedTuple

import numpy as np
from numpy import fft
from numpy.typing import NDArray

Waveform = NDArray[np.float64]


class Match(NamedTuple):
    likeness: float
    """The normalised correlation."""
    offset: int
    gain: float


def best_match(part: Waveform, whole: Waveform) -> Match:
    """The place in `whole` that is most like `part`."""
    size = 1 << len(whole).bit_length()
    spectrum = fft.rfft(whole, size) * fft.rfft(part, size).conj()
    totals = np.concatenate(([0], np.cumsum(whole * whole)))
    energies = totals[len(part) :] - totals[: -len(part)] + len(part)
    products = np.abs(fft.irfft(spectrum, size)[: len(energies)])
    likeness = products / np.sqrt(energies * (part.dot(part) + 1))
    best = int(likeness.argmax())
    return Match(float(likeness[best]), best, float(products[best] / energies[best]))
