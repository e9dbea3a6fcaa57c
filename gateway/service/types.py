"""A service as the call sees it: loaded, checked and resolved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from gateway.service.guardrails import Stop
from holdless.language import Language
from subagents.catalog import Catalog, Tool

if TYPE_CHECKING:
    from gateway.service.schema import ServiceFile


GuardName = Literal[
    "acknowledgement",
    "machinery",
    "pending",
    "outcomes",
    "figures",
    "claims",
    "promises",
    "rewording",
    "duplicates",
    "answers",
    "steering",
    "backchannels",
    "hang_up",
    "guardrails",
]
GuardMode = Literal["enforce", "observe", "off"]


@dataclass(frozen=True, slots=True)
class Manners:
    """How a speaking agent's tool looks and sounds to the caller."""

    examples: tuple[str, ...] = ()
    background: bool = True
    """`async` in the file. When false, the front says nothing else until the result is in."""
    acknowledge: tuple[str, ...] = ()
    deliver: Literal["verbatim", "summarize"] = "verbatim"
    when: Literal["pause", "interrupt", "silent"] = "pause"
    reassure_after: float | None = 6.0
    reassure_every: float = 10.0
    timeout: float = 180.0
    on_hangup: Literal["cancel", "finish"] = "cancel"
    head_start: bool = True
    """On a sure match its subagent starts thinking before the front has called it."""
    topic: str | None = None
    """How the front names this tool aloud, as in "your cards"."""


PLAIN_TOOL_MANNERS = Manners(background=False, deliver="summarize")
"""The defaults for a function, endpoint or MCP tool, whose output is not written for the ear."""


@dataclass(frozen=True, slots=True)
class Reply:
    """A configured answer to a common question or to small talk."""

    examples: tuple[str, ...]
    say: str
    end_call: bool = False


@dataclass(frozen=True, slots=True)
class Guardrail:
    """A turn that means what one of `examples` does, and not one of `unless`, gets `stop`."""

    name: str
    examples: tuple[str, ...]
    stop: Stop
    unless: tuple[str, ...] = ()
    threshold: float | None = None


@dataclass(frozen=True, slots=True)
class Hook:
    """`on_turn` or `on_sentence`. See `gateway.service.guardrails`."""

    name: str
    function: Callable[..., Any]
    timeout: float = 1.0
    blocks_on_failure: bool = True


@dataclass(frozen=True, slots=True)
class Speaker:
    """An agent that talks with the caller: the root, or one that a call can be transferred to."""

    key: str
    """Its key in `Catalog.agents`."""
    greeting: str | None = None
    notice: str | None = None
    """Played before the greeting, through speech and keys."""
    language: str = "en"
    manners: Mapping[str, Manners] = field(default_factory=dict)
    """By tool name. A tool that is absent has `PLAIN_TOOL_MANNERS`."""
    replies: tuple[Reply, ...] = ()
    phrases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Overrides by field of `Phrases`, `acknowledge` among them."""
    backchannels: tuple[str, ...] | None = None
    transfers: tuple[str, ...] = ()
    """Keys of the speakers that it may hand the conversation to."""
    matcher: str | None = None
    """The hub name or folder of the model that matches `examples`. None goes by the language."""
    guards: Mapping[GuardName, GuardMode] = field(default_factory=dict)
    """One that is absent is enforced."""
    guardrails: tuple[Guardrail, ...] = ()
    on_turn: Hook | None = None
    on_sentence: Hook | None = None
    greeting_prompt: str | None = None
    """Has the front's model write the greeting. `greeting` is then its fallback."""


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    folder: Path
    settings: "ServiceFile"
    """`service.yaml`, validated."""
    catalog: Catalog
    speakers: Mapping[str, Speaker]
    root: str
    """The key of the speaker that answers."""
    on_call_start: Callable[..., Any] | None = None
    """Sync or async; see `gateway.service.hooks`."""
    on_call_end: Callable[..., Any] | None = field(default=None, kw_only=True)
    exports: Mapping[str, tuple[Tool, ...]] = field(default_factory=dict)
    """What other services may use, by the name that they write."""
    languages: Mapping[str, Language] = field(default_factory=dict)
    """Those that it speaks or has a folder for, by code. See `languages.speaking`."""
    warnings: tuple[str, ...] = ()
    """What is allowed but is probably a mistake, each with its file and line."""
    variables: tuple[str, ...] = ()
    """The variables of the environment that its files read and give no default for."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Values that came from the environment, each with its variable. See `faults.redact`."""
