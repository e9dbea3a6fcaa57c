"""How a call starts a run, hears from it and steers it, on either engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from holdless.language.details.types import Detail
from subagents.catalog import Tool
from subagents.chat.types import Usage, Used
from subagents.vault import Vault

MAX_USED = 8
"""How many tool calls a run hands on to later ones."""
MAX_USED_CHARACTERS = 4000


@dataclass(frozen=True, slots=True)
class Said:
    """One line of the conversation, as it was heard."""

    speaker: Literal["caller", "agent"]
    text: str


@dataclass(frozen=True, slots=True)
class Write:
    """A side effect that happened or, if not `certain`, may have."""

    tool: str
    summary: str
    """A sentence for the caller's ear."""
    certain: bool = True
    fingerprint: str = ""
    """Equal for writes with the same tool and arguments."""


@dataclass(frozen=True, slots=True)
class RunRequest:
    """`agent` calls its `tool`, which is another agent or a plain function."""

    id: str
    """Unique across calls. Idempotency keys derive from it."""
    call_id: str
    agent: str
    tool: str
    arguments: dict[str, Any]
    conversation: tuple[Said, ...] = ()
    variables: dict[str, Any] = field(default_factory=dict)
    outlives_call: bool = False
    already_written: tuple[Write, ...] = ()
    """From a finished run that this one corrects or tries again. They are not repeated."""
    earlier: tuple[Used, ...] = ()
    """What the call's finished runs have used, so that the caller is not asked again."""
    tentative: bool = False
    """Until `Run.adopt`, it only plans and runs `read_only` tools, and does not finish."""
    secrets: dict[str, str] = field(default_factory=dict)
    """By name, the placeholders of secrets that the caller has given and no tool has had."""
    model_exchanges: bool = False
    """Send a `ModelExchange` for each of its model requests, those of nested agents included."""


@dataclass(frozen=True, slots=True)
class Answer:
    """The caller's own words, in reply to `Asked`."""

    text: str
    approved: bool = False
    """The caller heard a confirmation to its end and said yes. Only the call may set this."""
    declined: bool = False
    """The caller said no to a confirmation and nothing more, so it is not asked again."""


@dataclass(frozen=True, slots=True)
class Asked:
    """The run waits for `Run.answer`."""

    question: str
    confirmation: bool = False
    corrections: int = 0
    """How many corrections the run had taken in when it asked."""
    detail: Detail | None = None
    """What kind of answer is expected, if the run knows."""
    argument: str = field(default="", compare=False)
    """The tool's argument that is asked for, if the run knows."""


@dataclass(frozen=True, slots=True)
class Progressed:
    text: str


@dataclass(frozen=True, slots=True)
class Drafted:
    """How the model's reply begins. It may yet be dropped, so it is never spoken."""

    text: str


@dataclass(frozen=True, slots=True)
class VariablesSet:
    variables: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ToolStarted:
    agent: str
    tool: str
    arguments: dict[str, Any]
    writes: bool = False
    call: str = field(default="", compare=False)
    """The model's id for the call, which tells parallel calls of one tool apart."""


ToolOutcome = Literal["done", "failed", "refused", "declined", "unconfirmed"]


@dataclass(frozen=True, slots=True)
class ToolEnded:
    """A call that is `refused` by the runtime or `declined` by the caller had no `ToolStarted`."""

    agent: str
    tool: str
    outcome: ToolOutcome
    detail: str = ""
    """Why it is not done. For the developer, never spoken."""
    result: str = ""
    """What it returned, shortened."""
    arguments: dict[str, Any] | None = None
    """Those of a call that never started."""
    call: str = field(default="", compare=False)
    variables: dict[str, Any] = field(default_factory=dict)
    """Those that it set."""


@dataclass(frozen=True, slots=True)
class ModelExchange:
    """One request to an agent's model, shaped by `subagents.runs.exchanges`."""

    agent: str
    model: str
    request: dict[str, Any]
    reply: dict[str, Any]
    seconds: float


RunStatus = Literal["done", "failed", "timed_out", "cancelled"]


@dataclass(frozen=True, slots=True)
class Finished:
    """Every run's last event, sent once."""

    status: RunStatus
    text: str = ""
    """Written for the ear; JSON if `structured`. May be empty unless the run is done.

    When it is not empty it is all that the caller needs: it tells of a failure, and of the writes
    that were unconfirmed, or made before a correction, a failure or a cancellation.
    """
    structured: bool = False
    writes: tuple[Write, ...] = ()
    corrections: int = 0
    """How many of the corrections sent to the run this answer takes into account."""
    reason: str = ""
    """For the developer, never spoken."""
    used: tuple[Used, ...] = field(default=(), repr=False, compare=False)


RunEvent = (
    Asked
    | Progressed
    | Drafted
    | VariablesSet
    | ToolStarted
    | ToolEnded
    | ModelExchange
    | Usage
    | Finished
)


class Run(Protocol):
    """Every method returns at once, and does nothing once the run has finished."""

    def adopt(self) -> None:
        """Let a tentative run go on as any other."""

    def answer(self, answer: Answer) -> None: ...

    def correct(self, text: str) -> None:
        """Plan again with these words. An open question or confirmation is withdrawn."""

    def set_variables(self, variables: dict[str, Any]) -> None:
        """Share call variables that were set after this run began."""

    def cancel(self) -> None:
        """Stop. A write in flight is awaited, so that `Finished` can tell of it."""

    def detach(self) -> None:
        """The caller has gone: finish without asking anything. Events go on until `Finished`."""


class RunEngine(Protocol):
    async def start(self) -> None:
        """Connect and warm up, or raise `SubagentError`. May be called again after a failure."""

    def problem(self) -> str | None:
        """Why runs cannot start just now, if they cannot."""

    def tools(self, agent: str) -> Sequence[Tool]:
        """An agent's tools, those of MCP servers included. Call `start` first."""

    def run(
        self, request: RunRequest, on_event: Callable[[RunEvent], None], vault: Vault | None = None
    ) -> Run:
        """Begin a run. Never raises: a fault arrives as `Finished`."""

    def end_call(self, call_id: str) -> None:
        """No more runs will begin. The call's objects are cleaned up once its last has ended."""

    async def aclose(self) -> None: ...
