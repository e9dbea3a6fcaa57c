"""A SIP phone over UDP, with PCMU and RFC 4733 keys."""

import asyncio
import contextlib
import random
import socket
import time
from collections import deque
from typing import Any
from urllib.parse import urlsplit

from aiortp import RtpPacket
from aiosipua import (
    OutgoingCall,
    SipDigestAuth,
    SipMessage,
    SipRequest,
    SipResponse,
    SipTransport,
    SipUAC,
    build_sdp,
)

from audio.codecs import decode_mulaw, encode_mulaw
from audio.sound import Samples
from gateway.client.ear import FRAME
from gateway.client.wires.base import CONNECT_SECONDS, CallRefused, Unreachable, Wire

PCMU, TELEPHONE_EVENT = 0, 101
KEYS = "0123456789*#"
SILENCE = b"\xff" * FRAME
NO_SOUND = decode_mulaw(SILENCE)
RETRANSMIT_SECONDS = 0.5

Address = tuple[str, int]


class _Signalling(SipTransport, asyncio.DatagramProtocol):
    """aiosipua's own UDP transport does not run on uvloop."""

    socket: asyncio.DatagramTransport | None = None

    def send(self, message: SipRequest | SipResponse, addr: Address) -> None:
        if self.socket:
            self.socket.sendto(bytes(message), addr)

    def datagram_received(self, data: bytes, address: Any) -> None:
        with contextlib.suppress(ValueError):
            if self.on_message:
                self.on_message(SipMessage.parse(data), address)


class SipWire(Wire, asyncio.DatagramProtocol):
    """Sends audio only to the host that it dialled, whatever address the answer names."""

    def __init__(self, url: str, user: str | None = None, credentials: str | None = None) -> None:
        super().__init__()
        parts = urlsplit(url)
        self._server: Address = (parts.hostname or "", parts.port or 5060)
        self._uri = f"sip:{user or 'agent'}@{parts.netloc}"
        self._user, _, self._password = (credentials or "caller").partition(":")
        self._signalling = _Signalling(on_message=self._on_message)
        self._agent = SipUAC(self._signalling)
        self._call: OutgoingCall | None = None
        self._media: asyncio.DatagramTransport | None = None
        self._media_address: Address | None = None
        self._ssrc, self._sequence, self._timestamp = random.getrandbits(32), 0, 0
        self._key_events: deque[tuple[int, int, bool] | None] = deque()

    async def dial(self) -> None:
        try:
            host, media_port = await self._open()
            self._call = self._agent.send_invite(
                f"sip:{self._user}@{host}",
                self._uri,
                self._server,
                build_sdp(host, media_port, PCMU, "PCMU", dtmf_payload_type=TELEPHONE_EVENT),
                auth=SipDigestAuth(self._user, self._password) if self._password else None,
            )
            await asyncio.wait_for(self._await_answer(self._call), CONNECT_SECONDS)
        except RuntimeError as error:
            raise CallRefused(f"{error}.") from None
        except OSError:
            raise Unreachable(f"Nothing answers SIP at {self._uri}.") from None
        address = self._call.sdp_answer and self._call.sdp_answer.rtp_address
        if not address:
            raise CallRefused("The answer has no audio.")
        self._media_address = (self._server[0], address[1])

    def send(self, frame: Samples | None) -> None:
        self._timestamp += FRAME
        if self._key_events and (event := self._key_events.popleft()):
            key, length, last = event
            payload = bytes((key, 0x8A if last else 0x0A)) + length.to_bytes(2, "big")
            for _ in range(3 if last else 1):
                self._emit(TELEPHONE_EVENT, payload, self._timestamp - length, length == FRAME)
        else:
            self._emit(PCMU, SILENCE if frame is None else encode_mulaw(frame), self._timestamp)

    def press(self, key: str) -> None:
        self._key_events.extend((KEYS.index(key), FRAME * n, n == 4) for n in range(1, 5))
        self._key_events.extend([None] * 3)

    async def hang_up(self, *, abruptly: bool = False) -> None:
        if self._call and not abruptly and not self.ended.is_set():
            self._call.hangup(self._agent)
        self.ended.set()
        self._agent.close()
        for opened in filter(None, (self._signalling.socket, self._media)):
            opened.close()
        self._signalling.socket = self._media = None

    def datagram_received(self, data: bytes, address: Any) -> None:
        try:
            packet = RtpPacket.parse(data)
        except ValueError:
            return
        if packet.payload_type == PCMU:
            silent = packet.payload == SILENCE
            samples = NO_SOUND if silent else decode_mulaw(packet.payload)
            self.ear.play_packet(samples, time.monotonic(), silent=silent)

    async def _open(self) -> Address:
        loop = asyncio.get_running_loop()
        found = await loop.getaddrinfo(*self._server, family=socket.AF_INET, type=socket.SOCK_DGRAM)
        self._server = (str(found[0][4][0]), self._server[1])
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(self._server)  # Sends nothing; it only picks the local address.
            host = probe.getsockname()[0]
        signalling = self._signalling
        signalling.socket, _ = await loop.create_datagram_endpoint(lambda: signalling, (host, 0))
        signalling.local_addr = signalling.socket.get_extra_info("sockname")
        self._media, _ = await loop.create_datagram_endpoint(lambda: self, (host, 0))
        return host, self._media.get_extra_info("sockname")[1]

    async def _await_answer(self, call: OutgoingCall) -> None:
        wait = RETRANSMIT_SECONDS
        while True:
            try:
                return await call.wait_answered(wait)
            except TimeoutError:
                self._signalling.send(call.invite, self._server)
                wait *= 2

    def _on_message(self, message: SipRequest | SipResponse, address: Address) -> None:
        if isinstance(message, SipResponse):
            self._agent.handle_response(message, address)
        elif self._call and message.method != "ACK":
            status = (200, "OK") if message.method == "BYE" else (501, "Not Implemented")
            self._signalling.send(self._call.dialog.create_response(message, *status), address)
            if message.method == "BYE":
                self.ended.set()

    def _emit(self, kind: int, payload: bytes, timestamp: int, marker: bool = False) -> None:
        self._sequence = (self._sequence + 1) % 2**16
        packet = RtpPacket(
            kind, int(marker), self._sequence, timestamp % 2**32, self._ssrc, payload
        )
        if self._media and self._media_address:
            self._media.sendto(packet.serialize(), self._media_address)
