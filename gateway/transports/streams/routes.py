"""A carrier's two requests. All that the stream needs from the webhook travels with a token."""

import logging
import secrets
import time
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import parse_qsl
from xml.etree.ElementTree import Element

from aiohttp import WSCloseCode, web

from gateway.admission import tokens
from gateway.admission.access import public_url
from gateway.admission.refusals import Refused
from gateway.admission.site import Site
from gateway.admission.switchboard import Switchboard
from gateway.call.events import HUNG_UP
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from gateway.transports.rests import Rota
from gateway.transports.socket import CallSocket, ProtocolError
from gateway.transports.streams.api import ApiError
from gateway.transports.streams.apology import apology
from gateway.transports.streams.carrier import Carrier, CarrierCall, Webhook
from gateway.transports.streams.line import StreamStart
from gateway.transports.streams.markup import document, element, printable
from gateway.transports.streams.notices import notices

logger = logging.getLogger(__name__)

TOKEN_SECONDS = 60
"""Each process accepts a token once. Any replica can check it, as none is stored."""
COMPLAINT_SECONDS = 60
MAX_FORM_FIELDS = 500
MAX_MESSAGE_BYTES = 1024 * 1024
MAX_PARAMETER_CHARACTERS = 499
"""Twilio's limit on a `<Parameter>`, name and value together."""
MAX_ADDRESS_CHARACTERS = 80
"""Keeps the token, which holds both addresses, within that limit."""
MAX_URL_CHARACTERS = 4000
"""Where the token ends the URL, this leaves about 2,500 for the webhook's query."""


class CarrierRoutes:
    def __init__(self, carrier: Carrier, switchboard: Switchboard) -> None:
        self.carrier = carrier
        self._switchboard = switchboard
        self._spent: dict[str, float] = {}
        self._quiet_until = 0.0
        self._rota = Rota()

    def install(self, app: web.Application) -> None:
        name = self.carrier.name
        app.router.add_post(f"/{name}/voice", self.voice)
        app.router.add_post(f"/{name}/ended", _hang_up)
        for ending in ("", "/") if self.carrier.signs_sockets else ("/{token}",):
            app.router.add_get(f"/{name}/stream/{{service}}{ending}", self.stream)
        for sentence in notices(self.carrier, self._switchboard):
            self._switchboard.notice(sentence)

    async def voice(self, request: web.Request) -> web.Response:
        vouched, fields = await self.verify(request)
        # Unless it is given another URL, Plivo reports the end of a call to this one.
        if fields.get("Event") == "Hangup":
            return xml_response()
        dialled = self.carrier.address(fields.get("To", ""))
        service = self._choose(vouched, request.query.get("service"), dialled)
        if service is None:
            return xml_response(self.carrier.reject(busy=False))
        call = CarrierCall(
            service,
            self.base_url(request, service),
            fields[self.carrier.call_field],
            self.carrier.address(fields.get("From", ""))[:MAX_ADDRESS_CHARACTERS],
            dialled[:MAX_ADDRESS_CHARACTERS],
            fields.get("AccountSid", "")[:MAX_ADDRESS_CHARACTERS],
            {
                printable(name): printable(value)
                for name, value in request.query.items()
                if name not in ("service", "token")
                and len(name + value) <= MAX_PARAMETER_CHARACTERS
            },
        )
        return xml_response(*await self._answer(call))

    async def stream(self, request: web.Request) -> web.StreamResponse:
        named = (s for s in self._switchboard.services if s.name == request.match_info["service"])
        service = next(named, None)
        if service is None or not self._may_stream(request, service):
            raise self._unsigned(request)
        async with CallSocket(request, MAX_MESSAGE_BYTES) as socket:
            try:
                start = await self.carrier.line.read_start(socket)
                if not await self.carrier.consulted(self._switchboard, service, socket, start):
                    await self._take_call(self._redeem(request, service, start), socket, start)
            except ProtocolError as error:
                socket.close(error.code, str(error))
        return socket.response

    async def verify(self, request: web.Request) -> tuple[list[Service], dict[str, str]]:
        """The services for which a webhook is signed, at least one, and its fields."""
        webhook = _parse(request, await request.read())
        vouched = [each for each in self._switchboard.services if self._is_signed(webhook, each)]
        if not vouched:
            raise self._unsigned(request)
        fields = dict(webhook.form)
        if not fields.get(self.carrier.call_field):
            raise Refused("bad_request", f"The form has no {self.carrier.call_field}.")
        return vouched, fields

    def connect(self, call: CarrierCall) -> Element:
        """The verb that streams the call to this gateway, or to any replica of it."""
        carrier, url = self.carrier, self.carrier.stream_url(call.base_url, call.service)
        claims: dict[str, Any] = {"from": call.caller, "to": call.dialled}
        if carrier.signs_sockets:
            token = self._sign(claims, call.service, call.id)
            return carrier.connect(url, {"token": token, **call.parameters})
        claims |= {"call": call.id, "account": call.account, "parameters": dict(call.parameters)}
        url += "/" + self._sign(claims, call.service, "")
        if len(url) > MAX_URL_CHARACTERS:
            raise Refused("bad_request", "The query is too long to pass on to the stream.")
        return carrier.connect(url, {})

    def base_url(self, request: web.Request, service: Service) -> str:
        """Never from headers, which a client controls. With no `public_url`, the socket's own."""
        host, port, *_ = request.get_extra_info("sockname") or ("127.0.0.1", 0)
        return self.carrier.public_url(service) or Site(host, port).url

    def _choose(self, vouched: Sequence[Service], name: str | None, to: str) -> Service | None:
        """By name, or by the dialled number, or else the first service that lists no numbers."""
        if not name and (listed := self._switchboard.dialled(to)):
            name = listed.name
        if name:
            return next((each for each in vouched if each.name == name), None)
        return next((each for each in vouched if not each.settings.transports.numbers), None)

    async def _answer(self, call: CarrierCall) -> Iterable[Element]:
        carrier, service = self.carrier, call.service
        try:
            await self._switchboard.ring(service)
            self._switchboard.promise(service)
        except Refused as refused:
            overflow = service.settings.limits.overflow
            if overflow and refused.reason != "draining":
                return [carrier.dial(overflow, call.caller_id)]
            if refused.reason == "full":
                return [carrier.reject(busy=True)]
            # An error sends a load balancer to another replica, or a carrier to its fallback.
            raise
        if carrier.remote(call):
            return [self.connect(call), *apology(carrier, call)]
        # With no API to hang up through, the apology would follow every goodbye. So the carrier
        # asks what is next, and uses its own fallback if no gateway is left to answer.
        return [self.connect(call), element("Redirect", f"{call.base_url}/{carrier.name}/ended")]

    async def _take_call(self, call: CarrierCall, socket: CallSocket, start: StreamStart) -> None:
        carrier, remote = self.carrier, self.carrier.remote(call)
        try:
            seat = self._switchboard.admit(call.service, promised=True)
        except Refused as refused:
            if remote and (overflow := call.service.settings.limits.overflow):
                try:
                    await remote.send_on(overflow)
                except ApiError as error:
                    logger.warning("The overflow failed: %s.", error)
            raise ProtocolError(str(refused), WSCloseCode.TRY_AGAIN_LATER) from None
        with seat:
            parameters = {**call.parameters, "call_sid": call.id}
            info = CallInfo(seat.id, carrier.name, call.caller, call.dialled, parameters)
            line = carrier.line(info, socket, start.stream_id, remote)
            if await line.converse(seat, self._rota) != HUNG_UP and remote is None:
                self._switchboard.expect_request()

    def _redeem(self, request: web.Request, service: Service, start: StreamStart) -> CarrierCall:
        parameters = dict(start.parameters)
        if self.carrier.signs_sockets:
            claims = self._claims(parameters.pop("token", ""), service, start.call_id)
        else:
            claims = self._claims(request.match_info["token"], service, "")
        call_id = (claims or {}).get("call", start.call_id)
        if claims is None or (self.carrier.has_one_call_id and call_id != start.call_id):
            raise ProtocolError("The token is missing, expired, used, or another call's.")
        while self._spent and self._spent[oldest := next(iter(self._spent))] < time.time():
            del self._spent[oldest]
        self._spent[claims["jti"]] = claims["exp"]
        return CarrierCall(
            service,
            self.base_url(request, service),
            call_id,
            claims["from"],
            claims["to"],
            claims.get("account", ""),
            claims.get("parameters", parameters),
        )

    def _sign(self, claims: dict[str, Any], service: Service, call_id: str) -> str:
        return tokens.sign(
            {"jti": secrets.token_urlsafe(9), **claims},
            secret=self.carrier.secret(service),
            purpose=self._purpose(service, call_id),
            seconds=TOKEN_SECONDS,
        )[0]

    def _claims(self, token: str, service: Service, call_id: str) -> dict[str, Any] | None:
        secret = self.carrier.secret(service)
        claims = tokens.verify(token, secret=secret, purpose=self._purpose(service, call_id))
        return None if claims is None or claims["jti"] in self._spent else claims

    def _purpose(self, service: Service, call_id: str) -> str:
        if self.carrier.signs_sockets:
            return f"stream {service.name} {call_id}"
        return f"{self.carrier.name} stream {service.name}"

    def _may_stream(self, request: web.Request, service: Service) -> bool:
        if self.carrier.signs_sockets or not self.carrier.secret(service):
            return self._is_signed(Webhook(request, b"", ()), service)
        return self._claims(request.match_info["token"], service, "") is not None

    def _is_signed(self, webhook: Webhook, service: Service) -> bool:
        request, access = webhook.request, self._switchboard.access
        if not self.carrier.secret(service):
            return access.trusts(request, service)
        if access.exposed and not public_url(service):
            return False
        base_url = self.base_url(request, service)
        if request.method == "POST":
            urls = [base_url + request.raw_path]
        else:
            urls = [self.carrier.stream_url(base_url, service) + slash for slash in ("", "/")]
        return self.carrier.is_signed(webhook, service, urls)

    def _unsigned(self, request: web.Request) -> Refused:
        carrier, title = self.carrier, self.carrier.name.title()
        if "token" in request.match_info:
            return Refused("forbidden", "The token is wrong, expired or used.")
        if carrier.signature_header in request.headers and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + COMPLAINT_SECONDS
            logger.warning("A %s signature does not match; check %s.", title, carrier.suspects)
        return Refused("forbidden", f"The request does not carry a valid {title} signature.")


def xml_response(*verbs: Element) -> web.Response:
    return web.Response(text=document(*verbs), content_type="text/xml")


async def _hang_up(request: web.Request) -> web.Response:
    """The same for everyone, so it needs no signature."""
    return xml_response(element("Hangup"))


def _parse(request: web.Request, body: bytes) -> Webhook:
    try:
        text = body.decode(errors="replace")
        form = parse_qsl(text, keep_blank_values=True, max_num_fields=MAX_FORM_FIELDS)
    except ValueError:
        raise Refused("bad_request", "The form has too many fields.") from None
    return Webhook(request, body, form)
