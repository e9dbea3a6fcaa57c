"""Agents and their tools with every reference resolved: what a run engine executes."""

import re
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from holdless.language.details.types import Detail
from subagents.chat.settings import ModelSettings
from subagents.documents.types import DocumentsTarget

JsonSchema = dict[str, Any]

FIELD = re.compile(r"\{([^{}:]*)(?::([^{}]*))?\}")
"""An argument's place in a tool's URL, `confirm` or `action`: `{name}` or `{name:format}`."""


@dataclass(frozen=True, slots=True)
class Variable:
    """A `{{name}}` in instructions."""

    name: str


@dataclass(frozen=True, slots=True)
class Instructions:
    """Parsed once, so that a variable's value is never read as a reference."""

    parts: tuple[str | Variable, ...] = ()

    def render(self, variables: Mapping[str, object]) -> str:
        values = (
            part if isinstance(part, str) else variables.get(part.name) for part in self.parts
        )
        return "".join(str(value) for value in values if value is not None)


@dataclass(frozen=True, slots=True)
class Policy:
    max_tool_calls: int = 12
    max_consecutive_failures: int = 3
    time_budget: float = 120.0
    step_timeout: float = 30.0
    tool_timeout: float = 20.0
    retries: int = 1
    report_progress: bool = False
    """Offer the model the built-in tool `report_progress`."""


@dataclass(frozen=True, slots=True)
class AgentTarget:
    agent: str
    """The key, `SERVICE/AGENT`, of the agent that answers."""
    typed: bool = False


@dataclass(frozen=True, slots=True)
class PythonTarget:
    function: Callable[..., Any]


@dataclass(frozen=True, slots=True)
class HttpTarget:
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class McpServer:
    """Started as `command` over stdio, or reached at `url`."""

    name: str
    command: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    cwd: str | None = None
    url: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class McpTarget:
    server: McpServer
    name: str
    """The server's own name for the tool."""


def plain_name(name: str) -> str:
    """An MCP tool's name as every model takes it: `calendar.list` becomes `calendar_list`."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return plain if len(plain) <= 64 else f"{plain[:55]}_{zlib.crc32(name.encode()):08x}"


@dataclass(frozen=True, slots=True)
class Rules:
    """What the runtime enforces around a tool, whatever the model does."""

    writes: bool = False
    idempotent: bool = False
    confirm: bool | str = False
    """True reads the arguments back; a string is the question, with `{argument}` fields."""
    requires: tuple[str, ...] = ()
    inject: Mapping[str, str] = field(default_factory=dict)
    """Arguments hidden from the model, each with the call variable that fills it."""
    timeout: float | None = None
    read_only: bool = False
    """Changes nothing, so it may be retried. A tool that says neither this nor `writes` is not."""
    action: str | None = None
    """How to name a write aloud, as in "the payment of {amount} to {payee}"."""
    hide: tuple[str, ...] = ()
    """Arguments that are never said."""
    details: Mapping[str, Detail] = field(default_factory=dict)
    """By argument, for a tool whose schema is written elsewhere."""
    computed: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """The functions that give the words of `confirm` and `action`, by those names."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    parameters: JsonSchema
    """As the model sees them, without the injected ones."""
    target: AgentTarget | PythonTarget | HttpTarget | McpTarget | DocumentsTarget
    returns: JsonSchema | None = None
    rules: Rules = field(default_factory=Rules)


@dataclass(frozen=True, slots=True)
class McpUse:
    """An MCP server's tools, which are known only once it is reached."""

    server: McpServer
    only: tuple[str, ...] | None = None
    rules: Mapping[str, Rules] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Agent:
    service: str
    name: str
    description: str
    instructions: Instructions
    model: str
    """A key of `Catalog.models`."""
    tools: Mapping[str, Tool] = field(default_factory=dict)
    mcp: tuple[McpUse, ...] = ()
    policy: Policy = field(default_factory=Policy)
    language: str = "en"

    @property
    def key(self) -> str:
        return f"{self.service}/{self.name}"


@dataclass(frozen=True, slots=True)
class Catalog:
    """One service's agents and models, with those that it reaches in other services."""

    agents: Mapping[str, Agent]
    """By `SERVICE/AGENT`."""
    models: Mapping[str, ModelSettings]
    """By `SERVICE/MODEL`."""
    stand_ins: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """By tool name, what a test calls in its place, with the arguments and a `ToolContext`."""
    timezone: str | None = None

    @property
    def service(self) -> str:
        """The service whose catalog this is. Its own agents come first."""
        return next((agent.service for agent in self.agents.values()), "")

    def subagents(self) -> list[Agent]:
        """The agents that are some agent's tool."""
        targets = [tool.target for agent in self.agents.values() for tool in agent.tools.values()]
        keys = dict.fromkeys(target.agent for target in targets if isinstance(target, AgentTarget))
        return [self.agents[key] for key in keys]

    def spare_model(self, agent: Agent) -> str | None:
        """For a front with no chat model: that of its first subagent, or else of anyone's."""
        targets = (tool.target for tool in agent.tools.values())
        own = (self.agents[each.agent] for each in targets if isinstance(each, AgentTarget))
        return next((each.model for each in (*own, *self.subagents())), None)
