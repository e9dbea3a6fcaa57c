"""What a front decides on a turn."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Sequence
from typing import Protocol

from audio.sound import Sound
from gateway.delegation.actions import AskFront
from gateway.delegation.events import Configured, Match
from gateway.service.types import Reply
from subagents.chat.types import ChatEvent

FrontEvent = ChatEvent | Configured


class Matcher(Protocol):
    """Shared by a speaker's calls. A few milliseconds of work, off the event loop."""

    async def sure(self, text: str) -> Sequence[Match]:
        """The tools that the words surely ask for: usually none or one."""

    async def reply(self, text: str) -> Reply | None:
        """The configured reply that surely answers the words, if they ask for nothing else."""


class Front(ABC):
    """One call's way to its front. The state machine treats every kind alike."""

    @abstractmethod
    def reply(self, ask: AskFront, turn_audio: Sound | None) -> AsyncGenerator[FrontEvent, None]:
        """Stream a reply, or raise `SubagentError`. `turn_audio` is the caller's last turn."""

    def audio(self, reply: int, sentence: str, rate: int) -> AsyncGenerator[Sound, None] | None:
        """The model's own voice for a sentence of a reply. With no sound, a synthesiser says it."""
        return None

    async def aclose(self) -> None:
        return None
