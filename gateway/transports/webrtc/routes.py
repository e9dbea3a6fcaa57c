"""Signalling in one HTTP request, so that a peer stays with the worker that answered it."""

import asyncio
import secrets
from collections.abc import Callable
from weakref import WeakValueDictionary

from aiohttp import web

from audio.metronome import Metronome
from gateway.admission.access import Visitor
from gateway.admission.refusals import Refused
from gateway.admission.seat import Seat
from gateway.admission.site import is_loopback
from gateway.admission.switchboard import Switchboard
from gateway.transports.realtime.offers import call_info, read_offer
from gateway.transports.realtime.peer_line import PeerLine
from gateway.transports.realtime.requests import RequestError
from gateway.transports.webrtc.ice import ice_servers
from gateway.transports.webrtc.line import WebRtcLine
from gateway.transports.webrtc.opus import OpusPhrases
from gateway.transports.webrtc.page_line import PageLine
from gateway.transports.webrtc.peer import Peer
from holdless.tasks import TaskSet


def install(app: web.Application, switchboard: Switchboard) -> None:
    routes = WebRtcRoutes(switchboard)
    app.router.add_get("/v1/webrtc", routes.configuration)
    app.router.add_post("/v1/webrtc", routes.call)
    app.router.add_delete("/v1/webrtc/{handle}", routes.abandon)
    app.router.add_post("/v1/realtime/calls", routes.realtime_call)
    app.on_cleanup.append(routes.close)


class WebRtcRoutes:
    def __init__(self, switchboard: Switchboard) -> None:
        self._switchboard = switchboard
        self._metronome = Metronome()
        self._phrases = OpusPhrases()
        self._peers = TaskSet()
        self._offers: WeakValueDictionary[str, Peer] = WeakValueDictionary()

    async def configuration(self, request: web.Request) -> web.Response:
        """What a browser gives to `new RTCPeerConnection`."""
        visitor = self._switchboard.access.caller(request, request.query.get("service"))
        settings = visitor.service.settings
        servers = ice_servers(settings.transports.webrtc, settings.limits.max_call_seconds)
        return web.json_response({"iceServers": servers, "bundlePolicy": "max-bundle"})

    async def call(self, request: web.Request) -> web.Response:
        visitor = self._switchboard.access.caller(request, request.query.get("service"))
        offer = (await request.read()).decode(errors="replace")
        peer, response = await self._answer(
            request,
            visitor,
            offer,
            lambda seat: PageLine(request.app, seat, visitor, self._phrases),
        )
        handle = secrets.token_urlsafe()
        self._offers[handle] = peer
        response.headers["Location"] = f"/v1/webrtc/{handle}"
        return response

    async def abandon(self, request: web.Request) -> web.Response:
        """Only the caller who made the offer knows its handle."""
        if not (peer := self._offers.pop(request.match_info["handle"], None)):
            raise Refused("unknown_call", "No such offer is waiting here.")
        peer.abandon()
        return web.Response(status=204)

    async def realtime_call(self, request: web.Request) -> web.Response:
        self._switchboard.access.visitors(request)
        offer, settings = await read_offer(request)
        name = settings.model or request.query.get("model")
        visitor = self._switchboard.access.caller(request, name)

        def line(seat: Seat) -> PeerLine:
            info = call_info(request, visitor, seat.id, "webrtc")
            try:
                return PeerLine(seat, info, self._phrases, settings)
            except RequestError as error:
                raise Refused("bad_request", str(error)) from None

        peer, response = await self._answer(request, visitor, offer, line)
        response.headers["Location"] = f"/v1/realtime/calls/{peer.call_id}"
        return response

    async def _answer(
        self, request: web.Request, visitor: Visitor, offer: str, line: Callable[[Seat], WebRtcLine]
    ) -> tuple[Peer, web.Response]:
        local_caller = is_loopback(request.remote) and "X-Forwarded-For" not in request.headers
        await self._switchboard.ring(visitor.service, "webrtc")
        seat = self._switchboard.admit(visitor.service, "webrtc")
        peer = None
        try:
            peer = Peer(line(seat))
            answer = await peer.answer(offer, local_caller=local_caller)
        except (Exception, asyncio.CancelledError):
            seat.release()
            if peer:
                self._peers.start(peer.aclose())
            raise
        self._peers.start(peer.run(self._metronome))
        return peer, web.Response(status=201, text=answer, content_type="application/sdp")

    async def close(self, app: web.Application) -> None:
        await self._peers.aclose()
