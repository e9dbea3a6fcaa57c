"""Whisper on CTranslate2, with a window only a little longer than the speech."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from audio.errors import AudioError
from audio.hearing.convert import converted
from audio.hub import fetch
from audio.resample import resample
from audio.sound import Sound

RATE = 16000
_FFT, _HOP = 400, 160
_FULL_WINDOW = 3000
_PADDING = 600
_PEAK = 0.5
_MAX_HINT_TOKENS = 64
_TOKENS_PER_SECOND = 8

_FILES = ("model.bin", "model.safetensors", "model-0*.safetensors", "*.json", "vocabulary.txt")


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    log_probability: float
    """The mean over its tokens."""
    no_speech: float
    ran_on: bool
    """Whether it had more tokens than anybody could have spoken in the time."""


def model_folder(name: str) -> Path:
    source = fetch(name, _FILES)
    source = source if source.is_dir() else source.parent
    return source if (source / "model.bin").exists() else converted(source)


class Whisper:
    """Its methods block."""

    def __init__(self, name: str, device: str, threads: int) -> None:
        if device == "auto":
            device = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
        self.on_gpu = device == "cuda"
        folder = model_folder(name)
        self._model = ctranslate2.models.Whisper(
            str(folder),
            device,
            compute_type="auto" if self.on_gpu else "int8",
            intra_threads=threads,
        )
        self._tokens = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._filters = FeatureExtractor(feature_size=self._model.n_mels).mel_filters

    def prompt(self, language: str | None, hints: Sequence[str]) -> list[int]:
        """The tokens that open a transcript. With no language, English holds its place."""
        multilingual = self._model.is_multilingual
        code = language or "en"
        if code != "en" and (not multilingual or self._tokens.token_to_id(f"<|{code}|>") is None):
            raise AudioError(f"This Whisper model does not know the language {code!r}.")
        tokenizer = Tokenizer(self._tokens, multilingual, "transcribe", code)
        start = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        if not hints:
            return start
        context = tokenizer.encode(f" {', '.join(hints)}.")[:_MAX_HINT_TOKENS]
        return [tokenizer.sot_prev, *context, *start]

    def read(
        self, sound: Sound, prompt: list[int], *, detect: bool = False, careful: bool = False
    ) -> Reading:
        """`careful` uses the whole 30 s window that the model was trained on."""
        features = self._features(sound, careful or self.on_gpu)
        encoded = self._model.encode(ctranslate2.StorageView.from_array(features[None]))
        if detect and self._model.is_multilingual:
            language = self._model.detect_language(encoded)[0][0][0]
            prompt = [*prompt[:-3], self._tokens.token_to_id(language), *prompt[-2:]]
        limit = 12 + round(sound.seconds * _TOKENS_PER_SECOND)
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=1,
            max_length=min(448, max(2 * limit, len(prompt) + limit)),
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        text = self._tokens.decode(tokens).strip()
        return Reading(text, result.scores[0], result.no_speech_prob, len(tokens) >= limit)

    def _features(self, sound: Sound, whole_window: bool) -> NDArray[np.float32]:
        """The log-mel spectrogram, worked out for the speech alone and then padded."""
        samples = resample(sound, RATE).samples.astype(np.float32)
        samples *= _PEAK / max(float(np.abs(samples).max()), 1.0)
        frames = sliding_window_view(np.pad(samples, (_FFT // 2, _FFT)), _FFT)[::_HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1].astype(np.float32))) ** 2
        # Not a matrix product, whose BLAS threads would go on spinning against the model's.
        mel = np.log10(np.maximum(np.einsum("mf,tf->mt", self._filters, power), 1e-10))
        width = _FULL_WINDOW if whole_window else min(len(frames) + _PADDING, _FULL_WINDOW)
        features = np.full((len(mel), width), mel.max() - 8, np.float32)
        np.maximum(mel[:, :width], mel.max() - 8, out=features[:, : len(frames)])
        return (features + 4) / 4


_loading = threading.Lock()


def shared_whisper(name: str, device: str, threads: int) -> Whisper:
    """The process's one copy of a model, loaded and warmed."""
    with _loading:
        try:
            return _load(name, device, threads)
        except AudioError:
            raise
        except Exception as error:  # Each of four libraries has its own errors for a bad file.
            reason = " ".join(str(error).split()).rstrip(".")
            raise AudioError(f"Cannot load the Whisper model {name}: {reason}.") from error


@cache
def _load(name: str, device: str, threads: int) -> Whisper:
    try:
        model = Whisper(name, device, threads)
        model.read(Sound(np.zeros(RATE, np.int16), RATE), model.prompt("en", ()))
    except RuntimeError:
        if device != "auto" or not ctranslate2.get_cuda_device_count():
            raise
        return _load(name, "cpu", threads)  # A GPU whose CUDA libraries are missing.
    return model
