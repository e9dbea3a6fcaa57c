"""Our INVITE to one server, until it is answered, refused or withdrawn.

A redirect is not followed. Whoever answers after it was withdrawn is hung up on.
"""

import asyncio
import ipaddress
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from aiosipua import SipResponse

from gateway.transports.sip import timers, uris
from gateway.transports.sip.peers import PORTS, Peer, Unreachable, is_ip_address
from gateway.transports.sip.requester import SUPPORTED, Requester
from gateway.transports.sip.transaction import (
    TRANSACTION_SECONDS,
    NoResponse,
    Transaction,
    sequence_of,
)
from holdless.tasks import TaskSet

MOST_BRANCHES = 16


class _Withdrawn(Exception):
    pass


@dataclass
class Branch:
    """One phone of those that a proxy may ring for the same INVITE."""

    requester: Requester
    with_answer: SipResponse | None = None
    reliable_sequence: int = 0
    answered: bool = False


class Ringing:
    """`run` outlives whoever wanted the call, so that a late answer is still hung up on."""

    def __init__(
        self,
        requester: Requester,
        tasks: TaskSet,
        on_answer: Callable[[Branch, SipResponse], None],
    ) -> None:
        self.progress: SipResponse | None = None
        """The latest provisional response."""
        self._requester, self._tasks, self._on_answer = requester, tasks, on_answer
        self._branches: dict[str, Branch] = {}
        self._transaction: Transaction | None = None
        self._deadline = asyncio.timeout(None)
        self._wanted = True
        self._running = self._cancelled = False

    async def run(self, headers: Mapping[str, str], sdp: str, seconds: float) -> SipResponse:
        """`seconds` is how long the server may stay silent."""
        # 100rel lets a carrier renegotiate before the answer, so it is offered only on demand.
        usual = {"Supported": "timer", "Session-Expires": str(timers.USUAL_SECONDS)}
        try:
            async with self._deadline:
                self._running = True
                for _ in range(3):
                    response = await self._requester.ask(
                        "INVITE",
                        {**usual, **headers},
                        sdp,
                        seconds=seconds,
                        before_sending=self._follow,
                    )
                    least = timers.seconds_in(response.get_header("Min-SE"))
                    if response.status_code == 422 and least:
                        usual |= {"Session-Expires": str(least), "Min-SE": str(least)}
                    elif response.status_code == 421 and uris.lists(response, "Require", "100rel"):
                        usual["Supported"] = ", ".join(SUPPORTED)
                    else:
                        break
                return response
        except (TimeoutError, _Withdrawn):
            return NoResponse("the call was withdrawn")
        finally:
            self._running = False

    def withdraw(self) -> None:
        """Whoever answers from now on is hung up on."""
        self._wanted = False
        if self._running and not self._deadline.when():
            self._deadline.reschedule(asyncio.get_running_loop().time() + TRANSACTION_SECONDS)
        self._cancel()

    def _follow(self, transaction: Transaction) -> None:
        if not self._wanted:
            raise _Withdrawn
        self._transaction, transaction.on_response = transaction, self._take

    def _cancel(self) -> None:
        """A CANCEL may be sent only once the server has said that it has the INVITE."""
        if self._transaction and self._transaction.is_open and not self._cancelled:
            self._cancelled = True
            self._tasks.start(self._send_cancel(self._transaction))

    async def _send_cancel(self, invite: Transaction) -> None:
        endpoint = self._requester.endpoint
        with suppress(Unreachable):
            await self._requester.connect()
            cancel = Transaction(invite.companion("CANCEL"), invite.peer, endpoint.send)
            await endpoint.exchange(cancel, TRANSACTION_SECONDS)

    def _take(self, transaction: Transaction, response: SipResponse) -> None:
        branch = self._branch(transaction, response)
        if response.status_code >= 200:
            if branch:
                self._answered(branch, transaction, response)
            return
        self.progress = response
        reliable = timers.seconds_in(response.get_header("RSeq"))
        if branch and reliable > branch.reliable_sequence:
            branch.reliable_sequence = reliable
            receipt = {"RAck": f"{reliable} {sequence_of(response)} INVITE"}
            self._tasks.start(branch.requester.ask("PRACK", receipt))
        if not self._wanted:
            self._cancel()

    def _answered(self, branch: Branch, transaction: Transaction, response: SipResponse) -> None:
        branch.requester.acknowledge(transaction.request)
        if branch.answered:
            return
        branch.answered = True
        if self._wanted:
            self._wanted = False
            self._on_answer(branch, response)
        else:
            self._tasks.start(branch.requester.ask("BYE"))

    def _branch(self, transaction: Transaction, response: SipResponse) -> Branch | None:
        tag, final = uris.tag_in(response, "To"), response.status_code >= 200
        if tag not in self._branches:
            if not (tag or final) or len(self._branches) >= MOST_BRANCHES * (2 if final else 1):
                return None
            dialog = replace(self._requester.dialog, remote_tag=tag, remote_cseq=-1)
            self._branches[tag] = Branch(replace(self._requester, dialog=dialog))
        branch = self._branches[tag]
        if not branch.answered:
            dialog = branch.requester.dialog
            dialog.local_cseq = max(dialog.local_cseq, sequence_of(transaction.request))
            dialog.route_set = response.get_header_values("Record-Route")[::-1]
            dialog.remote_target = uris.uri_in(response, "Contact") or dialog.remote_target
            first = uris.split_address((*dialog.route_set, f"<{dialog.remote_target}>")[0])[0]
            branch.requester.peer = _next_hop(uris.parse(first), transaction.peer)
            branch.with_answer = response if response.body.strip() else branch.with_answer
        return branch


def _next_hop(named: uris.Uri, server: Peer) -> Peer:
    """A private address may be behind NAT, so it is left to the server that took the INVITE."""
    port = named.port or PORTS["udp"]
    plain = server.transport == (named.transport or "udp") == "udp" and port < 65536
    if not (plain and is_ip_address(named.host)):
        return server
    host, known = (ipaddress.ip_address(each) for each in (named.host, server.address[0]))
    public = host.is_global and not host.is_multicast and host.version == known.version
    return Peer("udp", (named.host, port)) if public or host == known else server
