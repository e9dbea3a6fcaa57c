"""What the run loop asks of its engine, as plain data that a workflow's history can hold.

The loop never reads the catalog. So a history holds no instructions, address or key, and still
replays after the service's files have changed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol

from holdless.language.details.types import Detail, Doubt
from subagents.catalog import JsonSchema, Policy, Rules
from subagents.chat.types import Message, ToolCall, Usage, Used
from subagents.runs.attempts import Attempt
from subagents.runs.types import ModelExchange, Run, RunEvent, RunRequest, Said
from subagents.tools.types import Invocation, Outcome

ASK_CALLER = "ask_caller"
REPORT_PROGRESS = "report_progress"


@dataclass(frozen=True, slots=True)
class Role:
    """The agent that plans, and what it must deliver."""

    agent: str
    policy: Policy = field(default_factory=Policy)
    language: str = "en"
    typed: str | None = None
    """For a typed export, its name and description."""
    returns: JsonSchema | None = None
    relays: str | None = None
    """The agent only gets a call of this tool right, and the tool's result is the run's."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a question asks for, as far as that is known."""

    tool: str = ""
    argument: str = ""
    detail: Detail | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """What the caller said to a run, and to which question."""

    text: str
    question: str = ""
    wanted: Wanted = field(default_factory=Wanted)
    read_back: bool = False
    corrects: bool = False
    """It came as a correction, perhaps while the question was open."""
    value: Any = None
    """The detail that was read from it."""


@dataclass(frozen=True, slots=True)
class SecretArgument:
    name: str
    detail: Detail
    title: str
    question: str = ""
    required: bool = True


@dataclass(frozen=True, slots=True)
class Intent:
    """A tool call, checked against the catalog."""

    call: ToolCall
    kind: Literal["tool", "agent", "question", "progress", "invalid"]
    fault: str = ""
    missing: tuple[str, ...] = ()
    question: str = ""
    """The first missing argument's description, if its author worded it as a question."""
    rules: Rules = field(default_factory=Rules)
    defaults: dict[str, Any] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)
    delegate: Role | None = None
    details: dict[str, Detail] = field(default_factory=dict)
    """By argument, for those whose kind is known."""
    wanted: Wanted = field(default_factory=Wanted)
    """What the call's question, or the question for its missing argument, is for."""
    typed: bool = False
    """The reply is read, and the model is given its value beside the caller's words."""
    doubt: Doubt | None = None
    """Why the model's value for the wanted argument will not do."""
    now: datetime | None = None
    """When the call was checked, since the loop may read no clock."""
    hidden: tuple[str, ...] = ()
    """The arguments that are never said."""
    computed: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Of `confirm` and `action`, those that are functions, each with the arguments it takes."""
    secrets: tuple[SecretArgument, ...] = ()
    """The arguments that the run asks for and fills by itself."""


@dataclass(frozen=True, slots=True)
class Assignment:
    """All that a run starts from."""

    request: RunRequest
    role: Role
    opening: Intent | None = None
    """The call that a relaying agent has already made."""
    tells_all: bool = False
    """Every tool call gets a `ToolEnded`. Older histories and gateways know fewer of them."""


@dataclass(frozen=True, slots=True)
class PlanRequest:
    role: Role
    request: str = ""
    conversation: tuple[Said, ...] = ()
    variables: dict[str, Any] = field(default_factory=dict)
    messages: tuple[Message, ...] = ()
    """What has happened since the request."""
    corrections: tuple[str, ...] = ()
    may_call: bool = True
    earlier: tuple[Used, ...] = ()
    replies: tuple[Reply, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    wants_exchange: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    """Tool calls or, if there are none, the answer."""

    text: str = ""
    intents: tuple[Intent, ...] = ()
    usage: tuple[Usage, ...] = ()
    fault: str = ""
    """What the model must correct in its answer."""
    failure: str = ""
    """Why the model gave no reply at all."""
    exchange: ModelExchange | None = None


class Steps(Protocol):
    """The loop's only way to the world. Faults come back as values."""

    async def plan(self, request: PlanRequest) -> Plan: ...

    async def act(self, invocation: Invocation) -> Outcome: ...

    def delegate(self, assignment: Assignment, on_event: Callable[[RunEvent], None]) -> Run: ...
