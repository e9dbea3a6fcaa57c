"""The one shape in which every chat model is asked and answers."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

Message = dict[str, Any]
"""A message as the chat completions API spells it."""


@dataclass(frozen=True, slots=True)
class ToolSchema:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ChatRequest:
    messages: Sequence[Message]
    tools: Sequence[ToolSchema] = ()
    tool_choice: Literal["auto", "required", "none"] = "auto"
    first_output_seconds: float | None = None
    """The time for first useful output, shared among all retries and fallbacks."""


@dataclass(frozen=True, slots=True)
class TextDelta:
    text: str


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
    """Fields that the server wants back unchanged, such as Gemini's `extra_content`."""


@dataclass(frozen=True, slots=True)
class Usage:
    model: str
    input_tokens: int
    output_tokens: int


ChatEvent = TextDelta | ToolNamed | ToolCall | Usage


class ChatModel(Protocol):
    async def start(self) -> None:
        """Load or connect, or raise `SubagentError`. May be called again after a failure."""

    def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        """Stream one reply, or raise `ModelError`. No retry repeats text or a tool call."""

    async def aclose(self) -> None: ...
