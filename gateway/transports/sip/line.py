"""A call's audio over RTP."""

import asyncio
import secrets
import socket
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np
from aiortp import RtpPacket

from audio.metronome import TICK_SECONDS, Metronome
from audio.sound import Samples
from gateway.admission.seat import Seat
from gateway.call.events import HUNG_UP, INTERNAL_ERROR
from gateway.call.line import CallControl, LineListener, TransferOutcome
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.service.hooks import CallInfo
from gateway.transports.paced import PacedLine
from gateway.transports.sip.codecs import G722, PCMA, PCMU, RATES, Codec, codec_at
from gateway.transports.sip.jitter import JitterBuffer
from gateway.transports.sip.keypad import KeypadEvents, Presses
from gateway.transports.sip.latch import Latch
from gateway.transports.sip.peers import Address
from gateway.transports.sip.port import MediaPort
from gateway.transports.sip.sdp import Stream
from gateway.transports.sip.srtp import Cipher, cipher_for
from gateway.transports.sip.tones import ToneDetector
from gateway.transports.sip.warm import SecondLeg

if TYPE_CHECKING:
    from gateway.transports.sip.dialler import Dialler

FRAME_SAMPLES = 160
COMFORT_NOISE = 13
MOST_PAYLOAD = 1600
"""200 ms of audio. Packets of any length up to that are taken."""
SILENCE = {PCMU: b"\xff" * FRAME_SAMPLES, PCMA: b"\xd5" * FRAME_SAMPLES}
PACKETS_A_TICK = 4
"""RTP beyond four times real time is dropped."""
MOST_PACKETS_AT_ONCE = 500

Refer = Callable[[str], Awaitable[TransferOutcome]]


class SipLine(PacedLine):
    consults = True
    dialler: "Dialler"
    """Places other calls from the same port."""

    def __init__(self, seat: Seat, info: CallInfo, signalling_host: str, refer: Refer) -> None:
        super().__init__(seat)
        self.info = info
        self.owns_seat = True
        self.gone = asyncio.Event()
        """Set once the far end has hung up or vanished."""
        self._settings = seat.service.settings.transports.sip
        self._media_timeout = self._settings.media_timeout
        self._refer = refer
        self._port: MediaPort | None = None
        self._stream = Stream(("0.0.0.0", 0), PCMU, None, "inactive")
        self._latch = Latch(self._stream.address, signalling_host)
        self._unheard: list[Samples] = []
        self._jitter = JitterBuffer(self._gather)
        self._keypad, self._presses = KeypadEvents(), Presses()
        self._tones: ToneDetector | None = None
        self._codecs: dict[int, Codec] = {}
        self._encrypt: Cipher | None = None
        self._decrypt: Cipher | None = None
        self._outgoing = RtpPacket(
            PCMU, 1, secrets.randbits(15), secrets.randbits(31), secrets.randbits(32)
        )
        self._source_ssrc: int | None = None
        self._heard_at = time.monotonic()
        self._allowance = MOST_PACKETS_AT_ONCE
        self._transferring = False
        self._joined: SecondLeg | None = None

    def open(self, bound: socket.socket) -> None:
        self._port = MediaPort(bound, self._receive, self._pass_on)

    def close(self) -> None:
        if self._port:
            self._port.close()

    def rest(self, resting: bool) -> None:
        if self._port:
            self._port.rest(resting and self._jitter.is_empty)

    def follow(self, stream: Stream) -> None:
        """Take up what the latest SDP says. The first sets the line's rate."""
        before, self._stream = self._stream, stream
        if not self._codecs:
            self.input_rate = self.output_rate = RATES[stream.payload_type]
            self._jitter = JitterBuffer(self._gather, self.input_rate)
        for each in {PCMU, PCMA, stream.payload_type} - self._codecs.keys():
            self._codecs[each] = codec_at(each, self.input_rate)
        self._encrypt = cipher_for(stream.our_key, self._encrypt, outgoing=True)
        self._decrypt = cipher_for(stream.their_key, self._decrypt, outgoing=False)
        wanted = self._settings.keypad_tones
        if wanted == "always" or (wanted == "auto" and stream.keypad_type is None):
            press = partial(self.press, means="tone")
            self._tones = self._tones or ToneDetector(self.input_rate, press)
        else:
            self._tones = None
        if stream.address != self._latch.announced or (before.held and not stream.held):
            self._latch = self._latch.renewed(stream.address)
        self._heard_at = time.monotonic()
        if self.call and stream.held != before.held:
            self._jitter.reset()
            self.call.hold(stream.held)

    @contextmanager
    def carrying(self, listener: LineListener, metronome: Metronome) -> Iterator[None]:
        """Carry audio both ways with no conversation: `send` plays, and `listener` hears."""
        self.report_to(listener)
        metronome.add(self.tick, lambda: self.leave(INTERNAL_ERROR))
        try:
            yield
        finally:
            metronome.remove(self.tick)
            self.call = None

    def report_to(self, listener: LineListener) -> None:
        self.call = cast(CallControl, listener)
        self.connected(self.call)

    async def converse(self, metronome: Metronome) -> None:
        """After a warm transfer, the call goes on between the caller and the person."""
        try:
            await super().converse(metronome)
            if self._joined:
                await self._joined.relay()
        finally:
            if self._joined:
                await self._joined.aclose()

    def leave(self, reason: str = HUNG_UP) -> None:
        self.gone.set()
        if self.owns_seat:
            super().leave(reason)

    def catch_up(self) -> None:
        """Read the packets that a rest has kept waiting, which signalling would overtake."""
        if self._port:
            self._port.read()

    def press(self, key: str, means: str) -> None:
        if self._presses.is_new(key, means, time.monotonic()) and self.call:
            self.call.press(key)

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

    async def transfer_warmly(self, transfer: WarmTransfer) -> Ending:
        leg = SecondLeg(self)
        try:
            ending = await leg.consult(transfer)
            if ending.outcome == "connected":
                self._joined, self.tail_seconds = leg, 0.0
            return ending
        finally:
            if self._joined is None:
                await leg.aclose()

    def encode(self, frame: Samples) -> bytes:
        return self._codecs[self._stream.payload_type].encode(frame)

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
        packet.payload = self.next_payload() or SILENCE.get(stream.payload_type) or self._quiet()
        data = packet.serialize()
        self._port.send(self._encrypt.protect(data) if self._encrypt else data, self._latch.address)
        packet.marker, packet.sequence_number = 0, (packet.sequence_number + 1) % 65536
        expected = stream.direction == "sendrecv" and not self._transferring
        if expected and now - self._heard_at > self._media_timeout:
            self.leave("media timeout")

    def _quiet(self) -> bytes:
        return self.encode(np.zeros(round(self.output_rate * TICK_SECONDS), np.int16))

    def _receive(self, data: bytes, source: Address) -> None:
        try:
            packet = RtpPacket.parse(self._decrypt.unprotect(data) if self._decrypt else data)
        except ValueError:
            return
        now, codec = time.monotonic(), self._codecs.get(packet.payload_type)
        keyed = packet.payload_type == self._stream.keypad_type
        expected = codec or keyed or packet.payload_type == COMFORT_NOISE
        if not expected or len(packet.payload) > MOST_PAYLOAD or self._stream.held:
            return
        if not self._latch.accepts(source, packet, now) or self._allowance <= 0:
            return
        self._allowance -= max(1, len(packet.payload) // FRAME_SAMPLES)
        self._heard_at = now
        if packet.ssrc != self._source_ssrc:
            self._source_ssrc = packet.ssrc
            self._jitter.reset()
        if keyed and (key := self._keypad.new_key(packet, now)):
            self.press(key, "event")
        if not (codec and packet.payload):
            self._jitter.add(packet.sequence_number, None, now)
        elif packet.payload_type == G722:
            self._jitter.add(packet.sequence_number, partial(codec.decode, packet.payload), now)
        else:
            self._jitter.add(packet.sequence_number, codec.decode(packet.payload), now)
        if not self._jitter.is_empty:
            self.rest(False)

    def _gather(self, samples: Samples) -> None:
        self._unheard.append(self._tones.without_tones(samples) if self._tones else samples)

    def _pass_on(self) -> None:
        if self._unheard:
            samples = np.concatenate(self._unheard)
            self._unheard.clear()
            if self.call:
                self.call.hear(samples)
