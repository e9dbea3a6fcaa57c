"""A LiveKit plugin's language model, as a chat model."""

import json
from collections.abc import AsyncGenerator, Sequence
from typing import Any

from livekit.agents import APIConnectOptions, APIError, llm

from audio.plugins import create_plugin, hide_secrets
from subagents.chat.settings import ModelSettings
from subagents.chat.types import (
    ChatEvent,
    ChatRequest,
    Message,
    TextDelta,
    ToolCall,
    ToolNamed,
    ToolSchema,
    Usage,
)
from subagents.errors import ModelError

# Retries and deadlines are applied around every provider alike.
_ONE_ATTEMPT = APIConnectOptions(max_retry=0, timeout=120)


class PluginModel:
    def __init__(self, settings: ModelSettings) -> None:
        named = {"model": settings.model, "base_url": settings.base_url}
        self._options: dict[str, Any] = {**named, "api_key": settings.api_key, **settings.options}
        self._name = settings.model or settings.provider
        self._model: llm.LLM[Any] = create_plugin(settings.provider, "LLM", self._options)

    async def start(self) -> None:
        self._model.prewarm()

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        choice: dict[str, Any] = {"tool_choice": request.tool_choice} if request.tools else {}
        try:
            async with self._model.chat(
                chat_ctx=_context(request.messages),
                tools=[_tool(schema) for schema in request.tools],
                conn_options=_ONE_ATTEMPT,
                **choice,
            ) as chunks:
                async for chunk in chunks:
                    for event in self._events(chunk):
                        yield event
        except APIError as error:
            reason = hide_secrets(error.message, self._options).rstrip(".")
            raise ModelError(f"The model {self._name} failed: {reason}.") from None

    async def aclose(self) -> None:
        await self._model.aclose()

    def _events(self, chunk: llm.ChatChunk) -> list[ChatEvent]:
        events: list[ChatEvent] = []
        if chunk.delta is not None and chunk.delta.content:
            events.append(TextDelta(chunk.delta.content))
        for call in chunk.delta.tool_calls if chunk.delta else ():
            extra = {"extra_content": call.extra} if call.extra else {}
            arguments = self._arguments(call.arguments)
            events += [ToolNamed(call.name), ToolCall(call.call_id, call.name, arguments, extra)]
        if chunk.usage is not None:
            usage = chunk.usage
            events.append(Usage(self._name, usage.prompt_tokens, usage.completion_tokens))
        return events

    def _arguments(self, text: str) -> dict[str, Any]:
        try:
            arguments = json.loads(text or "{}")
        except ValueError:
            arguments = None
        if not isinstance(arguments, dict):
            raise ModelError(f"The model {self._name} gave a tool arguments that are not JSON.")
        return arguments


def _tool(schema: ToolSchema) -> llm.Tool:
    async def run_elsewhere(raw_arguments: dict[str, object]) -> None:
        """The plugin only reads the schema."""

    described = {"description": schema.description, "parameters": schema.parameters}
    return llm.function_tool(run_elsewhere, raw_schema={"name": schema.name, **described})


def _context(messages: Sequence[Message]) -> llm.ChatContext:
    items: list[llm.ChatItem] = []
    names: dict[str, str] = {}
    for number, message in enumerate(messages):
        if message["role"] == "tool":
            call_id, output = message["tool_call_id"], message["content"]
            items.append(
                llm.FunctionCallOutput(
                    call_id=call_id, name=names[call_id], output=output, is_error=False
                )
            )
            continue
        # LiveKit puts the items of one message back together by the id before the slash.
        if text := message.get("content"):
            items.append(llm.ChatMessage(id=f"m{number}", role=message["role"], content=[text]))
        for position, call in enumerate(message.get("tool_calls", ())):
            names[call["id"]] = call["function"]["name"]
            items.append(
                llm.FunctionCall(
                    id=f"m{number}/fnc_{position}",
                    call_id=call["id"],
                    extra=call.get("extra_content", {}),
                    **call["function"],
                )
            )
    return llm.ChatContext(items)
