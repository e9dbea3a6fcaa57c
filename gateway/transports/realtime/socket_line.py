"""A Realtime socket as a call's line.

The call starts at the first audio or request for a response, so that `session.update` can first
settle the formats.
"""

import asyncio

from aiohttp import web

from audio.sound import Sound
from gateway.admission.access import Visitor
from gateway.admission.seat import SHUT_DOWN, Seat
from gateway.call.events import HUNG_UP, CallEvent
from gateway.call.line import CallControl, Line
from gateway.service.hooks import CallInfo
from gateway.transports import page
from gateway.transports.realtime.conversation import Conversation, Json
from gateway.transports.realtime.event_stream import EventStream
from gateway.transports.realtime.requests import SessionSettings
from gateway.transports.realtime.session import RealtimeSession
from gateway.transports.socket import CallSocket, ProtocolError

UNUSED_SECONDS = 120.0
"""How long a client may hold a seat before it says anything."""


class SocketLine(Line):
    greets = False

    def __init__(
        self, request: web.Request, socket: CallSocket, seat: Seat, visitor: Visitor, info: CallInfo
    ) -> None:
        self.info = info
        self._socket = socket
        self._seat = seat
        self._visitor = visitor
        self._with_events = request.query.get("events") in ("1", "true")
        self._app = request.app
        self._from_page = request.query.get("page") == "1"
        self._stream = EventStream()
        self._redials = request.headers.get("User-Agent", "").startswith("LiveKit")
        offered = request.headers.get("Sec-WebSocket-Protocol", "")
        beta = "realtime=v1" in request.headers.get("OpenAI-Beta", "") or "openai-beta." in offered
        self._conversation = Conversation(socket.send, asked_for_beta=beta)
        self._session = RealtimeSession(self, seat, self._conversation, self._start)
        self._narrator = self._session.narrator
        unnamed = "websockets/" in request.headers.get("User-Agent", "")
        self._session.may_be_pipecat = unnamed and not self._with_events

    async def converse(self, settings: SessionSettings) -> None:
        """Serve the client until either side hangs up."""
        self._session.open(settings)
        self._seat.on_hang_up = self._socket.close
        unused = asyncio.get_running_loop().call_later(UNUSED_SECONDS, self._close_if_unused)
        reason = HUNG_UP
        try:
            if self._with_events:
                self.greets = True
                self._start()
            await self._socket.read(self._session.receive)
        except ProtocolError as error:
            reason = "protocol error"
            self._conversation.emit_error("rate_limit_exceeded", str(error))
            self._socket.close(error.code, str(error))
        finally:
            unused.cancel()
            await self._seat.finish(reason)
            self._narrator.responses.finish()

    def send(self, sound: Sound) -> None:
        self._narrator.responses.play(self._session.output_format.chunks(sound))

    def clear(self) -> None:
        self._narrator.cleared()

    def _start(self) -> CallControl:
        self.input_rate = self._session.input.fix_rate()
        self.output_rate = self._session.output_format.rate
        call = self._seat.connect(self)
        if self._from_page:
            page.welcome(self._app, self._seat, call, self._tell_page)
        self._session.attach(call)
        call.subscribe(self._on_event)
        self._seat.start(self._on_call_end)
        return call

    def _tell_page(self, message: Json) -> None:
        self._conversation.emit("holdless.page", message=message)

    def _on_event(self, event: CallEvent) -> None:
        if self._with_events:
            for each in [event] if self._from_page else self._stream.told(event):
                if view := self._visitor.view(each):
                    self._conversation.emit("holdless.event", event=view)
        if self._redials and event.type == "call_ended" and event.reason != SHUT_DOWN:
            # LiveKit's client calls again after any close, unless told of a fault in its account.
            self._narrator.responses.finish()
            self._conversation.emit_error("call_ended", "The call is over.", kind="invalid_api_key")

    def _on_call_end(self) -> None:
        self._narrator.responses.finish()
        self._socket.close()

    def _close_if_unused(self) -> None:
        if not self._session.call:
            self._conversation.emit_error("session_expired", "The session was never used.")
            self._socket.close()
