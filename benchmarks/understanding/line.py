"""A line for whole calls on which no time is spent listening, and a service that waits for it."""

import asyncio
from dataclasses import replace
from pathlib import Path

import numpy as np

from audio.settings import TtsSettings
from audio.sound import Sound
from audio.voice.service import create_voice
from audio.voice.types import Voice
from benchmarks.understanding.feed import by_phone, padded
from gateway.call.events import CallEvent, TransferOutcome
from gateway.call.line import Line
from gateway.runtime import ServiceRuntime
from gateway.service.hooks import CallInfo
from gateway.service.loader import load_service
from gateway.service.types import Service

VOICES = ("en_US-john-medium", "en_GB-cori-high")
_RATE = 8000
_CHUNK = 800
_HASTE = 5
_BREATH_SECONDS = 0.5
"""A yes that seems to begin before its question has ended does not count."""
_TYPING_SECONDS = 0.05
_TURN_SECONDS = 60
_UNHEARD_SECONDS = 15
_UNANSWERED_SECONDS = 5
_ANSWERS = ("reply", "question", "result", "apology")


class InstantLine(Line):
    """Whatever is sent has played at once, so that no time is spent on listening to it."""

    confirms_playout = True

    def __init__(self, runtime: ServiceRuntime, name: str, *, text_only: bool = False) -> None:
        self.info = CallInfo(name, "benchmark")
        self.text_only = text_only
        self.events: list[CallEvent] = []
        self.transcript: list[str] = []
        self.call = runtime.call(self)
        self.call.subscribe(self._note)
        self._unread: asyncio.Queue[CallEvent] = asyncio.Queue()
        self._played = 0

    def send(self, sound: Sound) -> None:
        self._played += len(sound.samples)

    def clear(self) -> None:
        pass

    def mark(self, name: str) -> None:
        asyncio.get_running_loop().call_soon(self.call.played, name)

    async def transfer(self, destination: str) -> TransferOutcome:
        return "connected"

    def count(self, kind: str) -> int:
        return sum(event.type == kind for event in self.events)

    async def type(self, words: str) -> None:
        await asyncio.sleep(_TYPING_SECONDS)
        self.call.type_text(words)

    async def press(self, keys: str) -> None:
        await self._breathe()
        for key in keys:
            self.call.press(key)

    async def say(self, words: str, voice: Voice) -> None:
        # Rendered as a phrase, which is kept on disk, so that each run hears the same audio.
        await voice.start([words])
        samples = padded(by_phone(voice.phrase(words, _RATE))).samples
        await self._breathe()
        for start in range(0, len(samples), _CHUNK):
            self.call.hear(samples[start : start + _CHUNK])
            await asyncio.sleep(_CHUNK / _RATE / _HASTE)

    async def answer(self) -> str:
        """What the agent says until it has answered. Empty if it never took the turn."""
        said: list[str] = []
        patience = _UNHEARD_SECONDS
        while True:
            try:
                event = await asyncio.wait_for(self._unread.get(), patience)
            except TimeoutError:
                break
            if event.type in ("caller", "keys", "job_started"):
                is_idle = self.text_only and self.count("job_started") == self.count("job_ended")
                patience = _UNANSWERED_SECONDS if is_idle else _TURN_SECONDS
            if event.type in _ANSWERS:
                said.append(event.text or "")
            if event.type == "call_ended" or (event.type == "answered" and said):
                break
        return " ".join(said)

    async def _breathe(self) -> None:
        """The listener counts time in samples, so it first gets the silence under the agent."""
        self.call.hear(np.zeros(self._played, np.int16))
        self._played = 0
        await asyncio.sleep(_BREATH_SECONDS)

    def _note(self, event: CallEvent) -> None:
        self.events.append(event)
        self._unread.put_nowait(event)
        if event.type in ("caller", "keys", "transfer", *_ANSWERS):
            self.transcript.append(f"{event.type}: {event.text}")
        elif event.type == "tool_started":
            self.transcript.append(f"tool: {event.tool} {event.data.get('arguments')}")


def callers_voices() -> list[Voice]:
    return [create_voice(TtsSettings(voice=name), language="en") for name in VOICES]


def patient(folder: Path, *, busy: bool) -> Service:
    """Understanding is scored here, not speed, so a slow transcript is waited for."""
    service = load_service(folder)
    speech = service.settings.speech
    stt = speech.stt.model_copy(update={"timeout": 60, "options": {"threads": 1} if busy else {}})
    speech = speech.model_copy(update={"stt": stt})
    options = {"nice": 0, "threads": 1} if busy else {}
    models = {
        key: model.model_copy(update={"options": options})
        for key, model in service.catalog.models.items()
    }
    return replace(
        service,
        settings=service.settings.model_copy(update={"speech": speech}),
        catalog=replace(service.catalog, models=models),
    )
