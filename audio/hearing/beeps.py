"""Finds a steady, pure tone in a line's audio."""

import numpy as np

from audio.sound import Samples

FRAME_SECONDS = 0.02
SHORTEST_FRAMES = 6
LOWEST_HERTZ, HIGHEST_HERTZ = 350, 2600
PURITY = 0.93
"""The share of a frame's power that lies at one pitch. A key's two tones have about half each."""
DRIFT_HERTZ = 6.0
"""A sung or spoken vowel wanders further than this."""
QUIETEST = 100.0
_LOBE = 2


class BeepDetector:
    def __init__(self, rate: int) -> None:
        self._size = round(rate * FRAME_SECONDS)
        self._window = np.hanning(self._size)
        self._rest: Samples = np.zeros(0, np.int16)
        self._pitch, self._frames = 0.0, 0

    def hear(self, samples: Samples) -> float | None:
        """The pitch of a beep that sounds in these samples, once it has lasted 120 ms."""
        samples = np.concatenate((self._rest, samples))
        whole = len(samples) - len(samples) % self._size
        self._rest, found = samples[whole:], None
        for frame in samples[:whole].reshape(-1, self._size):
            pitch = self._pure_pitch(frame)
            if pitch and abs(pitch - self._pitch) <= DRIFT_HERTZ:
                self._frames += 1
            else:
                self._pitch, self._frames = pitch, int(bool(pitch))
            if self._frames >= SHORTEST_FRAMES:
                found = pitch
        return found

    def _pure_pitch(self, frame: Samples) -> float:
        if frame.std() < QUIETEST:
            return 0.0
        power = np.abs(np.fft.rfft((frame - frame.mean()) * self._window)) ** 2
        peak = int(power.argmax())
        bins = np.arange(max(0, peak - _LOBE), min(len(power), peak + _LOBE + 1))
        if power[bins].sum() < PURITY * power.sum():
            return 0.0
        pitch = float(np.average(bins, weights=power[bins])) / FRAME_SECONDS
        return pitch if LOWEST_HERTZ <= pitch <= HIGHEST_HERTZ else 0.0
