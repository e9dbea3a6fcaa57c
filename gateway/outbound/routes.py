"""`POST /v1/calls`, and the state of a call that was placed."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import asdict

from aiohttp import web

from gateway.admission.refusals import Refused
from gateway.admission.seat import Seat
from gateway.admission.switchboard import Switchboard
from gateway.outbound import sip
from gateway.outbound.dispositions import Dispositions
from gateway.outbound.ledger import Ledger
from gateway.outbound.order import Order, Status
from gateway.outbound.request import DialRequest, order_for
from gateway.outbound.twilio import TwilioDialler
from gateway.service.types import Service
from gateway.transports.sip.server import DIALLER
from gateway.transports.twilio.carrier import ROUTES
from holdless.tasks import TaskSet


def install(app: web.Application, switchboard: Switchboard, dispositions: Dispositions) -> None:
    """Call it after the transports are installed, since it dials through them."""
    routes = _Routes(app, switchboard, dispositions)
    app.router.add_post("/v1/calls", routes.dial)
    app.router.add_get("/v1/calls/{id}/disposition", routes.disposition)
    app.cleanup_ctx.append(routes.serving)
    for service in switchboard.services:
        access = service.settings.access
        if service.settings.outbound.allow and not (access.api_keys or access.operator_key):
            switchboard.notice(f"{service.name}: Dialling is closed, with no access.api_keys.")


async def status_of(request: web.Request, switchboard: Switchboard) -> Status | None:
    """A key that may place a service's calls may also see how they went."""
    call_id = request.match_info["id"]
    for service in switchboard.access.keyed(request):
        if service.settings.outbound.allow and (status := await Ledger(service).status(call_id)):
            return status
    return None


class _Routes:
    def __init__(
        self, app: web.Application, switchboard: Switchboard, dispositions: Dispositions
    ) -> None:
        self._switchboard, self._dispositions = switchboard, dispositions
        self._tasks = TaskSet()
        self._entering = asyncio.Lock()
        self._sip = app.get(DIALLER)
        self._twilio = TwilioDialler(switchboard, app[ROUTES], dispositions, self._tasks)
        self._twilio.install(app)

    async def serving(self, app: web.Application) -> AsyncIterator[None]:
        yield
        await self._tasks.aclose()

    async def dial(self, request: web.Request) -> web.Response:
        services = self._switchboard.access.keyed(request)
        if not services:
            raise Refused("unauthorized", "Dialling needs a key from access.api_keys.")
        asked = DialRequest.read(await request.read())
        service = _choose(services, asked.service)
        key, digest = asked.key(request.headers.get("Idempotency-Key")), asked.digest()
        order = order_for(service, asked, has_sip_port=self._sip is not None)
        if earlier := await Ledger(service).repeated(key, digest):
            return web.json_response(asdict(earlier))
        await self._switchboard.ring(service, order.via)
        status, seat = await self._enter(service, order, key, digest)
        if seat and self._sip and order.via == "sip":
            self._tasks.start(sip.place(self._sip, self._dispositions, seat, order))
        elif seat:
            await self._twilio.place(seat, order)
        return web.json_response(asdict(status), status=202 if seat else 200)

    async def disposition(self, request: web.Request) -> web.Response:
        status = await status_of(request, self._switchboard)
        if status is None:
            self._switchboard.access.visitors(request)
            raise Refused("unknown_call", "This key placed no such call in the last week.")
        return web.json_response(asdict(status))

    async def _enter(
        self, service: Service, order: Order, key: str | None, digest: str
    ) -> tuple[Status, Seat | None]:
        """There is a seat unless a retry got here first. A refusal leaves the key unused."""
        ledger = Ledger(service)
        async with self._entering:
            try:
                seat = self._switchboard.admit(service, order.via)
            except Refused:
                if earlier := await ledger.repeated(key, digest):
                    return earlier, None
                raise
            status = None
            try:
                status = await ledger.enter(seat.id, order, key, digest)
            finally:
                if not (ours := status is not None and status.id == seat.id):
                    seat.release()
            return status, seat if ours else None


def _choose(services: list[Service], name: str | None) -> Service:
    for service in services:
        if service.name == name or (not name and len(services) == 1):
            return service
    names = ", ".join(service.name for service in services)
    raise Refused("unknown_service", f"Name one of these services: {names}.")
