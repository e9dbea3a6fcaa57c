"""A bidirectional Media Stream as a call's line."""

import asyncio
import contextlib
import json
from dataclasses import dataclass
from typing import Any

from aiohttp import WSCloseCode
from pydantic_core import from_json

from audio.codecs import decode_mulaw
from audio.sound import Sound
from gateway.admission.seat import Seat
from gateway.call.line import CallControl, Line, TransferOutcome
from gateway.service.hooks import CallInfo
from gateway.transports.formats import PCMU, from_base64
from gateway.transports.rests import RestingSocket, Rota
from gateway.transports.socket import Allowance, CallSocket, ProtocolError
from gateway.transports.twilio.rest import REQUEST_SECONDS, Handover
from gateway.transports.twilio.ringback import ring_back

START_SECONDS = 10.0
KEYS = frozenset("0123456789*#ABCD")

_MALFORMED = (ValueError, TypeError, KeyError, AttributeError)


@dataclass(frozen=True, slots=True)
class StreamStart:
    stream_sid: str
    call_sid: str
    parameters: dict[str, str]


async def read_start(socket: CallSocket) -> StreamStart:
    starts: list[StreamStart] = []

    def on_message(data: bytes) -> bool:
        try:
            message = from_json(data)
            if message["event"] == "start":
                starts.append(_start_of(message))
        except _MALFORMED:
            raise _malformed() from None
        return bool(starts)

    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(socket.read(on_message), START_SECONDS)
    if not starts:
        raise ProtocolError("No start message came.")
    return starts[0]


def _start_of(message: dict[str, Any]) -> StreamStart:
    start = message["start"]
    media = start.get("mediaFormat") or {}
    if media.get("encoding", "audio/x-mulaw") != "audio/x-mulaw" or (
        str(media.get("sampleRate", PCMU.rate)) != str(PCMU.rate)
    ):
        raise ProtocolError("Audio must be mu-law at 8000 Hz.", WSCloseCode.UNSUPPORTED_DATA)
    parameters = {name: str(value) for name, value in (start.get("customParameters") or {}).items()}
    stream_sid = message.get("streamSid") or start["streamSid"]
    return StreamStart(str(stream_sid), str(start["callSid"]), parameters)


def _malformed() -> ProtocolError:
    return ProtocolError("That is not a Media Streams message.", WSCloseCode.INVALID_TEXT)


class TwilioLine(Line):
    confirms_playout = True

    _call: CallControl
    _intake: RestingSocket

    def __init__(
        self, info: CallInfo, socket: CallSocket, stream_sid: str, handover: Handover | None
    ) -> None:
        self.info = info
        self._socket = socket
        self._handover = handover
        self._sid = json.dumps(stream_sid).encode()
        self._media = b'{"event":"media","streamSid":%s,"media":{"payload":"' % self._sid
        self._loop = asyncio.get_running_loop()
        self._audio = Allowance.for_audio()
        self._unheard: list[bytes] = []
        self._transferred = asyncio.Event()

    async def converse(self, seat: Seat, rota: Rota) -> None:
        """Hold the call until either side hangs up."""
        self._call = seat.connect(self)
        seat.start(self._socket.close)
        reason = "caller hung up"
        self._intake = RestingSocket(self._socket.transport, rota)
        try:
            await self._socket.read(self._receive)
            if self._handover and self._handover.bridging:
                # The stream stops before the API's answer says that the transfer worked.
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._transferred.wait(), REQUEST_SECONDS)
                reason = "transferred"
        except ProtocolError as error:
            reason = "protocol error"
            self._socket.close(error.code, str(error))
        finally:
            self._intake.close()
            await seat.finish(reason)

    def send(self, sound: Sound) -> None:
        for chunk in PCMU.chunks(sound):
            self._socket.send(b'%s%s"}}' % (self._media, chunk))

    def clear(self) -> None:
        self._socket.send(b'{"event":"clear","streamSid":%s}' % self._sid)

    def mark(self, name: str) -> None:
        mark = json.dumps({"name": name}).encode()
        self._socket.send(b'{"event":"mark","streamSid":%s,"mark":%s}' % (self._sid, mark))

    def rest(self, resting: bool) -> None:
        self._intake.rest(resting)

    async def transfer(self, destination: str) -> TransferOutcome:
        if self._handover is None:
            return "unsupported"
        ringing = asyncio.create_task(ring_back(self))
        try:
            outcome = await self._handover.transfer(destination, caller_id=self.info.dialled)
        finally:
            ringing.cancel()
            self.clear()
        if outcome == "connected":
            self._transferred.set()
        return outcome

    def _receive(self, data: bytes) -> bool:
        try:
            message = from_json(data, cache_strings="keys")
            event = message["event"]
            if event == "media":
                media = message["media"]
                payload = from_base64(media["payload"])
                self._audio.spend(len(payload) / PCMU.rate)
                if payload and media.get("track") != "outbound":
                    self._gather(payload)
                return False
            self._pass_on()
            if event == "mark":
                self._call.played(str(message["mark"]["name"]))
            elif event == "dtmf" and (key := str(message["dtmf"]["digit"]).upper()) in KEYS:
                self._call.press(key)
        except _MALFORMED:
            raise _malformed() from None
        return bool(event == "stop")

    def _gather(self, payload: bytes) -> None:
        """Messages that were read together are heard as one."""
        if not self._unheard:
            self._loop.call_soon(self._pass_on)
        self._unheard.append(payload)

    def _pass_on(self) -> None:
        if self._unheard:
            payload, self._unheard = b"".join(self._unheard), []
            self._call.hear(decode_mulaw(payload))
