"""What a call borrows from its service."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from audio.hearing.types import Hearing
from audio.voice.types import Voice
from gateway.call.screening import Declared
from gateway.delegation.role import Role
from gateway.front.tripwires import Tripwires
from gateway.front.types import Front, Matcher
from gateway.service.types import Service
from subagents.chat.types import ChatModel
from subagents.runs.types import RunEngine


@dataclass(frozen=True, slots=True)
class Kit:
    """One speaking agent's models. Without speech, calls are text only."""

    role: Role
    matcher: Matcher
    new_front: Callable[[], Front]
    hearing: Hearing | None
    voice: Voice | None
    chat: ChatModel | None = None
    """The front's chat model, if it has one."""
    tripwires: Tripwires | None = None


@dataclass(frozen=True, slots=True)
class Resources:
    service: Service
    kits: Mapping[str, Kit]
    """By speaker."""
    engine: RunEngine
    secrets: tuple[Declared, ...] = ()
