"""SIP over UDP with the transactions of RFC 3261 §17, which aiosipua's user agents lack."""

import asyncio
import logging
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from http import HTTPStatus

from aiosipua import Dialog, SipMessage, SipRequest, SipResponse, generate_tag, stringify_via

logger = logging.getLogger(__name__)
# It warns of every wrong Content-Length, which would let a stranger fill the log.
logging.getLogger("aiosipua.message").setLevel(logging.ERROR)

Address = tuple[str, int]

T1, T2 = 0.5, 4.0
TRANSACTION_SECONDS = 64 * T1
MOST_BYTES = 16 * 1024
MOST_REMEMBERED = 20_000
REASONS = {
    302: "Moved Temporarily",
    420: "Bad Extension",
    481: "Call/Transaction Does Not Exist",
    486: "Busy Here",
    488: "Not Acceptable Here",
    489: "Bad Event",
    513: "Message Too Large",
}


def retransmission_waits(seconds: float = TRANSACTION_SECONDS) -> Iterator[float]:
    wait, deadline = T1, time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        yield min(wait, left)
        wait = min(2 * wait, T2)


class Incoming:
    """A request, where it came from, and the means to answer it."""

    def __init__(self, endpoint: "SipEndpoint", request: SipRequest, source: Address) -> None:
        self.request = request
        self.source = source
        self.trusted = False
        """A stranger's request leaves no state behind."""
        self._endpoint = endpoint
        via = request.via[0]
        behind_nat = "rport" in via.params or via.host.strip("[]") != source[0]
        self.reply_to = source if behind_nat else (source[0], via.port or 5060)
        self.key = (source, via.branch, request.call_id, request.get_header("CSeq"))
        if behind_nat:
            via.params["received"] = source[0]
            if "rport" in via.params:
                via.params["rport"] = str(source[1])
        self._top_via = stringify_via(via)

    def respond(
        self,
        status: int,
        headers: Mapping[str, str] | None = None,
        *,
        tag: str = "",
        sdp: str = "",
    ) -> bytes:
        tagged = ";tag=" in (self.request.get_header("To") or "").replace(" ", "").lower()
        dialog = Dialog(self.request.call_id or "", "" if tagged else tag or generate_tag())
        reason = REASONS.get(status) or HTTPStatus(status).phrase
        response = dialog.create_response(self.request, status, reason)
        response.set_header("Via", self._top_via)
        for name, skipped in (("Via", 1), ("Record-Route", 0)):
            for value in self.request.get_header_values(name)[skipped:]:
                response.add_header(name, value)
        for name, value in {"Server": "Holdless", **(headers or {})}.items():
            response.set_header(name, value)
        if sdp:
            response.content_type, response.text = "application/sdp", sdp
        data = bytes(response)
        if self.trusted:
            self._endpoint.remember(self.key, data)
        self._endpoint.send(data, self.reply_to)
        return data


class SipEndpoint(asyncio.DatagramProtocol):
    """`on_request` sees each request once, and must answer it before it returns."""

    _transport: asyncio.DatagramTransport

    def __init__(self, on_request: Callable[[Incoming], None]) -> None:
        self._on_request = on_request
        self._answers: dict[object, tuple[float, bytes]] = {}
        self._pending: dict[str | None, asyncio.Future[SipResponse]] = {}

    async def open(self, host: str, port: int) -> None:
        host = "0.0.0.0" if host == "::" else host  # SDP has room for only one family.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
            lambda: self, (host, port), family=family
        )
        self.host, self.port = self._transport.get_extra_info("sockname")[:2]
        self.family = family

    def close(self) -> None:
        self._transport.close()

    def host_facing(self, peer: Address) -> str:
        """This machine's address on the way to `peer`. Connecting a UDP socket sends nothing."""
        if self.host == "0.0.0.0":
            with suppress(OSError), socket.socket(self.family, socket.SOCK_DGRAM) as probe:
                probe.connect(peer)
                return str(probe.getsockname()[0])
        return str(self.host)

    def send(self, data: bytes, destination: Address) -> None:
        if not self._transport.is_closing():
            self._transport.sendto(data, destination)

    async def request(
        self, request: SipRequest, destination: Address, seconds: float = TRANSACTION_SECONDS
    ) -> SipResponse:
        """Send it until it has a final response. Silence counts as 408."""
        branch = request.via[0].branch
        answer = self._pending[branch] = asyncio.Future[SipResponse]()
        try:
            for wait in retransmission_waits(seconds):
                self.send(bytes(request), destination)
                await asyncio.wait([answer], timeout=wait)
                if answer.done():
                    return answer.result()
            return Dialog(request.call_id or "").create_response(request, 408)
        finally:
            del self._pending[branch]

    def remember(self, key: object, response: bytes) -> None:
        """Keep a response for when its request comes again."""
        now = time.monotonic()
        self._answers[key] = (now + TRANSACTION_SECONDS, response)
        while self._answers[oldest := next(iter(self._answers))][0] < now or (
            len(self._answers) > MOST_REMEMBERED
        ):
            del self._answers[oldest]

    def datagram_received(self, data: bytes, addr: Address) -> None:
        try:
            message = SipMessage.parse(data[:MOST_BYTES].lstrip(b"\r\n"))
            if isinstance(message, SipResponse):
                self._take_response(message)
                return
            incoming = Incoming(self, message, addr[:2])
        except (ValueError, IndexError):
            return  # A keep-alive or noise: without a Via there is nowhere to answer.
        if not 0 < incoming.reply_to[1] < 65536:
            return
        if answered := self._answers.get(incoming.key):
            self.send(answered[1], incoming.reply_to)
        elif (status := self._dispatch(incoming, len(data))) and message.method != "ACK":
            incoming.respond(status)

    def _dispatch(self, incoming: Incoming, size: int) -> int | None:
        """Return the status of a request that could not be handled."""
        request = incoming.request
        if size > MOST_BYTES:
            return 513
        try:
            cseq = request.cseq
            whole = request.call_id and request.from_addr and request.to_addr
            if not (whole and cseq and cseq.method == request.method):
                return 400
            if request.content_length > len(request.body):
                return 400
            self._on_request(incoming)
        except ValueError:  # aiosipua parses a header only when it is asked for.
            return 400
        except Exception:
            logger.exception("A SIP request could not be handled.")
            return 500
        return None

    def _take_response(self, response: SipResponse) -> None:
        answer = self._pending.get(response.via[0].branch)
        if answer and not answer.done() and response.status_code >= 200:
            answer.set_result(response)
