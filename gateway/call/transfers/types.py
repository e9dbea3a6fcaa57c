"""What a call gives a line for a warm transfer, and what it gets back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gateway.call.events import TransferOutcome

if TYPE_CHECKING:
    from gateway.call.resources import Kit


@dataclass(frozen=True, slots=True)
class WarmTransfer:
    destination: str
    ring_seconds: float
    briefing: tuple[str, ...]
    kit: "Kit"
    """The models and phrases of the agent that hands the call over."""


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: TransferOutcome
    reason: str | None = None
