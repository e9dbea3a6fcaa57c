"""One Realtime session: what goes from the client to the call, on a socket or a data channel."""

import re
from collections.abc import Callable

from pydantic import ValidationError

from gateway.admission.refusals import describe_fault
from gateway.admission.seat import Seat
from gateway.call.line import CallControl, Line
from gateway.transports.formats import PCM
from gateway.transports.realtime import requests
from gateway.transports.realtime.audio import InputAudio, choose_format, describe_format
from gateway.transports.realtime.conversation import Conversation, Json, is_our_id, message
from gateway.transports.realtime.narrator import Narrator
from gateway.transports.realtime.requests import MAX_TEXT_CHARACTERS, RequestError
from gateway.transports.socket import Allowance

TURNS_PER_SECOND, TURNS_AHEAD = 10, 200
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class RealtimeSession:
    """A socket gives `start`, to begin the call when one is needed. Over WebRTC it is up."""

    def __init__(
        self,
        line: Line,
        seat: Seat,
        conversation: Conversation,
        start: Callable[[], CallControl] | None = None,
    ) -> None:
        self.narrator = Narrator(line, conversation, on_track=start is None)
        self.may_be_pipecat = False
        self.input = InputAudio()
        self.output_format = PCM
        self.call: CallControl | None = None
        self._line = line
        self._seat = seat
        self._conversation = conversation
        self._start = start
        self._unsent: dict[str, str] = {}
        """Typed text that waits for `response.create`, by item."""
        self._turns = Allowance(TURNS_PER_SECOND, TURNS_AHEAD, "Too many turns.")

    def open(self, settings: requests.SessionSettings) -> None:
        self.configure(settings)
        self._conversation.emit("session.created", session=self._view())

    def attach(self, call: CallControl) -> None:
        self.call = call
        call.subscribe(self.narrator.on_event)

    def receive(self, data: bytes) -> None:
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

    @property
    def _call(self) -> CallControl:
        call = self.call or (self._start and self._start())
        assert call
        return call

    def _update(self, event: Json) -> None:
        settings = requests.SessionUpdate.model_validate(event).session
        self.configure(settings)
        # Pipecat names itself only by its ids. Up to 1.7 it fails on a clearing's event.
        if self.may_be_pipecat and _UUID.fullmatch(requests.id_of(event) or ""):
            self.narrator.tells_of_clearing = self.may_be_pipecat = False
        if settings.input_audio_format or settings.output_audio_format:
            self._conversation.use_beta_names()
        self._conversation.emit("session.updated", session=self._view())

    def configure(self, settings: requests.SessionSettings) -> None:
        heard, line = settings.audio.input, self._line
        input_format = choose_format(heard.format, self.input.format)
        self.output_format = choose_format(settings.audio.output.format, self.output_format)
        self.input.change(input_format)
        if "turn_detection" in heard.model_fields_set:
            line.manual_turns = heard.turn_detection is None
        if modalities := settings.output_modalities:
            line.text_only = self.narrator.session_text_only = "audio" not in modalities

    def _view(self) -> Json:
        detection = {"type": "server_vad", "create_response": True, "interrupt_response": True}
        heard = {"turn_detection": None if self._line.manual_turns else detection}
        return {
            "type": "realtime",
            "object": "realtime.session",
            "id": self._seat.id,
            "model": self._seat.service.name,
            "output_modalities": ["text" if self.narrator.session_text_only else "audio"],
            "tools": [],
            "audio": {
                "input": describe_format(self.input.format) | heard,
                "output": describe_format(self.output_format),
            },
        }

    def _append(self, event: Json) -> None:
        if not self._start:
            raise RequestError("unsupported_event", "Over WebRTC, audio goes on the track.")
        samples, seconds = self.input.decode(event.get("audio"))
        call = self._call
        self.narrator.turns.heard(seconds)
        if len(samples):
            call.hear(samples)

    def _commit(self, event: Json, item_id: str | None = None) -> None:
        if not self.narrator.turns.buffered:
            raise RequestError("input_audio_buffer_commit_empty", "There is no audio to commit.")
        self._turns.spend(1)
        self.narrator.turns.commit(item_id)
        self.narrator.reply_due = True
        self._call.commit_turn()

    def _discard(self, event: Json) -> None:
        self.narrator.turns.discard()
        if self.call:
            self.call.discard_turn()
        self._conversation.emit("input_audio_buffer.cleared")

    def _create_item(self, event: Json) -> None:
        item_id = requests.ItemHead.model_validate(event).item.id
        if item_id and item_id in self._conversation:
            raise RequestError("item_create_duplicate_item_id", "An item with that id exists.")
        if item_id and is_our_id(item_id):
            self._restore(item_id, requests.ItemRestore.model_validate(event).item)
            return
        item = requests.ItemCreate.model_validate(event).item
        if any(part.type == "input_audio" for part in item.content):
            for part in item.content:
                self._append({"audio": part.audio})
            self._commit(event, item.id)
            return
        text = " ".join(part.text for part in item.content).strip()
        if not text or len(" ".join([*self._unsent.values(), text])) > MAX_TEXT_CHARACTERS:
            raise RequestError("invalid_value", f"A turn is 1 to {MAX_TEXT_CHARACTERS} characters.")
        item_id = item.id or self._conversation.new_id("item")
        self._unsent[item_id] = text
        self._add_text(item_id, "user", text)

    def _restore(self, item_id: str, item: requests.PastItem) -> None:
        """A client gives back an item of ours. It is history, and so is what was typed before."""
        self._unsent.clear()
        text = " ".join(part.text for part in item.content)
        self._add_text(item_id, item.role, text[:MAX_TEXT_CHARACTERS])

    def _add_text(self, item_id: str, role: str, text: str) -> None:
        kind = "input_text" if role == "user" else "output_text"
        view = message(item_id, role, [{"type": kind, "text": text}])
        self._conversation.add(view)
        self._conversation.emit("conversation.item.done", item=view)

    def _retrieve(self, event: Json) -> None:
        item_id = requests.ItemReference.model_validate(event).item_id
        item = self._conversation.item(item_id, "item_retrieve_invalid_item_id")
        self._conversation.emit("conversation.item.retrieved", item=item)

    def _delete(self, event: Json) -> None:
        item_id = requests.ItemReference.model_validate(event).item_id
        if item_id == self.narrator.responses.active_item_id:
            self._interrupt()
        self._unsent.pop(item_id, None)
        self._conversation.delete(item_id)

    def _truncate(self, event: Json) -> None:
        request = requests.ItemTruncate.model_validate(event)
        if self._conversation.item(request.item_id)["role"] != "assistant":
            raise RequestError("invalid_value", "Only the agent's audio can be truncated.")
        if request.item_id == self.narrator.responses.active_item_id:
            self._interrupt()
        self._conversation.emit("conversation.item.truncated", **request.model_dump())

    def _create_response(self, event: Json) -> None:
        options = requests.ResponseCreate.model_validate(event).response
        narrator, text = self.narrator, " ".join(self._unsent.values())
        if narrator.responses.active_id and not text and not narrator.reply_due:
            raise RequestError("conversation_already_has_active_response", "One is in progress.")
        self._turns.spend(1)
        modalities = options and options.output_modalities
        as_text = "audio" not in modalities if modalities else narrator.session_text_only
        self._line.text_only = as_text
        call, self._unsent = self._call, {}
        if text or not narrator.responses.active_id:
            narrator.request_response(options.metadata if options else None)
        if text:
            narrator.typed.append(text)
            call.type_text(text)
        elif not narrator.reply_due:
            call.respond()

    def _cancel(self, event: Json) -> None:
        wanted = requests.ResponseCancel.model_validate(event).response_id
        active = self.narrator.responses.active_id
        if not active or wanted not in (None, active):
            raise RequestError("response_cancel_not_active", "Cancellation failed: none is active.")
        self._interrupt()

    def _clear_output(self, event: Json) -> None:
        if self.narrator.responses.active_id:
            self._interrupt()
        self.narrator.tells_of_clearing = True
        self.narrator.emit_cleared()

    def _interrupt(self) -> None:
        self.narrator.responses.finish("client_cancelled")
        self._call.interrupt()

    def _press(self, event: Json) -> None:
        keys = requests.Keys.model_validate(event).keys
        self._turns.spend(1)
        self.narrator.tells_of_clearing = True
        for key in keys:
            self._call.press(key)

    def _typing(self, event: Json) -> None:
        if self.call:
            self.call.typing()


_HANDLERS: dict[str, Callable[[RealtimeSession, Json], None]] = {
    "session.update": RealtimeSession._update,
    "input_audio_buffer.append": RealtimeSession._append,
    "input_audio_buffer.commit": RealtimeSession._commit,
    "input_audio_buffer.clear": RealtimeSession._discard,
    "conversation.item.create": RealtimeSession._create_item,
    "conversation.item.retrieve": RealtimeSession._retrieve,
    "conversation.item.delete": RealtimeSession._delete,
    "conversation.item.truncate": RealtimeSession._truncate,
    "response.create": RealtimeSession._create_response,
    "response.cancel": RealtimeSession._cancel,
    "output_audio_buffer.clear": RealtimeSession._clear_output,
    "holdless.keys": RealtimeSession._press,
    "holdless.typing": RealtimeSession._typing,
}
