"""A delegation as the call sees it, and the table of the stages that it goes through."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from gateway.delegation.causes import Causes
from gateway.delegation.role import FrontTool
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked, Finished, RunStatus, Write

STOPPING_SECONDS = 60.0
"""How long a cancelled run has to report what it wrote."""


class Stage(Enum):
    QUEUED = auto()
    """Behind another job of the same tool."""
    WORKING = auto()
    ASKING = auto()
    STOPPING = auto()
    """Cancelled or out of time, and waiting to learn what the run had written."""
    FINISHED = auto()
    """Its run is over, and how to tell the caller is being decided."""
    REWORDING = auto()
    DELIVERING = auto()
    CLOSED = auto()


class Trigger(Enum):
    START = auto()
    ASK = auto()
    ANSWER = auto()
    CHANGE = auto()
    STOP = auto()
    FINISH = auto()
    REWORD = auto()
    OFFER = auto()
    CLOSE = auto()


TRANSITIONS: Mapping[Stage, Mapping[Trigger, Stage]] = {
    Stage.QUEUED: {
        Trigger.START: Stage.WORKING,
        Trigger.CHANGE: Stage.QUEUED,
        Trigger.STOP: Stage.STOPPING,
    },
    Stage.WORKING: {
        Trigger.ASK: Stage.ASKING,
        Trigger.CHANGE: Stage.WORKING,
        Trigger.STOP: Stage.STOPPING,
        Trigger.FINISH: Stage.FINISHED,
    },
    Stage.ASKING: {
        Trigger.ANSWER: Stage.WORKING,
        Trigger.CHANGE: Stage.WORKING,
        Trigger.STOP: Stage.STOPPING,
        Trigger.FINISH: Stage.FINISHED,
    },
    Stage.STOPPING: {Trigger.FINISH: Stage.FINISHED},
    Stage.FINISHED: {
        Trigger.CHANGE: Stage.FINISHED,
        Trigger.REWORD: Stage.REWORDING,
        Trigger.OFFER: Stage.DELIVERING,
        Trigger.CLOSE: Stage.CLOSED,
    },
    Stage.REWORDING: {
        Trigger.CHANGE: Stage.FINISHED,
        Trigger.STOP: Stage.FINISHED,
        Trigger.OFFER: Stage.DELIVERING,
        Trigger.CLOSE: Stage.CLOSED,
    },
    Stage.DELIVERING: {
        Trigger.CHANGE: Stage.FINISHED,
        Trigger.STOP: Stage.FINISHED,
        Trigger.OFFER: Stage.DELIVERING,
        Trigger.CLOSE: Stage.CLOSED,
    },
    Stage.CLOSED: {},
}

RUNNING = (Stage.WORKING, Stage.ASKING, Stage.STOPPING)
BUSY = (Stage.WORKING, Stage.STOPPING, Stage.REWORDING)


@dataclass(eq=False, slots=True)
class Job:
    id: str
    speaker: str
    tool: FrontTool
    call: ToolCall
    turns: list[Turn]
    """The turn that asked for it, then those that answered or changed it."""
    wanted: tuple[str, ...]
    """The subject of the call's arguments."""
    seconds_left: float
    corrections: list[str] = field(default_factory=list)
    already_written: tuple[Write, ...] = ()
    stage: Stage = Stage.QUEUED
    deadline: float = float("inf")
    question: Asked | None = None
    deliveries: list[Utterance] = field(default_factory=list)
    """All that it has offered the caller."""
    progress: str | None = None
    progress_is_news: bool = False
    reassured: bool = False
    opening: str | None = None
    """The first sentence of an answer that is still being written."""
    has_written: bool = False
    stopped_as: RunStatus | None = None
    outcome: Finished | None = None
    causes: Causes = field(default_factory=Causes)
    """What asked for it; from its start, that and each step since; and then its end."""
    prompted_by: tuple[int, ...] = ()
    """The latest turn that answered or changed it."""
    tools_begun: dict[tuple[str, str, str], list[int]] = field(default_factory=dict)
    """By agent, tool and call, the `tool_started` events that have no end yet."""

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def delivery(self) -> Utterance | None:
        """Its open question, or its ending."""
        return self.deliveries[-1] if self.stage in (Stage.ASKING, Stage.DELIVERING) else None

    @property
    def reads_back(self) -> bool:
        """Its open question asks for a yes to a write."""
        return self.question is not None and self.question.confirmation

    @property
    def subject(self) -> frozenset[str]:
        return frozenset(self.wanted).union(*(turn.subject for turn in self.turns))

    @property
    def stale(self) -> bool:
        """Its answer does not take the caller's latest change into account."""
        return self.outcome is not None and self.outcome.corrections < len(self.corrections)

    @property
    def live(self) -> bool:
        """The caller still expects its answer."""
        return self.stopped_as is None and not self.stale

    @property
    def writes(self) -> tuple[Write, ...]:
        return self.outcome.writes if self.outcome else ()

    @property
    def outlives_call(self) -> bool:
        return self.tool.manners.on_hangup == "finish"

    @property
    def request(self) -> str:
        return request_of(self.call)

    def move(self, trigger: Trigger, now: float = 0.0) -> None:
        """The clock of its `timeout` runs only while it works."""
        before, self.stage = self.stage, TRANSITIONS[self.stage][trigger]
        if self.stage is Stage.ASKING:
            self.seconds_left = max(0.0, self.deadline - now)
        else:
            self.question = None
        if self.stage is Stage.STOPPING:
            self.deadline = now + STOPPING_SECONDS
        elif self.stage is Stage.WORKING and before is not Stage.WORKING:
            self.deadline = now + self.seconds_left

    def ask(self, question: Asked, now: float) -> None:
        self.move(Trigger.ASK, now)
        self.question = question

    def answer(self, turn: Turn, now: float) -> None:
        self.move(Trigger.ANSWER, now)
        self.causes.add(*turn.because, *filter(None, [self.deliveries[-1].announced]))
        self.prompted_by = turn.because
        self.turns.append(turn)

    def change(self, turn: Turn, now: float) -> None:
        self.move(Trigger.CHANGE, now)
        self.causes.add(*turn.because)
        self.prompted_by = turn.because
        self.turns.append(turn)
        self.corrections.append(turn.text)

    def stop(self, status: RunStatus, now: float) -> None:
        self.move(Trigger.STOP, now)
        self.stopped_as = status

    def finish(self, outcome: Finished) -> None:
        self.move(Trigger.FINISH)
        if outcome.status != "done":  # Then no answer can be stale.
            status = self.stopped_as or outcome.status
            outcome = replace(outcome, status=status, corrections=len(self.corrections))
        self.outcome = outcome

    def offer(self, delivery: Utterance) -> None:
        if delivery.kind != "question":
            self.move(Trigger.OFFER)
        self.deliveries.append(delivery)

    def note_start(self, event: int) -> None:
        self.causes = Causes([event])

    def note_end(self, event: int) -> None:
        self.causes = Causes([event])

    def note_opening(self, sentence: str) -> None:
        self.opening = sentence

    def note_write(self) -> None:
        self.has_written = True

    def note_progress(self, text: str) -> None:
        self.progress, self.progress_is_news = text, True

    def note_reassurance(self, *, told_progress: bool) -> None:
        self.reassured = True
        self.progress_is_news &= not told_progress

    def as_tool_result(self) -> str:
        """What the front model reads in the place of this job's result, at this stage."""
        outcome = self.outcome
        if outcome is None:
            return self._as_open()
        if self.stale:
            summaries = (write.summary for write in outcome.writes)
            told = " ".join(["The caller changed this request, so it has no answer.", *summaries])
        elif outcome.status == "done":
            told = outcome.text or " ".join(write.summary for write in outcome.writes)
        else:
            told = f"[{outcome.status.replace('_', ' ')}] {outcome.text}".strip()
        if self.stage is Stage.DELIVERING:
            told += " (The caller is about to hear this. Do not say it yourself.)"
        return told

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


def request_of(call: ToolCall) -> str:
    return " ".join(str(value) for _, value in sorted(call.arguments.items()))
