"""Phone calls through Plivo's audio streams."""

import base64
import hmac
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, quote
from xml.etree.ElementTree import Element

import aiohttp
from aiohttp import web

from gateway.admission import tokens
from gateway.admission.refusals import Refused
from gateway.admission.switchboard import Switchboard
from gateway.service.transport_settings import PlivoSettings
from gateway.service.types import Service
from gateway.transports.streams.api import RemoteCall, request
from gateway.transports.streams.carrier import Carrier, CarrierCall, Form, Webhook
from gateway.transports.streams.line import StreamLine, StreamStart, check_format
from gateway.transports.streams.markup import element
from gateway.transports.streams.numbers import international
from gateway.transports.streams.routes import TOKEN_SECONDS, CarrierRoutes, xml_response


def install(app: web.Application, switchboard: Switchboard) -> None:
    carrier = Plivo()
    routes = CarrierRoutes(carrier, switchboard)
    routes.install(app)
    app.router.add_post("/plivo/dial/{service}/{ticket}", partial(_dial, carrier, routes))


class PlivoLine(StreamLine):
    MEDIA = (
        b'{"event":"playAudio","streamId":$id,'
        b'"media":{"contentType":"audio/x-mulaw","sampleRate":8000,"payload":"%s"}}'
    )
    MARK = b'{"event":"checkpoint","streamId":$id,"name":%s}'
    CLEAR = b'{"event":"clearAudio","streamId":$id}'

    @staticmethod
    def start_of(message: dict[str, Any]) -> StreamStart:
        start = message["start"]
        media = start.get("mediaFormat") or {}
        check_format(media.get("encoding"), media.get("sampleRate"))
        return StreamStart(str(start["streamId"]), str(start["callId"]))


class Plivo(Carrier):
    name = "plivo"
    line = PlivoLine
    signature_header = "X-Plivo-Signature-V3"
    api_setting = "auth_id"
    call_field = "CallUUID"
    sip_noun = "User"

    def secret(self, service: Service) -> str:
        settings = service.settings.transports.plivo
        return settings.auth_token.get_secret_value() if settings and settings.auth_token else ""

    def is_signed(self, webhook: Webhook, service: Service, urls: Sequence[str]) -> bool:
        """There is a signature for each of the account's tokens, and of its main account's."""
        headers = webhook.request.headers
        names = (self.signature_header, "X-Plivo-Signature-Ma-V3")
        offered = [each for name in names for each in headers.get(name, "").split(",")]
        nonce = headers.get("X-Plivo-Signature-V3-Nonce", "")
        expected = _sign(self.secret(service), urls[0], webhook.form, nonce)
        return any(tokens.same_secret(each.strip(), expected) for each in offered)

    def connect(self, url: str, parameters: Mapping[str, str]) -> Element:
        mu_law = "audio/x-mulaw;rate=8000"
        return element(
            "Stream", url, bidirectional="true", keepCallAlive="true", contentType=mu_law
        )

    def address(self, written: str) -> str:
        """Plivo may leave out a number's plus sign."""
        return international(written) or written

    def reject(self, *, busy: bool) -> Element:
        return element("Hangup", reason="busy" if busy else "rejected")

    def say(self, text: str, language: str) -> Element:
        return element("Speak", text, language=language)

    def remote(self, call: CarrierCall) -> RemoteCall | None:
        settings = call.service.settings.transports.plivo
        configured = settings and settings.auth_id and settings.auth_token
        return _PlivoCall(self, call, settings) if settings and configured else None


class _PlivoCall(RemoteCall):
    def __init__(self, carrier: Plivo, call: CarrierCall, settings: PlivoSettings) -> None:
        self._carrier = carrier
        self._call = call
        self._secret = carrier.secret(call.service)
        self._authorization = aiohttp.encode_basic_auth(str(settings.auth_id), self._secret)
        account = f"{settings.api_url}/v1/Account/{settings.auth_id}"
        self._url = f"{account}/Call/{quote(call.id, safe='')}/"

    async def hang_up(self) -> None:
        await request("Plivo", "DELETE", self._url, self._authorization)

    async def send_on(self, destination: str) -> None:
        """Plivo takes no XML in a request, only a URL from which to fetch it."""
        call, claims = self._call, {"to": destination, "from": self._call.caller_id}
        token, _ = tokens.sign(
            claims, secret=self._secret, purpose=f"dial {call.id}", seconds=TOKEN_SECONDS
        )
        url = f"{self._carrier.url(call.base_url, 'dial', call.service)}/{token}"
        move = {"legs": "aleg", "aleg_url": url, "aleg_method": "POST"}
        await request("Plivo", "POST", self._url, self._authorization, json=move)


async def _dial(carrier: Plivo, routes: CarrierRoutes, asked: web.Request) -> web.Response:
    vouched, fields = await routes.verify(asked)
    token, purpose = asked.match_info["ticket"], f"dial {fields[carrier.call_field]}"
    for secret in filter(None, map(carrier.secret, vouched)):
        if claims := tokens.verify(token, secret=secret, purpose=purpose):
            return xml_response(carrier.dial(claims["to"], claims["from"]))
    raise Refused("forbidden", "The token is wrong, expired, or another call's.")


def _sign(auth_token: str, url: str, form: Form, nonce: str) -> str:
    address, _, query = url.partition("?")
    pairs = sorted(parse_qsl(query, keep_blank_values=True))
    parts = ("&".join(map("=".join, pairs)), "".join(map("".join, sorted(form))))
    fields = ".".join(filter(None, parts))
    text = f"{address}?{fields}.{nonce}" if fields else f"{address}.{nonce}"
    digest = hmac.digest(auth_token.encode(), text.encode(errors="replace"), "sha256")
    return base64.b64encode(digest).decode()
