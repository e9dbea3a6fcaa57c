"""Placing a call through Twilio.

The stream and the report of the call's end may each reach any worker. The one that dialled keeps a
seat until the ledger shows that one of them has, and polls Twilio in case neither comes.
"""

import asyncio
import contextlib
from collections.abc import Mapping

from aiohttp import WSCloseCode, web

from gateway.admission.refusals import Refused
from gateway.admission.seat import SHUT_DOWN, Seat
from gateway.admission.switchboard import Switchboard
from gateway.outbound.dispositions import Dispositions
from gateway.outbound.ledger import Ledger
from gateway.outbound.order import Disposition, Order
from gateway.service.types import Service
from gateway.transports.rests import Rota
from gateway.transports.socket import CallSocket, ProtocolError
from gateway.transports.streams.api import ApiError
from gateway.transports.streams.carrier import CarrierCall, Webhook
from gateway.transports.streams.line import StreamStart
from gateway.transports.streams.markup import document, printable
from gateway.transports.streams.routes import MAX_MESSAGE_BYTES, CarrierRoutes
from gateway.transports.twilio import twiml
from gateway.transports.twilio.line import TwilioLine
from gateway.transports.twilio.rest import QUEUE_SECONDS, RING_SLACK_SECONDS, Calls
from holdless.tasks import TaskSet

LEDGER_SECONDS = 0.2
STREAM_SECONDS = 15.0
REPORT_SECONDS = 2.0
"""Twilio's report of an end says more than its API does, so it is waited for."""

_NO_STREAM = "it was picked up, but Twilio's stream did not reach transports.twilio.public_url"
_ENDS: Mapping[str, Disposition] = {
    "busy": "busy",
    "no-answer": "no_answer",
    "failed": "failed",
    "canceled": "failed",
    "completed": "failed",
}


class TwilioDialler:
    def __init__(
        self,
        switchboard: Switchboard,
        inbound: CarrierRoutes,
        dispositions: Dispositions,
        tasks: TaskSet,
    ) -> None:
        self._switchboard, self._inbound = switchboard, inbound
        self._dispositions, self._tasks = dispositions, tasks
        self._twilio, self._rota = inbound.carrier, Rota()

    def install(self, app: web.Application) -> None:
        app.router.add_post("/twilio/placed/{service}/{id}", self._report)
        for ending in ("", "/"):
            app.router.add_get(f"/twilio/placed/{{service}}/{{id}}{ending}", self._stream)

    async def place(self, seat: Seat, order: Order) -> None:
        """Return once Twilio has taken the call, or raise `Refused`. This releases the seat."""
        service, hung_up = seat.service, asyncio.Event()
        assert service.settings.transports.twilio
        calls, seat.on_hang_up = Calls(service.settings.transports.twilio), hung_up.set
        url = self._url(service, seat.id)
        try:
            sid: str | None = await calls.place(
                order.to,
                order.caller_id,
                service.settings.outbound.ring_seconds,
                Twiml=document(twiml.stream(_as_socket(url), {})),
                StatusCallback=url,
            )
        except ApiError as error:
            if error.maybe_done:
                sid = None
            else:
                with seat:
                    await self._end(service, seat.id, "failed", str(error))
                raise Refused("carrier_refused", f"Call {seat.id} failed. {error}.") from None
        self._tasks.start(self._keep_seat(seat, calls, sid, hung_up))

    async def _keep_seat(
        self, seat: Seat, calls: Calls, sid: str | None, hung_up: asyncio.Event
    ) -> None:
        ledger = Ledger(seat.service)
        polling = asyncio.create_task(
            _poll(calls, sid, seat.service.settings.outbound.ring_seconds)
        )
        with seat:
            try:
                while not (polling.done() or hung_up.is_set()):
                    await asyncio.wait([polling], timeout=LEDGER_SECONDS)
                    with contextlib.suppress(Refused):
                        status = await ledger.status(seat.id)
                        if status and status.state != "dialling":
                            return
                disposition, reason = polling.result() if polling.done() else ("failed", SHUT_DOWN)
            finally:
                polling.cancel()
            if await self._end(seat.service, seat.id, disposition, reason, sid) and sid:
                with contextlib.suppress(ApiError):  # Twilio may refuse, if it has ended already.
                    await calls.hang_up(sid)

    async def _end(
        self,
        service: Service,
        call_id: str,
        disposition: Disposition,
        reason: str,
        sid: str | None = None,
    ) -> bool:
        """False if the call has been taken up or ended already."""
        order = await Ledger(service).take_up(call_id)
        if order:
            info = order.info(call_id, **({"call_sid": sid} if sid else {}))
            await self._dispositions.unconnected(service, info, disposition, reason)
        return order is not None

    async def _report(self, request: web.Request) -> web.Response:
        vouched, fields = await self._inbound.verify(request)
        named = (each for each in vouched if each.name == request.match_info["service"])
        status = fields.get("CallStatus", "")
        if (service := next(named, None)) and self._twilio.secret(service) and status in _ENDS:
            call_id, reason = request.match_info["id"], _reason(status, fields)
            await self._end(service, call_id, _ENDS[status], reason, fields["CallSid"])
        return web.Response(status=204)

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        call_id, service = request.match_info["id"], self._signer(request)
        async with CallSocket(request, MAX_MESSAGE_BYTES) as socket:
            try:
                await self._converse(service, call_id, socket, await TwilioLine.read_start(socket))
            except ProtocolError as error:
                socket.close(error.code, str(error))
            except Refused as refused:
                socket.close(WSCloseCode.TRY_AGAIN_LATER, str(refused))
        return socket.response

    async def _converse(
        self, service: Service, call_id: str, socket: CallSocket, start: StreamStart
    ) -> None:
        # The seat comes first, so that a drain never finds the gateway empty between the two.
        with self._switchboard.take_over(service, call_id) as seat:
            order = await Ledger(service).take_up(call_id)
            if order is None:
                raise ProtocolError("That call is not being dialled.")
            base_url = self._twilio.public_url(service) or ""
            call = CarrierCall(service, base_url, start.call_id, order.to, order.caller_id)
            info = order.info(call_id, call_sid=start.call_id)
            line = TwilioLine(info, socket, start.stream_id, self._twilio.remote(call))
            async with self._dispositions.connected(seat, order) as line.placed:
                await line.converse(seat, self._rota)

    def _signer(self, request: web.Request) -> Service:
        for service in self._switchboard.services:
            if service.name == request.match_info["service"] and self._twilio.secret(service):
                url = _as_socket(self._url(service, request.match_info["id"]))
                if self._twilio.is_signed(Webhook(request, b"", ()), service, [url, f"{url}/"]):
                    return service
        raise Refused("forbidden", "The request does not carry a valid Twilio signature.")

    def _url(self, service: Service, call_id: str) -> str:
        base_url = self._twilio.public_url(service) or self._switchboard.site.url
        return f"{self._twilio.url(base_url, 'placed', service)}/{call_id}"


async def _poll(calls: Calls, sid: str | None, ring_seconds: int) -> tuple[Disposition, str]:
    """How the call ended, supposing that no stream and no report has come by the return."""
    if sid is None:
        await asyncio.sleep(QUEUE_SECONDS + ring_seconds + RING_SLACK_SECONDS)
        return "failed", "Twilio's API gave no answer"
    try:
        status = await calls.ring(sid, ring_seconds)
    except ApiError as error:
        return "failed", str(error)
    await asyncio.sleep(REPORT_SECONDS if status in _ENDS else STREAM_SECONDS)
    return _ENDS.get(status, "failed"), _reason(status, {})


def _reason(status: str, fields: Mapping[str, str]) -> str:
    if status in ("in-progress", "completed"):
        return _NO_STREAM
    names = {"SipResponseCode": "SIP ", "ErrorCode": "error ", "ErrorMessage": ""}
    details = [label + fields[name] for name, label in names.items() if fields.get(name)]
    return printable(", ".join([f"Twilio reports {status}", *details]))[:300]


def _as_socket(url: str) -> str:
    return url.replace("http", "ws", 1)
