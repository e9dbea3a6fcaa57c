"""A call's audio over a pair of WebRTC tracks."""

import asyncio
import time
from fractions import Fraction
from typing import Any

import av
import numpy as np
from aiortc import MediaStreamTrack
from aiortc.mediastreams import MediaStreamError

from audio.metronome import MOST_TICKS_MADE_UP
from audio.sound import Samples, Sound
from gateway.admission.access import Visitor
from gateway.admission.seat import Seat
from gateway.call.line import CallControl
from gateway.service.hooks import CallInfo
from gateway.transports.paced import PacedLine
from gateway.transports.webrtc import opus
from gateway.transports.webrtc.channel import EventChannel

TIME_BASE = Fraction(1, opus.RATE)
FASTEST_AUDIO = 2.0
AUDIO_BURST_SECONDS = 5.0


class PacketTrack(MediaStreamTrack):
    """Hands aiortc packets that are already encoded."""

    kind = "audio"

    def __init__(self) -> None:
        super().__init__()
        self._packets: asyncio.Queue[av.Packet[Any]] = asyncio.Queue(MOST_TICKS_MADE_UP + 2)
        self._position = 0

    def push(self, payload: bytes) -> None:
        packet = av.Packet(payload)
        packet.pts, packet.time_base = self._position, TIME_BASE
        self._position += opus.FRAME_SAMPLES
        if self._packets.full():
            self._packets.get_nowait()
        self._packets.put_nowait(packet)

    async def recv(self) -> "av.Packet[Any]":
        return await self._packets.get()


class WebRtcLine(PacedLine):
    input_rate = 16000
    output_rate = opus.RATE

    def __init__(self, seat: Seat, visitor: Visitor, phrases: opus.OpusPhrases) -> None:
        super().__init__(seat)
        self.info = CallInfo(seat.id, "webrtc", visitor.caller, parameters=visitor.parameters)
        self.track = PacketTrack()
        self.channel: EventChannel | None = None
        self._visitor = visitor
        self._phrases = phrases
        self._encoder: opus.OpusEncoder | None = None

    def connected(self, call: CallControl) -> None:
        if channel := self.channel:
            channel.send({"type": "connected", "call": self.info.id})
            call.subscribe(lambda event: channel.send(self._visitor.view(event)))
            channel.attach(call)

    def send(self, sound: Sound) -> None:
        if packets := self._phrases.packets(sound):
            self.send_encoded(packets)
        else:
            super().send(sound)

    def encode(self, frame: Samples) -> bytes:
        self._encoder = self._encoder or opus.OpusEncoder()
        return self._encoder.encode(frame)

    def tick(self) -> None:
        payload = self.next_payload()
        if payload is None:
            # It holds a few milliseconds of this sentence, which must not open the next.
            self._encoder = None
        self.track.push(payload or opus.SILENCE)

    async def listen(self, track: MediaStreamTrack) -> None:
        """Read the caller's track to its end: aiortc queues unread frames without limit."""
        resampler = av.AudioResampler("s16", "mono", self.input_rate)
        started, seconds = time.monotonic(), 0.0
        while True:
            try:
                frame = await track.recv()
            except MediaStreamError:
                return
            assert isinstance(frame, av.AudioFrame)
            seconds += frame.samples / frame.sample_rate
            if seconds > FASTEST_AUDIO * (time.monotonic() - started) + AUDIO_BURST_SECONDS:
                self.leave("audio came too fast")
            elif self.call:
                for mono in resampler.resample(frame):
                    self.call.hear(np.frombuffer(bytes(mono.planes[0]), np.int16, mono.samples))
