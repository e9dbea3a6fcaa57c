"""One attempt at a tool call and what came of it, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

OutcomeKind = Literal["returned", "unusable", "tool_error", "rejected", "not_reached", "unknown"]


@dataclass(frozen=True, slots=True)
class Invocation:
    agent: str
    tool: str
    arguments: dict[str, Any]
    """The injected ones included."""
    timeout: float
    repeatable: bool
    idempotency_key: str = ""
    call_id: str = ""
    variables: dict[str, Any] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=dict)
    """The arguments whose placeholders stand for a value that the call holds."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """The tool acted if it `returned` or its result is `unusable`, and may have if `unknown`."""

    kind: OutcomeKind
    text: str
    """The result, as JSON if `structured`, or else what went wrong."""
    structured: bool = False
    variables: dict[str, Any] = field(default_factory=dict)
    """Those that the tool set."""
    cause: str = ""
    """What only the developer is told of a failure."""
