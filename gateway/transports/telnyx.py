"""Phone calls through a Telnyx TeXML application."""

import base64
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element

from aiohttp import web
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from audio.sound import Sound
from gateway.admission.switchboard import Switchboard
from gateway.service.transport_settings import TelnyxSettings
from gateway.service.types import Service
from gateway.transports.formats import PCMU
from gateway.transports.streams.api import RemoteCall, request
from gateway.transports.streams.carrier import Carrier, CarrierCall, Webhook
from gateway.transports.streams.line import StreamLine, StreamStart, check_format
from gateway.transports.streams.markup import document, element
from gateway.transports.streams.routes import CarrierRoutes

SIGNATURE_SECONDS = 300
LEAST_BYTES = 160
"""Telnyx plays nothing shorter than 20 ms."""
_LEAST_ENCODED = len(base64.b64encode(bytes(LEAST_BYTES)))


def install(app: web.Application, switchboard: Switchboard) -> None:
    CarrierRoutes(Telnyx(), switchboard).install(app)


class TelnyxLine(StreamLine):
    MEDIA = b'{"event":"media","media":{"payload":"%s"}}'
    MARK = b'{"event":"mark","mark":{"name":%s}}'
    CLEAR = b'{"event":"clear"}'

    _held = b""
    """Audio too short to send, until more comes or the sentence ends."""

    @staticmethod
    def start_of(message: dict[str, Any]) -> StreamStart:
        start = message["start"]
        check_format(start["media_format"]["encoding"], start["media_format"]["sample_rate"])
        return StreamStart(str(message["stream_id"]), str(start["call_control_id"]))

    def send(self, sound: Sound) -> None:
        for chunk in PCMU.chunks(sound):
            if self._held or len(chunk) <= _LEAST_ENCODED:
                self._held += base64.b64decode(chunk)
                if len(self._held) >= LEAST_BYTES:
                    self._release()
            else:
                self._socket.send(self._media % chunk)

    def mark(self, name: str) -> None:
        if self._held:
            self._release()
        super().mark(name)

    def clear(self) -> None:
        self._held = b""
        super().clear()

    def _release(self) -> None:
        audio, self._held = self._held.ljust(LEAST_BYTES, b"\xff"), b""
        self._socket.send(self._media % base64.b64encode(audio))


class Telnyx(Carrier):
    name = "telnyx"
    line = TelnyxLine
    signature_header = "Telnyx-Signature-Ed25519"
    signing_setting = "public_key"
    suspects = "public_key and this machine's clock"
    api_setting = "api_key"
    has_one_call_id = False  # TeXML's CallSid may be a UUID, which call_control_id never is.

    def secret(self, service: Service) -> str:
        settings = service.settings.transports.telnyx
        return settings.api_key.get_secret_value() if settings and settings.api_key else ""

    def is_signed(self, webhook: Webhook, service: Service, urls: Sequence[str]) -> bool:
        """The signature covers a time and the body, and not the URL."""
        headers, key = webhook.request.headers, str(self.setting(service, "public_key"))
        try:
            sent = headers["Telnyx-Timestamp"]
            Ed25519PublicKey.from_public_bytes(base64.b64decode(key)).verify(
                base64.b64decode(headers[self.signature_header]), f"{sent}|".encode() + webhook.body
            )
            return abs(int(time.time()) - int(sent)) <= SIGNATURE_SECONDS
        except (KeyError, ValueError, InvalidSignature):
            return False

    def connect(self, url: str, parameters: Mapping[str, str]) -> Element:
        stream = element(
            "Stream",
            url=url,
            codec="PCMU",
            bidirectionalMode="rtp",
            bidirectionalCodec="PCMU",
            enableReconnect="false",
        )
        return element("Connect", None, stream)

    def say(self, text: str, language: str) -> Element:
        """The default voice knows only English."""
        return element("Say", text, voice="alice", language=language)

    def remote(self, call: CarrierCall) -> RemoteCall | None:
        settings = call.service.settings.transports.telnyx
        return _TexmlCall(self, call, settings) if settings and settings.api_key else None


class _TexmlCall(RemoteCall):
    def __init__(self, carrier: Telnyx, call: CarrierCall, settings: TelnyxSettings) -> None:
        self._carrier = carrier
        self._call = call
        account, sid = quote(call.account, safe=""), quote(call.id, safe=":")
        self._url = f"{settings.api_url}/v2/texml/Accounts/{account}/Calls/{sid}"

    async def hang_up(self) -> None:
        await self._update(Status="completed")

    async def send_on(self, destination: str) -> None:
        await self._update(Texml=document(self._carrier.dial(destination, self._call.caller_id)))

    async def _update(self, **fields: str) -> None:
        key = self._carrier.secret(self._call.service)
        await request("Telnyx", "POST", self._url, f"Bearer {key}", data=fields)
