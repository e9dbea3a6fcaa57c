"""Handing a caller to a person.

The person is rung on a second call while the caller stays with the agent. Only when they answer
do both move to a conference.
"""

import asyncio
import contextlib
import logging

from gateway.call.line import TransferOutcome
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.service.transport_settings import TwilioSettings
from gateway.transports.streams.api import ApiError, RemoteCall
from gateway.transports.streams.carrier import Carrier, CarrierCall
from gateway.transports.streams.markup import document
from gateway.transports.streams.numbers import own_number
from gateway.transports.twilio import twiml
from gateway.transports.twilio.consulting import Consultations
from gateway.transports.twilio.rest import Calls
from gateway.transports.twilio.warm import WarmHandover

logger = logging.getLogger(__name__)

NAME_FOR_SIP = "holdless"
"""A call to a SIP address may come from a name."""

_OUTCOMES: dict[str, TransferOutcome] = {
    "in-progress": "connected",
    "busy": "busy",
    "no-answer": "unanswered",
}


class Handover(RemoteCall):
    def __init__(
        self,
        carrier: Carrier,
        call: CarrierCall,
        settings: TwilioSettings,
        consultations: Consultations,
    ) -> None:
        self._consultations = consultations
        self._carrier = carrier
        self._call = call
        self._calls = Calls(settings)
        self._ring_seconds = settings.ring_seconds

    async def hang_up(self) -> None:
        await self._calls.hang_up(self._call.id)

    async def send_on(self, destination: str) -> None:
        dial = self._carrier.dial(destination, self._call.caller_id)
        await self._calls.redirect(self._call.id, document(dial))

    async def warmly(self, transfer: WarmTransfer, stopped: asyncio.Event) -> Ending:
        call = self._call
        url = self._carrier.stream_url(call.base_url, call.service)
        handover = WarmHandover(self._consultations, self._calls, call, url)
        try:
            ending = await handover.run(transfer, self._caller_id(transfer.destination), stopped)
        except ApiError as error:
            logger.warning("The transfer failed: %s.", error)
            return Ending("refused", str(error))
        self.bridging = ending.outcome == "connected"
        return ending

    async def _hand_over(self, destination: str) -> TransferOutcome:
        room = twiml.room_for(self._call.id)
        caller_id = self._caller_id(destination)
        placing = asyncio.create_task(
            self._calls.place(destination, caller_id, self._ring_seconds, Twiml=room)
        )
        try:
            # Cancelled before Twilio has named it, the call would ring with nobody to end it.
            person = await asyncio.shield(placing)
            outcome = _OUTCOMES.get(await self._calls.ring(person, self._ring_seconds), "refused")
            if outcome == "connected":
                self.bridging = True
                await self._calls.redirect(self._call.id, room)
            return outcome
        except ApiError:
            self.bridging = False
            raise
        finally:
            if not self.bridging:
                with contextlib.suppress(ApiError):
                    await self._calls.hang_up(await placing)

    def _caller_id(self, destination: str) -> str:
        number = own_number(self._call.service, self._call.dialled)
        if not number and not destination.startswith("sip"):
            raise ApiError("the call came to no number, so list one in transports.numbers")
        return number or NAME_FOR_SIP
