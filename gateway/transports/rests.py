"""Lets sockets whose calls can wait gather a few messages, and wakes them together.

Waking the process costs several times as much as the frame that it wakes for.

The price is that a key may be noticed one rest late.
"""

import asyncio
import contextlib
import socket
import sys
from collections import Counter
from collections.abc import Callable

from gateway.call.line import REST_SECONDS

SHIFTS = 6
SOCKETS_A_SHIFT = 16
"""More at once would keep a call that cannot wait behind them."""
MOST_GATHERED_BYTES = 4096


class Rota:
    """Each shift wakes once in `REST_SECONDS`, at its own moment, if anyone in it rests."""

    def __init__(self) -> None:
        self._members: Counter[int] = Counter()
        self._resting: dict[int, set[Callable[[], None]]] = {}

    def join(self) -> int:
        shift = min(range(SHIFTS), key=lambda each: self._members[each] // SOCKETS_A_SHIFT)
        self._members[shift] += 1
        return shift

    def leave(self, shift: int) -> None:
        self._members[shift] -= 1

    def wake_with(self, shift: int, wake: Callable[[], None]) -> None:
        if shift not in self._resting:
            self._resting[shift] = set()
            loop = asyncio.get_running_loop()
            since = (loop.time() - shift * REST_SECONDS / SHIFTS + 0.002) % REST_SECONDS
            loop.call_later(REST_SECONDS - since + 0.002, self._wake, shift)
        self._resting[shift].add(wake)

    def _wake(self, shift: int) -> None:
        for wake in self._resting.pop(shift):
            wake()


class RestingSocket:
    """Raises a TCP socket's low-water mark for a rest. A flood or a close still gets through.

    Only Linux reports the waiting data when the mark is lowered, so elsewhere nothing rests.
    """

    def __init__(self, transport: asyncio.Transport | None, rota: Rota) -> None:
        self._open: tuple[asyncio.Transport, socket.socket] | None = None
        if sys.platform == "linux" and transport is not None and not transport.is_closing():
            # uvloop's stand-in for the socket would make a real one for each option that is set.
            borrowed = socket.socket(fileno=transport.get_extra_info("socket").fileno())
            self._open = transport, borrowed
        self._rota = rota
        self._shift = rota.join()
        self._resting = False

    def rest(self, resting: bool) -> None:
        if resting == self._resting or self._open is None:
            return
        transport, borrowed = self._open
        self._resting = resting
        if resting:
            self._rota.wake_with(self._shift, self._wake)
        if not transport.is_closing():
            with contextlib.suppress(OSError):
                mark = MOST_GATHERED_BYTES if resting else 1
                borrowed.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, mark)

    def close(self) -> None:
        """Leave the socket open, and as it was."""
        self._wake()
        if self._open is not None:
            self._open[1].detach()
        self._open = None
        self._rota.leave(self._shift)

    def _wake(self) -> None:
        self.rest(False)
