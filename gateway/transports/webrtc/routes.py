"""Signalling in one HTTP request, so that a peer stays with the worker that answered it."""

import asyncio

from aiohttp import web

from audio.metronome import Metronome
from gateway.admission.site import is_loopback
from gateway.admission.switchboard import Switchboard
from gateway.transports.webrtc.ice import ice_servers
from gateway.transports.webrtc.line import WebRtcLine
from gateway.transports.webrtc.opus import OpusPhrases
from gateway.transports.webrtc.peer import Peer
from holdless.tasks import TaskSet


def install(app: web.Application, switchboard: Switchboard) -> None:
    routes = WebRtcRoutes(switchboard)
    app.router.add_get("/v1/webrtc", routes.configuration)
    app.router.add_post("/v1/webrtc", routes.call)
    app.on_cleanup.append(routes.close)


class WebRtcRoutes:
    def __init__(self, switchboard: Switchboard) -> None:
        self._switchboard = switchboard
        self._metronome = Metronome()
        self._phrases = OpusPhrases()
        self._peers = TaskSet()

    async def configuration(self, request: web.Request) -> web.Response:
        """What a browser gives to `new RTCPeerConnection`."""
        visitor = self._switchboard.access.caller(request, request.query.get("service"))
        settings = visitor.service.settings
        servers = ice_servers(settings.transports.webrtc, settings.limits.max_call_seconds)
        return web.json_response({"iceServers": servers, "bundlePolicy": "max-bundle"})

    async def call(self, request: web.Request) -> web.Response:
        visitor = self._switchboard.access.caller(request, request.query.get("service"))
        offer = (await request.read()).decode(errors="replace")
        local_caller = is_loopback(request.remote) and "X-Forwarded-For" not in request.headers
        await self._switchboard.ring(visitor.service, "webrtc")
        seat = self._switchboard.admit(visitor.service, "webrtc")
        peer = None
        try:
            peer = Peer(WebRtcLine(seat, visitor, self._phrases))
            answer = await peer.answer(offer, local_caller=local_caller)
        except (Exception, asyncio.CancelledError):
            seat.release()
            if peer:
                self._peers.start(peer.aclose())
            raise
        self._peers.start(peer.run(self._metronome))
        return web.Response(status=201, text=answer, content_type="application/sdp")

    async def close(self, app: web.Application) -> None:
        await self._peers.aclose()
