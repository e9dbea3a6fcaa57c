"""The Realtime socket, and the two HTTP routes that go with it."""

from aiohttp import web
from pydantic import ValidationError

from gateway.admission.headroom import TYPED
from gateway.admission.refusals import Refused, describe_fault
from gateway.admission.switchboard import Switchboard
from gateway.transports.realtime import requests
from gateway.transports.realtime.offers import call_info, settings_in_query
from gateway.transports.realtime.socket_line import SocketLine
from gateway.transports.socket import CallSocket

MAX_MESSAGE_BYTES = 8 * 1024 * 1024
MAX_TOKEN_CHARACTERS = 4000
"""A token travels in a header or a URL, which servers and proxies limit."""


def install(app: web.Application, switchboard: Switchboard) -> None:
    routes = RealtimeRoutes(switchboard)
    app.router.add_get("/v1/realtime", routes.connect)
    app.router.add_post("/v1/realtime/client_secrets", routes.create_token)
    app.router.add_get("/v1/models", routes.models)


class RealtimeRoutes:
    def __init__(self, switchboard: Switchboard) -> None:
        self._switchboard = switchboard
        self._access = switchboard.access

    async def connect(self, request: web.Request) -> web.StreamResponse:
        visitor = self._access.caller(request, request.query.get("model"))
        settings = settings_in_query(request)
        socket = CallSocket(request, MAX_MESSAGE_BYTES, protocols=["realtime"])
        typed = settings.output_modalities == ["text"]
        if not typed:
            await self._switchboard.ring(visitor.service)
        with self._switchboard.admit(visitor.service, TYPED if typed else "") as seat:
            async with socket:
                info = call_info(request, visitor, seat.id, "realtime")
                await SocketLine(request, socket, seat, visitor, info).converse(settings)
        return socket.response

    async def create_token(self, request: web.Request) -> web.Response:
        self._access.visitors(request)
        try:
            wanted = requests.ClientSecretCreate.model_validate_json(await request.read() or "{}")
        except ValidationError as error:
            raise Refused("bad_request", describe_fault(error)) from None
        visitor = self._access.caller(request, wanted.session.model)
        if visitor.by_token:
            raise Refused("forbidden", "A call token cannot make another.")
        token, expires = self._access.call_token(
            visitor.service, wanted.expires_after.seconds, wanted.caller, wanted.parameters
        )
        if len(token) > MAX_TOKEN_CHARACTERS:
            raise Refused("bad_request", "The parameters are too long to fit in a token.")
        session = {"type": "realtime", "object": "realtime.session", "model": visitor.service.name}
        return web.json_response(
            {"value": token, "expires_at": expires, "session": session | {"id": f"sess_{expires}"}}
        )

    async def models(self, request: web.Request) -> web.Response:
        common = {"object": "model", "created": 0, "owned_by": "holdless"}
        models = [
            {"id": visitor.service.name, "operator": visitor.operator, **common}
            for visitor in self._access.visitors(request)
        ]
        return web.json_response({"object": "list", "data": models})
