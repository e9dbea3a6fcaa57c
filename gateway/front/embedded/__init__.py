"""A front that needs no chat model: the `examples` match makes every decision."""

from collections import Counter
from collections.abc import AsyncGenerator, Callable, Sequence

from audio.sound import Sound
from gateway.delegation.actions import AskFront
from gateway.delegation.events import Configured
from gateway.front.embedded.decisions import Decider
from gateway.front.matcher import create_reader
from gateway.front.matcher.scores import Label
from gateway.front.types import Front, FrontEvent
from gateway.service.types import Speaker
from subagents.catalog import AgentTarget, Tool
from subagents.chat.types import ToolSchema
from subagents.documents.search import open_search
from subagents.documents.types import DocumentsTarget
from subagents.local.actions import questions_about, requests_for
from subagents.local.embedding import in_background

MAX_TOOLS_BEHIND = 30


async def create_embedded_front(
    speaker: Speaker,
    tools: Sequence[Tool],
    tools_of: Callable[[str], Sequence[Tool]] = lambda _: (),
) -> Front:
    """`tools_of` gives a subagent's own tools, whose descriptions also lead to that subagent."""
    behind = {tool.name: _tools_behind(tool, tools_of) for tool in tools}
    language = speaker.language
    requests = {
        name: dict.fromkeys(text for each in own for text in requests_for(each, language))
        for name, own in behind.items()
    }
    counts = Counter(text for texts in requests.values() for text in texts)
    unanswered = [
        text
        for own in behind.values()
        for each in own
        for text in questions_about(each, language)
        if text not in counts
    ]
    more = {
        Label("tool", tool.name): (
            tool.description or tool.name,
            *(text for text in requests[tool.name] if counts[text] == 1),
            *(unanswered if isinstance(tool.target, DocumentsTarget) else ()),
        )
        for tool in tools
    }
    searches = {
        tool.name: await open_search(tool.target)
        for tool in tools
        if isinstance(tool.target, DocumentsTarget)
    }
    return EmbeddedFront(Decider(speaker, tools, await create_reader(speaker, more), searches))


def _tools_behind(tool: Tool, tools_of: Callable[[str], Sequence[Tool]]) -> list[ToolSchema]:
    own = tools_of(tool.target.agent) if isinstance(tool.target, AgentTarget) else ()
    return [
        ToolSchema(each.name, each.description, each.parameters, each.rules.read_only)
        for each in own[:MAX_TOOLS_BEHIND]
    ]


class EmbeddedFront(Front):
    """Keeps nothing between turns, so one serves all of a speaker's calls."""

    def __init__(self, decider: Decider) -> None:
        self._decider = decider

    async def reply(
        self, ask: AskFront, turn_audio: Sound | None
    ) -> AsyncGenerator[FrontEvent, None]:
        for step in await in_background(lambda: self._decider.decide(ask.request, ask.facts)):
            yield Configured(step) if isinstance(step, str) else step
