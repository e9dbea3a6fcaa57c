"""How alike two waveforms are."""

import numpy as np
from numpy.typing import NDArray


def best_match(heard: NDArray[np.float64], sent: NDArray[np.float64]) -> tuple[float, float]:
    """The highest normalised correlation at any delay, and the gain from `sent` to `heard`."""
    size = 1 << len(sent).bit_length()
    spectrum = np.fft.rfft(sent, size) * np.fft.rfft(heard, size).conj()
    totals = np.concatenate(([0], np.cumsum(sent * sent)))
    energies = totals[len(heard) :] - totals[: -len(heard)] + len(heard)
    products = np.abs(np.fft.irfft(spectrum, size)[: len(energies)])
    likeness = products / np.sqrt(energies * (heard.dot(heard) + 1))
    best = int(likeness.argmax())
    return float(likeness[best]), float(products[best] / energies[best])
