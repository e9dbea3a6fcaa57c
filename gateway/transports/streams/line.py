"""A carrier's bidirectional stream of mu-law as a call's line."""

import asyncio
import contextlib
import json
import logging
from abc import abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from aiohttp import WSCloseCode
from pydantic_core import from_json

from audio.codecs import decode_mulaw
from audio.sound import Sound
from gateway.admission.seat import SHUT_DOWN, Seat
from gateway.call.events import HUNG_UP, INTERNAL_ERROR, KEYS
from gateway.call.line import Line, LineListener, TransferOutcome
from gateway.service.hooks import CallInfo
from gateway.transports.formats import PCMU, from_base64
from gateway.transports.rests import RestingSocket, Rota
from gateway.transports.socket import Allowance, CallSocket, ProtocolError
from gateway.transports.streams.api import REQUEST_SECONDS, ApiError, RemoteCall

logger = logging.getLogger(__name__)

START_SECONDS = 10.0
STOP_SECONDS = 1.0
"""How long a carrier has to stop the stream itself, once its API has ended or moved the call."""
_KEYS = frozenset(KEYS)

_MALFORMED = (ValueError, TypeError, KeyError, AttributeError)
_MU_LAW = (None, "audio/x-mulaw", "PCMU")


@dataclass(frozen=True, slots=True)
class StreamStart:
    stream_id: str
    call_id: str
    parameters: dict[str, str] = field(default_factory=dict)


def check_format(encoding: object, rate: object) -> None:
    if encoding not in _MU_LAW or str(rate or PCMU.rate) != str(PCMU.rate):
        raise ProtocolError("Audio must be mu-law at 8000 Hz.", WSCloseCode.UNSUPPORTED_DATA)


def _malformed() -> ProtocolError:
    return ProtocolError("That is not a media stream's message.", WSCloseCode.INVALID_TEXT)


class StreamLine(Line):
    """Carriers send audio and keys alike. Each words our three messages in its own way."""

    confirms_playout = True

    MEDIA: ClassVar[bytes]
    """`$id` stands for the stream's id and `%s` for the content, here and in the next two."""
    MARK: ClassVar[bytes]
    CLEAR: ClassVar[bytes]

    _call: LineListener
    _intake: RestingSocket

    def __init__(
        self, info: CallInfo, socket: CallSocket, stream_id: str, remote: RemoteCall | None
    ) -> None:
        self.info = info
        self._socket = socket
        self._remote = remote
        quoted = json.dumps(stream_id).encode()
        self._clear = self.CLEAR.replace(b"$id", quoted)
        self._media, self._mark = (
            each.replace(b"$id", quoted.replace(b"%", b"%%")) for each in (self.MEDIA, self.MARK)
        )
        self._loop = asyncio.get_running_loop()
        self._audio = Allowance.for_audio()
        self._unheard: list[bytes] = []
        self._transferred = asyncio.Event()
        self._stopped = asyncio.Event()
        self._complained = False

    @staticmethod
    @abstractmethod
    def start_of(message: dict[str, Any]) -> StreamStart: ...

    @classmethod
    async def read_start(cls, socket: CallSocket) -> StreamStart:
        starts: list[StreamStart] = []

        def on_message(data: bytes) -> bool:
            try:
                message = from_json(data)
                if message["event"] == "start":
                    starts.append(cls.start_of(message))
            except _MALFORMED:
                raise _malformed() from None
            return bool(starts)

        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(socket.read(on_message), START_SECONDS)
        if not starts:
            raise ProtocolError("No start message came.")
        return starts[0]

    async def converse(self, seat: Seat, rota: Rota) -> str:
        """Hold the call until either side hangs up, and return the reason."""
        self._call = seat.connect(self)
        holding = asyncio.create_task(self._hold(seat))
        reason = HUNG_UP
        self._intake = RestingSocket(self._socket.transport, rota)
        try:
            await self._socket.read(self._receive)
            self._stopped.set()
            if await self._was_moved():
                reason = "transferred"
        except ProtocolError as error:
            reason = "protocol error"
            self._socket.close(error.code, str(error))
        finally:
            self._stopped.set()
            self._intake.close()
            seat.hang_up(reason)
            await holding
        return holding.result()

    @contextlib.asynccontextmanager
    async def carrying(self, listener: LineListener) -> AsyncIterator[asyncio.Event]:
        """Carry audio with no conversation. The event is set when the stream stops."""
        self._call = listener
        reading = asyncio.create_task(self._socket.read(self._receive))
        reading.add_done_callback(lambda _: self._stopped.set())
        try:
            yield self._stopped
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)

    def send(self, sound: Sound) -> None:
        for chunk in PCMU.chunks(sound):
            self._socket.send(self._media % chunk)

    def clear(self) -> None:
        self._socket.send(self._clear)

    def mark(self, name: str) -> None:
        self._socket.send(self._mark % json.dumps(name).encode())

    def rest(self, resting: bool) -> None:
        self._intake.rest(resting)

    @property
    def can_transfer(self) -> bool:
        return self._remote is not None

    async def transfer(self, destination: str) -> TransferOutcome:
        if self._remote is None:
            return "unsupported"
        outcome = await self._remote.transfer(destination)
        if outcome == "connected":
            self._transferred.set()
        return outcome

    async def _was_moved(self) -> bool:
        """Whether the stream has stopped because the caller is now with a person."""
        if not (self._remote and self._remote.bridging):
            return False
        # The stream stops before the API's answer says that the transfer worked.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._transferred.wait(), REQUEST_SECONDS)
        return True

    async def _hold(self, seat: Seat) -> str:
        """A stream that merely closes leads to an apology, so only a fault may end that way."""
        try:
            reason = await seat.run()
            faulty = reason in (INTERNAL_ERROR, SHUT_DOWN)
            if self._remote and not self._stopped.is_set() and not faulty:
                if not self._remote.bridging:
                    await self._remote.hang_up()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._stopped.wait(), STOP_SECONDS)
        except ApiError as error:
            if not self._stopped.is_set():
                logger.warning("The hang-up failed: %s.", error)
        finally:
            self._socket.close()
        return reason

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
            elif event == "playedStream":
                self._call.played(str(message["name"]))
            elif event == "dtmf" and (key := str(message["dtmf"]["digit"]).upper()) in _KEYS:
                self._call.press(key)
            elif event == "error" and not self._complained:
                self._complained = True
                logger.warning("The carrier reports an error: %.300r", message)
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
