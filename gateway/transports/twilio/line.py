"""Twilio's Media Streams."""

import asyncio
from typing import Any

from gateway.call.line import TransferOutcome
from gateway.transports.streams.line import StreamLine, StreamStart, check_format
from gateway.transports.twilio.ringback import ring_back


class TwilioLine(StreamLine):
    MEDIA = b'{"event":"media","streamSid":$id,"media":{"payload":"%s"}}'
    MARK = b'{"event":"mark","streamSid":$id,"mark":{"name":%s}}'
    CLEAR = b'{"event":"clear","streamSid":$id}'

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
        ringing = asyncio.create_task(ring_back(self))
        try:
            return await super().transfer(destination)
        finally:
            ringing.cancel()
            self.clear()
