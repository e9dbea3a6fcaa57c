"""Whisper on CTranslate2, with a window only a little longer than the speech."""

import logging
import math
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.tokenizer import Tokenizer
from numpy.typing import NDArray

from audio.errors import AudioError
from audio.hearing.convert import converted
from audio.hearing.mel import COLUMNS_PER_SECOND, RATE, Spectrograms
from audio.hearing.recogniser import Doubts
from audio.sound import Sound
from holdless.hub import fetch

logger = logging.getLogger(__name__)

FULL_WINDOW = 30 * COLUMNS_PER_SECOND
_PADDING, _SHORTEST_WINDOW, _WINDOW_STEP = 350, 600, 50
_SILENT_FEATURE = -0.7
_SILENCE_STEP = 4
_TIMESTAMP_SECONDS = 0.02
_TAIL_SECONDS = 0.2
_UNREAD_SECONDS = 2.0
_SYLLABLE_SECONDS = 0.2
_FAINTEST_SPEECH = 0.001  # Of the loudest syllable's power.
_MAX_HINT_TOKENS = 64
_TOKENS_PER_SECOND = 8
_BEAMS = 5
_NEARLY_AS_LIKELY = 3.0
_ALIGNED_COLUMNS = 8  # Only an alignment's probabilities are used, and they take in every column.
_IN_ANY_TEXT = re.compile(r"Ġ?[0-9]+|[.,:?-]|<\|endoftext\|>")  # Ġ stands for a space.

_WEIGHTS = ("model.bin", "model.safetensors", "model-0*.safetensors")


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    log_probability: float
    """The mean over its tokens."""
    no_speech: float
    doubts: Doubts
    derailed: bool
    """Whether it ran on past what anybody could have said in the time, or stopped far short."""


def model_folder(name: str) -> Path:
    source = fetch(name, _WEIGHTS, ["*.json", "vocabulary.txt"], fault=AudioError)
    source = source if source.is_dir() else source.parent
    return source if (source / "model.bin").exists() else converted(source)


def _most_tokens(sound: Sound) -> int:
    return 14 + round(sound.seconds * _TOKENS_PER_SECOND)


def _last_sound(sound: Sound) -> float:
    """Seconds to the end of what could be speech. The silence after it needs no reading."""
    size = round(_SYLLABLE_SECONDS * sound.rate)
    blocks = sound.samples[: len(sound.samples) // size * size].reshape(-1, size)
    power = np.square(blocks, dtype=np.float32).sum(axis=1)
    audible = np.flatnonzero(power > power.max(initial=0) * _FAINTEST_SPEECH)
    return (int(audible[-1]) + 1) * _SYLLABLE_SECONDS if len(audible) else 0.0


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
        self._spectrograms = Spectrograms(self._model.n_mels)
        self._first_timestamp = self._token("<|notimestamps|>") + 1
        self._end_marks = [
            [self._token(mark) for mark in marks] for marks in (("...", "-", "--"), ".?!")
        ]
        self._wordy = frozenset(
            token
            for text, token in self._tokens.get_vocab().items()
            if not _IN_ANY_TEXT.fullmatch(text)
        )
        self._silence: NDArray[np.float32] | None = None
        if not on_gpu:  # A GPU has the time for whole windows.
            features = np.full((1, self._model.n_mels, FULL_WINDOW), _SILENT_FEATURE, np.float32)
            self._silence = np.array(
                self._model.encode(ctranslate2.StorageView.from_array(features))
            )

    def prompt(
        self, language: str | None, hints: Sequence[str], said_before: str = ""
    ) -> list[int]:
        """The tokens that open a transcript. With no language, English holds its place."""
        multilingual = self._model.is_multilingual
        code = language or "en"
        if code != "en" and (not multilingual or self._tokens.token_to_id(f"<|{code}|>") is None):
            raise AudioError(f"This Whisper model does not know the language {code!r}.")
        tokenizer = Tokenizer(self._tokens, multilingual, "transcribe", code)
        start: list[int] = tokenizer.sot_sequence
        context = tokenizer.encode(f" {', '.join(hints)}.")[:_MAX_HINT_TOKENS] if hints else []
        if said_before:
            context += tokenizer.encode(f" {said_before}")[-_MAX_HINT_TOKENS:]
        return [tokenizer.sot_prev, *context, *start] if context else start

    def window_for(self, sound: Sound) -> int:
        """The window's width in columns. It grows in steps, so that sounds can share a batch."""
        if self._silence is None:
            return FULL_WINDOW
        steps = math.ceil((sound.seconds * COLUMNS_PER_SECOND + _PADDING) / _WINDOW_STEP)
        return min(max(steps * _WINDOW_STEP, _SHORTEST_WINDOW), FULL_WINDOW)

    def read(
        self, sounds: Sequence[Sound], prompt: list[int], window: int, *, detect: bool = False
    ) -> list[Reading]:
        """Sounds that are read together give what each would give alone."""
        encoded = self.encode(sounds, window)
        prompts = [prompt] * len(sounds)
        if detect and self._model.is_multilingual:
            prompts = [
                [*prompt[:-2], self._token(languages[0][0]), prompt[-1]]
                for languages in self._model.detect_language(encoded)
            ]
        limit = max(map(_most_tokens, sounds))
        results = self._model.generate(
            encoded,
            prompts,
            beam_size=1,
            # CTranslate2 writes at most half of this many tokens.
            max_length=min(448, max(2 * limit, len(prompt) + limit)),
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=True,
        )
        return [self._reading(*pair) for pair in zip(results, sounds, strict=True)]

    def guesses(
        self, encoded: Any, prompt: list[int], sound: Sound, words: Sequence[str] = ()
    ) -> list[str]:
        """The likeliest transcripts of an encoded sound, by beam search, in the words if any."""
        limit = _most_tokens(sound)
        [result] = self._model.generate(
            encoded,
            [[*prompt, self._token("<|notimestamps|>")]],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            max_length=min(448, max(2 * limit, len(prompt) + limit + 1)),
            suppress_tokens=self._all_but(words) if words else [-1],
            return_scores=True,
        )
        pairs = zip(result.sequences_ids, result.scores, strict=True)
        ended = [(tokens, mean * len(tokens)) for tokens, mean in pairs if len(tokens) < limit]
        return [
            self._tokens.decode(tokens).strip()
            for tokens, score in ended
            if score > ended[0][1] - _NEARLY_AS_LIKELY
        ]

    def score(self, encoded: Any, prompt: list[int], text: str) -> float:
        """The log probability of a transcript of an encoded sound."""
        [result] = self._model.align(encoded, prompt, [self.tokens_of(text)], _ALIGNED_COLUMNS)
        return float(np.log(np.maximum(result.text_token_probs, 1e-12)).sum())

    def tokens_of(self, text: str) -> list[int]:
        return self._tokens.encode(f" {text}", add_special_tokens=False).ids

    def encode(self, sounds: Sequence[Sound], window: int) -> Any:
        """A decoder that sees no long silence does not know to stop, so one is lent to it."""
        features = np.stack([self._spectrograms.of(sound, window) for sound in sounds])
        encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
        if self._silence is None or window == FULL_WINDOW:
            return encoded
        states = np.asarray(encoded)
        silence = self._silence[:, states.shape[1] :: _SILENCE_STEP].repeat(len(sounds), axis=0)
        return ctranslate2.StorageView.from_array(np.concatenate((states, silence), axis=1))

    def _all_but(self, words: Sequence[str]) -> list[int]:
        forms = {form for word in words for form in (word, word[:1].upper() + word[1:])}
        texts = [*(f" {form}" for form in forms), *(form for form in forms if len(form) < 4)]
        encoded = (self._tokens.encode(text, add_special_tokens=False) for text in texts)
        return sorted(self._wordy.difference(*(each.ids for each in encoded)))

    def _token(self, text: str) -> int:
        token = self._tokens.token_to_id(text)
        if token is None:
            raise AudioError(f"This is not a Whisper model: its tokenizer has no {text}.")
        return token

    def _reading(self, result: Any, sound: Sound) -> Reading:
        tokens = result.sequences_ids[0][: _most_tokens(sound)]
        steps, until = self._spoken_within(tokens, sound.seconds)
        ran_on = len(tokens) == _most_tokens(sound) and len(steps) > len(tokens) - 4
        return Reading(
            self._tokens.decode([tokens[step] for step in steps]).strip(),
            result.scores[0],
            result.no_speech_prob,
            self._doubts(tokens, steps, result.logits[0]),
            derailed=ran_on or until < _last_sound(sound) - _UNREAD_SECONDS,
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

    def _doubts(self, tokens: list[int], steps: list[int], logits: list[Any]) -> Doubts:
        in_words = (s for s in reversed(steps) if self._tokens.decode([tokens[s]])[-1:].isalnum())
        step = next(in_words, len(logits))
        if step + 1 >= len(logits):
            return Doubts(0, 0)
        at, after = _on_cpu(logits[step]), _on_cpu(logits[step + 1])
        chosen = at[tokens[step]]
        last_word = -np.log(np.exp(np.maximum(at, chosen - 50) - chosen).sum())
        trailing, closing = (np.logaddexp.reduce(after[marks]) for marks in self._end_marks)
        return Doubts(float(last_word), float(trailing - closing))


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
        silence = Sound(np.zeros(RATE, np.int16), RATE)
        model.read([silence], model.prompt("en", ()), model.window_for(silence))
    except RuntimeError as error:
        if device != "auto" or not ctranslate2.get_cuda_device_count():
            raise
        logger.warning("Whisper runs on the CPU, since it cannot use the GPU: %s", error)
        return _load(name, "cpu", threads)
    return model
