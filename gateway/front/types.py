"""What a front decides on a turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gateway.service.types import Reply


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
