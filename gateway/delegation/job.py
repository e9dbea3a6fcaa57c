"""A delegation, as the call sees it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from gateway.delegation.role import FrontTool
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked, Finished, RunStatus, Write


class Stage(Enum):
    QUEUED = auto()
    """Behind another job of the same tool."""
    WORKING = auto()
    ASKING = auto()
    STOPPING = auto()
    """Cancelled or out of time, and waiting to learn what the run had written."""
    REWORDING = auto()
    """Finished, and waiting for the front to put the result into words."""
    DELIVERING = auto()
    CLOSED = auto()


RUNNING = (Stage.WORKING, Stage.ASKING, Stage.STOPPING)
BUSY = (Stage.WORKING, Stage.STOPPING, Stage.REWORDING)


@dataclass(eq=False, slots=True)
class Job:
    id: str
    speaker: str
    tool: FrontTool
    call: ToolCall
    turn: Turn
    subject: frozenset[str]
    seconds_left: float
    stage: Stage = Stage.QUEUED
    deadline: float | None = None
    question: Asked | None = None
    delivery: Utterance | None = None
    progress: str | None = None
    progress_is_news: bool = False
    reassured: bool = False
    corrections: list[str] = field(default_factory=list)
    steered: bool = False
    """`turn` is an answer or a correction, not the turn that asked for the job."""
    has_written: bool = False
    already_written: tuple[Write, ...] = ()
    stopped_as: RunStatus | None = None
    replaced: bool = False
    """A correction made its answer stale, so only its writes are told."""
    outcome: Finished | None = None

    @property
    def outlives_call(self) -> bool:
        return self.tool.manners.on_hangup == "finish"

    @property
    def request(self) -> str:
        return " ".join(str(value) for value in self.call.arguments.values())

    def as_tool_result(self) -> str:
        """What the front model reads in the place of this job's result, at this stage."""
        outcome = self.outcome
        if outcome is None:
            return self._as_open()
        if self.replaced:
            told = "The caller changed this request, so it has no answer."
        elif outcome.status == "done":
            told = outcome.text
        else:
            told = f"[{outcome.status.replace('_', ' ')}] {outcome.text}".strip()
        parts = [told, *(write.summary for write in outcome.writes if write.summary not in told)]
        if self.stage is Stage.DELIVERING:
            parts.append("(The caller is about to hear this. Do not say it yourself.)")
        return " ".join(parts)

    def _as_open(self) -> str:
        parts = ["Under way. The caller will hear the answer: do not guess it or ask again."]
        if self.stage is Stage.STOPPING:
            parts = ["Being cancelled."]
        if self.question is not None:
            parts = [f"Needs the caller's answer to: {self.question.question}"]
        if self.has_written:
            parts.append("A change has already been sent.")
        if self.progress:
            parts.append(f"Latest progress: {self.progress}")
        return " ".join(parts)
