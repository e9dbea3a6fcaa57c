"""Takes a call's turns, each after the last was answered."""

import asyncio
import time
from collections.abc import Callable
from typing import Self

from audio.sound import Sound
from gateway.call.events import AGENT_SPEECH, HOOK_FAILED, INTERNAL_ERROR, TURNED_AWAY
from gateway.client.caller import Caller
from gateway.client.ear import Ear
from gateway.client.phone import Event, Phone
from gateway.errors import GatewayError

POLL_SECONDS = 0.02
HEARING_SECONDS = 0.8
"""After a file ends, the time for the gateway to notice a last word in it."""
WORDLESS_SECONDS = 6.0
"""After this long, voice that brought no turn and no reply is not waited for."""
STALL_SECONDS = 300.0
FAULTS = (INTERNAL_ERROR, "protocol error")


class Dialogue:
    """Entering dials and waits for the greeting to end. Leaving hangs up."""

    def __init__(self, phone: Phone, on_event: Callable[[Event], None]) -> None:
        self._phone, self._on_event = phone, on_event
        self._caller = Caller(phone, Ear())
        self._answered = self._voice_only = False
        self._last_event = time.monotonic()
        self._turns = 0
        self._end_reason: str | None = None
        phone.on_event = self._note

    @property
    def ended(self) -> bool:
        return self._caller.ended

    async def __aenter__(self) -> Self:
        try:
            await self._caller.dial()
            await self.await_answer()
        except BaseException:
            await self._caller.hang_up()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._caller.hang_up()

    def type(self, text: str) -> None:
        self._answered = self._voice_only = False
        self._phone.type(text)

    async def play(self, sound: Sound) -> bool:
        """Speak in real time, wait for the answer, and return whether any words were heard."""
        turns = self._turns
        self._phone.note_speech(sound)
        await self._caller.speak(sound)
        await asyncio.sleep(HEARING_SECONDS)
        await self.await_answer()
        return self._turns > turns

    async def await_answer(self) -> None:
        """Return when the agent has answered, or has ended the call as it may."""
        began = time.monotonic()
        while not (self.ended or self._answered or self._phone.complaint):
            silence = time.monotonic() - max(began, self._last_event)
            if self._voice_only and silence > WORDLESS_SECONDS:
                return
            if silence > STALL_SECONDS:
                raise GatewayError(f"The gateway was silent for {STALL_SECONDS:.0f} seconds.")
            await asyncio.sleep(POLL_SECONDS)
        if self._phone.complaint:
            raise GatewayError(f"The gateway refused the turn: {self._phone.complaint}")
        if self._end_reason in (TURNED_AWAY, HOOK_FAILED):
            raise GatewayError(f"The call was refused: {self._end_reason}.")
        if self.ended and self._end_reason in (None, *FAULTS):
            reason = self._phone.fault or self._end_reason or "the connection was lost"
            raise GatewayError(f"The call broke off: {reason.rstrip('.')}.")

    def _note(self, event: Event) -> None:
        kind, self._last_event = event["type"], time.monotonic()
        if kind == "answered":
            self._answered, self._voice_only = True, False
        elif kind == "caller_started":
            self._voice_only, self._answered = self._voice_only or self._answered, False
        elif kind == "caller" or kind in AGENT_SPEECH:
            self._answered = self._voice_only = False
            self._turns += kind == "caller"
        elif kind == "call_ended":
            self._end_reason = event.get("reason", "")
        self._on_event(event)
