"""Placing a call."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import quote

from aiosipua import SdpNegotiationError, SipDigestAuth, SipResponse

from audio.metronome import Metronome
from gateway.admission.seat import Seat
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from gateway.transports.sip import uris
from gateway.transports.sip.dialog import DialogId, SipDialog
from gateway.transports.sip.failures import CallFailed, Outcome
from gateway.transports.sip.line import SipLine
from gateway.transports.sip.peers import Peer, Unreachable
from gateway.transports.sip.ringing import Branch, Ringing
from gateway.transports.sip.rtp_ports import bind_rtp, discard_waiting
from gateway.transports.sip.sdp import LocalDescription
from gateway.transports.sip.transaction import NoResponse
from gateway.transports.sip.trunk import Trunk, credentials_of, server_uri
from holdless.tasks import TaskSet

OUTCOMES: dict[int, Outcome] = {
    408: "no_answer",
    480: "no_answer",
    486: "busy",
    487: "no_answer",
    600: "busy",
    603: "refused",
    607: "refused",
    608: "refused",
}
SILENT_SECONDS = 8.0
"""After this long without even a 100, the next of the server's addresses is tried."""
MOST_HEADERS = 16
NUMBER = re.compile(r"\+?[0-9*#]{1,32}")
PLAIN_URI = re.compile(r"[\w.!~*'()&=+$%;:@\[\]-]{1,256}", re.ASCII)
HEADER_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
PRINTABLE = "".join(chr(code) for code in range(32, 127) if chr(code) != "%")


@dataclass(frozen=True, slots=True)
class Target:
    uri: str
    domain: str
    """That of our own address. Without one, it is this machine's."""
    user: str
    credentials: SipDigestAuth | None


class Dialler:
    def __init__(
        self,
        trunk_of: Callable[[Service], Trunk],
        dialogs: dict[DialogId, SipDialog],
        tasks: TaskSet,
        metronome: Metronome,
    ) -> None:
        self.metronome = metronome
        self._trunk_of, self._dialogs, self._tasks = trunk_of, dialogs, tasks

    @asynccontextmanager
    async def place(
        self,
        seat: Seat,
        destination: str,
        *,
        caller_id: str = "",
        ring_seconds: float = 30,
        parameters: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        beside: bool = False,
    ) -> AsyncIterator[SipLine]:
        """Ring a number or `sip:` address and yield the answered line, or raise `CallFailed`.

        Leaving the block hangs up, and so does cancelling the task. The seat is yours to release.
        Use `line.converse` for a conversation, in which `parameters` become variables. With
        `beside`, the seat is another line's, which this one leaves alone; use `line.carrying`.
        `headers` are sent, `customer_id` as `X-Customer-Id`.
        """
        trunk = self._trunk_of(seat.service)
        target = _target(trunk, destination, caller_id)
        extra = _extra_headers(headers or {})
        # As in a call that came in, `caller` is the person and `dialled` is the service's number.
        person = uris.parse(target.uri).user
        info = CallInfo(seat.id, "sip", person, target.user, dict(parameters or {}))
        try:
            rtp = bind_rtp(trunk.endpoint.family, trunk.endpoint.host, trunk.settings.rtp_ports)
        except OSError:
            raise CallFailed("failed", "no port is free for RTP") from None
        attempt = _Attempt(trunk, seat, info, rtp, self._tasks, self._dialogs, beside=beside)
        try:
            line = await attempt.ring(target, extra, ring_seconds)
            line.dialler = self
            line.open(rtp)
            yield line
        finally:
            attempt.close()


class _Attempt:
    def __init__(
        self,
        trunk: Trunk,
        seat: Seat,
        info: CallInfo,
        rtp: socket.socket,
        tasks: TaskSet,
        dialogs: dict[DialogId, SipDialog],
        *,
        beside: bool,
    ) -> None:
        self._trunk, self._seat, self._info, self._rtp = trunk, seat, info, rtp
        self._tasks, self._dialogs, self._beside = tasks, dialogs, beside
        self._ringing: Ringing | None = None
        self._dialog: SipDialog | None = None
        self._unusable = ""

    async def ring(self, target: Target, headers: Mapping[str, str], seconds: float) -> SipLine:
        limit = asyncio.timeout(seconds)
        if not self._beside:
            self._seat.on_hang_up = lambda: None if limit.expired() else limit.reschedule(0)
        try:
            async with limit:
                for peer in await self._trunk.next_hops(uris.parse(target.uri)):
                    response = await self._invite(peer, target, headers)
                    if not (isinstance(response, NoResponse) or response.status_code == 503):
                        break
        except Unreachable as error:
            raise CallFailed("failed", str(error)) from None
        except TimeoutError:
            if limit.when() == 0:
                raise CallFailed("failed", "it was hung up before anyone answered") from None
            if self._ringing and self._ringing.progress:
                raise CallFailed("no_answer", f"nobody answered in {seconds:g} s") from None
            raise CallFailed("failed", f"the server said nothing in {seconds:g} s") from None
        finally:
            if not self._beside:
                self._seat.on_hang_up = None
        if self._dialog and not self._unusable:
            return self._dialog.line
        raise CallFailed("failed", self._unusable) if self._unusable else _failure(response)

    def close(self) -> None:
        if self._ringing:
            self._ringing.withdraw()
        if self._dialog:
            self._dialog.line.close()
            self._tasks.start(self._end(self._dialog))
        self._rtp.close()

    async def _invite(self, peer: Peer, target: Target, headers: Mapping[str, str]) -> SipResponse:
        trunk, host = self._trunk, self._trunk.host_facing(peer)
        ours = uris.address(target.user, target.domain or uris.bracketed(host))
        port, secure = self._rtp.getsockname()[1], peer.transport == "tls"
        description = LocalDescription(host, port, trunk.settings, secure=secure)

        def answered(branch: Branch, response: SipResponse) -> None:
            discard_waiting(self._rtp)
            self._dialog = dialog = SipDialog(branch.requester, description, self._seat, self._info)
            self._dialogs[dialog.id], dialog.line.owns_seat = dialog, not self._beside
            try:
                dialog.answered(response, branch.with_answer or response)
            except SdpNegotiationError as error:
                self._unusable = f"its audio cannot be used. {error}"
            except ValueError:
                self._unusable = "its SDP is malformed"

        if self._ringing:
            self._ringing.withdraw()
        requester = trunk.requester(peer, ours, target.uri, target.credentials)
        self._ringing = Ringing(requester, self._tasks, answered)
        sending = self._ringing.run(headers, description.offer(), SILENT_SECONDS)
        return await asyncio.shield(self._tasks.start(sending))

    async def _end(self, dialog: SipDialog) -> None:
        try:
            await dialog.end()
        finally:
            del self._dialogs[dialog.id]


def _target(trunk: Trunk, destination: str, caller_id: str) -> Target:
    carrier, settings = trunk.carrier, trunk.settings
    server = server_uri(carrier.server) if carrier else uris.Uri()
    destination = destination.removeprefix("tel:")
    if NUMBER.fullmatch(destination):
        if not carrier:
            raise CallFailed("failed", "calling a number needs transports.sip.trunk")
        destination = uris.address(destination, carrier.server)
    named = uris.parse(destination)
    if not (named.host and PLAIN_URI.fullmatch(destination)):
        raise CallFailed("failed", f"{destination[:64]!r} is not a number or a sip: address")
    at_carrier = (named.host, named.port) == (server.host, server.port)
    if at_carrier and server.transport and not named.transport:
        destination += f";transport={server.transport}"
    usual = settings.trunk and settings.trunk.caller_id
    user = caller_id or usual or (carrier and carrier.user) or "holdless"
    if len(user) > uris.MOST_TEXT:
        raise CallFailed("failed", f"the caller id is over {uris.MOST_TEXT} characters")
    # The password is for the carrier, or the proxy before it, and nobody else.
    if at_carrier or settings.proxy:
        return Target(destination, uris.bracketed(server.host), user, credentials_of(carrier))
    return Target(destination, "", user, None)


def _extra_headers(values: Mapping[str, str]) -> dict[str, str]:
    """Anything but printable ASCII is percent-encoded, so a value cannot start a new header."""
    named = all(HEADER_NAME.fullmatch(name) for name in values)
    if not named or len(values) > MOST_HEADERS:
        raise CallFailed("failed", f"it takes {MOST_HEADERS} headers, named in letters and digits")
    return {
        "X-" + name.replace("_", "-"): quote(value[: uris.MOST_TEXT], PRINTABLE, errors="replace")
        for name, value in values.items()
    }


def _failure(response: SipResponse) -> CallFailed:
    if isinstance(response, NoResponse):
        return CallFailed("failed", response.reason_phrase)
    status = response.status_code
    outcome = OUTCOMES.get(status, "refused" if status in (401, 402, 403, 407) else "failed")
    notes = [response.get_header(name) for name in ("Reason", "Warning", "X-Twilio-Error")]
    reason = " ".join([response.reason_phrase, *(f"({each})" for each in notes if each)])
    return CallFailed(outcome, "".join(filter(str.isprintable, reason))[: uris.MOST_TEXT], status)
