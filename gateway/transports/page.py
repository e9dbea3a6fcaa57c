"""What the page is told beside a call's events, over WebRTC or on the Realtime socket."""

import asyncio
from collections.abc import Callable
from typing import Any

from aiohttp import web

from gateway.admission import receipts
from gateway.admission.seat import Seat
from gateway.admission.unrecorded import UNRECORDED
from gateway.call.line import CallControl

Tell = Callable[[dict[str, Any]], None]


def welcome(app: web.Application, seat: Seat, call: CallControl, tell: Tell) -> None:
    """Say `connected`, with a receipt for the call, and from then on when a secret is asked for."""
    receipt = receipts.issue(seat.service, seat.id)
    tell({"type": "connected", "call": seat.id} | ({"receipt": receipt} if receipt else {}))
    if not seat.service.settings.records.enabled:
        app[UNRECORDED].follow(seat.service.name, seat.id, call)
    loop, told = asyncio.get_running_loop(), False

    def tell_of_secret() -> None:
        nonlocal told
        if call.awaits_secret != told:
            told = not told
            tell({"type": "secret", "asked": told})

    def on_event(event: object) -> None:
        # What the call awaits may change after the event, in the same step.
        loop.call_soon(tell_of_secret)

    call.subscribe(on_event)
