"""Ports for programs that must be told theirs before they start."""

import contextlib
import random
import socket

RELAY_PORTS = range(21_000, 21_200)
_RUN = 4
_STARTS = range(22_000, 32_000, _RUN)
"""Below the ports that the system hands out, so that no other test is given one meanwhile."""
_given = set()


def free_port():
    """It and the three that follow are free on loopback, for both TCP and UDP."""
    while True:
        if (port := random.SystemRandom().choice(_STARTS)) in _given:
            continue
        _given.add(port)
        with contextlib.suppress(OSError):
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                for each in range(port, port + _RUN):
                    with socket.socket(type=kind) as probe:
                        probe.bind(("127.0.0.1", each))
            return port
