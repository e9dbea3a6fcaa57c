"""The log-mel spectrogram that Whisper reads."""

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from audio.resample import resample
from audio.sound import Sound

RATE = 16000
COLUMNS_PER_SECOND = 100
_FFT = 400
_PEAK = 0.4
_DECADES = 8


class Spectrograms:
    """Works out the speech alone and pads the result, where faster-whisper pads the audio."""

    def __init__(self, bands: int) -> None:
        self._filters = FeatureExtractor(feature_size=bands).mel_filters
        self._taper = np.hanning(_FFT + 1)[:-1].astype(np.float32)

    def of(self, sound: Sound, width: int) -> NDArray[np.float32]:
        """Quiet and loud speech come out alike."""
        samples = resample(sound, RATE).samples.astype(np.float32)
        samples *= _PEAK / max(float(np.abs(samples).max()), 1.0)
        frames = sliding_window_view(np.pad(samples, (_FFT // 2, _FFT)), _FFT)
        frames = frames[:: RATE // COLUMNS_PER_SECOND][:width]
        power = np.abs(np.fft.rfft(frames * self._taper)) ** 2
        # Not a matrix product, whose BLAS threads would go on spinning against the model's.
        mel = np.log10(np.maximum(np.einsum("mf,tf->mt", self._filters, power), 1e-10))
        features = np.full((len(mel), width), mel.max() - _DECADES, np.float32)
        np.maximum(mel, mel.max() - _DECADES, out=features[:, : len(frames)])
        return ((features + 4) / 4).astype(np.float32, copy=False)
