"""One request to the front model, and what has come of it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from gateway.delegation.events import FrontOutput
from gateway.delegation.job import Job
from gateway.delegation.turn import Turn
from gateway.gate.stream import SpeechGate
from subagents.chat.types import ChatRequest, ToolCall


class Purpose(Enum):
    REPLY = auto()
    KEEP_PROMISE = auto()
    """Asked once more, with a tool call required."""
    REWORD = auto()


@dataclass(eq=False, slots=True)
class Thought:
    id: int
    purpose: Purpose
    turn: Turn
    request: ChatRequest
    gate: SpeechGate
    asked_at: float
    deadline: float
    speculative: bool = False
    """Asked on a draft of the turn."""
    held: list[FrontOutput] = field(default_factory=list)
    """Output that came while the caller might still go on."""
    flush_at: float | None = None
    timed: bool = False
    named_a_tool: bool = False
    called: set[str] = field(default_factory=set)
    recovered: list[ToolCall] = field(default_factory=list)
    started_a_job: bool = False
    doubted: list[str] = field(default_factory=list)
    """Sentences that are true only if no job follows."""
    rewording: list[Job] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
