"""The UDP socket of one call's audio."""

import asyncio
import contextlib
import socket
from collections.abc import Callable

from gateway.transports.paced import REST_TICKS
from gateway.transports.sip.peers import Address

MOST_DATAGRAM_BYTES = 2048
MOST_READ_AT_ONCE = 32


class MediaPort:
    """Reads each packet as it comes, or after a rest, on a tick that sends anyway."""

    def __init__(
        self,
        bound: socket.socket,
        receive: Callable[[bytes, Address], None],
        on_read: Callable[[], None],
    ) -> None:
        """`on_read` follows the packets that were read together."""
        bound.setblocking(False)
        self._socket = bound
        self._receive = receive
        self._on_read = on_read
        self._loop = asyncio.get_running_loop()
        self._rest_left = 0
        self._watched = self._reading = self._closed = False
        self._watch()

    def send(self, data: bytes, address: Address) -> None:
        """A packet that cannot leave now would be too late, so it is lost."""
        with contextlib.suppress(OSError):
            self._socket.sendto(data, address)

    def rest(self, resting: bool) -> None:
        self._rest_left = (self._rest_left or REST_TICKS) if resting else 0
        if not self._reading:
            self._watch()

    def tick(self) -> None:
        if self._rest_left:
            self._rest_left -= 1
            if not self._rest_left:
                self.read()

    def close(self) -> None:
        self._closed = True
        self._watch()
        self._socket.close()

    def read(self) -> None:
        self._reading, full = True, False
        try:
            for count in range(1, MOST_READ_AT_ONCE + 1):
                try:
                    data, source = self._socket.recvfrom(MOST_DATAGRAM_BYTES)
                except OSError:
                    break
                self._receive(data, source[:2])
                full = count == MOST_READ_AT_ONCE
            self._on_read()
            if full:  # More is waiting than a rest should gather.
                self._rest_left = 0
        finally:
            self._reading = False
            self._watch()

    def _watch(self) -> None:
        wanted = not (self._rest_left or self._closed)
        if wanted and not self._watched:
            self._loop.add_reader(self._socket.fileno(), self.read)
        elif self._watched and not wanted:
            self._loop.remove_reader(self._socket.fileno())
        self._watched = wanted
