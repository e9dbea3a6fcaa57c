"""What a front decides on a turn."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Protocol

from audio.sound import Sound
from gateway.service.types import Reply
from subagents.chat.types import ChatEvent, ChatRequest


@dataclass(frozen=True, slots=True)
class Match:
    """A tool whose `examples` fit the caller's words, or one part of them."""

    tool: str
    request: str
    score: float


class Matcher(Protocol):
    """Shared by a speaker's calls. A few milliseconds of work, off the event loop."""

    async def sure(self, text: str) -> Sequence[Match]:
        """The tools that the words surely ask for: usually none or one."""

    async def reply(self, text: str) -> Reply | None:
        """The configured reply that surely answers the words, if they ask for nothing else."""


class Front(Protocol):
    """One call's way to its front model."""

    def reply(
        self, thought: int, request: ChatRequest, turn_audio: Sound | None
    ) -> AsyncGenerator[ChatEvent, None]:
        """Stream a reply, or raise `SubagentError`. `turn_audio` is the caller's last turn."""

    def audio(self, thought: int, sentence: str, rate: int) -> AsyncGenerator[Sound, None]:
        """The model's own voice for a sentence of a reply. Empty if a synthesiser must say it."""

    async def aclose(self) -> None: ...
