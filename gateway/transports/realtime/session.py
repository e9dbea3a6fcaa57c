"""One Realtime connection: what goes from the client to the call.

The call starts at the first audio or request for a response, so that `session.update` can first
settle the formats.
"""

import asyncio
from collections.abc import Callable

from pydantic import ValidationError

from gateway.admission.access import Visitor
from gateway.admission.refusals import describe_fault
from gateway.admission.seat import Seat
from gateway.call.events import CallEvent
from gateway.call.line import CallControl
from gateway.service.hooks import CallInfo
from gateway.transports.realtime import requests
from gateway.transports.realtime.audio import InputAudio, choose_format, describe_format
from gateway.transports.realtime.conversation import Conversation, Json, message
from gateway.transports.realtime.line import RealtimeLine
from gateway.transports.realtime.requests import MAX_TEXT_CHARACTERS, RequestError
from gateway.transports.socket import Allowance, CallSocket, ProtocolError

UNUSED_SECONDS = 120.0
"""How long a client may hold a seat before it says anything."""
TURNS_PER_SECOND, TURNS_AHEAD = 10, 200


class RealtimeSession:
    def __init__(self, socket: CallSocket, seat: Seat, visitor: Visitor, info: CallInfo) -> None:
        self._socket = socket
        self._seat = seat
        self._visitor = visitor
        self._conversation = Conversation(socket.send)
        self._line = RealtimeLine(info, self._conversation)
        self._started: CallControl | None = None
        self._input = InputAudio()
        self._unsent_text = ""
        self._turns = Allowance(TURNS_PER_SECOND, TURNS_AHEAD, "Too many turns.")

    async def converse(self, settings: requests.SessionSettings, *, with_events: bool) -> None:
        """Serve the client until either side hangs up."""
        self._configure(settings)
        self._conversation.emit("session.created", session=self._view())
        self._seat.on_hang_up = self._socket.close
        unused = asyncio.get_running_loop().call_later(UNUSED_SECONDS, self._close_if_unused)
        reason = "caller hung up"
        try:
            if with_events:
                self._line.greets = True
                self._start(self._forward)
            await self._socket.read(self._receive)
        except ProtocolError as error:
            reason = "protocol error"
            self._conversation.emit_error("rate_limit_exceeded", str(error))
            self._socket.close(error.code, str(error))
        finally:
            unused.cancel()
            await self._seat.finish(reason)
            self._line.responses.finish()

    @property
    def _call(self) -> CallControl:
        return self._started or self._start()

    def _start(self, *subscribers: Callable[[CallEvent], None]) -> CallControl:
        self._line.input_rate = self._input.fix_rate()
        self._line.output_rate = self._line.output_format.rate
        self._started = call = self._seat.connect(self._line)
        for subscriber in (self._line.on_event, *subscribers):
            call.subscribe(subscriber)
        self._seat.start(self._on_call_end)
        return call

    def _forward(self, event: CallEvent) -> None:
        if view := self._visitor.view(event):
            self._conversation.emit("holdless.event", event=view)

    def _on_call_end(self) -> None:
        self._line.responses.finish()
        self._socket.close()

    def _close_if_unused(self) -> None:
        if not self._started:
            self._conversation.emit_error("session_expired", "The session was never used.")
            self._socket.close()

    def _receive(self, data: bytes) -> None:
        event: Json = {}
        try:
            event = requests.parse(data)
            if not (handle := _HANDLERS.get(str(event.get("type")))):
                raise RequestError("unsupported_event", "That type of event is not supported.")
            handle(self, event)
        except RequestError as error:
            self._conversation.emit_error(error.code, str(error), requests.id_of(event))
        except ValidationError as error:
            self._conversation.emit_error(
                "invalid_value", describe_fault(error), requests.id_of(event)
            )

    def _update(self, event: Json) -> None:
        self._configure(requests.SessionUpdate.model_validate(event).session)
        self._conversation.emit("session.updated", session=self._view())

    def _configure(self, settings: requests.SessionSettings) -> None:
        heard, line = settings.audio.input, self._line
        input_format = choose_format(heard.format, self._input.format)
        line.output_format = choose_format(settings.audio.output.format, line.output_format)
        self._input.change(input_format)
        if "turn_detection" in heard.model_fields_set:
            line.manual_turns = heard.turn_detection is None
        if settings.output_modalities:
            line.text_only = line.session_text_only = "audio" not in settings.output_modalities

    def _view(self) -> Json:
        detection = {"type": "server_vad", "create_response": True, "interrupt_response": True}
        heard = {"turn_detection": None if self._line.manual_turns else detection}
        return {
            "type": "realtime",
            "object": "realtime.session",
            "id": self._seat.id,
            "model": self._seat.service.name,
            "output_modalities": ["text" if self._line.session_text_only else "audio"],
            "tools": [],
            "audio": {
                "input": describe_format(self._input.format) | heard,
                "output": describe_format(self._line.output_format),
            },
        }

    def _append(self, event: Json) -> None:
        samples, seconds = self._input.decode(event.get("audio"))
        call = self._call
        self._line.turns.heard(seconds)
        if len(samples):
            call.hear(samples)

    def _commit(self, event: Json, item_id: str | None = None) -> None:
        if not self._line.turns.buffered:
            raise RequestError("input_audio_buffer_commit_empty", "There is no audio to commit.")
        self._turns.spend(1)
        self._line.turns.commit(item_id)
        self._line.reply_due = True
        self._call.commit_turn()

    def _discard(self, event: Json) -> None:
        self._line.turns.discard()
        if self._started:
            self._started.discard_turn()
        self._conversation.emit("input_audio_buffer.cleared")

    def _create_item(self, event: Json) -> None:
        item = requests.ItemCreate.model_validate(event).item
        if item.id and item.id in self._conversation:
            raise RequestError("item_id_in_use", "An item with that id exists.")
        if any(part.type == "input_audio" for part in item.content):
            for part in item.content:
                self._append({"audio": part.audio})
            self._commit(event, item.id)
            return
        text = " ".join(part.text for part in item.content).strip()
        if not text or len(self._unsent_text + text) > MAX_TEXT_CHARACTERS:
            raise RequestError("invalid_value", f"A turn is 1 to {MAX_TEXT_CHARACTERS} characters.")
        self._unsent_text = f"{self._unsent_text} {text}".lstrip()
        item_id = item.id or self._conversation.new_id("item")
        view = message(item_id, "user", [{"type": "input_text", "text": text}])
        self._conversation.add(view)
        self._conversation.emit("conversation.item.done", item=view)

    def _retrieve(self, event: Json) -> None:
        item = self._conversation.item(requests.ItemReference.model_validate(event).item_id)
        self._conversation.emit("conversation.item.retrieved", item=item)

    def _truncate(self, event: Json) -> None:
        request = requests.ItemTruncate.model_validate(event)
        if self._conversation.item(request.item_id)["role"] != "assistant":
            raise RequestError("invalid_value", "Only the agent's audio can be truncated.")
        if request.item_id == self._line.responses.active_item_id:
            self._interrupt()
        self._conversation.emit("conversation.item.truncated", **request.model_dump())

    def _create_response(self, event: Json) -> None:
        options = requests.ResponseCreate.model_validate(event).response
        line, text = self._line, self._unsent_text
        if line.responses.active_id and not text and not line.reply_due:
            raise RequestError("conversation_already_has_active_response", "One is in progress.")
        self._turns.spend(1)
        modalities = options and options.output_modalities
        line.text_only = "audio" not in modalities if modalities else line.session_text_only
        call, self._unsent_text = self._call, ""
        if text or not line.responses.active_id:
            line.request_response(options.metadata if options else None)
        if text:
            line.typed.append(text)
            call.type_text(text)
        elif not line.reply_due:
            call.respond()

    def _cancel(self, event: Json) -> None:
        wanted = requests.ResponseCancel.model_validate(event).response_id
        active = self._line.responses.active_id
        if not active or wanted not in (None, active):
            raise RequestError("response_cancel_not_active", "No such response is in progress.")
        self._interrupt()

    def _clear_output(self, event: Json) -> None:
        if self._line.responses.active_id:
            self._interrupt()
        self._line.emit_cleared()

    def _interrupt(self) -> None:
        self._line.responses.finish("client_cancelled")
        self._call.interrupt()

    def _press(self, event: Json) -> None:
        keys = requests.Keys.model_validate(event).keys
        self._turns.spend(1)
        for key in keys:
            self._call.press(key)


_HANDLERS: dict[str, Callable[[RealtimeSession, Json], None]] = {
    "session.update": RealtimeSession._update,
    "input_audio_buffer.append": RealtimeSession._append,
    "input_audio_buffer.commit": RealtimeSession._commit,
    "input_audio_buffer.clear": RealtimeSession._discard,
    "conversation.item.create": RealtimeSession._create_item,
    "conversation.item.retrieve": RealtimeSession._retrieve,
    "conversation.item.truncate": RealtimeSession._truncate,
    "response.create": RealtimeSession._create_response,
    "response.cancel": RealtimeSession._cancel,
    "output_audio_buffer.clear": RealtimeSession._clear_output,
    "holdless.keys": RealtimeSession._press,
}
