"""SRTP, with its keys in the SDP (RFC 4568)."""

import base64
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

import pylibsrtp
from pylibsrtp import Policy, Session

USUAL_SUITE = "AES_CM_128_HMAC_SHA1_80"
SUITES = {
    USUAL_SUITE: (Policy.SRTP_PROFILE_AES128_CM_SHA1_80, 30),
    "AES_CM_128_HMAC_SHA1_32": (Policy.SRTP_PROFILE_AES128_CM_SHA1_32, 30),
    "AEAD_AES_128_GCM": (Policy.SRTP_PROFILE_AEAD_AES_128_GCM, 28),
    "AEAD_AES_256_GCM": (Policy.SRTP_PROFILE_AEAD_AES_256_GCM, 44),
}
"""Each with its profile, and the bytes of its key and salt."""
# A key may have a lifetime. pylibsrtp has no way to take an MKI or the other parameters.
ATTRIBUTE = re.compile(r"([0-9]{1,9}) +(\w+) +inline:([\w+/]+)=*(?:\|[0-9^]+)?(?: +WSH=\d+)?")


@dataclass(frozen=True, slots=True)
class Key:
    suite: str
    secret: bytes = field(repr=False)
    tag: str = field(default="1", compare=False)

    @classmethod
    def generate(cls, suite: str) -> "Key":
        return cls(suite, secrets.token_bytes(SUITES[suite][1]))

    @property
    def attribute(self) -> str:
        return f"{self.tag} {self.suite} inline:{base64.b64encode(self.secret).decode()}"


def usable_key(attributes: Iterable[str]) -> Key | None:
    for attribute in attributes:
        if (found := ATTRIBUTE.fullmatch(attribute.strip())) and found[2] in SUITES:
            try:
                secret = base64.b64decode(found[3] + "==")
            except ValueError:
                continue
            if len(secret) == SUITES[found[2]][1]:
                return Key(found[2], secret, found[1])
    return None


class Cipher:
    """One direction. It counts packets, so it must last as long as its key."""

    def __init__(self, key: Key, *, outgoing: bool) -> None:
        self.key = key
        direction = Policy.SSRC_ANY_OUTBOUND if outgoing else Policy.SSRC_ANY_INBOUND
        policy = Policy(key=key.secret, ssrc_type=direction, srtp_profile=SUITES[key.suite][0])
        self._session = Session(policy)

    def protect(self, packet: bytes) -> bytes:
        return self._session.protect(packet)

    def unprotect(self, packet: bytes) -> bytes:
        """Raises `ValueError` if it is forged, damaged or repeated."""
        try:
            return self._session.unprotect(packet)
        except pylibsrtp.Error as error:
            raise ValueError(error) from None


def cipher_for(key: Key | None, current: Cipher | None, *, outgoing: bool) -> Cipher | None:
    if current and current.key == key:
        return current
    return Cipher(key, outgoing=outgoing) if key else None
