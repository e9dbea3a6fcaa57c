"""Choosing the port for a call's audio."""

import errno
import secrets
import socket
from collections.abc import Iterable
from contextlib import suppress

MOST_WAITING = 4096


def bind_rtp(family: int, host: str, ports: tuple[int, int] | None) -> socket.socket:
    """Bind an even port, hard to guess. The odd one above it is where the peer sends RTCP."""
    choices: Iterable[int] = [0] * 64
    if ports:
        even = range(ports[0] + ports[0] % 2, ports[1], 2)
        start = secrets.randbelow(len(even))
        choices = (even[(start + step) % len(even)] for step in range(len(even)))
    for port in choices:
        candidate = socket.socket(family, socket.SOCK_DGRAM)
        try:
            candidate.bind((host, port))
            if candidate.getsockname()[1] % 2 == 0:
                return candidate
        except OSError:
            pass
        candidate.close()
    raise OSError(errno.EADDRINUSE, "No port is free for RTP")


def discard_waiting(bound: socket.socket) -> None:
    """What came before the answer is the ringing tone, not the person."""
    bound.setblocking(False)
    with suppress(OSError):
        for _ in range(MOST_WAITING):
            bound.recv(1)
