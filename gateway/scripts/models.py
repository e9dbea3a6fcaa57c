"""The models that play callers and judge, started once for a run of scripts."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import aclosing

from gateway.errors import GatewayError
from gateway.runtime.models import create_model
from gateway.scripts.model_names import chat_models
from gateway.service.faults import quoted
from gateway.service.outcome import outcome_model
from gateway.service.types import Service
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel, ChatRequest, Message, TextDelta
from subagents.errors import SubagentError

_LONGEST_REPLY = 8000


class NoReply(Exception):
    """A model gave nothing that can be used, which says nothing about the service."""


class ScriptModels:
    def __init__(self, service: Service) -> None:
        self._settings = chat_models(service)
        self._service = service
        self._models: dict[str, ChatModel] = {}
        self._outcome_reader: ChatModel | None = None

    async def start(self, names: Iterable[str]) -> None:
        for name in names:
            try:
                self._models[name] = create_model(_unplanned(self._settings[name]))
                await self._models[name].start()
            except SubagentError as error:
                raise GatewayError(f"The model {quoted(name)} did not start. {error}") from None

    async def start_outcome_reader(self) -> None:
        self._outcome_reader = create_model(outcome_model(self._service))
        await self._outcome_reader.start()

    def outcome_reader(self) -> ChatModel:
        assert self._outcome_reader
        return self._outcome_reader

    async def reply(self, name: str, messages: Sequence[Message], seconds: float) -> str:
        request, text = ChatRequest(messages, first_output_seconds=seconds, whole=True), ""
        try:
            async with (
                asyncio.timeout(seconds),
                aclosing(self._models[name].stream(request)) as events,
            ):
                async for event in events:
                    text += event.text if isinstance(event, TextDelta) else ""
                    if len(text) > _LONGEST_REPLY:
                        raise NoReply(f"Its reply ran past {_LONGEST_REPLY} characters.")
        except TimeoutError:
            raise NoReply(f"It did not reply within {seconds:g} s.") from None
        except SubagentError as error:
            raise NoReply(str(error)) from None
        return text.strip()

    async def aclose(self) -> None:
        models = filter(None, (*self._models.values(), self._outcome_reader))
        await asyncio.gather(*(model.aclose() for model in models))


def _unplanned(settings: ModelSettings) -> ModelSettings:
    """The planner for small local models would cut a transcript down to its last lines."""
    options = settings.options | ({"tool_calls": "native"} if settings.provider == "local" else {})
    fallback = [_unplanned(each) for each in settings.fallback]
    return settings.model_copy(update={"options": options, "fallback": fallback})
