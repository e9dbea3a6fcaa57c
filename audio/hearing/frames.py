"""Cuts a call's audio into frames, and picks the ones worth showing to the voice detector."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from audio.hearing.silero import HOP, RATE, WINDOW, Track, Window
from audio.resample import StreamResampler
from audio.sound import Samples

FRAME_SECONDS = 0.02
FRAME = 160  # Samples in a frame, at the detector's rate.
SILENCE = -90.0

_NO_SAMPLES: Samples = np.zeros(0, np.int16)
_FAINTEST = -66.0
_ABOVE_NOISE = 7.0
_SOFT_SYLLABLE = 22.0
_NOISE_BLOCK = 15  # Frames. The noise is the quietest frame of the last few blocks.
_NOISE_BLOCKS = 6
_HANGOVER = 20
_LEAD = 4
_DETECTOR_LEVEL = -26.0
_MAX_GAIN = 20.0


def frames_in(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def level_of(samples: Samples) -> float:
    """Mean power, in decibels below full scale."""
    values = samples.astype(np.float32)
    return 10 * math.log10(float(values.dot(values)) / len(values) + 1) + SILENCE


@dataclass(slots=True, eq=False)
class Frame:
    index: int
    samples: Samples
    """At the rate for recognition. Empty when the frame stands for audio that never came."""
    narrow: Samples
    """At the detector's rate."""
    level: float = SILENCE
    window: Window | None = None
    """The detector's latest window, unless the frame's level shows that it holds no voice."""
    loud: bool = False
    """Whether it stands out from the line's noise."""
    echo: bool = False
    background: bool = False
    voiced: bool = False

    @property
    def judged(self) -> bool:
        return self.window is None or self.window.probability is not None

    @property
    def probability(self) -> float:
        return (self.window and self.window.probability) or 0.0


class Framer:
    """Wideband audio is recognised at 16 kHz, but every line is judged at 8 kHz, and so alike."""

    def __init__(self, rate: int, submit: Callable[[Window], None]) -> None:
        self.rate = RATE if rate <= RATE else 2 * RATE
        self.count = 0
        self._size = 2 * FRAME * self.rate // RATE  # In bytes.
        self._to_rate = StreamResampler(rate, self.rate)
        self._to_narrow = StreamResampler(self.rate, RATE)
        self._rest = self._last_data = b""
        self._last = Frame(0, _NO_SAMPLES, _NO_SAMPLES)
        self._gate = _Gate(submit)

    def cut(self, samples: Samples) -> list[Frame]:
        data = self._rest + self._to_rate.push(samples).tobytes()
        whole = len(data) - len(data) % self._size
        self._rest = data[whole:]
        return [self._frame(data[at : at + self._size]) for at in range(0, whole, self._size)]

    def gap(self) -> Frame:
        """A frame's worth of time in which no audio came."""
        self.count += 1
        return Frame(self.count - 1, _NO_SAMPLES, _NO_SAMPLES)

    def _frame(self, data: bytes) -> Frame:
        samples, narrow, level = self._last.samples, self._last.narrow, self._last.level
        # A silent digital line repeats one frame, which need not be measured again.
        if data != self._last_data or level > _FAINTEST:
            samples = np.frombuffer(data, np.int16)
            narrow = self._to_narrow.push(samples)
            level = level_of(narrow)
        self._last_data = data
        self._last = Frame(self.count, samples, narrow, level, *self._gate.admit(narrow, level))
        self.count += 1
        return self._last


class _Gate:
    """Follows the line's noise, and runs the detector only around what rises above it."""

    def __init__(self, submit: Callable[[Window], None]) -> None:
        self._submit = submit
        self._lows = deque([_FAINTEST], maxlen=_NOISE_BLOCKS)
        self._noise = _FAINTEST
        self._low, self._seen = 0.0, 0
        self._unsent: list[Samples] = [np.zeros(FRAME, np.int16)] * _LEAD
        self._unjudged: list[Window] = []
        self._track = Track()
        self._window: Window | None = None
        self._open_for = 0
        self._peak = SILENCE

    def admit(self, samples: Samples, level: float) -> tuple[Window | None, bool]:
        """The frame's `window` and `loud`."""
        self._follow_noise(level)
        loud = level > _FAINTEST and level > self._noise + _ABOVE_NOISE
        self._unsent.append(samples)
        if loud:
            if not self._open_for:
                self._track, self._window = Track(), None
                self._unjudged.clear()
            self._open_for = _HANGOVER
        self._peak = max(level, self._peak - 0.02)
        if self._open_for:
            self._open_for -= 1
            self._cut_windows()
        else:
            del self._unsent[:-_LEAD]
        # On a noisy line a soft syllable is no louder than a pause, and only the detector can tell.
        drowned = self._open_for > 0 and level > max(self._peak - _SOFT_SYLLABLE, _FAINTEST)
        if not (loud or drowned):
            return None, False
        # The windows of a pause matter only if a sound follows that needs the detector's memory.
        for window in self._unjudged:
            self._submit(window)
        self._unjudged.clear()
        return self._window, loud

    def _follow_noise(self, level: float) -> None:
        self._noise = min(self._noise, level)
        self._low = min(self._low, level)
        self._seen += 1
        if self._seen == _NOISE_BLOCK:
            self._lows.append(self._low)
            self._noise, self._low, self._seen = min(self._lows), 0.0, 0

    def _cut_windows(self) -> None:
        samples = np.concatenate(self._unsent)
        # The detector doubts faint speech, so a quiet line is turned up for it.
        gain = 10 ** (min(max(_DETECTOR_LEVEL - self._peak, 0), _MAX_GAIN) / 20) / 32768
        while len(samples) >= WINDOW:
            self._window = Window(self._track, samples[:WINDOW] * np.float32(gain))
            self._unjudged.append(self._window)
            samples = samples[HOP:]
        self._unsent = [samples]
