"""A voice that sounds like speech to a voice detector and needs no model.

It says nothing intelligible. The same text always gives the same sound, and different texts give
sounds that `WaveformMatcher` can tell apart.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from audio.sound import Sound

RATE = 8000
SECONDS_PER_WORD = 0.26
SHORTEST_SECONDS = 0.36
SYLLABLE_SECONDS = 0.19
PEAK = 11_000

VOWEL_FORMANTS = np.array(
    [
        (730, 1090, 2440),
        (530, 1840, 2480),
        (390, 1990, 2550),
        (660, 1720, 2410),
        (570, 840, 2410),
        (640, 1190, 2390),
        (490, 1350, 1690),
    ]
)
CONSONANT_FORMANTS = np.array(
    [(280, 900, 2200), (280, 1700, 2600), (300, 650, 2200), (270, 2100, 2900), (340, 1100, 1500)]
)
BANDWIDTHS = (80, 100, 140)

Curve = NDArray[np.float64]


def babble(text: str, seconds: float | None = None) -> Sound:
    """Voiced from its first sample to its last. The pitch falls if `text` ends a sentence."""
    seconds = seconds or max(SHORTEST_SECONDS, SECONDS_PER_WORD * len(text.split()))
    random = np.random.default_rng(zlib.crc32(text.encode()))
    time = np.arange(round(seconds * RATE)) / RATE
    syllables = max(1, round(seconds / SYLLABLE_SECONDS))
    edges = np.cumsum(np.r_[0, random.uniform(0.7, 1.3, syllables)])
    position = np.interp(time, edges / edges[-1] * seconds, np.arange(syllables + 1))

    pitch = _pitch(position, syllables, random, falls=text.endswith((".", "?", "!")))
    voice = _harmonics(pitch, _formants(position, syllables, random))
    loudness = np.interp(position % 1, (0, 0.12, 0.3, 0.75, 1), (0.3, 0.4, 1, 0.8, 0.3))
    fade = np.minimum(1, np.minimum(time, seconds - time) / 0.008)
    wave = voice * loudness * fade
    wave = wave / np.abs(wave).max() + random.normal(0, 0.003, len(time))
    return Sound((wave * PEAK).astype(np.int16), RATE)


def _pitch(position: Curve, syllables: int, random: np.random.Generator, *, falls: bool) -> Curve:
    knots = np.linspace(0, syllables, 2 * syllables + 1)
    melody = random.uniform(0.88, 1.16, len(knots))
    if falls:
        melody[-2:] *= (0.92, 0.76)
    jitter_knots = np.linspace(0, syllables, 25 * syllables)
    jitter = np.interp(position, jitter_knots, random.normal(1, 0.006, len(jitter_knots)))
    return np.asarray(random.uniform(115, 175) * np.interp(position, knots, melody) * jitter)


def _formants(position: Curve, syllables: int, random: np.random.Generator) -> list[Curve]:
    """Each syllable glides from a voiced consonant through two vowels."""
    knots = (np.arange(syllables)[:, None] + (0, 0.12, 0.35, 0.8)).ravel()
    consonants = random.choice(CONSONANT_FORMANTS, syllables)
    vowels = random.choice(VOWEL_FORMANTS, syllables)
    glides = 0.6 * vowels + 0.4 * random.choice(VOWEL_FORMANTS, syllables)
    targets = np.stack([consonants, consonants, vowels, glides], axis=1).reshape(-1, 3)
    return [np.interp(position, knots, targets[:, index]) for index in range(3)]


def _harmonics(pitch: Curve, formants: list[Curve]) -> Curve:
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    wave = np.zeros(len(pitch))
    for number in range(1, int(3700 / pitch.max()) + 1):
        frequency = number * pitch
        response = np.exp(1j * number * phase) / number
        for formant, bandwidth in zip(formants, BANDWIDTHS, strict=True):
            response *= formant**2 / (formant**2 - frequency**2 + 1j * frequency * bandwidth)
        wave += response.real
    return wave
