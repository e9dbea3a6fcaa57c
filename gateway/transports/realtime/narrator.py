"""What goes from the call to the client, on a socket or a data channel."""

from collections import deque

from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.call.line import Line
from gateway.transports.realtime.conversation import Conversation
from gateway.transports.realtime.responses import Responses
from gateway.transports.realtime.turns import SpokenTurns


class Narrator:
    def __init__(self, line: Line, conversation: Conversation, *, on_track: bool) -> None:
        self.session_text_only = False
        """The session's choice, which a single response may override."""
        self.responses = Responses(conversation, on_track=on_track)
        self.turns = SpokenTurns(conversation)
        self.typed: deque[str] = deque(maxlen=16)
        """Typed turns whose `caller` event is still to come, and needs no item."""
        self.reply_due = False
        """A spoken turn has ended, so a response is coming whether or not the client asks."""
        self.tells_of_clearing = True
        self._line = line
        self._conversation = conversation

    def cleared(self) -> None:
        if self.responses.speaking:
            self.turns.announce()
            self.responses.finish("turn_detected")
        if self.responses.last_spoken_id and self.tells_of_clearing:
            self.emit_cleared()

    def request_response(self, metadata: dict[str, str] | None) -> None:
        self.responses.finish("turn_detected")
        self.responses.begin(as_text=self._line.text_only, metadata=metadata)

    def emit_cleared(self) -> None:
        response_id = self.responses.last_spoken_id
        self._conversation.emit("output_audio_buffer.cleared", response_id=response_id)

    def on_event(self, event: CallEvent) -> None:
        if event.type == "caller":
            self._on_turn(event.text or "")
        elif event.type == "caller_started" and not self._line.manual_turns:
            self._line.text_only = self.session_text_only
            self.turns.started(over_agent=self.responses.speaking)
        elif event.type in ("caller_stopped", "keys"):
            self.turns.stopped()
        elif event.type in AGENT_SPEECH:
            self.reply_due = False
            self.turns.forget_sound()
        elif event.type == "answered":
            self.reply_due = False
            self.turns.nothing_more_said()
        self.responses.on_event(event, as_text=self._line.text_only)

    def _on_turn(self, text: str) -> None:
        if text in self.typed:
            self.typed.remove(text)
        else:
            self.turns.transcribed(text)
            self.reply_due = not self.responses.active_id
