"""Twilio as a carrier of media streams."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from aiohttp import web

from gateway.admission.switchboard import Switchboard
from gateway.service.types import Service
from gateway.transports.socket import CallSocket
from gateway.transports.streams.carrier import Carrier, CarrierCall, Webhook
from gateway.transports.streams.line import StreamStart
from gateway.transports.streams.routes import CarrierRoutes
from gateway.transports.twilio import signature, twiml
from gateway.transports.twilio.consulting import TICKET, Consultations
from gateway.transports.twilio.handover import Handover
from gateway.transports.twilio.line import TwilioLine

ROUTES = web.AppKey("twilio", CarrierRoutes)


def install(app: web.Application, switchboard: Switchboard) -> None:
    app[ROUTES] = CarrierRoutes(Twilio(), switchboard)
    app[ROUTES].install(app)


class Twilio(Carrier):
    name = "twilio"
    line = TwilioLine
    signature_header = signature.HEADER
    api_setting = "account_sid"
    signs_sockets = True

    def __init__(self) -> None:
        self._consultations = Consultations(TwilioLine, self.secret)

    async def consulted(
        self, switchboard: Switchboard, service: Service, socket: CallSocket, start: StreamStart
    ) -> bool:
        if TICKET not in start.parameters or "token" in start.parameters:
            return False
        await self._consultations.hold(switchboard, service, socket, start)
        return True

    def secret(self, service: Service) -> str:
        settings = service.settings.transports.twilio
        return settings.auth_token.get_secret_value() if settings and settings.auth_token else ""

    def is_signed(self, webhook: Webhook, service: Service, urls: Sequence[str]) -> bool:
        offered = webhook.request.headers.get(signature.HEADER, "")
        return signature.is_signed(offered, self.secret(service), urls, webhook.form)

    def connect(self, url: str, parameters: Mapping[str, str]) -> Element:
        return twiml.stream(url, parameters)

    def remote(self, call: CarrierCall) -> Handover | None:
        settings = call.service.settings.transports.twilio
        configured = settings and settings.account_sid and settings.auth_token
        if not (settings and configured):
            return None
        return Handover(self, call, settings, self._consultations)
