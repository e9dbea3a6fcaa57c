"""Twilio's Media Streams."""

import asyncio
import contextlib
from typing import Any

from gateway.call.line import TransferOutcome
from gateway.call.transfers.ringback import Ringback
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.service.hooks import CallInfo
from gateway.transports.socket import CallSocket
from gateway.transports.streams.api import REQUEST_SECONDS, RemoteCall
from gateway.transports.streams.line import StreamLine, StreamStart, check_format
from gateway.transports.twilio.handover import Handover


class TwilioLine(StreamLine):
    MEDIA = b'{"event":"media","streamSid":$id,"media":{"payload":"%s"}}'
    MARK = b'{"event":"mark","streamSid":$id,"mark":{"name":%s}}'
    CLEAR = b'{"event":"clear","streamSid":$id}'

    _consulted: asyncio.Event | None = None

    def __init__(
        self, info: CallInfo, socket: CallSocket, stream_id: str, remote: RemoteCall | None
    ) -> None:
        super().__init__(info, socket, stream_id, remote)
        self.consults = remote is not None

    @staticmethod
    def start_of(message: dict[str, Any]) -> StreamStart:
        start = message["start"]
        media, given = start.get("mediaFormat") or {}, start.get("customParameters") or {}
        check_format(media.get("encoding"), media.get("sampleRate"))
        stream_id = message.get("streamSid") or start["streamSid"]
        parameters = {name: str(value) for name, value in given.items()}
        return StreamStart(str(stream_id), str(start["callSid"]), parameters)

    async def transfer(self, destination: str) -> TransferOutcome:
        if self._remote is None:
            return "unsupported"
        ringing = Ringback(self)
        try:
            return await super().transfer(destination)
        finally:
            ringing.stop()

    async def transfer_warmly(self, transfer: WarmTransfer) -> Ending:
        assert isinstance(self._remote, Handover)
        self._consulted = consulted = asyncio.Event()
        try:
            ending = await self._remote.warmly(transfer, self._stopped)
            if ending.outcome == "connected":
                self._transferred.set()
            return ending
        finally:
            consulted.set()

    async def _was_moved(self) -> bool:
        if self._consulted:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._consulted.wait(), 3 * REQUEST_SECONDS)
        return await super()._was_moved()
