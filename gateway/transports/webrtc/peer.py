"""One browser's peer connection, from its offer until it is closed."""

import asyncio
import re
from contextlib import suppress

from aiortc import (
    RTCConfiguration,
    RTCDataChannel,
    RTCIceServer,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)

from audio.metronome import Metronome
from gateway.admission.refusals import Refused
from gateway.transports.webrtc import ice
from gateway.transports.webrtc.channel import Channel
from gateway.transports.webrtc.gathering import gathering_on
from gateway.transports.webrtc.line import WebRtcLine

CONNECT_SECONDS = 15.0
CLOSE_SECONDS = 5.0
MOST_OFFER_BYTES = 32 * 1024


class Peer:
    def __init__(self, line: WebRtcLine) -> None:
        self._line, seat = line, line.seat
        self.call_id = seat.id
        self._settings = seat.service.settings.transports.webrtc
        servers = ice.ice_servers(self._settings, seat.service.settings.limits.max_call_seconds)
        # With no list at all, aiortc would ask a public STUN server.
        configuration = RTCConfiguration([RTCIceServer(**server) for server in servers])
        self._connection = RTCPeerConnection(configuration)
        self._audio = self._connection.addTransceiver(line.track)
        codecs = RTCRtpSender.getCapabilities("audio").codecs
        self._audio.setCodecPreferences([each for each in codecs if each.mimeType == "audio/opus"])
        self._settled = asyncio.Event()
        self._abandoned = False
        self._connection.on("connectionstatechange", self._on_change)
        self._connection.on("datachannel", self._on_channel)
        seat.on_hang_up = self._settled.set

    async def answer(self, offer: str, *, local_caller: bool) -> str:
        _check(offer)
        offer = ice.with_usable_candidates(offer, local_caller=local_caller)
        try:
            await self._connection.setRemoteDescription(RTCSessionDescription(offer, "offer"))
            answer = await self._connection.createAnswer()
            addresses = ice.local_addresses(self._settings, local_caller=local_caller)
            with gathering_on(addresses, self._settings.rtp_ports):
                await self._connection.setLocalDescription(answer)
        except Exception:  # aiortc's parser fails in many ways.
            raise Refused("bad_request", "The offer is not valid SDP for WebRTC.") from None
        description = self._connection.localDescription
        if description is None or "a=candidate:" not in description.sdp:
            raise Refused("unavailable", "The gateway has no free address and port for audio.")
        return ice.announcing(description.sdp, self._settings)

    def abandon(self) -> None:
        """The caller has given up on connecting, and may want the seat for another way in."""
        if not self._settled.is_set():
            self._abandoned = True
            self._settled.set()
            self._line.seat.release()

    async def run(self, metronome: Metronome) -> None:
        track = self._audio.receiver.track
        listening = asyncio.create_task(self._line.listen(track)) if track else None
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(CONNECT_SECONDS):
                    await self._settled.wait()
            if self._is_ready() and not self._abandoned:
                await self._line.converse(metronome)
                if self._line.channel:
                    await self._line.channel.flush()
        finally:
            await self.aclose()
            if listening:
                listening.cancel()

    async def aclose(self) -> None:
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._connection.close(), CLOSE_SECONDS)
        finally:
            self._line.seat.release()

    def _is_ready(self) -> bool:
        awaits_channel = self._connection.sctp is not None and self._line.channel is None
        return self._connection.connectionState == "connected" and not awaits_channel

    def _on_change(self) -> None:
        if self._connection.connectionState in ("failed", "closed"):
            self._line.leave("connection lost")
        elif self._is_ready():
            self._settled.set()

    def _on_channel(self, channel: RTCDataChannel) -> None:
        if self._line.channel:
            channel.close()
        else:
            self._line.channel = Channel(channel, self._line.leave)
            self._on_change()


def _check(offer: str) -> None:
    if len(offer) > MOST_OFFER_BYTES:
        raise Refused("bad_request", f"The offer is over {MOST_OFFER_BYTES // 1024} KB.")
    sections = sorted(re.findall(r"^m=(\w*)", "\n".join(offer.splitlines()), re.MULTILINE))
    if sections not in (["audio"], ["application", "audio"]) or "opus/48000" not in offer.lower():
        raise Refused(
            "bad_request", "The offer must be SDP with one Opus track and at most a data channel."
        )
