"""A front that needs no chat model: the `examples` match makes every decision."""

from collections.abc import AsyncGenerator, Sequence
from uuid import uuid4

from gateway.front.embedded.decisions import Call, Decider
from gateway.front.matcher import create_reader
from gateway.front.matcher.scores import Label
from gateway.service.types import Speaker
from subagents.catalog import Tool
from subagents.chat.types import ChatEvent, ChatModel, ChatRequest, TextDelta, ToolCall, ToolNamed
from subagents.local.embedding import in_background


def create_embedded_front(speaker: Speaker, tools: Sequence[Tool]) -> ChatModel:
    return EmbeddedFront(speaker, tools)


class EmbeddedFront:
    """Keeps nothing between turns, so one serves all of a speaker's calls."""

    def __init__(self, speaker: Speaker, tools: Sequence[Tool]) -> None:
        self._speaker = speaker
        self._tools = tools
        self._decider: Decider | None = None

    async def start(self) -> None:
        await self._load()

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        decider = await self._load()
        for step in await in_background(lambda: decider.decide(request)):
            if isinstance(step, Call):
                yield ToolNamed(step.name)
                yield ToolCall(f"call_{uuid4().hex[:12]}", step.name, step.arguments)
            else:
                yield TextDelta(f"{step} ")

    async def aclose(self) -> None:
        self._decider = None

    async def _load(self) -> Decider:
        if self._decider is None:
            described = {
                Label("tool", tool.name): tool.description or tool.name for tool in self._tools
            }
            reader = await create_reader(self._speaker, described)
            self._decider = Decider(self._speaker, self._tools, reader)
        return self._decider
