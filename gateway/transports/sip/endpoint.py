"""The SIP ports, with the transactions of RFC 3261 §17, which aiosipua's user agents lack."""

import asyncio
import logging
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPStatus

from aiosipua import Dialog, SipMessage, SipRequest, SipResponse, generate_tag, stringify_via

from gateway.transports.sip.peers import PORTS, Address, Peer
from gateway.transports.sip.streams import MOST_BYTES, Streams
from gateway.transports.sip.transaction import TRANSACTION_SECONDS, Transaction
from gateway.transports.sip.uris import tag_in

logger = logging.getLogger(__name__)
# It warns of every wrong Content-Length, which would let a stranger fill the log.
logging.getLogger("aiosipua.message").setLevel(logging.ERROR)

MOST_REMEMBERED = 20_000
PORT_TRIES = 20
REASONS = {
    302: "Moved Temporarily",
    420: "Bad Extension",
    422: "Session Interval Too Small",
    481: "Call/Transaction Does Not Exist",
    486: "Busy Here",
    488: "Not Acceptable Here",
    489: "Bad Event",
    491: "Request Pending",
    513: "Message Too Large",
}


class Incoming:
    """A request, where it came from, and the means to answer it."""

    def __init__(self, endpoint: "SipEndpoint", request: SipRequest, sender: Peer) -> None:
        self.request = request
        self.source = source = sender.address
        self.trusted = False
        """A stranger's request leaves no state behind."""
        self._endpoint = endpoint
        via = request.via[0]
        behind_nat = "rport" in via.params or via.host.strip("[]") != source[0]
        self.listens_at = (source[0], via.port or PORTS[sender.transport])
        symmetric = behind_nat or sender.transport != "udp"
        self.reply_to = sender if symmetric else Peer("udp", self.listens_at)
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
        tag = "" if tag_in(self.request, "To") else tag or generate_tag()
        reason = REASONS.get(status) or HTTPStatus(status).phrase
        response = Dialog(self.request.call_id or "", tag).create_response(
            self.request, status, reason
        )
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
            self._endpoint.remember(self, data)
        self._endpoint.send(data, self.reply_to)
        return data

    def refuse_offer(self, why: Exception) -> None:
        self.respond(488, {"Warning": f'399 holdless "{why}"'})


class SipEndpoint(asyncio.DatagramProtocol):
    """`on_request` sees each request once, and must answer it before it returns."""

    _transport: asyncio.DatagramTransport

    def __init__(self, on_request: Callable[[Incoming], None]) -> None:
        self.streams = Streams(self._receive)
        self._on_request = on_request
        self._answers: dict[object, tuple[float, bytes]] = {}
        self._transactions: dict[tuple[str | None, str], Transaction] = {}

    async def open(self, host: str, port: int, *, tcp: bool = True) -> bool:
        """Listen for UDP, and on the same port for TCP if that can be had. Return whether so."""
        host = "0.0.0.0" if host == "::" else host  # SDP has room for only one family.
        self.family = socket.AF_INET6 if ":" in host else socket.AF_INET
        for tries_left in reversed(range(1 if port else PORT_TRIES)):
            self._transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
                lambda: self, (host, port), family=self.family
            )
            self.host, self.port = self._transport.get_extra_info("sockname")[:2]
            if tcp:
                with suppress(OSError):
                    await self.streams.listen(self.host, self.port)
                    return True
            if tries_left:
                self._transport.close()
        return False

    @property
    def listening(self) -> bool:
        return not self._transport.is_closing()

    def stop_listening(self) -> None:
        self._transport.close()
        self.streams.stop_listening()

    def close(self) -> None:
        self._transport.close()
        self.streams.close()

    def host_facing(self, peer: Peer) -> str:
        """This machine's address on the way to `peer`. Connecting a UDP socket sends nothing."""
        if self.host == "0.0.0.0":
            with suppress(OSError), socket.socket(self.family, socket.SOCK_DGRAM) as probe:
                probe.connect(peer.address)
                return str(probe.getsockname()[0])
        return str(self.host)

    def port_facing(self, peer: Peer) -> int:
        """There may be no TLS port, so a peer that we called is told to use that connection."""
        connection = self.streams.connections.get(peer)
        return connection.local_port if connection and peer.transport == "tls" else int(self.port)

    def is_connected(self, peer: Peer) -> bool:
        return peer.transport == "udp" or peer in self.streams.connections

    def send(self, data: bytes, peer: Peer) -> None:
        if peer.transport == "udp":
            if self.listening:
                self._transport.sendto(data, peer.address)
        elif connection := self.streams.connections.get(peer):
            connection.send(data)

    async def exchange(self, transaction: Transaction, seconds: float) -> SipResponse:
        """Send its request until it has a final response, or `seconds` have passed in silence."""
        key, peer = transaction.key, transaction.peer
        self._transactions[key] = transaction
        connection = self.streams.connections.get(peer)
        try:
            return await transaction.run(seconds, connection.closed if connection else None)
        finally:
            # The final response to an INVITE comes again until it is acknowledged.
            linger = TRANSACTION_SECONDS if transaction.request.method == "INVITE" else 0
            asyncio.get_running_loop().call_later(linger, self._transactions.pop, key, None)

    def remember(self, incoming: Incoming, response: bytes) -> None:
        """Keep a response for when its request comes again, and the connection that it came on."""
        if connection := self.streams.connections.get(incoming.reply_to):
            connection.trusted = True
        now = time.monotonic()
        self._answers[incoming.key] = (now + TRANSACTION_SECONDS, response)
        while self._answers[oldest := next(iter(self._answers))][0] < now or (
            len(self._answers) > MOST_REMEMBERED
        ):
            del self._answers[oldest]

    def datagram_received(self, data: bytes, addr: Address) -> None:
        self._receive(data[:MOST_BYTES], Peer("udp", addr[:2]), len(data))

    def _receive(self, data: bytes, sender: Peer, size: int) -> bool:
        try:
            message = SipMessage.parse(data.lstrip(b"\r\n"))
            if isinstance(message, SipResponse):
                key = (message.via[0].branch, message.cseq.method if message.cseq else "")
                if transaction := self._transactions.get(key):
                    transaction.take(message)
                return True
            incoming = Incoming(self, message, sender)
        except (ValueError, IndexError):
            return False  # A keep-alive or noise: without a Via there is nowhere to answer.
        if not 0 < incoming.listens_at[1] < 65536:
            return False
        if answered := self._answers.get(incoming.key):
            self.send(answered[1], incoming.reply_to)
        elif (status := self._dispatch(incoming, size)) and message.method != "ACK":
            incoming.respond(status)
        return True

    def _dispatch(self, incoming: Incoming, size: int) -> int | None:
        """Return the status of a request that could not be handled."""
        request = incoming.request
        if size > MOST_BYTES:
            return 513
        try:
            cseq = request.cseq
            whole = all(request.get_header(name) for name in ("Call-ID", "From", "To"))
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
