"""The caller's end of a scripted call, in the gateway's own process."""

import asyncio
import time

import numpy as np

from audio.sound import Samples, Sound
from gateway.call.events import HUNG_UP, CallEvent
from gateway.call.line import CallControl, Line, TransferOutcome
from gateway.scripts.tool_uses import tool_uses
from gateway.service.hooks import CallInfo

RATE = 8000
_FRAME = RATE // 50
_SILENCE: Samples = np.zeros(_FRAME, np.int16)


class ScriptedLine(Line):
    """The call plays by its own clock, and its events tell what was heard."""

    input_rate = output_rate = RATE

    def __init__(self, info: CallInfo, transfers: TransferOutcome, *, text_only: bool) -> None:
        self.info = info
        self._transfers = transfers
        self.text_only = text_only

    @property
    def can_transfer(self) -> bool:
        return self._transfers != "unsupported"

    def send(self, sound: Sound) -> None:
        pass

    def clear(self) -> None:
        pass

    async def transfer(self, destination: str) -> TransferOutcome:
        return self._transfers


class ScriptedCaller:
    def __init__(self, call: CallControl) -> None:
        self.events: list[CallEvent] = []
        self.ended = False
        self._call = call
        self._answered = False
        self._taken = True
        self._changed = asyncio.Event()
        self._unsent: Samples = _SILENCE[:0]
        self._sent = asyncio.Event()
        call.subscribe(self._note)

    def type(self, text: str) -> None:
        self._answered = self._taken = False
        self._call.type_text(text)

    def press(self, keys: str) -> None:
        self._answered = self._taken = False
        for key in keys:
            self._call.press(key)

    def hang_up(self) -> None:
        self._answered = False
        self._call.hang_up(HUNG_UP)

    async def speak(self, sound: Sound) -> None:
        """Return at the end of the sound, which `microphone` sends."""
        self._answered = self._taken = False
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

    async def answered(self, or_at_work: str | None = None) -> bool:
        """Wait until the agent has finished speaking and no job is working, or has hung up.

        False if, before that, the turn has been taken and the named tool is at work.
        """
        while not (self.ended or self._answered):
            if or_at_work and self._taken and self._is_at_work(or_at_work):
                return False
            self._changed.clear()
            await self._changed.wait()
        return True

    def _is_at_work(self, tool: str) -> bool:
        return any(use.tool == tool and use.ended is None for use in tool_uses(self.events))

    def _note(self, event: CallEvent) -> None:
        self.events.append(event)
        self.ended |= event.type == "call_ended"
        if event.type == "answered":
            self._answered = True
        elif event.type in ("caller", "keys"):
            self._answered, self._taken = False, True
        self._changed.set()
