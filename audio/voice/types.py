"""What a call needs from a voice."""

from collections.abc import AsyncGenerator, Iterable
from typing import Protocol

from audio.sound import Sound


class Voice(Protocol):
    """A service's synthesisers and rendered phrases, shared by its calls."""

    async def start(self, phrases: Iterable[str]) -> None:
        """Warm up and render `phrases`, or raise `AudioError`. May be called again."""

    def phrase(self, text: str, rate: int) -> Sound | None:
        """A phrase given to `start`, at once. The same object comes back every time."""

    def speak(self, sentence: str, rate: int) -> AsyncGenerator[Sound, None]:
        """Stream one sentence. Raises `AudioError` within 3 s if no synthesiser makes a sound.

        The embedded one is given 20 s when nothing else is left to try.
        """

    async def aclose(self) -> None: ...


class Synthesiser(Protocol):
    """One provider's voice. Its failures are `AudioError`s; its caller sets the deadlines."""

    name: str
    """How messages refer to it. Holds no secret."""
    identity: str
    """Everything but the text that decides how a phrase sounds."""
    embedded: bool
    """Whether it runs in this process, where being late means being busy and not broken."""

    async def start(self) -> None:
        """Load the model or open a connection. May be called again."""

    def synthesise(self, text: str) -> AsyncGenerator[Sound, None]:
        """Stream the text, all at one rate of the synthesiser's choice."""

    async def aclose(self) -> None: ...
