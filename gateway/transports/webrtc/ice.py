"""Which addresses and servers a peer connection may use."""

import base64
import hmac
import ipaddress
import re
import secrets
import time
from typing import Any

from gateway.service.webrtc_settings import IceServerSettings, WebRtcSettings
from gateway.transports.webrtc.gathering import interface_addresses

MOST_CANDIDATES = 16
LOOPBACK = "127.0.0.1"
_OWN_ADDRESS = re.compile(
    r"^(?P<before>c=IN IP[46] |a=candidate:(?:\S+ ){4}(?=\S+ \d+ typ host))(?P<address>\S+)",
    re.MULTILINE,
)


def local_addresses(settings: WebRtcSettings, *, local_caller: bool) -> list[str]:
    """Browsers differ on loopback candidates, so a local caller gets the interfaces' too."""
    if settings.addresses:
        return [str(address) for address in settings.addresses]
    return interface_addresses(True, True) + ([LOOPBACK] if local_caller else [])


def announcing(answer: str, settings: WebRtcSettings) -> str:
    """Put the public address in the place of the interfaces' own, as one-to-one NAT does."""
    if (public := settings.public_address) is None:
        return answer

    def announce(found: re.Match[str]) -> str:
        own = ipaddress.ip_address(found["address"])
        # Loopback is gathered unasked for a caller on this machine, who has no NAT to cross.
        stays = own.version != public.version or (own.is_loopback and not settings.addresses)
        return found[0] if stays else f"{found['before']}{public}"

    return _OWN_ADDRESS.sub(announce, answer)


def ice_servers(settings: WebRtcSettings, seconds: float) -> list[dict[str, Any]]:
    """As `RTCIceServer` takes them. A password made from a shared secret lasts `seconds`."""
    return [{"urls": each.url, **_credential(each, seconds)} for each in settings.ice_servers]


def _credential(server: IceServerSettings, seconds: float) -> dict[str, str]:
    if server.secret:
        username = f"{int(time.time() + seconds)}:{secrets.token_hex(4)}"
        digest = hmac.digest(server.secret.get_secret_value().encode(), username.encode(), "sha1")
        return {"username": username, "credential": base64.b64encode(digest).decode()}
    if server.username and server.password:
        return {"username": server.username, "credential": server.password.get_secret_value()}
    return {}


def with_usable_candidates(offer: str, *, local_caller: bool) -> str:
    """Drop the candidates that the gateway should not look up or send checks to.

    The caller's own checks still reveal where it is, so the list is also left open.
    """
    lines = [line for line in offer.splitlines() if line and line != "a=end-of-candidates"]
    candidates = [line for line in lines if line.startswith("a=candidate:")]
    kept = [line for line in candidates if _is_usable(line, local_caller)][:MOST_CANDIDATES]
    dropped = set(candidates) - set(kept)
    return "".join(f"{line}\r\n" for line in lines if line not in dropped)


def _is_usable(candidate: str, local_caller: bool) -> bool:
    try:
        _, _, protocol, _, host, port, *_ = candidate.split()
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        special = address.is_link_local or address.is_multicast or address.is_unspecified
        reachable = not special and (local_caller or not address.is_loopback)
        return protocol.lower() == "udp" and 1024 <= int(port) <= 65535 and reachable
    except ValueError:
        return False
