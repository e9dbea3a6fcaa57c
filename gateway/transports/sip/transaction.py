"""One request of ours, from sending it until its final response (RFC 3261 §17.1)."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import Any

from aiosipua import SipRequest, SipResponse

from gateway.transports.sip.peers import Peer

T1, T2 = 0.5, 4.0
TRANSACTION_SECONDS = 64 * T1
"""RFC 3261's timeout. A call whose answer is not acknowledged by then is ended."""


class NoResponse(SipResponse):
    """Stands for a response that never came. Its reason is a clause that says why."""

    def __init__(self, why: object) -> None:
        super().__init__(status_code=408, reason_phrase=str(why))


def retransmission_waits(seconds: float = TRANSACTION_SECONDS) -> Iterator[float]:
    wait, deadline = T1, time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        yield min(wait, left)
        wait = min(2 * wait, T2)


class Transaction:
    def __init__(
        self, request: SipRequest, peer: Peer, send: Callable[[bytes, Peer], None]
    ) -> None:
        self.request, self.peer = request, peer
        self.key = (request.via[0].branch, request.method)
        self.proceeding = False
        self.on_response: Callable[[Transaction, SipResponse], None] | None = None
        """Told of each response to an INVITE but a refusal. It must then bound the ringing."""
        self._send = send
        self._final: asyncio.Future[SipResponse] = asyncio.get_running_loop().create_future()

    @property
    def is_open(self) -> bool:
        """Whether the peer has the request, and has yet to give its final response."""
        return self.proceeding and not self._final.done()

    async def run(self, seconds: float, closed: asyncio.Future[None] | None) -> SipResponse:
        data, invite = bytes(self.request), self.request.method == "INVITE"
        for count, wait in enumerate(retransmission_waits(seconds)):
            if not count or (self.peer.transport == "udp" and not (invite and self.proceeding)):
                self._send(data, self.peer)
            # Once the peer has the request, it can answer on a new connection.
            ends: list[asyncio.Future[Any]] = [self._final]
            ends += [closed] if closed and not self.proceeding else []
            await asyncio.wait(ends, timeout=wait, return_when=asyncio.FIRST_COMPLETED)
            if self._final.done():
                return self._final.result()
            if closed and closed.done() and not self.proceeding:
                return NoResponse(f"{self.peer} closed the connection")
        if self.proceeding and self.on_response:
            return await asyncio.shield(self._final)
        return NoResponse(f"{self.peer} does not answer")

    def take(self, response: SipResponse) -> None:
        if response.status_code < 200:
            if self._final.done():
                return
            self.proceeding = True
        elif not self._final.done():
            self._final.set_result(response)
        if response.status_code >= 300:
            if self.request.method == "INVITE":
                self._send(bytes(self.companion("ACK", response)), self.peer)
        elif self.on_response:
            self.on_response(self, response)

    def companion(self, method: str, response: SipResponse | None = None) -> SipRequest:
        """The CANCEL of this INVITE, or the ACK of its refusal. Both share its branch."""
        request = SipRequest(method=method, uri=self.request.uri)
        for name in ("Via", "Route", "From", "Call-ID", "Max-Forwards"):
            for value in self.request.get_header_values(name):
                request.add_header(name, value)
        request.set_header("To", (response or self.request).get_header("To") or "")
        request.set_header("CSeq", f"{sequence_of(self.request)} {method}")
        return request


def sequence_of(message: SipRequest | SipResponse) -> int:
    return message.cseq.seq if message.cseq else 0
