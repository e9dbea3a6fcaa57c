"""What a call needs from a voice."""

from collections.abc import AsyncGenerator, Iterable
from typing import Protocol, runtime_checkable

from audio.reports import Report, unreported
from audio.sound import Sound


class Voice(Protocol):
    """A service's synthesisers and rendered phrases, shared by its calls."""

    async def start(self, phrases: Iterable[str]) -> None:
        """Warm up and render `phrases`, or raise `AudioError`. May be called again."""

    def phrase(self, text: str, rate: int) -> Sound | None:
        """A phrase given to `start`, at once. The same object comes back every time."""

    def speak(
        self, sentence: str, rate: int, *, read_back: bool = False, report: Report = unreported
    ) -> AsyncGenerator[Sound, None]:
        """Stream one sentence. Raises `AudioError` within 3 s if no synthesiser makes a sound.

        The embedded one is given 20 s when nothing else is left to try. A voice that can depart
        from its text is checked, and no part of a `read_back` comes out before all of it has been.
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


@runtime_checkable
class Reciter(Protocol):
    """A synthesiser that can depart from its text, and so checks what it said."""

    def recite(self, text: str, *, held: bool, report: Report) -> AsyncGenerator[Sound, None]:
        """Stream what has been checked, or raise `Departure`. If `held`, that is all or nothing.

        An empty sound says that audio is arriving and being kept back.
        """
