"""A peer's data channel, with its limits."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from aiortc import RTCDataChannel

from gateway.call.events import HUNG_UP

MOST_UNSENT_BYTES = 2**20
MESSAGES_A_SECOND = 30
FLUSH_SECONDS = 1.0


class Channel:
    def __init__(self, channel: RTCDataChannel, leave: Callable[[str], None]) -> None:
        self._channel = channel
        self._leave = leave
        self._early: deque[str | bytes] = deque(maxlen=MESSAGES_A_SECOND)
        self._deliver: Callable[[str | bytes], None] = self._early.append
        self._second, self._count = 0, 0
        channel.on("message", self._receive)
        channel.on("close", lambda: leave(HUNG_UP))

    def listen(self, deliver: Callable[[str | bytes], None]) -> None:
        """Pass on the messages that came before the call began, and all later ones."""
        self._deliver = deliver
        while self._early:
            deliver(self._early.popleft())

    def send(self, message: str) -> bool:
        """False if the message is over the peer's size."""
        if self._channel.bufferedAmount > MOST_UNSENT_BYTES:
            self._leave("connection lost")
        elif self._channel.readyState == "open":
            try:
                self._channel.send(message)
            except ValueError:
                return False
        return True

    async def flush(self) -> None:
        """Closing the connection would drop the last events."""
        deadline = time.monotonic() + FLUSH_SECONDS
        while self._channel.bufferedAmount and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    def _receive(self, data: str | bytes) -> None:
        second = int(time.monotonic())
        self._second, self._count = second, self._count + 1 if second == self._second else 1
        if self._count > MESSAGES_A_SECOND:
            self._leave("too many messages")
        else:
            self._deliver(data)
