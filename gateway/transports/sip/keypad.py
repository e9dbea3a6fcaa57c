"""Key presses, from RFC 4733 events and from SIP INFO."""

import re
from collections import deque

from aiortp import DtmfEvent, RtpPacket

from gateway.call.events import KEYS

REMEMBERED_SECONDS = 1.0
MOST_REMEMBERED = 64
LONGEST_SEGMENT = 0xFFFF
SAME_PRESS_SECONDS = 2.0


class KeypadEvents:
    """A press is known by its timestamp, so any one of its packets will do, in any order."""

    def __init__(self) -> None:
        self._seen: dict[tuple[int, int], float] = {}

    def new_key(self, packet: RtpPacket, now: float) -> str | None:
        if len(packet.payload) < 4 or (code := DtmfEvent.parse(packet.payload).event) >= len(KEYS):
            return None
        recent = list(self._seen.items())[-MOST_REMEMBERED:]
        self._seen = {press: at for press, at in recent if now - at < REMEMBERED_SECONDS}
        earlier_segment = (packet.timestamp - LONGEST_SEGMENT) % 2**32
        known = (packet.timestamp, code) in self._seen or (earlier_segment, code) in self._seen
        self._seen[packet.timestamp, code] = now
        return None if known else KEYS[code]


class Presses:
    """A peer may report one press by several means: as an event, by INFO and as a tone."""

    def __init__(self) -> None:
        self._recent: deque[tuple[str, float, set[str]]] = deque(maxlen=MOST_REMEMBERED)

    def is_new(self, key: str, means: str, now: float) -> bool:
        for pressed, at, reported in self._recent:
            if pressed == key and now - at < SAME_PRESS_SECONDS and means not in reported:
                reported.add(means)
                return False
        self._recent.append((key, now, {means}))
        return True


def key_in_info(content_type: str, body: str) -> str | None:
    """From `application/dtmf-relay` or `application/dtmf`, where 10 and 11 also mean * and #."""
    if not content_type.lower().startswith("application/dtmf"):
        return None
    found = re.search(r"^[ \t]*(?:signal *= *)?(1[0-5]|[0-9*#a-d])[ \t]*\r?$", body, re.I | re.M)
    if not found:
        return None
    return KEYS[int(found[1])] if found[1].isdigit() else found[1].upper()
