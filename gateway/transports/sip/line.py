"""A call's audio over RTP."""

import errno
import secrets
import socket
import time
from collections.abc import Awaitable, Callable, Iterable

import numpy as np
from aiortp import RtpPacket

from audio.codecs import decode_alaw, decode_mulaw, encode_alaw, encode_mulaw
from audio.sound import Samples
from gateway.admission.seat import Seat
from gateway.call.line import CallControl, TransferOutcome
from gateway.service.hooks import CallInfo
from gateway.transports.paced import PacedLine
from gateway.transports.sip.endpoint import Address
from gateway.transports.sip.jitter import JitterBuffer
from gateway.transports.sip.keypad import KeypadEvents
from gateway.transports.sip.latch import Latch
from gateway.transports.sip.port import MediaPort
from gateway.transports.sip.sdp import PCMA, PCMU, Stream

FRAME_SAMPLES = 160
COMFORT_NOISE = 13
MOST_PAYLOAD = 1600
DECODERS = {PCMU: decode_mulaw, PCMA: decode_alaw}
SILENCE = {PCMU: b"\xff" * FRAME_SAMPLES, PCMA: b"\xd5" * FRAME_SAMPLES}
PACKETS_A_TICK = 4
MOST_PACKETS_AT_ONCE = 500

Refer = Callable[[str], Awaitable[TransferOutcome]]


def bind_rtp(family: int, host: str, ports: tuple[int, int] | None) -> socket.socket:
    """Bind an even port, hard to guess. The odd one above it is where the peer sends RTCP."""
    choices: Iterable[int] = [0] * 64
    if ports:
        even = range(ports[0] + ports[0] % 2, ports[1], 2)
        start = secrets.randbelow(len(even))
        choices = (even[(start + step) % len(even)] for step in range(len(even)))
    for port in choices:
        candidate = socket.socket(family, socket.SOCK_DGRAM)
        try:
            candidate.bind((host, port))
            if candidate.getsockname()[1] % 2 == 0:
                return candidate
        except OSError:
            pass
        candidate.close()
    raise OSError(errno.EADDRINUSE, "No port is free for RTP")


class SipLine(PacedLine):
    def __init__(self, seat: Seat, info: CallInfo, signalling_host: str, refer: Refer) -> None:
        super().__init__(seat)
        self.info = info
        self._media_timeout = seat.service.settings.transports.sip.media_timeout
        self._refer = refer
        self._port: MediaPort | None = None
        self._stream = Stream(("0.0.0.0", 0), PCMU, None, "inactive")
        self._latch = Latch(self._stream.address, signalling_host)
        self._unheard: list[Samples] = []
        self._jitter = JitterBuffer(self._unheard.append)
        self._keypad = KeypadEvents()
        self._outgoing = RtpPacket(
            PCMU, 1, secrets.randbits(15), secrets.randbits(31), secrets.randbits(32)
        )
        self._source_ssrc: int | None = None
        self._heard_at = time.monotonic()
        self._allowance = MOST_PACKETS_AT_ONCE
        self._transferring = False

    def open(self, bound: socket.socket) -> None:
        self._port = MediaPort(bound, self._receive, self._pass_on)

    def close(self) -> None:
        if self._port:
            self._port.close()

    def rest(self, resting: bool) -> None:
        if self._port:
            self._port.rest(resting and self._jitter.is_empty)

    def follow(self, stream: Stream) -> None:
        """Take up what the caller's latest SDP says."""
        before, self._stream = self._stream, stream
        if stream.address != self._latch.announced or (before.held and not stream.held):
            self._latch = self._latch.renewed(stream.address)
        self._heard_at = time.monotonic()
        if self.call and stream.held != before.held:
            self._jitter.reset()
            self.call.hold(stream.held)

    def connected(self, call: CallControl) -> None:
        self._heard_at = time.monotonic()
        if self._stream.held:
            call.hold(True)

    async def transfer(self, destination: str) -> TransferOutcome:
        self._transferring = True
        try:
            return await self._refer(destination)
        finally:
            self._transferring, self._heard_at = False, time.monotonic()

    def encode(self, frame: Samples) -> bytes:
        return encode_alaw(frame) if self._stream.payload_type == PCMA else encode_mulaw(frame)

    def tick(self) -> None:
        if self._port is None:
            return
        self._port.tick()
        now, stream, packet = time.monotonic(), self._stream, self._outgoing
        self._allowance = min(self._allowance + PACKETS_A_TICK, MOST_PACKETS_AT_ONCE)
        if not self._jitter.is_empty:
            self._jitter.release(now)
            self._pass_on()
        packet.timestamp = (packet.timestamp + FRAME_SAMPLES) % 2**32
        if stream.held:
            packet.marker = 1
            return
        packet.payload_type = stream.payload_type
        packet.payload = self.next_payload() or SILENCE[stream.payload_type]
        self._port.send(packet.serialize(), self._latch.address)
        packet.marker, packet.sequence_number = 0, (packet.sequence_number + 1) % 65536
        expected = stream.direction == "sendrecv" and not self._transferring
        if expected and now - self._heard_at > self._media_timeout:
            self.leave("media timeout")

    def _receive(self, data: bytes, source: Address) -> None:
        try:
            packet = RtpPacket.parse(data)
        except ValueError:
            return
        now, decode = time.monotonic(), DECODERS.get(packet.payload_type)
        keyed = packet.payload_type == self._stream.keypad_type
        expected = decode or keyed or packet.payload_type == COMFORT_NOISE
        if not expected or len(packet.payload) > MOST_PAYLOAD or self._stream.held:
            return
        if not self._latch.accepts(source, packet, now) or self._allowance <= 0:
            return
        self._allowance -= max(1, len(packet.payload) // FRAME_SAMPLES)
        self._heard_at = now
        if packet.ssrc != self._source_ssrc:
            self._source_ssrc = packet.ssrc
            self._jitter.reset()
        if keyed and (key := self._keypad.new_key(packet, now)) and self.call:
            self.call.press(key)
        samples = decode(packet.payload) if decode and packet.payload else None
        self._jitter.add(packet.sequence_number, samples, now)
        if not self._jitter.is_empty:
            self.rest(False)

    def _pass_on(self) -> None:
        if self._unheard:
            samples = np.concatenate(self._unheard)
            self._unheard.clear()
            if self.call:
                self.call.hear(samples)
