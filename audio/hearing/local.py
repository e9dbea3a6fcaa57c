"""Recognition by Whisper, in this process."""

import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from audio.errors import AudioError
from audio.hearing.recogniser import Recogniser, Transcript
from audio.hearing.whisper import Whisper, shared_whisper
from audio.settings import SttSettings
from audio.sound import Sound

DEFAULT_MODEL = "openai/whisper-base"

_thread = ThreadPoolExecutor(1, "whisper")


class WhisperOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: int = Field(default=min(4, os.cpu_count() or 1), ge=1)


class LocalRecogniser(Recogniser):
    name = "Whisper"
    worth_repeating = False

    def __init__(self, settings: SttSettings, language: str | None, hints: Sequence[str]) -> None:
        self._settings = settings
        self._language = language
        self._hints = hints
        self._model: Whisper | None = None
        self._prompt: list[int] = []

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
        if self._model is None:
            raise AudioError("Whisper is not loaded.")
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_thread, self._read, self._model, sound)

    def _read(self, model: Whisper, sound: Sound) -> Transcript:
        reading = model.read(sound, self._prompt, detect=self._language is None)
        if reading.derailed:
            reading = model.read(sound, self._prompt, detect=self._language is None, careful=True)
        if reading.derailed or (reading.no_speech > 0.6 and reading.log_probability < -1):
            return Transcript("")
        return Transcript(reading.text)
