"""A LiveKit plugin's language model, as a chat model."""

import asyncio
import json
import logging
import re
import uuid
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any

from livekit.agents import APIConnectOptions, APIError, APIStatusError, llm

from audio.plugins.plugin import Plugin
from holdless.web import retry_after
from subagents.chat.faults import BadReply, BadRequest, PassingFault
from subagents.chat.server import fault_for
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
_PROBE_SECONDS = 10
_PROBE = ChatRequest(
    [{"role": "user", "content": "Hello."}],
    [ToolSchema("wait", "Does nothing.", {"type": "object", "properties": {}})],
)
_GO_ON: Message = {"role": "user", "content": "."}
_UNSIGNED = re.compile("signature|thinking", re.IGNORECASE)

logger = logging.getLogger(__name__)


class PluginModel:
    def __init__(self, settings: ModelSettings) -> None:
        options = settings.model_dump(include={"model", "base_url", "api_key"}) | settings.options
        self._name = settings.model or settings.provider
        self._plugin = Plugin(settings.provider, "LLM", options)
        # A plugin's own socket needs the HTTP session of a LiveKit job.
        self._model: llm.LLM[Any] = self._plugin.create(use_websocket=False)

    async def start(self) -> None:
        """Begin a short reply, the only trial of the key and the model that every plugin allows.

        `prewarm` hides faults, and Google's goes to Google whatever the options name.
        """
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PROBE_SECONDS), aclosing(self._ask(_PROBE)) as events:
                    await anext(events, None)
        except APIError as error:
            fault = self._fault(error)
            if not (isinstance(error, APIStatusError) and isinstance(fault, PassingFault)):
                raise fault from None
            logger.warning("%s", fault)

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        # The latest Claude models refuse a history that ends with their own words.
        new_turn = request.messages[-1]["role"] == "assistant"
        while True:
            try:
                async with aclosing(self._ask(request, new_turn=new_turn)) as events:
                    async for event in events:
                        yield event
                return
            except APIError as error:
                fault = self._fault(error)
                # A plugin has signatures only for the tool calls that it made in this process.
                # They are demanded only within the current turn.
                if new_turn or not (isinstance(fault, BadRequest) and _UNSIGNED.search(str(fault))):
                    raise fault from None
                new_turn = True

    async def aclose(self) -> None:
        await self._plugin.aclose()

    async def _ask(
        self, request: ChatRequest, *, new_turn: bool = False
    ) -> AsyncGenerator[ChatEvent, None]:
        choice: dict[str, Any] = {"tool_choice": request.tool_choice} if request.tools else {}
        usage = None
        async with self._model.chat(
            chat_ctx=_context([*request.messages, _GO_ON] if new_turn else request.messages),
            tools=[_tool(schema) for schema in request.tools],
            conn_options=_ONE_ATTEMPT,
            **choice,
        ) as chunks:
            async for chunk in chunks:
                usage = chunk.usage or usage  # Gemini repeats its running total.
                # A chunk with nothing in it shows that the model is at work.
                for event in self._events(chunk.delta or llm.ChoiceDelta()) or [TextDelta("")]:
                    yield event
        if usage is not None:
            # Gemini counts its thoughts only in the total.
            output = max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens)
            reasoning = usage.reasoning_tokens or output - usage.completion_tokens
            yield Usage(
                self._name, usage.prompt_tokens, output, usage.prompt_cached_tokens, reasoning
            )

    def _events(self, delta: llm.ChoiceDelta) -> list[ChatEvent]:
        events: list[ChatEvent] = [TextDelta(delta.content)] if delta.content else []
        for call in delta.tool_calls:
            extra = {"extra_content": call.extra} if call.extra else {}
            # A call without arguments has none, or `null`.
            arguments = {} if call.arguments in ("", "null") else _parsed(call.arguments)
            if not isinstance(arguments, dict):
                raise BadReply(f"The model {self._name} gave a tool arguments that are not JSON.")
            events += [ToolNamed(call.name), ToolCall(call.call_id, call.name, arguments, extra)]
        return events

    def _fault(self, error: APIError) -> ModelError:
        message = f"The model {self._name} failed: {self._plugin.reason(error)}."
        status = error.status_code if isinstance(error, APIStatusError) else 500
        if status < 0:  # It answered, with a reply that was empty or blocked.
            return BadReply(message)
        response = getattr(error.__cause__, "response", None)
        wait = None if response is None else retry_after(response)
        # An error inside a stream comes with the status 200.
        return fault_for(status if status >= 400 else 500, message, message, wait)


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)


def _tool(schema: ToolSchema) -> llm.Tool:
    async def run_elsewhere(raw_arguments: dict[str, object]) -> None:
        """The plugin only reads the schema."""

    described = {"description": schema.description, "parameters": schema.for_provider()}
    return llm.function_tool(run_elsewhere, raw_schema={"name": schema.name, **described})


def _context(messages: Sequence[Message]) -> llm.ChatContext:
    items: list[llm.ChatItem] = []
    names: dict[str, str] = {}
    for message in messages:
        if message["role"] == "tool":
            call_id, output = message["tool_call_id"], message["content"]
            if output.lstrip().startswith("[") and _parsed(output) is not None:
                # LiveKit would send a JSON array to Anthropic as content blocks.
                output = f'{{"result": {output}}}'
            items.append(
                llm.FunctionCallOutput(
                    call_id=call_id, name=names[call_id], output=output, is_error=False
                )
            )
            continue
        # LiveKit puts the items of one message back together by the id before the slash.
        # It is new each time, or a plugin could chain one caller's request to another's reply.
        key = uuid.uuid4().hex
        if (text := message.get("content") or "").strip():
            items.append(llm.ChatMessage(id=key, role=message["role"], content=[text]))
        for position, call in enumerate(message.get("tool_calls", ())):
            names[call["id"]] = call["function"]["name"]
            items.append(
                llm.FunctionCall(
                    id=f"{key}/fnc_{position}",
                    call_id=call["id"],
                    extra=call.get("extra_content", {}),
                    **call["function"],
                )
            )
    return llm.ChatContext(items)
