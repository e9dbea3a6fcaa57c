"""Offer and answer (RFC 3264) for one G.711 stream."""

import ipaddress
import secrets
from dataclasses import dataclass

from aiosipua import (
    SdpMessage,
    SdpNegotiationError,
    SipMessage,
    build_sdp,
    negotiate_sdp,
    parse_sdp,
    serialize_sdp,
)

from gateway.transports.sip.endpoint import Address

PCMU, PCMA = 0, 8
KEYPAD = 101
DIRECTIONS = ("sendrecv", "sendonly", "recvonly", "inactive")
MIRRORED = {"sendonly": "recvonly", "recvonly": "sendonly"}


@dataclass(frozen=True, slots=True)
class Stream:
    """The caller's side of the audio."""

    address: Address
    payload_type: int
    keypad_type: int | None
    direction: str

    @property
    def held(self) -> bool:
        return self.direction in ("sendonly", "inactive")


def description_in(message: SipMessage) -> SdpMessage | None:
    """Raises `ValueError` if it is malformed, and `SdpNegotiationError` if it is not SDP."""
    if not message.body.strip():
        return None
    content_type = (message.content_type or "").lower()
    start = message.text.find("v=0")
    # A trunk may put the SDP in a multipart body, beside ISUP or a location.
    if not content_type.startswith(("application/sdp", "multipart/")) or start < 0:
        raise SdpNegotiationError("The body is not SDP.")
    return parse_sdp(message.text[start:].partition("\n--")[0])


def stream_of(description: SdpMessage, signalling_host: str) -> Stream:
    audio, address = description.audio, description.rtp_address
    if not (audio and address and 0 < audio.port < 65536 and audio.proto.upper() == "RTP/AVP"):
        raise SdpNegotiationError("There is no plain RTP audio.")
    usable = [codec.payload_type for codec in audio.codecs if codec.payload_type in (PCMU, PCMA)]
    try:
        host = ipaddress.ip_address(address[0])
    except ValueError:
        raise SdpNegotiationError("The audio's address is not an IP address.") from None
    sender = ipaddress.ip_address(signalling_host)
    if not usable or host.is_multicast or host.version != sender.version:
        raise SdpNegotiationError("There is no unicast PCMU or PCMA on the caller's IP version.")
    if host.is_loopback or host.is_link_local:
        host = sender  # From another machine, such an address would name one of our own ports.
    keypads = [
        codec.payload_type
        for codec in audio.codecs
        if (codec.encoding_name.lower(), codec.clock_rate) == ("telephone-event", 8000)
    ]
    stated = [
        each for part in (audio, description) for each in DIRECTIONS if each in part.attributes
    ]
    # RFC 2543 put a call on hold with the address 0.0.0.0.
    direction = "inactive" if host.is_unspecified else next(iter(stated), "sendrecv")
    return Stream((str(host), audio.port), usable[0], next(iter(keypads), None), direction)


class LocalDescription:
    """Our side, whose version rises whenever it changes."""

    def __init__(self, host: str, port: int) -> None:
        self._host, self._port = host, port
        self._session = str(secrets.randbelow(2**31))
        self._version = 0
        self._last: SdpMessage | None = None

    def answer(self, offer: SdpMessage, stream: Stream) -> str:
        keypad = stream.keypad_type or 0
        answer, _ = negotiate_sdp(
            offer, self._host, self._port, [stream.payload_type], keypad, session_id=self._session
        )
        return self._publish(answer, MIRRORED.get(stream.direction, stream.direction))

    def offer(self) -> str:
        """For an INVITE that has none. In mid-call it is what we last said, off hold."""
        if self._last:
            return self._publish(parse_sdp(serialize_sdp(self._last)), "sendrecv")
        offer = build_sdp(self._host, self._port, PCMU, "PCMU", 8000, KEYPAD, 20, self._session)
        offer.media[0].formats.insert(1, str(PCMA))
        offer.media[0].attributes["rtpmap"].insert(1, f"{PCMA} PCMA/8000")
        return self._publish(offer, "sendrecv")

    def _publish(self, description: SdpMessage, direction: str) -> str:
        assert description.audio is not None
        attributes = description.audio.attributes
        for each in DIRECTIONS:
            attributes.pop(each, None)
        attributes |= {"ptime": ["20"], direction: []}
        description.origin.session_version = str(self._version)
        if self._last is None or serialize_sdp(description) != serialize_sdp(self._last):
            self._version += 1
            description.origin.session_version = str(self._version)
        self._last = description
        return serialize_sdp(description)
