"""What gateways, workflows and activities send each other. Histories store it, so it only grows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args

from pydantic import TypeAdapter

from subagents.runs.steps import Assignment, Plan, PlanRequest
from subagents.runs.types import Answer, Run, RunEvent
from subagents.tools.types import Invocation, Outcome

Value = TypeVar("Value")
Json = dict[str, Any]

PLAN, RESUME, ACT, REPORT = "plan", "resume", "act", "report"
"""Activities."""
STEER, NOTIFY = "steer", "notify"
"""Signals: a `Control` from the call or the parent, and an event from a tool or a child."""
EVENTS = "events"
"""The update with which the gateway waits for events."""
SECRETS = "secrets"
"""The update with which a tool call gets its secret values, and the event that asks the gateway."""
SECRETS_SECONDS = 4.0
HOME, LOST_HOME = "home", "lost_home"
"""Keys of `ACT`: in its result, where it must run instead; in its input, where it could not."""

POLL_SECONDS = 10.0
"""The longest that `EVENTS` waits. Each poll also tells the run that its gateway is alive."""

_EVENT_TYPES = {kind.__name__: kind for kind in get_args(RunEvent)}


@dataclass(frozen=True, slots=True)
class Start:
    assignment: Assignment
    report: bool = False
    """Post the end-of-job webhook."""
    version: int = 1


@dataclass(frozen=True, slots=True)
class Control:
    number: int
    """Counts from 1, so that one which is sent twice is applied once."""
    kind: Literal[
        "adopt", "answer", "correct", "set_variables", "cancel", "detach", "received", "seal"
    ]
    answer: Answer | None = None
    text: str = ""
    variables: dict[str, Any] = field(default_factory=dict)
    sealed: dict[str, str] = field(default_factory=dict)

    def apply(self, run: Run) -> None:
        match self.kind:
            case "adopt":
                run.adopt()
            case "answer" if self.answer is not None:
                run.answer(self.answer)
            case "correct":
                run.correct(self.text)
            case "set_variables":
                run.set_variables(self.variables)
            case "cancel":
                run.cancel()
            case "detach":
                run.detach()


# Built at import, so that the first job does not wait for them.
_ADAPTERS: dict[type, TypeAdapter[Any]] = {
    kind: TypeAdapter(kind)
    for kind in (Start, Control, PlanRequest, Plan, Invocation, Outcome, *_EVENT_TYPES.values())
}


class RemoteRun:
    """A `Run` that turns each call into a `Control`."""

    def __init__(self, send: Callable[[Control], None]) -> None:
        self._send = send
        self._sent = 0

    def adopt(self) -> None:
        self.send("adopt")

    def answer(self, answer: Answer) -> None:
        self.send("answer", answer=answer)

    def correct(self, text: str) -> None:
        self.send("correct", text=text)

    def set_variables(self, variables: dict[str, Any]) -> None:
        self.send("set_variables", variables=dict(variables))

    def cancel(self) -> None:
        self.send("cancel")

    def detach(self) -> None:
        self.send("detach")

    def send(self, kind: Any, **fields: Any) -> None:
        self._sent += 1
        self._send(Control(self._sent, kind, **fields))


def dump(value: object) -> Json:
    dumped: Json = _ADAPTERS[type(value)].dump_python(value, mode="json", fallback=str)
    return dumped


def load(kind: type[Value], data: Json) -> Value:
    loaded: Value = _ADAPTERS[kind].validate_python(data)
    return loaded


def dump_start(start: Start) -> Json:
    """A worker too old to hold a tentative run back must fail to read it, and not act on it."""
    return {"tentative": dump(start)} if start.assignment.request.tentative else dump(start)


def load_start(data: Json) -> Start:
    return load(Start, data.get("tentative", data))


def dump_event(event: RunEvent) -> Json:
    return {"event": type(event).__name__, **dump(event)}


def load_event(data: Json) -> RunEvent:
    event: RunEvent = load(_EVENT_TYPES[data["event"]], data)
    return event
