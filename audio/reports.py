"""What speech providers cost a call, and the faults that its caller was spared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Usage:
    stage: Literal["stt", "tts"]
    model: str
    seconds: float
    """Of audio, sent to a recogniser or made by a voice."""
    characters: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Retried:
    """One attempt failed, and another follows."""

    what: Literal["hearing_retried", "voice_retried"]
    reason: str


Report = Callable[[Usage | Retried], None]


def unreported(_: Usage | Retried) -> None:
    """For speech outside any call."""


def tokens_in(usage: object) -> tuple[int, int]:
    """The input and output tokens of a `usage` in OpenAI's form, where it gives them."""
    match usage:
        case {"input_tokens": int(taken), "output_tokens": int(given)}:
            return max(0, taken), max(0, given)
    return 0, 0
