"""What a caller needs from a protocol."""

import asyncio
from abc import ABC, abstractmethod

from audio.sound import Samples
from gateway.client.ear import RATE, Ear
from gateway.errors import GatewayError

CONNECT_SECONDS = 20.0


class CallRefused(GatewayError):
    """The gateway was reached, and would not take the call."""


class Unreachable(GatewayError):
    """Nothing that speaks the protocol answered."""


class Wire(ABC):
    """One call's connection. It plays what it receives into `ear`, at 8 kHz."""

    rate = RATE
    """The rate of the frames that `send` takes."""

    def __init__(self) -> None:
        self.ear = Ear()
        self.ended = asyncio.Event()
        self.fault: str | None = None
        """Set if the call ended because the gateway broke the protocol."""

    @abstractmethod
    async def dial(self) -> None:
        """Connect, or raise `CallRefused` or `Unreachable`. Call `hang_up` in either case."""

    @abstractmethod
    def send(self, frame: Samples | None) -> None:
        """Send 20 ms of sound, or of silence. Returns at once."""

    def press(self, key: str) -> None:
        raise GatewayError("This protocol carries no keypad.")

    @abstractmethod
    async def hang_up(self, *, abruptly: bool = False) -> None:
        """End the call. An abrupt end says no goodbye in the protocol."""
