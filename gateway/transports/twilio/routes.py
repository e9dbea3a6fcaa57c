"""Twilio's two requests. All that the stream needs from the webhook travels in a signed token."""

import logging
import secrets
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, quote

from aiohttp import WSCloseCode, web

from gateway.admission import tokens
from gateway.admission.access import public_url
from gateway.admission.refusals import Refused
from gateway.admission.site import Site
from gateway.admission.switchboard import Switchboard
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from gateway.transports.rests import Rota
from gateway.transports.socket import CallSocket, ProtocolError
from gateway.transports.twilio import signature, twiml
from gateway.transports.twilio.line import StreamStart, TwilioLine, read_start
from gateway.transports.twilio.rest import Handover

logger = logging.getLogger(__name__)

TOKEN_SECONDS = 60
COMPLAINT_SECONDS = 60
MAX_FORM_FIELDS = 500
MAX_MESSAGE_BYTES = 1024 * 1024
MAX_PARAMETER_CHARACTERS = 499
"""Twilio's limit on a `<Parameter>`, name and value together."""
MAX_ADDRESS_CHARACTERS = 80
"""Keeps the token, which holds both addresses, within that limit."""

Form = Sequence[tuple[str, str]]


def install(app: web.Application, switchboard: Switchboard) -> None:
    routes = TwilioRoutes(switchboard)
    app.router.add_post("/twilio/voice", routes.voice)
    app.router.add_get("/twilio/stream/{service}", routes.stream)
    app.router.add_get("/twilio/stream/{service}/", routes.stream)
    for service in switchboard.services:
        if sentence := _shortcoming(service, switchboard):
            switchboard.notice(f"{service.name}: {sentence}")


def _shortcoming(service: Service, switchboard: Switchboard) -> str | None:
    settings = service.settings.transports.twilio
    if not _auth_token(service):
        closed = not switchboard.access.is_open(service)
        return "Twilio is closed, with no transports.twilio.auth_token." if closed else None
    if switchboard.access.exposed and not public_url(service):
        return "Twilio is closed, with no transports.twilio.public_url."
    if service.settings.transfers and settings and not settings.account_sid:
        return "Twilio calls cannot be transferred, with no transports.twilio.account_sid."
    return None


class TwilioRoutes:
    def __init__(self, switchboard: Switchboard) -> None:
        self._switchboard = switchboard
        self._spent: dict[str, float] = {}
        self._quiet_until = 0.0
        self._rota = Rota()

    async def voice(self, request: web.Request) -> web.Response:
        form = _parse_form(await request.read())
        services = self._switchboard.services
        vouched = [each for each in services if self._is_from_twilio(request, each, form)]
        if not vouched:
            raise self._unsigned(request)
        fields = dict(form)
        if not fields.get("CallSid"):
            raise Refused("bad_request", "The form has no CallSid.")
        service = self._choose(vouched, request.query.get("service"), fields.get("To", ""))
        document = twiml.reject(busy=False)
        if service:
            document = await self._answer(request, service, fields)
        return web.Response(text=document, content_type="text/xml")

    async def stream(self, request: web.Request) -> web.StreamResponse:
        named = (s for s in self._switchboard.services if s.name == request.match_info["service"])
        service = next(named, None)
        if service is None or not self._is_from_twilio(request, service):
            raise self._unsigned(request)
        async with CallSocket(request, MAX_MESSAGE_BYTES) as socket:
            try:
                await self._take_call(service, socket, await read_start(socket))
            except ProtocolError as error:
                socket.close(error.code, str(error))
        return socket.response

    def _choose(self, vouched: Sequence[Service], name: str | None, to: str) -> Service | None:
        """By name, or by the dialled number, or else the first service that lists no numbers."""
        if not name and (listed := self._switchboard.dialled(to)):
            name = listed.name
        if name:
            return next((each for each in vouched if each.name == name), None)
        return next((each for each in vouched if not each.settings.transports.numbers), None)

    async def _answer(self, request: web.Request, service: Service, fields: dict[str, str]) -> str:
        try:
            await self._switchboard.ring(service)
            self._switchboard.promise(service)
        except Refused as refused:
            overflow = service.settings.limits.overflow
            if overflow and refused.reason != "draining":
                return twiml.dial(overflow)
            if refused.reason == "full":
                return twiml.reject(busy=True)
            # An error status sends a load balancer to another replica, or Twilio to its fallback.
            raise
        claims = {
            "jti": secrets.token_urlsafe(9),
            "from": fields.get("From", "")[:MAX_ADDRESS_CHARACTERS],
            "to": fields.get("To", "")[:MAX_ADDRESS_CHARACTERS],
        }
        purpose = _purpose(service, fields["CallSid"])
        token, _ = tokens.sign(
            claims, secret=_auth_token(service), purpose=purpose, seconds=TOKEN_SECONDS
        )
        passed_on = {
            name: value
            for name, value in request.query.items()
            if name not in ("service", "token") and len(name + value) <= MAX_PARAMETER_CHARACTERS
        }
        return twiml.stream(_stream_url(request, service), {"token": token, **passed_on})

    async def _take_call(self, service: Service, socket: CallSocket, start: StreamStart) -> None:
        claims = self._redeem(service, start)
        handover = Handover.if_configured(service.settings.transports.twilio, start.call_sid)
        try:
            seat = self._switchboard.admit(service, promised=True)
        except Refused as refused:
            if handover and (overflow := service.settings.limits.overflow):
                await handover.redirect(overflow)
            raise ProtocolError(str(refused), WSCloseCode.TRY_AGAIN_LATER) from None
        with seat:
            parameters = {
                name: value for name, value in start.parameters.items() if name != "token"
            }
            parameters["call_sid"] = start.call_sid
            info = CallInfo(seat.id, "twilio", claims["from"], claims["to"], parameters)
            await TwilioLine(info, socket, start.stream_sid, handover).converse(seat, self._rota)

    def _redeem(self, service: Service, start: StreamStart) -> dict[str, Any]:
        token, purpose = start.parameters.get("token", ""), _purpose(service, start.call_sid)
        claims = tokens.verify(token, secret=_auth_token(service), purpose=purpose)
        if claims is None or claims["jti"] in self._spent:
            raise ProtocolError("The token is missing, expired, used, or another call's.")
        while self._spent and self._spent[oldest := next(iter(self._spent))] < time.time():
            del self._spent[oldest]
        self._spent[claims["jti"]] = claims["exp"]
        return claims

    def _unsigned(self, request: web.Request) -> Refused:
        if signature.HEADER in request.headers and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + COMPLAINT_SECONDS
            logger.warning("A Twilio signature does not match; check auth_token and public_url.")
        return Refused("forbidden", "The request does not carry a valid Twilio signature.")

    def _is_from_twilio(self, request: web.Request, service: Service, form: Form = ()) -> bool:
        access = self._switchboard.access
        auth_token = _auth_token(service)
        if not auth_token:
            return access.trusts(request, service)
        if access.exposed and not public_url(service):
            return False
        if request.method == "POST":
            urls = [_base_url(request, service) + request.raw_path]
        else:
            urls = [_stream_url(request, service) + slash for slash in ("", "/")]
        offered = request.headers.get(signature.HEADER, "")
        return signature.is_signed(offered, auth_token, urls, form)


def _parse_form(body: bytes) -> Form:
    try:
        text = body.decode(errors="replace")
        return parse_qsl(text, keep_blank_values=True, max_num_fields=MAX_FORM_FIELDS)
    except ValueError:
        raise Refused("bad_request", "The form has too many fields.") from None


def _auth_token(service: Service) -> str:
    settings = service.settings.transports.twilio
    return settings.auth_token.get_secret_value() if settings and settings.auth_token else ""


def _purpose(service: Service, call_sid: str) -> str:
    return f"stream {service.name} {call_sid}"


def _base_url(request: web.Request, service: Service) -> str:
    """Never from headers, which a client controls. With no `public_url`, the socket's own."""
    host, port, *_ = request.get_extra_info("sockname") or ("127.0.0.1", 0)
    return public_url(service) or Site(host, port).url


def _stream_url(request: web.Request, service: Service) -> str:
    base = _base_url(request, service).replace("http", "ws", 1)
    return f"{base}/twilio/stream/{quote(service.name, safe='')}"
