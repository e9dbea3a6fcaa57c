"""Whisper on CTranslate2, with a window only a little longer than the speech."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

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
_PADDING, _SHORTEST_WINDOW = 400, 750
_SILENT_FEATURE = -0.7
_SILENCE_STEP = 8
_TIMESTAMP_SECONDS = 0.02
_TAIL_SECONDS = 0.2
_UNREAD_SECONDS = 2.0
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
    last_word: float
    """The log probability of the last word's last token."""
    trails_off: float
    """The log odds of "..." against a full stop after it. Zero if it wrote neither."""
    derailed: bool
    """Whether it ran on past what anybody could have said in the time, or stopped far short."""


def model_folder(name: str) -> Path:
    source = fetch(name, _FILES)
    source = source if source.is_dir() else source.parent
    return source if (source / "model.bin").exists() else converted(source)


def _on_cpu(values: Any) -> NDArray[np.float32]:
    values = values.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
    return np.array(values).ravel()


class Whisper:
    """Its methods block."""

    def __init__(self, name: str, device: str, threads: int) -> None:
        if device == "auto":
            device = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
        on_gpu = device == "cuda"
        folder = model_folder(name)
        self._model = ctranslate2.models.Whisper(
            str(folder),
            device,
            compute_type="auto" if on_gpu else "int8",
            intra_threads=threads,
        )
        self._tokens = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._filters = FeatureExtractor(feature_size=self._model.n_mels).mel_filters
        self._first_timestamp: int = self._tokens.token_to_id("<|notimestamps|>") + 1
        self._closing, self._trailing = (
            [self._tokens.token_to_id(mark) for mark in marks]
            for marks in (".?!", ("...", "-", "--"))
        )
        self._silence: NDArray[np.float32] | None = None
        if not on_gpu:  # A GPU has the time for whole windows.
            features = np.full((len(self._filters), _FULL_WINDOW), _SILENT_FEATURE, np.float32)
            self._silence = np.array(self._run_encoder(features))

    def prompt(self, language: str | None, hints: Sequence[str]) -> list[int]:
        """The tokens that open a transcript. With no language, English holds its place."""
        multilingual = self._model.is_multilingual
        code = language or "en"
        if code != "en" and (not multilingual or self._tokens.token_to_id(f"<|{code}|>") is None):
            raise AudioError(f"This Whisper model does not know the language {code!r}.")
        tokenizer = Tokenizer(self._tokens, multilingual, "transcribe", code)
        start: list[int] = tokenizer.sot_sequence
        if not hints:
            return start
        context = tokenizer.encode(f" {', '.join(hints)}.")[:_MAX_HINT_TOKENS]
        return [tokenizer.sot_prev, *context, *start]

    def read(
        self, sound: Sound, prompt: list[int], *, detect: bool = False, careful: bool = False
    ) -> Reading:
        """`careful` uses the whole 30 s window that the model was trained on."""
        encoded = self._encode(sound, whole_window=careful or self._silence is None)
        if detect and self._model.is_multilingual:
            language = self._model.detect_language(encoded)[0][0][0]
            prompt = [*prompt[:-2], self._tokens.token_to_id(language), prompt[-1]]
        limit = 14 + round(sound.seconds * _TOKENS_PER_SECOND)
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=1,
            # CTranslate2 writes at most half of this many tokens.
            max_length=min(448, max(2 * limit, len(prompt) + limit)),
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=True,
        )
        tokens = result.sequences_ids[0]
        steps, until = self._spoken_within(tokens, sound.seconds)
        words = [tokens[step] for step in steps]
        ran_on = len(tokens) >= limit and len(words) > limit - 4
        return Reading(
            self._tokens.decode(words).strip(),
            result.scores[0],
            result.no_speech_prob,
            *self._ending(tokens, steps, result.logits[0]),
            derailed=ran_on or until < sound.seconds - _UNREAD_SECONDS,
        )

    def _spoken_within(self, tokens: list[int], seconds: float) -> tuple[list[int], float]:
        """Where the words are, less any that Whisper places after the sound, and their end."""
        steps: list[int] = []
        until = 0.0
        for step, token in enumerate(tokens):
            if token < self._first_timestamp:
                steps.append(step)
                until = seconds
            else:
                until = (token - self._first_timestamp) * _TIMESTAMP_SECONDS
                if steps and until >= seconds - _TAIL_SECONDS:
                    break
        return steps, until

    def _ending(
        self, tokens: list[int], steps: list[int], logits: list[Any]
    ) -> tuple[float, float]:
        in_words = (s for s in reversed(steps) if self._tokens.decode([tokens[s]])[-1:].isalnum())
        step = next(in_words, len(logits))
        if step + 1 >= len(logits):
            return 0.0, 0.0
        at, after = (_on_cpu(logits[each]) for each in (step, step + 1))
        chosen = at[tokens[step]]
        odds = np.logaddexp.reduce(after[self._trailing]) - np.logaddexp.reduce(
            after[self._closing]
        )
        return -float(np.log(np.exp(np.maximum(at, chosen - 50) - chosen).sum())), float(odds)

    def _encode(self, sound: Sound, *, whole_window: bool) -> Any:
        """A decoder that sees no long silence does not know to stop, so one is lent to it."""
        encoded = self._run_encoder(self._features(sound, whole_window))
        if whole_window or self._silence is None:
            return encoded
        states = np.asarray(encoded)
        states = np.concatenate(
            (states, self._silence[:, states.shape[1] :: _SILENCE_STEP]), axis=1
        )
        return ctranslate2.StorageView.from_array(states)

    def _run_encoder(self, features: NDArray[np.float32]) -> Any:
        return self._model.encode(ctranslate2.StorageView.from_array(features[None]))

    def _features(self, sound: Sound, whole_window: bool) -> NDArray[np.float32]:
        """The log-mel spectrogram, worked out for the speech alone and then padded."""
        samples = resample(sound, RATE).samples.astype(np.float32)
        samples *= _PEAK / max(float(np.abs(samples).max()), 1.0)
        frames = sliding_window_view(np.pad(samples, (_FFT // 2, _FFT)), _FFT)[::_HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1].astype(np.float32))) ** 2
        # Not a matrix product, whose BLAS threads would go on spinning against the model's.
        mel = np.log10(np.maximum(np.einsum("mf,tf->mt", self._filters, power), 1e-10))
        width = _FULL_WINDOW if whole_window else max(len(frames) + _PADDING, _SHORTEST_WINDOW)
        width = min(width, _FULL_WINDOW)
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
