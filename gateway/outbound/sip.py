"""Placing a call over SIP, which stays with one worker from start to end."""

import asyncio
import contextlib
from dataclasses import replace

from gateway.admission.refusals import Refused
from gateway.admission.seat import Seat
from gateway.outbound.dispositions import Dispositions
from gateway.outbound.ledger import Ledger
from gateway.outbound.order import Disposition, Order
from gateway.transports.sip.dialler import Dialler
from gateway.transports.sip.failures import DECLINED, CallFailed


async def place(dialler: Dialler, dispositions: Dispositions, seat: Seat, order: Order) -> None:
    """Ring, hold the call and release the seat."""
    service = seat.service
    ring_seconds = service.settings.outbound.ring_seconds
    placing = dialler.place(seat, order.to, caller_id=order.caller_id, ring_seconds=ring_seconds)
    with seat:
        try:
            async with placing as line, dispositions.connected(seat, order) as placed:
                line.info = replace(order.info(seat.id), dialled=line.info.dialled)
                line.placed = placed
                noting = asyncio.create_task(_note_live(seat))
                try:
                    await line.converse(dialler.metronome)
                finally:
                    await noting
        except CallFailed as failed:
            await dispositions.unconnected(
                service, order.info(seat.id), _disposition_of(failed), failed.brief
            )


async def _note_live(seat: Seat) -> None:
    """Beside the call, so that the hello does not wait for the disk."""
    with contextlib.suppress(Refused):
        await Ledger(seat.service).take_up(seat.id)


def _disposition_of(failed: CallFailed) -> Disposition:
    if failed.outcome == "refused":
        return "busy" if failed.status == DECLINED else "failed"
    return failed.outcome
