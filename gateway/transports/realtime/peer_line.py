"""OpenAI's WebRTC calls: audio on the tracks, and the Realtime protocol on the data channel."""

from audio.metronome import TICK_SECONDS
from audio.sound import Sound
from gateway.admission.seat import Seat
from gateway.call.events import CallEvent
from gateway.call.line import CallControl
from gateway.service.hooks import CallInfo
from gateway.transports.realtime.conversation import Conversation
from gateway.transports.realtime.requests import SessionSettings
from gateway.transports.realtime.session import RealtimeSession
from gateway.transports.socket import ProtocolError
from gateway.transports.webrtc.line import WebRtcLine
from gateway.transports.webrtc.opus import OpusPhrases


class PeerLine(WebRtcLine):
    greets = False

    def __init__(
        self, seat: Seat, info: CallInfo, phrases: OpusPhrases, settings: SessionSettings
    ) -> None:
        super().__init__(seat, info, phrases)
        self._conversation = Conversation(self._emit)
        self._session = RealtimeSession(self, seat, self._conversation)
        self._narrator = self._session.narrator
        self._session.configure(settings)

    def connected(self, call: CallControl) -> None:
        self._session.attach(call)
        self._session.open(SessionSettings())
        call.subscribe(self._on_event)
        super().connected(call)

    def receive(self, data: str | bytes) -> None:
        try:
            self._session.receive(data.encode() if isinstance(data, str) else data)
        except ProtocolError as error:
            self._conversation.emit_error("rate_limit_exceeded", str(error))
            self.leave("protocol error")

    def send(self, sound: Sound) -> None:
        self._narrator.responses.play([])
        super().send(sound)

    def clear(self) -> None:
        super().clear()
        self._narrator.cleared()

    def tick(self) -> None:
        self._narrator.turns.heard(TICK_SECONDS)
        super().tick()

    def _on_event(self, event: CallEvent) -> None:
        if event.type == "call_ended":
            self._narrator.responses.finish()

    def _emit(self, event: bytes) -> None:
        if self.channel:
            self.channel.send(event.decode())
