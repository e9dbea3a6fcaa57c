"""A WebRTC peer with an Opus track, which posts its offer as the browser page does."""

import asyncio
import contextlib
import json
import time
from fractions import Fraction
from typing import Any

import av
import numpy as np
from aiortc import (
    MediaStreamTrack,
    RTCConfiguration,
    RTCPeerConnection,
    RTCSessionDescription,
)
from aiortc.mediastreams import MediaStreamError

from audio.sound import Samples
from gateway.client.ear import FRAME, RATE
from gateway.client.wires.base import CONNECT_SECONDS, CallRefused, Unreachable, Wire
from gateway.client.wires.http import is_local, post
from gateway.transports.webrtc.gathering import gathering_on

LOOPBACK = "127.0.0.1"
OPUS_SILENCE = b"\xf8\xff\xfe"
TIME_BASE = Fraction(1, RATE)
MOST_UNSENT_FRAMES = 250
DECODED_STRIDE = 2 * 48_000 // RATE
"""aiortc decodes to 48 kHz stereo. Plain decimation is enough to tell tones and silence."""


class _Microphone(MediaStreamTrack):
    kind = "audio"

    def __init__(self) -> None:
        super().__init__()
        self._packets: asyncio.Queue[av.Packet[Any]] = asyncio.Queue(MOST_UNSENT_FRAMES)
        self._position = 0
        self._ringing = False
        self._codec = av.AudioCodecContext.create("libopus", "w")
        self._codec.sample_rate, self._codec.layout, self._codec.format = RATE, "mono", "s16"
        self._codec.bit_rate, self._codec.options = 24_000, {"compression_level": "0"}

    def capture(self, frame: Samples | None) -> None:
        """Silence costs no encoding, once the end of the speech has left the encoder."""
        payload = OPUS_SILENCE
        if frame is not None or self._ringing:
            samples = np.zeros(FRAME, np.int16) if frame is None else frame
            sound = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", "mono")
            sound.sample_rate = RATE
            payload = b"".join(bytes(each) for each in self._codec.encode(sound))
        self._ringing = frame is not None
        packet: av.Packet[Any] = av.Packet(payload)
        packet.time_base, packet.pts = TIME_BASE, self._position
        self._position += FRAME
        with contextlib.suppress(asyncio.QueueFull):
            self._packets.put_nowait(packet)

    async def recv(self) -> "av.Packet[Any]":
        return await self._packets.get()


class WebRtcWire(Wire):
    """Uses no STUN or TURN server. With a gateway on this machine it stays on loopback."""

    def __init__(self, url: str, service: str | None = None, key: str | None = None) -> None:
        super().__init__()
        self._url, self._service, self._key = url, service, key
        self._peer: RTCPeerConnection | None = None
        self._microphone = _Microphone()
        self._listening: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()

    async def dial(self) -> None:
        self._peer = peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        audio = peer.addTransceiver(self._microphone)
        self._channel = peer.createDataChannel("events")
        self._channel.on("open", self._settled.set)
        self._channel.on("close", self._on_end)
        with gathering_on([LOOPBACK] if is_local(self._url) else []):
            await peer.setLocalDescription(await peer.createOffer())
        assert peer.localDescription
        answer = await self._post(peer.localDescription.sdp)
        try:
            await peer.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        except (ValueError, LookupError, AssertionError):
            raise CallRefused("The offer was not answered with valid SDP.") from None
        if audio.receiver.track:
            self._listening = asyncio.create_task(self._listen(audio.receiver.track))
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), CONNECT_SECONDS)
        if self._channel.readyState != "open":
            raise Unreachable("The peers did not connect.")

    def send(self, frame: Samples | None) -> None:
        self._microphone.capture(frame)

    def press(self, key: str) -> None:
        if self._channel.readyState == "open":
            self._channel.send(json.dumps({"type": "keys", "keys": key}))

    async def hang_up(self, *, abruptly: bool = False) -> None:
        """aiortc always closes its connection in good order."""
        if self._peer:
            await self._peer.close()
        if self._listening:
            self._listening.cancel()
            await asyncio.wait([self._listening])
        self.ended.set()

    async def _post(self, offer: str) -> str:
        headers = {"Content-Type": "application/sdp"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        query = {"service": self._service} if self._service else {}
        lines = (await post(f"{self._url}/v1/webrtc", offer, headers, query)).splitlines(True)
        if is_local(self._url):
            lines = [each for each in lines if "a=candidate" not in each or f" {LOOPBACK} " in each]
        return "".join(lines)

    async def _listen(self, track: MediaStreamTrack) -> None:
        with contextlib.suppress(MediaStreamError):
            while isinstance(frame := await track.recv(), av.AudioFrame):
                samples = np.frombuffer(bytes(frame.planes[0]), np.int16, 2 * frame.samples)
                samples = samples[::DECODED_STRIDE].copy()
                self.ear.play_packet(samples, time.monotonic(), silent=not samples.any())
        self._on_end()

    def _on_end(self) -> None:
        self.ended.set()
        self._settled.set()
