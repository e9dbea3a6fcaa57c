"""The caller's side of a warm transfer: ring the person, and wait for what comes of it."""

import asyncio
import contextlib
import math

from gateway.call.line import TransferOutcome
from gateway.call.transfers.consultation import LONGEST_SECONDS
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.transports.streams.api import ApiError
from gateway.transports.streams.carrier import CarrierCall
from gateway.transports.streams.markup import document, printable
from gateway.transports.twilio import twiml
from gateway.transports.twilio.consulting import SLACK_SECONDS, Awaiting, Consultations
from gateway.transports.twilio.rest import OVER, Calls

POLL_SECONDS = 1.0
LONGEST_TWIML = 4000
_OUTCOMES: dict[str, TransferOutcome] = {"busy": "busy", "no-answer": "unanswered"}
_ABANDONED = Ending("abandoned")


class WarmHandover:
    def __init__(
        self, consultations: Consultations, calls: Calls, call: CarrierCall, stream_url: str
    ) -> None:
        self._consultations, self._calls, self._call = consultations, calls, call
        self._stream_url = stream_url
        self._awaiting = Awaiting()
        self._answered = False

    async def run(self, transfer: WarmTransfer, caller_id: str, stopped: asyncio.Event) -> Ending:
        """`stopped` is set when the caller's stream ends. Raises `ApiError`."""
        seconds, ending = math.ceil(transfer.ring_seconds), _ABANDONED
        markup = self._markup(transfer)
        placing = asyncio.create_task(
            self._calls.place(transfer.destination, caller_id, seconds, Twiml=markup)
        )
        try:
            with self._consultations.expecting(self._awaiting, seconds):
                # Cancelled before Twilio has named it, the call would ring with nobody to end it.
                ending = await self._wait(await asyncio.shield(placing), seconds, stopped)
            return ending
        finally:
            if self._awaiting.joining:  # Hanging up now would leave the caller alone in the room.
                ending = await asyncio.shield(self._awaiting.ending)
            if ending.outcome != "connected":
                with contextlib.suppress(ApiError):
                    await self._calls.hang_up(await placing)

    def _markup(self, transfer: WarmTransfer) -> str:
        briefing = [printable(each).strip() for each in transfer.briefing]
        while True:
            given = self._consultations.parameters(self._awaiting, self._call, transfer, briefing)
            markup = document(twiml.stream(self._stream_url, given))
            if len(markup.encode()) <= LONGEST_TWIML or not briefing:
                return markup
            briefing.remove(max(briefing, key=len))

    async def _wait(self, person: str, seconds: float, stopped: asyncio.Event) -> Ending:
        awaiting = self._awaiting
        following = asyncio.create_task(self._follow(person, seconds))
        stopping = asyncio.create_task(stopped.wait())
        try:
            await asyncio.wait(
                (following, stopping, awaiting.ending), return_when=asyncio.FIRST_COMPLETED
            )
            if awaiting.joining or awaiting.ending.done():
                return await asyncio.shield(awaiting.ending)
            if following.done():
                return following.result()
        finally:
            following.cancel()
            stopping.cancel()
        if awaiting.here or not self._answered:
            return _ABANDONED
        # Another process may have moved the caller. If they hung up, Twilio soon says so.
        await asyncio.sleep(POLL_SECONDS)
        return (
            _ABANDONED if await self._calls.status(self._call.id) in OVER else Ending("connected")
        )

    async def _follow(self, person: str, seconds: float) -> Ending:
        """Returns only if the person does not take the call."""
        status = await self._calls.ring(person, seconds)
        if status not in ("in-progress", "completed"):
            return Ending(_OUTCOMES.get(status, "refused"), f"Twilio says {status}")
        self._answered = True
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_SECONDS + SLACK_SECONDS):
                while await self._calls.status(person) not in OVER:  # noqa: ASYNC110
                    await asyncio.sleep(POLL_SECONDS)
                return Ending("declined", "the person's call ended")
        return Ending("unanswered", "the consultation never ended")
