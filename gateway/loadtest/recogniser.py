"""Finds known utterances in uploaded audio, as the stand-in for speech recognition."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from audio.resample import resample
from audio.sound import Sound
from gateway.loadtest.babble import babble

RATE = 8000
LIKENESS = 0.45
"""The least normalised correlation. Codecs leave above 0.8; another utterance gives about 0.2."""
SILENCE_ENERGY = 100.0**2 * 400
MOST_UTTERANCES = 32
_STEP = 4

Wave = NDArray[np.float32]
Spectrum = NDArray[np.complex64]


@dataclass(slots=True)
class _Utterance:
    text: str
    wave: Wave
    energy: NDArray[np.float64]
    """Cumulative, from 0."""
    spectra: dict[int, Spectrum] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Found:
    explained: float
    start: int
    end: int
    words: list[str]
    first: float
    last: float
    """How far into the words the sound begins and ends."""

    def heard(self, *, whole_words: bool) -> list[str]:
        last = int(self.last + 0.05) if whole_words else max(1, round(self.last))
        return self.words[max(0, round(self.first)) : last]


class WaveformMatcher:
    """Matches waveforms in the band that every codec keeps. It holds nothing about any one call."""

    def __init__(self) -> None:
        self._known: list[_Utterance] = []
        self._babbled: dict[tuple[str, float | None], Sound] = {}

    def speech(self, text: str, seconds: float | None = None) -> Sound:
        """Sound that a voice detector takes for speech, and that is transcribed as `text`."""
        if (text, seconds) not in self._babbled:
            self._babbled[text, seconds] = babble(text, seconds)
            self.learn(text, self._babbled[text, seconds])
        return self._babbled[text, seconds]

    def learn(self, text: str, sound: Sound) -> None:
        wave = _in_band(sound)
        self._known.append(_Utterance(text, wave, _cumulative_energy(wave)))

    def transcribe(self, sound: Sound, *, whole_words: bool = False) -> str:
        """The utterances in their order. One that is cut short yields its share of the words.

        That counts a word of which half was said, unless only `whole_words` are wanted.
        """
        if not self._known or not len(sound.samples):
            return ""
        wave, found = _in_band(sound), []
        for _ in range(MOST_UTTERANCES):
            best = self._best(wave)
            if best is None:
                break
            found.append(best)
            wave[best.start : best.end] = 0
        found.sort(key=lambda each: each.start)
        return " ".join(word for each in found for word in each.heard(whole_words=whole_words))

    def _best(self, wave: Wave) -> _Found | None:
        energy = _cumulative_energy(wave)
        if energy[-1] < SILENCE_ENERGY:
            return None
        size = _power_of_two(len(wave) + max(len(each.wave) for each in self._known))
        spectrum = _spectrum(wave, size)
        matches = (_match(each, spectrum, size, energy) for each in self._known)
        return max(filter(None, matches), key=lambda match: match.explained, default=None)


def _match(
    known: _Utterance, spectrum: Spectrum, size: int, energy: NDArray[np.float64]
) -> _Found | None:
    if size not in known.spectra:
        known.spectra[size] = _spectrum(known.wave, size).conj()
    # The envelope of the correlation, which a codec's phase shift leaves alone.
    likeness = np.abs(np.fft.ifft(spectrum * known.spectra[size], size // _STEP))
    peak, length = int(likeness.argmax()), len(energy) - 1
    lag = peak * _STEP if peak * _STEP < length else peak * _STEP - size
    start, end = max(0, lag), min(length, lag + len(known.wave))
    if end - start < 0.12 * RATE or energy[end] - energy[start] < SILENCE_ENERGY:
        return None
    own = known.energy[end - lag] - known.energy[start - lag] + 1
    explained = float(likeness[peak] * 2 / _STEP) ** 2 / own
    if explained < LIKENESS**2 * (energy[end] - energy[start]):
        return None
    # Silence, whether sent or padded on, does not count as a part of the utterance.
    shares = (energy[start : end + 1] - energy[start]) / (energy[end] - energy[start])
    voiced = start + np.searchsorted(shares, (0.0005, 0.9995)) - lag
    span = np.searchsorted(known.energy / known.energy[-1], (0.0005, 0.9995))
    words = known.text.split()
    first, last = (voiced - span[0]) / (span[1] - span[0]) * len(words)
    return _Found(explained, start, end, words, float(first), float(last))


def _power_of_two(length: int) -> int:
    return max(1024, 1 << (length - 1).bit_length())


def _band(size: int) -> slice:
    return slice(size // 32, size // 32 + size // 8)  # 250 to 1,250 Hz


def _spectrum(wave: Wave, size: int) -> Spectrum:
    return np.fft.rfft(wave, size)[_band(size)].astype(np.complex64)


def _in_band(sound: Sound) -> Wave:
    wave = resample(sound, RATE).samples.astype(np.float32)
    size = _power_of_two(len(wave))
    spectrum = np.zeros(size // 2 + 1, np.complex64)
    spectrum[_band(size)] = _spectrum(wave, size)
    return np.fft.irfft(spectrum, size)[: len(wave)].astype(np.float32)


def _cumulative_energy(wave: Wave) -> NDArray[np.float64]:
    return np.concatenate(([0.0], np.cumsum(np.square(wave, dtype=np.float64))))
