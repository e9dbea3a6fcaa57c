"""The one shape in which every chat model is asked and answers."""

from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol, runtime_checkable

from subagents.tools.details import for_model

Message = dict[str, Any]
"""A message as the chat completions API spells it."""


@dataclass(frozen=True, slots=True)
class ToolSchema:
    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool = False
    confirms: bool = False

    def for_provider(self) -> dict[str, Any]:
        """The parameters as they may be sent to a model."""
        plain: dict[str, Any] = for_model(self.parameters)
        return plain


@dataclass(frozen=True, slots=True)
class Used:
    """A tool call that a run made or tried, as its model saw it."""

    tool: str
    arguments: dict[str, Any]
    result: str
    request: str = ""
    """What the run had been asked for."""


@dataclass(frozen=True, slots=True)
class Brief:
    """What a subagent's messages were written from, for a model that writes its own prompts."""

    instructions: str
    request: str = ""
    conversation: tuple[tuple[str, str], ...] = ()
    """Each line's speaker, `caller` or `agent`, and its text."""
    language: str = "en"
    corrections: tuple[str, ...] = ()
    returns: dict[str, Any] | None = None
    now: datetime | None = None
    """The time in the service's zone."""
    earlier: tuple[Used, ...] = ()
    """The latest tool calls of the call's finished runs, oldest first."""


@dataclass(frozen=True, slots=True)
class ChatRequest:
    messages: Sequence[Message]
    tools: Sequence[ToolSchema] = ()
    tool_choice: Literal["auto", "required", "none"] = "auto"
    first_output_seconds: float | None = None
    """The time for first useful output, shared among all retries and fallbacks."""
    whole: bool = False
    """Nothing is used until the reply is complete, so a retry may begin afresh."""
    brief: Brief | None = None
    on_opening: Callable[[str], None] | None = field(default=None, compare=False, repr=False)
    """Is shown the text so far as each of an attempt's first sentences ends."""


@dataclass(frozen=True, slots=True)
class TextDelta:
    text: str
    """Empty, it shows that the model is at work on reasoning or on a tool's arguments."""
    restart: bool = False
    """A retry words the unfinished sentence differently: drop it, and go on with this text."""


@dataclass(frozen=True, slots=True)
class ToolNamed:
    """A tool call has begun; its arguments are still to come."""

    name: str


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]
    extra: dict[str, Any] = field(default_factory=dict)
    """What the model's server wants back with the call, such as its reasoning or a signature."""
    preface: str = ""
    """Spoken before the call's read-back. Only the planner for small models gives one."""


@dataclass(frozen=True, slots=True)
class Usage:
    model: str
    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0
    """Those of the input that were read from the provider's cache."""
    reasoning_tokens: int = 0
    """Those of the output that were spent on reasoning."""
    fault: str = ""
    """Why an attempt gave no reply. Such a usage is only for the record, and counts nothing."""
    audio_input_tokens: int = 0
    """Those of the input that were sound."""
    cached_audio_tokens: int = 0
    """Those of the cached that were sound."""
    audio_output_tokens: int = 0

    def counts(self) -> dict[str, Any]:
        """As a `usage` event carries it. Audio is named only where there was some."""
        named = asdict(self)
        del named["fault"]
        return {name: count for name, count in named.items() if count or "audio" not in name}


ChatEvent = TextDelta | ToolNamed | ToolCall | Usage


class ChatModel(Protocol):
    async def start(self) -> None:
        """Load or connect, or raise `SubagentError`. May be called again after a failure."""

    def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        """Stream one reply, or raise `ModelError`. No retry repeats text or a tool call."""

    async def aclose(self) -> None: ...


@runtime_checkable
class Warmable(Protocol):
    """A chat model that answers sooner if it has read the start of a request beforehand."""

    async def warm(self, request: ChatRequest) -> None:
        """Read an agent's system message and tools. An engine calls this as it starts."""
