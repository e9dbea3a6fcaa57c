"""The caller's end of a scripted call, in the gateway's own process."""

import asyncio
import time

import numpy as np

from audio.sound import Samples, Sound
from gateway.call.events import CallEvent
from gateway.call.line import CallControl, Line, TransferOutcome
from gateway.service.hooks import CallInfo

RATE = 8000
_FRAME = RATE // 50
_SILENCE: Samples = np.zeros(_FRAME, np.int16)


class ScriptedLine(Line):
    """The call plays by its own clock, and its events tell what was heard."""

    input_rate = output_rate = RATE

    def __init__(self, info: CallInfo, *, text_only: bool) -> None:
        self.info = info
        self.text_only = text_only

    def send(self, sound: Sound) -> None:
        pass

    def clear(self) -> None:
        pass

    async def transfer(self, destination: str) -> TransferOutcome:
        return "connected"


class ScriptedCaller:
    def __init__(self, call: CallControl) -> None:
        self.events: list[CallEvent] = []
        self.ended = False
        self._call = call
        self._answered = asyncio.Event()
        self._unsent: Samples = _SILENCE[:0]
        self._sent = asyncio.Event()
        call.subscribe(self._note)

    def type(self, text: str) -> None:
        self._answered.clear()
        self._call.type_text(text)

    def press(self, keys: str) -> None:
        self._answered.clear()
        for key in keys:
            self._call.press(key)

    async def speak(self, sound: Sound) -> None:
        """Return at the end of the sound, which `microphone` sends."""
        self._answered.clear()
        self._sent.clear()
        self._unsent = sound.samples
        await self._sent.wait()

    async def microphone(self) -> None:
        """Send speech and the silence around it in real time, as a phone does."""
        due = time.monotonic()
        while True:
            frame, self._unsent = self._unsent[:_FRAME], self._unsent[_FRAME:]
            self._call.hear(frame if len(frame) else _SILENCE)
            if not len(self._unsent):
                self._sent.set()
            due += _FRAME / RATE
            await asyncio.sleep(max(0.0, due - time.monotonic()))

    async def answered(self) -> None:
        """Wait until the agent has finished speaking and no job is working, or has hung up."""
        while not self.ended and not self._answered.is_set():
            await self._answered.wait()

    def _note(self, event: CallEvent) -> None:
        self.events.append(event)
        self.ended |= event.type == "call_ended"
        if event.type in ("answered", "call_ended"):
            self._answered.set()
        elif event.type == "caller":
            self._answered.clear()
