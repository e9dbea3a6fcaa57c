"""A front that needs no chat model: the `examples` match makes every decision."""

from collections.abc import AsyncGenerator, Sequence

from audio.sound import Sound
from gateway.delegation.actions import AskFront
from gateway.delegation.events import Configured
from gateway.front.embedded.decisions import Decider
from gateway.front.matcher import create_reader
from gateway.front.matcher.scores import Label
from gateway.front.types import Front, FrontEvent
from gateway.service.types import Speaker
from subagents.catalog import Tool
from subagents.local.embedding import in_background


async def create_embedded_front(speaker: Speaker, tools: Sequence[Tool]) -> Front:
    described = {Label("tool", tool.name): tool.description or tool.name for tool in tools}
    return EmbeddedFront(Decider(speaker, tools, await create_reader(speaker, described)))


class EmbeddedFront(Front):
    """Keeps nothing between turns, so one serves all of a speaker's calls."""

    def __init__(self, decider: Decider) -> None:
        self._decider = decider

    async def reply(
        self, ask: AskFront, turn_audio: Sound | None
    ) -> AsyncGenerator[FrontEvent, None]:
        for step in await in_background(lambda: self._decider.decide(ask.request, ask.facts)):
            yield Configured(step) if isinstance(step, str) else step
