"""What every speech recogniser offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from audio.sound import Samples, Sound


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    unfinished: bool = False
    """Whether the recogniser itself heard the speech break off."""


class LiveTranscription(Protocol):
    """One call's stream to a recogniser that transcribes while the caller speaks."""

    @property
    def text(self) -> str:
        """The turn so far."""

    def begin_turn(self) -> None: ...

    def end_turn(self) -> None: ...

    def push(self, samples: Samples) -> None: ...

    def note_voice(self) -> None:
        """The caller is speaking, so the text is not yet complete."""

    async def settle(self) -> str | None:
        """The turn's text once the recogniser has caught up, or None if it has none to trust."""

    def drop(self) -> None:
        """Give this stream up. The next turn opens another."""

    async def aclose(self) -> None: ...


class Recogniser(ABC):
    name: str
    """The subject of a sentence about it."""
    worth_repeating = True
    """Whether a second request can overtake a first that has stalled."""

    @abstractmethod
    async def start(self) -> None:
        """Get ready without transcribing anything billable, or raise `AudioError`."""

    @abstractmethod
    async def transcribe(self, sound: Sound) -> Transcript:
        """At most 25 s of speech. The caller sets the deadline, by cancelling."""

    def open_live(self, rate: int, on_text: Callable[[str], None]) -> LiveTranscription | None:
        """A stream for one call, if this recogniser streams."""
        return None

    def prepare(self) -> None:  # noqa: B027
        """Note that a caller has begun to speak."""

    async def aclose(self) -> None:  # noqa: B027
        """Let go of connections."""
