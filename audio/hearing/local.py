"""Recognition by Whisper, in this process."""

import asyncio
import math
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from audio.errors import AudioError
from audio.hearing.phantoms import first_of_repeats, has_number, without_phantoms
from audio.hearing.recogniser import Hint, Recogniser, SecondHearing, Transcript
from audio.hearing.whisper import FULL_WINDOW, Reading, Whisper, shared_whisper
from audio.settings import SttSettings
from audio.sound import Sound
from holdless.cores import usable_cores
from holdless.queues import RECOGNISER

DEFAULT_MODEL = "openai/whisper-base"

_MAX_BATCH = 6
_LONGEST_AGAIN = 20
_DOUBLED_DIGITS = re.compile(r"^\D*(\d+(?=\D)|\d{2,})\D{0,3}\1\D*$")
_NO_SPEECH, _GUESSWORK = 0.6, -1.0  # Whisper's own test for a window with no speech.

_thread = ThreadPoolExecutor(1, "whisper")


class WhisperOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: int = Field(default=min(4, math.ceil(usable_cores())), ge=1)


@dataclass(frozen=True, eq=False)
class _Request:
    sound: Sound
    window: int
    prompt: list[int]
    outcome: Future[Transcript]


class _SecondHearing:
    """Other callers' turns are read between its steps, and it gives up if they form a queue."""

    def __init__(
        self, model: Whisper, sound: Sound, language: str, waiting: Sequence[_Request]
    ) -> None:
        self._model = model
        self._sound = sound
        self._language = language
        self._waiting = waiting
        self._encoded: Any = None

    async def guesses(self, example: str, words: Sequence[str] = ()) -> list[str]:
        prompt = self._model.prompt(self._language, (), example)
        guesses: list[str] = await self._step(
            self._model.guesses, await self._states(), prompt, self._sound, words
        )
        return guesses

    async def scores(self, texts: Sequence[str], said_before: str = "") -> list[float]:
        prompt, states = self._model.prompt(self._language, (), said_before), await self._states()
        return [await self._step(self._model.score, states, prompt, text) for text in texts]

    def rarity(self, words: str) -> int:
        return len(self._model.tokens_of(words))

    async def _states(self) -> Any:
        if self._encoded is None:
            window = self._model.window_for(self._sound)
            self._encoded = await self._step(self._model.encode, [self._sound], window)
        return self._encoded

    async def _step(self, work: Callable[..., Any], *arguments: object) -> Any:
        if len(self._waiting) > 1:
            raise TimeoutError
        with RECOGNISER.request():
            return await asyncio.wrap_future(_thread.submit(work, *arguments))


class LocalRecogniser(Recogniser):
    name = "Whisper"
    in_process = takes_hints = True

    def __init__(self, settings: SttSettings, language: str | None, hints: Sequence[str]) -> None:
        self._settings = settings
        self._language = language
        self._hints = hints
        self._model: Whisper | None = None
        self._prompt: list[int] = []
        self._waiting: list[_Request] = []

    async def start(self) -> None:
        try:
            options = WhisperOptions.model_validate(self._settings.options)
        except ValidationError as error:
            fault = error.errors()[0]
            raise AudioError(f"Whisper's option {fault['loc'][0]}: {fault['msg']}.") from None
        name = self._settings.model or DEFAULT_MODEL
        model = await asyncio.to_thread(shared_whisper, name, options.device, options.threads)
        self._prompt = model.prompt(self._language, self._hints)
        self._model = model

    async def transcribe(self, sound: Sound) -> Transcript:
        return await self._transcribe(sound, "")

    async def transcribe_answer(self, sound: Sound, hint: Hint) -> Transcript:
        return await self._transcribe(sound, hint.prompt)

    def hear_again(self, sound: Sound) -> SecondHearing | None:
        if self._model is None or self._language is None or sound.seconds > _LONGEST_AGAIN:
            return None
        return _SecondHearing(self._model, sound, self._language, self._waiting)

    async def _transcribe(self, sound: Sound, said_before: str) -> Transcript:
        if self._model is None:
            raise AudioError("Whisper is not loaded.")
        prompt = self._prompt
        if said_before:
            prompt = self._model.prompt(self._language, self._hints, said_before)
        request = _Request(sound, self._model.window_for(sound), prompt, Future())
        self._waiting.append(request)
        _thread.submit(self._read_batch, self._model)
        with RECOGNISER.request():
            return await asyncio.wrap_future(request.outcome)

    def _read_batch(self, model: Whisper) -> None:
        """Nothing waits for a batch to fill: it is whatever queued up behind the last one."""
        batch = self._take_batch()
        try:
            readings = self._read(model, batch, batch[0].window, batch[0].prompt) if batch else []
            for request, reading in sorted(
                zip(batch, readings, strict=True), key=lambda pair: self._is_suspect(pair[1])
            ):
                if request.prompt is not self._prompt and self._may_be_misled(reading):
                    [reading] = self._read(model, [request], request.window, self._prompt)
                if self._is_suspect(reading) and request.window < FULL_WINDOW:
                    [reading] = self._read(model, [request], FULL_WINDOW, self._prompt)
                request.outcome.set_result(self._transcript(reading))
        except Exception as error:
            for request in batch:
                if not request.outcome.done():
                    request.outcome.set_exception(error)

    def _take_batch(self) -> list[_Request]:
        batch: list[_Request] = []
        for request in self._waiting.copy():
            first = batch[0] if batch else request
            alike = (request.window, request.prompt) == (first.window, first.prompt)
            if alike and len(batch) < _MAX_BATCH:
                self._waiting.remove(request)
                if request.outcome.set_running_or_notify_cancel():
                    batch.append(request)
        return batch

    def _read(
        self, model: Whisper, batch: list[_Request], window: int, prompt: list[int]
    ) -> list[Reading]:
        sounds = [request.sound for request in batch]
        return model.read(sounds, prompt, window, detect=self._language is None)

    def _may_be_misled(self, reading: Reading) -> bool:
        """A hint makes Whisper loop more often, and write words for a sound that has none."""
        return self._is_suspect(reading) or reading.no_speech > _NO_SPEECH

    def _is_suspect(self, reading: Reading) -> bool:
        """A short window may double what it hears, and "12 12" may also be what was said."""
        repeated = has_number(first_of_repeats(reading.text) or "", self._language)
        return reading.derailed or repeated or bool(_DOUBLED_DIGITS.search(reading.text))

    def _transcript(self, reading: Reading) -> Transcript:
        text, language = reading.text, self._language
        guessed, silent = reading.log_probability < _GUESSWORK, reading.no_speech > _NO_SPEECH
        if guessed and (reading.derailed or silent):
            return Transcript("")
        faint = silent or (guessed and reading.doubts.last_word < _GUESSWORK)
        if not has_number(text, language):
            text = first_of_repeats(text) or text
        text = without_phantoms(text, faint=faint, hints=self._hints, language=language)
        return Transcript(text, reading.doubts)
