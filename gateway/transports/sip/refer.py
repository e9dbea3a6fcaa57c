"""Handing the caller to a person with REFER (RFC 3515)."""

import asyncio
import re
from collections.abc import Awaitable

from aiosipua import SipRequest, SipResponse

from gateway.call.line import TransferOutcome
from gateway.service.sip_settings import SipSettings
from gateway.transports.sip import uris
from gateway.transports.sip.transaction import Transaction, sequence_of

TWILIO = ".twilio.com"
NO_NUMBERS_AT = (".invalid", TWILIO)
ACCEPT_SECONDS = 4.0
NO_REFER_HERE = (405, 420, 489, 501)
OUTCOMES: dict[int, TransferOutcome] = {
    408: "unanswered",
    480: "unanswered",
    486: "busy",
    487: "unanswered",
    600: "busy",
}


def address_of(destination: str, caller_uri: str, settings: SipSettings) -> str:
    """A number is dialled at the trunk, or else in the caller's domain if that takes numbers."""
    if destination.startswith(("sip:", "sips:")):
        return destination
    if settings.trunk:
        return uris.address(destination, settings.trunk.server.partition(";")[0])
    caller = uris.parse(caller_uri)
    if not caller.host or caller.host.endswith(NO_NUMBERS_AT):
        return f"tel:{destination}"
    return uris.address(destination, caller.domain)


def may_redirect(caller_uri: str, target: str) -> bool:
    """Twilio follows a 302 only to a `sip:` address outside its own domains."""
    return not is_twilio(caller_uri) or bool(uris.parse(target).host and not is_twilio(target))


def is_twilio(uri: str) -> bool:
    return uris.parse(uri).host.endswith(TWILIO)


def outcome_of(status: int) -> TransferOutcome:
    """What the final response of the person's phone means."""
    return "connected" if status < 300 else OUTCOMES.get(status, "refused")


class Referral:
    """One REFER, and the NOTIFYs that tell how the new call went."""

    def __init__(self) -> None:
        self._sequence = 0
        self._status: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._accepted = False

    def sending(self, transaction: Transaction) -> None:
        self._sequence = sequence_of(transaction.request)

    async def outcome(self, response: Awaitable[SipResponse], seconds: float) -> TransferOutcome:
        status = (await response).status_code
        if status >= 300 and not self._status.done():
            return "unsupported" if status in NO_REFER_HERE else outcome_of(status)
        self._accepted = True
        await asyncio.wait([self._status], timeout=seconds)
        return outcome_of(self._status.result()) if self._status.done() else "unanswered"

    def notified(self, notify: SipRequest) -> None:
        named = re.search(r";\s*id\s*=\s*(\d{1,10})", notify.get_header("Event") or "")
        if named and int(named[1]) != self._sequence:
            return
        self._accepted = True
        reported = re.match(r"\s*SIP/2\.0 +([2-6]\d\d)", notify.text)
        if reported:
            self._settle(int(reported[1]))
        elif (notify.get_header("Subscription-State") or "").lower().startswith("terminated"):
            self._settle(408)

    def caller_left(self) -> bool:
        """Whether that completes the transfer: many peers say BYE instead of a last NOTIFY."""
        if self._accepted:
            self._settle(200)
        return self._accepted and self._status.result() < 300

    def _settle(self, status: int) -> None:
        if not self._status.done():
            self._status.set_result(status)
