"""What every speech recogniser offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from audio.reports import Report, unreported
from audio.sound import Samples, Sound
from holdless.language import words_of

PROBE = Sound(np.zeros(8000, np.int16), 16000)
"""Silence, to learn whether a provider would transcribe."""
_RECITED = 4  # Letters and digits.


@dataclass(frozen=True, slots=True)
class Doubts:
    """How sure a model was of the end of what it wrote."""

    last_word: float
    """The log probability of the last word's last token."""
    trails_off: float
    """The log odds of "..." against a full stop after it. Zero if it wrote neither."""


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    doubts: Doubts | None = None
    tokens: tuple[int, int] = (0, 0)
    """The provider's count of input and output."""


@dataclass(frozen=True, slots=True)
class Hint:
    question: str
    example: str
    """Another caller's answer, which shows how such a thing is written."""
    keywords: tuple[str, ...]

    @property
    def prompt(self) -> str:
        return f"{self.question} {self.example}".strip()

    def is_recited_in(self, text: str) -> bool:
        """Whether a transcript may be the hint come back, and not what was said."""
        said, example = _squeezed(text), _squeezed(self.example)
        if len(said) < _RECITED:
            return False
        return said in example or any(
            len(part) >= _RECITED and part in said for part in (example, _squeezed(self.question))
        )


def _squeezed(text: str) -> str:
    return "".join(words_of(text))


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


class SecondHearing(Protocol):
    """One sound, to be heard with more care than there is time for in every turn."""

    async def guesses(self, example: str, words: Sequence[str] = ()) -> list[str]:
        """Transcripts that are all nearly as likely as the first, written like the example.

        Given `words`, they are made only of those, digits and punctuation, however ill that fits.
        """

    async def scores(self, texts: Sequence[str], said_before: str = "") -> list[float]:
        """The log probability that each is what was said."""

    def rarity(self, words: str) -> int:
        """A rough measure that costs nothing. Familiar words have less."""


class Recogniser(ABC):
    name: str
    """The subject of a sentence about it."""
    model = ""
    """What its usage is counted under."""
    in_process = False
    takes_hints = False

    @abstractmethod
    async def start(self) -> None:
        """Get ready, or raise `AudioError`."""

    @abstractmethod
    async def transcribe(self, sound: Sound) -> Transcript:
        """At most 25 s of speech. The caller sets the deadline, by cancelling."""

    async def transcribe_answer(self, sound: Sound, hint: Hint) -> Transcript:
        """The same, for a recogniser that can be told with each request what to expect."""
        return await self.transcribe(sound)

    def hear_again(self, sound: Sound) -> SecondHearing | None:
        """None if it cannot, or has no time to spare."""
        return None

    async def try_out(self) -> None:  # noqa: B027
        """Make a real request, if `start` may not have."""

    def open_live(
        self, rate: int, on_text: Callable[[str], None], report: Report = unreported
    ) -> LiveTranscription | None:
        """A stream for one call, if this recogniser streams."""
        return None

    def prepare(self) -> None:  # noqa: B027
        """Note that a caller has begun to speak."""

    async def aclose(self) -> None:  # noqa: B027
        """Let go of connections."""
