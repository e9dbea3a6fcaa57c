"""Offer and answer (RFC 3264) for one audio stream."""

import ipaddress
import secrets
from dataclasses import dataclass, replace

from aiosipua import SdpMessage, SdpNegotiationError, SipMessage, parse_sdp
from aiosipua.sdp import MediaDescription

from gateway.service.sip_settings import SipSettings
from gateway.transports.sip.codecs import G722, NAMES, PCMA, PCMU
from gateway.transports.sip.peers import Address
from gateway.transports.sip.srtp import USUAL_SUITE, Key, usable_key

KEYPAD = 101
PLAIN, SECURE = "RTP/AVP", "RTP/SAVP"
DIRECTIONS = ("sendrecv", "sendonly", "recvonly", "inactive")
MIRRORED = {"sendonly": "recvonly", "recvonly": "sendonly"}


@dataclass(frozen=True, slots=True)
class Stream:
    """The other side of the audio."""

    address: Address
    payload_type: int
    keypad_type: int | None
    direction: str
    their_key: Key | None = None
    our_key: Key | None = None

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


class LocalDescription:
    """Our side, whose version rises whenever it changes. Faults raise `SdpNegotiationError`."""

    def __init__(self, host: str, port: int, settings: SipSettings, *, secure: bool) -> None:
        self._host, self._port, self._srtp = host, port, settings.srtp
        self._codecs = (G722, PCMU, PCMA) if settings.wideband else (PCMU, PCMA, G722)
        self._session, self._version = secrets.randbelow(2**31), 0
        encrypts = settings.srtp == "always" or (settings.srtp == "auto" and secure)
        self._key = Key.generate(USUAL_SUITE) if encrypts else None
        self._audio = self._section(SECURE if encrypts else PLAIN, self._codecs, KEYPAD)
        self._before: list[str] = []
        self._after: list[str] = []
        self._direction, self._published = "sendrecv", ""

    def answer(self, offer: SdpMessage, signalling_host: str) -> tuple[Stream, str]:
        index, stream = self._choose(offer, signalling_host, self._srtp)
        if theirs := stream.their_key:
            kept = self._key if self._key and self._key.suite == theirs.suite else None
            self._key = replace(kept or Key.generate(theirs.suite), tag=theirs.tag)
        else:
            self._key = None
        declined = [f"m={m.media} 0 {m.proto} {' '.join(m.formats[:1])}" for m in offer.media]
        self._before, self._after = declined[:index], declined[index + 1 :]
        profile = offer.media[index].proto.upper()
        self._audio = self._section(profile, (stream.payload_type,), stream.keypad_type)
        self._direction = MIRRORED.get(stream.direction, stream.direction)
        return replace(stream, our_key=self._key), self.unchanged()

    def offer(self) -> str:
        """In mid-call it is what we last said, off hold."""
        self._direction = "sendrecv"
        return self.unchanged()

    def answered(self, answer: SdpMessage, signalling_host: str) -> Stream:
        _, stream = self._choose(answer, signalling_host, "always" if self._key else "never")
        return replace(stream, our_key=self._key)

    def unchanged(self) -> str:
        media = [*self._before, *self._audio, f"a={self._direction}", *self._after, ""]
        if (text := "\r\n".join(media)) != self._published:
            self._version, self._published = self._version + 1, text
        here = f"IN IP{6 if ':' in self._host else 4} {self._host}"
        origin = f"o=- {self._session} {self._version} {here}"
        return "\r\n".join(["v=0", origin, "s=-", f"c={here}", "t=0 0", text])

    def _section(self, profile: str, codecs: tuple[int, ...], keypad: int | None) -> list[str]:
        formats = " ".join(str(each) for each in (*codecs, keypad) if each is not None)
        lines = [f"m=audio {self._port} {profile} {formats}"]
        lines += [f"a=rtpmap:{each} {NAMES[each]}/8000" for each in codecs]
        if keypad is not None:
            lines += [f"a=rtpmap:{keypad} telephone-event/8000", f"a=fmtp:{keypad} 0-15"]
        return [*lines, *([f"a=crypto:{self._key.attribute}"] if self._key else []), "a=ptime:20"]

    def _choose(self, theirs: SdpMessage, signalling_host: str, srtp: str) -> tuple[int, Stream]:
        """The first audio that can be used. A peer may offer it twice, encrypted and plain."""
        fault = None
        for index, media in enumerate(theirs.media):
            if media.media == "audio" and 0 < media.port < 65536:
                try:
                    return index, self._stream(theirs, media, signalling_host, srtp)
                except SdpNegotiationError as error:
                    fault = fault or error
        raise fault or SdpNegotiationError("There is no audio.")

    def _stream(
        self, theirs: SdpMessage, audio: MediaDescription, signalling_host: str, srtp: str
    ) -> Stream:
        key, host = _key_of(audio, srtp), _host_of(theirs, audio, signalling_host)
        common = [each.payload_type for each in audio.codecs if each.payload_type in self._codecs]
        if not common:
            raise SdpNegotiationError("There is no common codec: PCMU, PCMA or G722 is needed.")
        wideband = self._codecs[0] == G722
        codec = min(common, key=lambda each: (each == G722) != wideband)
        keypads = [
            each.payload_type
            for each in audio.codecs
            if (each.encoding_name.lower(), each.clock_rate) == ("telephone-event", 8000)
        ]
        stated = [
            each for part in (audio, theirs) for each in DIRECTIONS if each in part.attributes
        ]
        # RFC 2543 put a call on hold with the address 0.0.0.0.
        direction = "inactive" if host.is_unspecified else next(iter(stated), "sendrecv")
        return Stream((str(host), audio.port), codec, next(iter(keypads), None), direction, key)


def _key_of(audio: MediaDescription, srtp: str) -> Key | None:
    profile = audio.proto.upper()
    if profile not in (PLAIN, SECURE):
        raise SdpNegotiationError(f"The audio must be {PLAIN} or {SECURE}.")
    key = None if srtp == "never" else usable_key(audio.attributes.get("crypto", ()))
    if profile == SECURE and srtp == "never":
        raise SdpNegotiationError("SRTP is not in use here.")
    if not key and (profile == SECURE or srtp == "always"):
        raise SdpNegotiationError(f"SRTP is needed, with a key for {USUAL_SUITE} and no MKI.")
    return key


def _host_of(
    theirs: SdpMessage, audio: MediaDescription, signalling_host: str
) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    connection, sender = (
        audio.connection or theirs.connection,
        ipaddress.ip_address(signalling_host),
    )
    try:
        host = ipaddress.ip_address(connection.address if connection else "")
    except ValueError:
        raise SdpNegotiationError("The audio's address is not an IP address.") from None
    if host.is_multicast or host.version != sender.version:
        raise SdpNegotiationError("The audio must be unicast, on the IP version of the call.")
    # From another machine, such an address would name one of our own ports.
    return sender if host.is_loopback or host.is_link_local else host
