"""What a front decides on a turn."""

import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from audio.sound import Sound
from gateway.delegation.actions import AskFront, Cue
from gateway.delegation.events import Configured, Match, Matched
from gateway.delegation.reports import CallEvent
from gateway.service.types import Reply
from subagents.chat.types import ChatEvent, ChatRequest

logger = logging.getLogger(__name__)

FrontEvent = ChatEvent | Configured | Matched


class Matcher(Protocol):
    """Shared by a speaker's calls. A few milliseconds of work, off the event loop."""

    async def sure(self, text: str) -> Sequence[Match]:
        """The tools that the words surely ask for: usually none or one."""

    async def reply(self, text: str) -> Reply | None:
        """The configured reply that surely answers the words, if they ask for nothing else."""


@dataclass(frozen=True, slots=True)
class CallLink:
    """What a front may ask of its call outside a reply."""

    chat: Callable[[], ChatRequest]
    """The instructions, the tools and what has been heard so far."""
    now: Callable[[], float]
    publish: Callable[[CallEvent], None]

    def trouble(self, reason: str) -> None:
        """Report a failure that the front gets over by itself."""
        logger.warning("%s", reason)
        data = {"what": "model_failed"}
        self.publish(CallEvent(self.now(), "intervention", reason=reason, data=data))

    def used(self, model: str, seconds: float) -> None:
        data = {"stage": "front", "model": model, "seconds": seconds}
        self.publish(CallEvent(self.now(), "usage", data=data))


class Front(ABC):
    """One call's way to its front. The state machine treats every kind alike."""

    listens = False
    """Whether it wants `hear`, which has a cost for every frame of every call."""
    recites = False
    """Whether `audio` has the model say a cue's passage, which must then wait until it plays."""

    def join(self, link: CallLink) -> None:
        """Comes before any other method."""
        return

    @abstractmethod
    def reply(self, ask: AskFront, turn_audio: Sound | None) -> AsyncGenerator[FrontEvent, None]:
        """Stream a reply, or raise `SubagentError`. `turn_audio` is the caller's last turn."""

    def audio(self, cue: Cue, rate: int) -> AsyncGenerator[Sound, None] | None:
        """The model's own voice. With no sound, or an `AudioError`, a synthesiser says the cue."""
        return None

    def hear(self, sound: Sound) -> None:
        """The caller's audio as it comes, while this is the speaking agent's front."""
        return

    def follow(self, event: CallEvent) -> None:
        return None

    async def aclose(self) -> None:
        return None
