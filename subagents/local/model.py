"""A small model on this machine, behind the same seam as a hosted one."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from pydantic import ValidationError

from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatEvent, ChatModel, ChatRequest, TextDelta, Usage
from subagents.errors import SubagentError
from subagents.local.llama import Llama, Tally
from subagents.local.process import shared_process
from subagents.local.settings import DEFAULT_MODEL, LocalOptions


def create_local_model(settings: ModelSettings) -> ChatModel:
    try:
        options = LocalOptions.model_validate(settings.options)
    except ValidationError as error:
        fault = error.errors()[0]
        raise SubagentError(
            f"The local model's option {fault['loc'][0]} is wrong: {fault['msg'].lower()}."
        ) from error
    name = settings.model or DEFAULT_MODEL
    return LocalModel(name, Llama(shared_process(name, options)))


class LocalModel:
    def __init__(self, name: str, llama: Llama) -> None:
        self._name = name
        self._llama = llama

    async def start(self) -> None:
        await self._llama.start()

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        tally = Tally()
        async with aclosing(self._llama.write(request.messages, tally, limit=80)) as pieces:
            async for piece in pieces:
                yield TextDelta(piece)
        yield Usage(self._name, tally.read, tally.written)

    async def aclose(self) -> None:
        await self._llama.aclose()
