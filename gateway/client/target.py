"""The gateway under test, and how to reach it."""

from dataclasses import dataclass, field
from typing import Literal, get_args
from urllib.parse import parse_qs, urlsplit

from gateway.client.wires.base import Wire
from gateway.errors import GatewayError

Protocol = Literal["twilio", "realtime", "sip", "webrtc"]
PROTOCOLS = get_args(Protocol)


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    """`http://HOST:PORT`, perhaps with a proxy's prefix, or `sip://HOST:PORT`."""
    protocol: Protocol = "twilio"
    service: str | None = None
    """The `model`, the SIP user or the dialled number."""
    key: str | None = field(default=None, repr=False)
    """An API key, Twilio's auth token, or `USER:PASSWORD` for SIP."""
    public_url: str | None = None

    def wire(self) -> Wire:
        """Each protocol's libraries load only when it is used."""
        if self.protocol == "twilio":
            from gateway.client.wires.twilio import TwilioWire

            return TwilioWire(self.url, self.key or "", self.public_url, dialled=self.service)
        if self.protocol == "realtime":
            from gateway.client.wires.realtime import RealtimeWire

            return RealtimeWire(self.url, self.service, self.key)
        if self.protocol == "sip":
            from gateway.client.wires.sip import SipWire

            return SipWire(self.url, self.service, self.key)
        from gateway.client.wires.webrtc import WebRtcWire

        return WebRtcWire(self.url, self.service, self.key)


def is_url(text: str) -> bool:
    return "://" in text or text.startswith("sip:")


def parse_target(text: str) -> Target:
    """Read a gateway's address, with or without the route of one of its protocols."""
    try:
        parts = urlsplit(text if "://" in text else text.replace("sip:", "sip://", 1))
        valid = parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.scheme not in ("http", "https", "ws", "wss", "sip"):
        raise GatewayError("That is no gateway's address. One looks like http://127.0.0.1:8080.")
    place = parts.netloc.rpartition("@")[2]
    if parts.scheme == "sip":
        return Target(f"sip://{place}", "sip", parts.username)
    prefix = parts.path.rstrip("/").removesuffix("/twilio/voice").removesuffix("/v1/realtime")
    url = f"{parts.scheme.replace('ws', 'http')}://{place}{prefix.removesuffix('/v1')}"
    realtime = parts.scheme.startswith("ws") or "/v1/realtime" in parts.path
    service = parse_qs(parts.query).get("model", [""])[0] or None
    return Target(url, "realtime" if realtime else "twilio", service)
