"""A call's audio over a pair of WebRTC tracks."""

import asyncio
import time
from abc import abstractmethod
from fractions import Fraction
from typing import Any

import av
from aiortc import MediaStreamTrack
from aiortc.mediastreams import MediaStreamError

from audio.metronome import MOST_TICKS_MADE_UP
from audio.resample import StreamResampler
from audio.sound import Samples, Sound
from gateway.admission.seat import Seat
from gateway.call.line import CallControl
from gateway.service.hooks import CallInfo
from gateway.transports.paced import REST_TICKS, PacedLine
from gateway.transports.webrtc import opus
from gateway.transports.webrtc.channel import Channel

TIME_BASE = Fraction(1, opus.RATE)
FASTEST_AUDIO = 2.0
AUDIO_BURST_SECONDS = 5.0
TRAILING_TICKS = 10
"""Silence that follows a sentence, and pushes its end through the caller's jitter buffer."""
KEEP_ALIVE_TICKS = 20
"""After that a packet goes only this often, as in Opus's own discontinuous transmission."""


class PacketTrack(MediaStreamTrack):
    """Hands aiortc packets that are already encoded."""

    kind = "audio"

    def __init__(self) -> None:
        super().__init__()
        self._packets: asyncio.Queue[av.Packet[Any]] = asyncio.Queue(MOST_TICKS_MADE_UP + 2)
        self._position = 0
        self.skipped = False
        """Whether the latest frame's place in the stream is empty."""

    def skip(self) -> None:
        self._position += opus.FRAME_SAMPLES
        self.skipped = True

    def fill_skipped(self, payload: bytes) -> None:
        self._position -= opus.FRAME_SAMPLES
        self.push(payload)

    def push(self, payload: bytes) -> None:
        packet = av.Packet(payload)
        packet.pts, packet.time_base = self._position, TIME_BASE
        self._position += opus.FRAME_SAMPLES
        self.skipped = False
        if self._packets.full():
            self._packets.get_nowait()
        self._packets.put_nowait(packet)

    async def recv(self) -> "av.Packet[Any]":
        return await self._packets.get()


class WebRtcLine(PacedLine):
    input_rate = 16000
    output_rate = opus.RATE

    def __init__(self, seat: Seat, info: CallInfo, phrases: opus.OpusPhrases) -> None:
        super().__init__(seat)
        self.info = info
        self.track = PacketTrack()
        self.channel: Channel | None = None
        self._phrases = phrases
        self._encoder: opus.OpusEncoder | None = None
        self._silent_ticks = self._rest_left = 0
        self._resampler = StreamResampler(opus.DECODED_RATE, self.input_rate)
        self._unheard: list[av.AudioFrame] = []

    @abstractmethod
    def receive(self, data: str | bytes) -> None:
        """A message on the data channel."""

    def connected(self, call: CallControl) -> None:
        if self.channel:
            self.channel.listen(self.receive)

    def send(self, sound: Sound) -> None:
        if packets := self._phrases.packets(sound):
            self.send_encoded(packets)
        else:
            super().send(sound)
        # After a silence, the first frame need not wait for the next tick.
        whole = len(sound.samples) >= opus.FRAME_SAMPLES
        if whole and self.track.skipped and (payload := self.next_payload()):
            self._silent_ticks = 0
            self.track.fill_skipped(payload)

    def encode(self, frame: Samples) -> bytes:
        self._encoder = self._encoder or opus.OpusEncoder()
        return self._encoder.encode(frame)

    def rest(self, resting: bool) -> None:
        self._rest_left = (self._rest_left or REST_TICKS) if resting else 0

    def tick(self) -> None:
        self._rest_left = max(0, self._rest_left - 1)
        self._pass_on()
        if payload := self.next_payload():
            self._silent_ticks = 0
            self.track.push(payload)
            return
        # It holds a few milliseconds of this sentence, which must not open the next.
        self._encoder = None
        self._silent_ticks += 1
        if self._silent_ticks <= TRAILING_TICKS:
            self.track.push(opus.SILENCE)
        elif (self._silent_ticks - TRAILING_TICKS) % KEEP_ALIVE_TICKS == 1:
            self.track.push(opus.STILL_SILENT)
        else:
            self.track.skip()

    async def listen(self, track: MediaStreamTrack) -> None:
        """Read the caller's track to its end: aiortc queues unread frames without limit."""
        started, seconds = time.monotonic(), 0.0
        while True:
            try:
                frame = await track.recv()
            except MediaStreamError:
                return
            assert isinstance(frame, av.AudioFrame)
            seconds += frame.samples / opus.DECODED_RATE
            if seconds > FASTEST_AUDIO * (time.monotonic() - started) + AUDIO_BURST_SECONDS:
                self.leave("audio came too fast")
            elif self.call:
                self._unheard.append(frame)
                self._pass_on()

    def _pass_on(self) -> None:
        if self._unheard and self.call and not self._rest_left:
            frames, self._unheard = self._unheard, []
            self.call.hear(self._resampler.push(opus.as_mono(frames)))
