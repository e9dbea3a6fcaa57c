"""What the speech gate is told, and what it decides."""

from dataclasses import dataclass, field
from typing import Literal

from subagents.chat.written import RecoveredCall as RecoveredCall

Reason = Literal["machinery", "reasoning", "pending", "outcome", "figure", "claim"]
"""An `outcome` belongs to an open job. A `claim` is of an action that no tool has made."""


@dataclass(frozen=True, slots=True)
class Situation:
    """What a front sentence may claim depends on this."""

    open_jobs: tuple[str, ...] = ()
    """For each job whose result the front has not seen, its request and the tool's description."""
    known: tuple[str, ...] = ()
    """The instructions, then the caller's words and the results so far, oldest first."""
    turn: str = ""
    """The caller's words that the front is answering."""
    scripted: bool = False
    """The reply is made of the service's own texts, so it is cleaned but not judged."""
    results: tuple[str, ...] = ()
    """What jobs and tools returned in this call, which the front has seen.

    One that did not succeed may begin with its status in brackets, as in `[timed out]`.
    """
    acted: tuple[str, ...] = ()
    """For each tool or job that ran to its end: its name, description, request and result, and
    after that only the summaries of any writes."""
    unchecked: frozenset[Reason] = frozenset()
    """Reasons not to drop a sentence for."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """Clean, and safe to speak."""

    text: str
    asks: bool = field(default=False, compare=False)
    """It asks the caller something, or for something, with or without a question mark."""


@dataclass(frozen=True, slots=True)
class Stalling:
    """The model's own "One moment" or "Let me check". The call decides whether it is spoken."""

    text: str
    promises_work: bool = True


@dataclass(frozen=True, slots=True)
class Dropped:
    text: str
    reason: Reason


Verdict = Sentence | Stalling | Dropped | RecoveredCall
