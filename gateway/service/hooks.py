"""What a service's hooks receive and may raise.

`on_call_start` takes a `CallInfo` and returns call variables, or None. `on_call_end` takes an
`EndedCall`, and is called again later if it raises.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class CallInfo:
    id: str
    transport: str
    caller: str = ""
    dialled: str = ""
    parameters: dict[str, str] = field(default_factory=dict)
    """Per-call text from the transport. The caller may control it."""
    outbound: bool = False
    """The gateway placed it. `caller` is still the person, and `dialled` the service's number."""


class TurnAway(Exception):
    """Refuse the call. The message, if any, is spoken first."""


@dataclass(frozen=True, slots=True)
class Said:
    speaker: Literal["caller", "agent"]
    text: str
    """The agent's is what the caller heard of it."""
    t: float
    """Seconds into the call at which it ended."""


@dataclass(frozen=True, slots=True)
class Write:
    """A change that a tool made."""

    tool: str
    summary: str
    certain: bool
    """False if the tool never answered, so that the change may or may not have been made."""


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Literal["done", "failed", "skipped"]
    """`skipped` if no person said anything. A `failed` one keeps the parts that were sound."""
    summary: str | None
    fields: dict[str, Any]
    """Every declared field. One that the call did not give is None."""
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Cost:
    currency: str
    total: float
    items: list[dict[str, Any]]
    """Each with `name`, `unit`, `quantity` and `cost`."""
    unpriced: list[dict[str, Any]]
    """What was used and has no price, and so is not in `total`."""


@dataclass(frozen=True, slots=True)
class EndedCall:
    """Redacted as the call's record is. The same call may come twice: go by `info.id`."""

    info: CallInfo
    started: datetime
    seconds: float
    reason: str
    transcript: list[Said]
    variables: dict[str, Any]
    """As they stood at the end, in JSON's types."""
    writes: list[Write]
    outcome: Outcome | None = None
    """None unless the service declares an `outcome`."""
    cost: Cost | None = None
    """None unless the service has `prices`."""
    disposition: str | None = None
    """Of an outbound call: answered, voicemail, busy, no_answer or failed."""
