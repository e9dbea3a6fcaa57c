"""The page's protocol: the call's events go out, and typing, keys and the hang-up come in."""

import json
from typing import Annotated, Any, Literal

from aiohttp import web
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from gateway.admission.access import Visitor
from gateway.admission.refusals import describe_fault
from gateway.admission.seat import Seat
from gateway.call.events import KEYS
from gateway.call.line import CallControl
from gateway.service.hooks import CallInfo
from gateway.transports import page
from gateway.transports.webrtc.line import WebRtcLine
from gateway.transports.webrtc.opus import OpusPhrases

MOST_TEXT = 2000


class Text(BaseModel):
    type: Literal["text"]
    text: str = Field(min_length=1, max_length=MOST_TEXT)
    id: str | None = Field(None, max_length=128)
    """If given, it comes back in `received` once the call has the text."""


class Typing(BaseModel):
    type: Literal["typing"]


class Keys(BaseModel):
    type: Literal["keys"]
    keys: str = Field(pattern=f"^[{KEYS}]{{1,64}}$")


class HangUp(BaseModel):
    type: Literal["hang_up"]


_MESSAGE: TypeAdapter[Text | Typing | Keys | HangUp] = TypeAdapter(
    Annotated[Text | Typing | Keys | HangUp, Field(discriminator="type")]
)


class PageLine(WebRtcLine):
    def __init__(
        self, app: web.Application, seat: Seat, visitor: Visitor, phrases: OpusPhrases
    ) -> None:
        info = CallInfo(seat.id, "webrtc", visitor.caller, parameters=visitor.parameters)
        super().__init__(seat, info, phrases)
        self._app = app
        self._visitor = visitor

    def connected(self, call: CallControl) -> None:
        if self.channel:
            page.welcome(self._app, self.seat, call, self._tell)
            call.subscribe(lambda event: self._tell(self._visitor.view(event)))
        super().connected(call)

    def receive(self, data: str | bytes) -> None:
        try:
            message = _MESSAGE.validate_json(data)
        except ValidationError as error:
            self._tell({"type": "error", "text": describe_fault(error)[:300]})
            return
        if isinstance(message, HangUp):
            self.leave()
        elif self.call and isinstance(message, Text):
            self.call.type_text(message.text)
            if message.id:
                self._tell({"type": "received", "id": message.id})
        elif self.call and isinstance(message, Typing):
            self.call.typing()
        elif self.call and isinstance(message, Keys):
            for key in message.keys:
                self.call.press(key)

    def _tell(self, message: dict[str, Any] | None) -> None:
        if message and self.channel and not self.channel.send(json.dumps(message, default=str)):
            # A tool's long outcome, most likely.
            short = {name: value for name, value in message.items() if len(str(value)) < 256}
            self.channel.send(json.dumps(short, default=str))
