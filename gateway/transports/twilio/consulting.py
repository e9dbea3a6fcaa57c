"""The person's side of a warm transfer.

Their stream may reach any worker or replica, so it brings along all that is needed to brief them
and to join the two calls. `warm.py` is the caller's side.
"""

import asyncio
import contextlib
import hashlib
import json
import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, takewhile

from gateway.admission import tokens
from gateway.admission.refusals import Refused
from gateway.admission.switchboard import Switchboard
from gateway.call.transfers.consultation import Consultation
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.service.hooks import CallInfo
from gateway.service.transport_settings import TwilioSettings
from gateway.service.types import Service
from gateway.transports.socket import CallSocket, ProtocolError
from gateway.transports.streams.api import ApiError
from gateway.transports.streams.carrier import CarrierCall
from gateway.transports.streams.line import StreamLine, StreamStart
from gateway.transports.twilio import twiml
from gateway.transports.twilio.rest import QUEUE_SECONDS, Calls

TICKET = "consultation"
SLACK_SECONDS = 30


@dataclass(slots=True)
class Awaiting:
    """A consultation that this process asked for, and can follow if it is also held here."""

    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    ending: asyncio.Future[Ending] = field(default_factory=asyncio.Future)
    here: bool = False
    joining: bool = False


class Consultations:
    def __init__(self, line: type[StreamLine], secret: Callable[[Service], str]) -> None:
        self._awaiting: dict[str, Awaiting] = {}
        self._line, self._secret = line, secret
        self._spent: dict[str, float] = {}

    @contextlib.contextmanager
    def expecting(self, awaiting: Awaiting, ring_seconds: float) -> Iterator[None]:
        """Afterwards its ticket is void, in case Twilio placed a call that it did not report."""
        self._awaiting[awaiting.id] = awaiting
        try:
            yield
        finally:
            del self._awaiting[awaiting.id]
            self._spend(awaiting.id, time.time() + _lifetime(ring_seconds))

    def parameters(
        self, awaiting: Awaiting, call: CarrierCall, transfer: WarmTransfer, briefing: list[str]
    ) -> dict[str, str]:
        """For the person's `<Stream>`. The ticket vouches for the briefing."""
        ticket, _ = tokens.sign(
            {"jti": awaiting.id, "call": call.id, "agent": _digest(transfer.kit.role.key)},
            secret=self._secret(call.service),
            purpose=_purpose(call.service, briefing),
            seconds=_lifetime(transfer.ring_seconds),
        )
        return {TICKET: ticket, **{f"briefing{n}": each for n, each in enumerate(briefing)}}

    async def hold(
        self, switchboard: Switchboard, service: Service, socket: CallSocket, start: StreamStart
    ) -> None:
        """Closing the stream ends the person's call, unless they have been joined to the caller."""
        given = takewhile(bool, (start.parameters.get(f"briefing{n}", "") for n in count()))
        briefing, settings = list(given), service.settings.transports.twilio
        claims = tokens.verify(
            start.parameters[TICKET],
            secret=self._secret(service),
            purpose=_purpose(service, briefing),
        )
        if not (claims and settings and settings.account_sid) or claims["jti"] in self._spent:
            raise ProtocolError("The ticket is wrong, expired or used.")
        self._spend(claims["jti"], claims["exp"])
        awaiting = self._awaiting.get(claims["jti"]) or Awaiting()
        awaiting.here, ending = True, Ending("refused", "the consultation failed")
        try:
            with switchboard.take_over(service, claims["jti"]) as seat:
                named = (kit for kit in seat.kits() if _digest(kit.role.key) == claims["agent"])
                if (kit := next(named, None)) is None:
                    raise ProtocolError("The agent is not ready.")
                seat.on_hang_up = socket.close
                line = self._line(CallInfo(claims["jti"], "twilio"), socket, start.stream_id, None)
                consultation = Consultation(line, kit, tuple(briefing))
                async with line.carrying(consultation) as gone:
                    verdict = await consultation.run(gone)
                    if verdict.outcome == "connected":
                        awaiting.joining = True
                        verdict = await _join(settings, claims["call"], start.call_id) or verdict
                    ending = verdict
        except Refused as refused:
            raise ProtocolError(str(refused)) from None
        finally:
            awaiting.ending.set_result(ending)

    def _spend(self, ticket: str, expires: float) -> None:
        self._spent = {name: until for name, until in self._spent.items() if until > time.time()}
        self._spent[ticket] = expires


async def _join(settings: TwilioSettings, caller: str, person: str) -> Ending | None:
    """The person moves first, so that the caller is still with the agent if that fails."""
    calls, room = Calls(settings), twiml.room_for(caller)
    try:
        await calls.redirect(person, room)
        await calls.redirect(caller, room)
    except ApiError as error:
        with contextlib.suppress(ApiError):
            await calls.hang_up(person)
        return Ending("refused", str(error))
    return None


def _lifetime(ring_seconds: float) -> float:
    return QUEUE_SECONDS + ring_seconds + SLACK_SECONDS


def _purpose(service: Service, briefing: list[str]) -> str:
    return f"consultation {service.name} {json.dumps(briefing)}"


def _digest(name: str) -> str:
    """Keeps the ticket within Twilio's limit, however long the name."""
    return hashlib.sha256(name.encode()).hexdigest()[:16]
