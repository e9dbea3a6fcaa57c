"""Each placed call ends once: in the ledger, the record and the metrics."""

import contextlib
import logging
from collections.abc import AsyncIterator, Callable

from gateway.admission.refusals import Refused
from gateway.admission.seat import Seat
from gateway.call.events import INTERNAL_ERROR, CallEvent
from gateway.call.line import Placed
from gateway.outbound.ledger import Ledger
from gateway.outbound.order import Disposition, Order
from gateway.records.keeper import RecordKeeper
from gateway.service.hooks import CallInfo
from gateway.service.types import Service

logger = logging.getLogger(__name__)


class Dispositions:
    def __init__(self, records: RecordKeeper, count: Callable[[str, Disposition], None]) -> None:
        self._records = records
        self._count = count

    async def unconnected(
        self, service: Service, info: CallInfo, disposition: Disposition, reason: str
    ) -> None:
        ids = {"call": info.id, "service": service.name}
        logger.info("Call not connected.", extra=ids | {"status": disposition, "reason": reason})
        self._records.unconnected(service, info, disposition, reason)
        await self._note(service, info.id, disposition, reason)

    @contextlib.asynccontextmanager
    async def connected(self, seat: Seat, order: Order) -> AsyncIterator[Placed]:
        """Hold the conversation in this block, on a line whose `placed` is what it yields."""
        disposition: Disposition = "answered"
        reason = INTERNAL_ERROR

        def follow(event: CallEvent) -> None:
            nonlocal disposition, reason
            if event.type == "picked_up":
                disposition = event.data["outcome"]
            elif event.type == "call_ended":
                reason = event.reason or ""

        try:
            hello_seconds = seat.service.settings.outbound.hello_seconds
            yield Placed(order.greeting, order.voicemail, hello_seconds, follow)
        finally:
            await self._note(seat.service, seat.id, disposition, reason)

    async def _note(
        self, service: Service, call_id: str, disposition: Disposition, reason: str
    ) -> None:
        self._count(service.name, disposition)
        with contextlib.suppress(Refused):  # The ledger has logged why, and the record has it too.
            await Ledger(service).note(call_id, disposition, reason)
