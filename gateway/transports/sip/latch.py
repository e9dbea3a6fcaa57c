"""Which source of RTP is the caller. Behind NAT it is not the address in the SDP."""

import ipaddress
from enum import IntEnum

from aiortp import RtpPacket

from gateway.transports.sip.peers import Address

MOST_ON_PROBATION = 16
NEAR_IN_SEQUENCE = 10
MOVED_AFTER_SECONDS = 0.5
"""A stream that keeps its SSRC may move, once its old port has been silent for so long."""


class Claim(IntEnum):
    NONE = 0
    ANY_HOST = 1
    """The SDP names a private address, so the real one may be anything."""
    KNOWN_HOST = 2
    ANNOUNCED = 3


class Latch:
    """A source keeps the call unless one with a better claim turns up, or it moves itself."""

    def __init__(self, announced: Address, signalling_host: str) -> None:
        self.announced = self.address = announced
        self._known_hosts = (announced[0], signalling_host)
        host = ipaddress.ip_address(announced[0])
        self._behind_nat = not host.is_global and not host.is_loopback
        self._claim = Claim.NONE
        self._ssrc: int | None = None
        self._heard_at = 0.0
        self._probation: dict[Address, RtpPacket] = {}

    def renewed(self, announced: Address) -> "Latch":
        """Open to a new source, as after a hold, but replying where it did until one comes."""
        latch = Latch(announced, self._known_hosts[1])
        if announced == self.announced:
            latch.address = self.address
        return latch

    def accepts(self, source: Address, packet: RtpPacket, now: float) -> bool:
        if source != self.address or not self._claim:
            claim = self._claim_of(source)
            moved = packet.ssrc == self._ssrc and now - self._heard_at > MOVED_AFTER_SECONDS
            if not (claim > self._claim or (claim and moved)):
                return False
            if claim < Claim.ANNOUNCED and not self._is_a_stream(source, packet):
                return False
            self.address, self._claim = source, claim
        self._ssrc, self._heard_at = packet.ssrc, now
        return True

    def _claim_of(self, source: Address) -> Claim:
        if source == self.announced:
            return Claim.ANNOUNCED
        if source[0] in self._known_hosts:
            return Claim.KNOWN_HOST
        return Claim.ANY_HOST if self._behind_nat else Claim.NONE

    def _is_a_stream(self, source: Address, packet: RtpPacket) -> bool:
        """One packet is not enough (RFC 3550 §A.1)."""
        if len(self._probation) >= MOST_ON_PROBATION:
            self._probation.clear()
        before, self._probation[source] = self._probation.get(source), packet
        if before is None or before.ssrc != packet.ssrc:
            return False
        return 0 < (packet.sequence_number - before.sequence_number) % 65536 < NEAR_IN_SEQUENCE
