"""What a speaking agent's `on_turn` and `on_sentence` functions receive and return.

Either returns None to let the words pass. A `str` is short for `Replace`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gateway.service.hooks import CallInfo


@dataclass(frozen=True, slots=True)
class CallerTurn:
    """The caller's words, before any model has them. Secrets are placeholders."""

    text: str
    call: CallInfo
    agent: str = ""
    keyed: bool = False
    variables: Mapping[str, Any] = field(default_factory=dict)
    conversation: tuple[tuple[str, str], ...] = ()
    """The lines before it: `caller` or `agent`, and the text."""


@dataclass(frozen=True, slots=True)
class AgentSentence:
    """A sentence, before any voice has it."""

    text: str
    call: CallInfo
    agent: str = ""
    kind: str = "reply"
    """The type of its event, such as `reply`, `question` or `result`."""
    tool: str | None = None
    """The tool whose question or result it is part of."""
    read_back: bool = False
    """A yes to it allows a write. Words may be put before it; any other change ends its job."""
    variables: Mapping[str, Any] = field(default_factory=dict)
    conversation: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Replace:
    """Go on with these words in the place of the turn or the sentence. Empty, they drop it."""

    text: str


@dataclass(frozen=True, slots=True)
class Say:
    """Stop the turn, or the rest of the reply or result, and say this."""

    text: str


@dataclass(frozen=True, slots=True)
class Transfer:
    """Put the caller through to one of the service's `transfers`, after `say`."""

    destination: str
    say: str = ""
    otherwise: str = ""
    """Said if nobody can be reached."""


@dataclass(frozen=True, slots=True)
class EndCall:
    """Hang up, after `say` or a goodbye."""

    say: str = ""


Stop = Say | Transfer | EndCall
