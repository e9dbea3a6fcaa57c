"""What a service's `on_call_start` function receives and may raise.

The function takes a `CallInfo` and returns call variables, or None.
"""

from dataclasses import dataclass, field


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
