"""The data channel: the call's events go out, and typed text, keys and the hang-up come in."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

from aiortc import RTCDataChannel
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from gateway.admission.refusals import describe_fault
from gateway.call.line import CallControl

MOST_TEXT = 2000
MOST_UNSENT_BYTES = 2**20
MESSAGES_A_SECOND = 30
FLUSH_SECONDS = 1.0


class Text(BaseModel):
    type: Literal["text"]
    text: str = Field(min_length=1, max_length=MOST_TEXT)


class Keys(BaseModel):
    type: Literal["keys"]
    keys: str = Field(pattern=r"^[0-9*#A-D]{1,64}$")


class HangUp(BaseModel):
    type: Literal["hang_up"]


_MESSAGE: TypeAdapter[Text | Keys | HangUp] = TypeAdapter(
    Annotated[Text | Keys | HangUp, Field(discriminator="type")]
)


class EventChannel:
    def __init__(self, channel: RTCDataChannel, leave: Callable[[str], None]) -> None:
        self._channel = channel
        self._leave = leave
        self._call: CallControl | None = None
        self._early: list[Text | Keys] = []
        self._second, self._count = 0, 0
        channel.on("message", self._receive)
        channel.on("close", lambda: leave("caller hung up"))

    def attach(self, call: CallControl) -> None:
        self._call = call
        for message in self._early:
            self._deliver(message)

    def send(self, message: dict[str, Any] | None) -> None:
        if message is None or self._channel.readyState != "open":
            return
        if self._channel.bufferedAmount > MOST_UNSENT_BYTES:
            self._leave("connection lost")
            return
        try:
            self._channel.send(json.dumps(message, default=str))
        except ValueError:  # Over the peer's message size: a tool's long outcome, most likely.
            short = {name: value for name, value in message.items() if len(str(value)) < 256}
            self._channel.send(json.dumps(short, default=str))

    async def flush(self) -> None:
        """Closing the connection would drop the last events."""
        deadline = time.monotonic() + FLUSH_SECONDS
        while self._channel.bufferedAmount and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    def _receive(self, data: str | bytes) -> None:
        second = int(time.monotonic())
        self._second, self._count = second, self._count + 1 if second == self._second else 1
        if self._count > MESSAGES_A_SECOND:
            self._leave("too many messages")
            return
        try:
            message = _MESSAGE.validate_json(data)
        except ValidationError as error:
            self.send({"type": "error", "text": describe_fault(error)[:300]})
            return
        if isinstance(message, HangUp):
            self._leave("caller hung up")
        else:
            self._deliver(message)

    def _deliver(self, message: Text | Keys) -> None:
        if self._call is None:
            self._early = [*self._early[-MESSAGES_A_SECOND:], message]
        elif isinstance(message, Text):
            self._call.type_text(message.text)
        else:
            for key in message.keys:
                self._call.press(key)
