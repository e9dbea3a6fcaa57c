"""A local model that writes its own tool calls, from the same messages as a hosted one."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from subagents.chat.bodies import chat_message
from subagents.chat.dialect import Dialect
from subagents.chat.faults import BadReply
from subagents.chat.llama_cpp import fit_to_template
from subagents.chat.reply import BrokenArguments, ReplyParser
from subagents.chat.types import ChatEvent, ChatRequest
from subagents.local.llama import Llama
from subagents.local.settings import LocalOptions

_FEWEST_PARAMETERS = 3e9
_LONGEST_REPLY = 1024


class NativeModel:
    def __init__(self, name: str, llama: Llama, options: LocalOptions) -> None:
        self._name = name
        self._llama = llama
        self._options = options

    async def is_chosen(self) -> bool:
        """Smaller models invent arguments, even those whose template knows tools."""
        if self._options.tool_calls != "auto":
            return self._options.tool_calls == "native"
        facts = await self._llama.facts()
        return facts.abilities["supports_tools"] and facts.parameters >= _FEWEST_PARAMETERS

    async def warm(self, request: ChatRequest) -> None:
        body = await self._body(request)
        if body["messages"][-1]["role"] != "user":  # Some templates refuse a prompt with none.
            body["messages"].append({"role": "user", "content": ""})
        await self._llama.read_ahead(**body)

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        used_ids = [message.get("tool_call_id", "") for message in request.messages]
        parser = ReplyParser(self._name, {tool.name for tool in request.tools}, used_ids)
        async with aclosing(self._llama.chunks(await self._body(request))) as chunks:
            async for chunk in chunks:
                for event in parser.feed(chunk):
                    yield event
        try:
            calls = parser.calls()
        except BrokenArguments:
            raise BadReply("The local model wrote a tool call that is not valid JSON.") from None
        for call in calls:
            yield call
        if parser.usage is not None:
            yield parser.usage

    async def _body(self, request: ChatRequest) -> dict[str, Any]:
        body: dict[str, Any] = {
            "messages": [chat_message(each, Dialect()) for each in request.messages],
            "stream_options": {"include_usage": True},
        }
        if self._options.reasoning:  # It keeps its own temperature, as greedy reasoning loops.
            body["chat_template_kwargs"] = {"enable_thinking": True}
        else:
            body |= {"temperature": 0, "max_tokens": _LONGEST_REPLY}
        if request.tools:
            body["tool_choice"] = request.tool_choice
            body["tools"] = [
                {
                    "type": "function",
                    "function": {
                        "name": tool.name,
                        "description": tool.description,
                        "parameters": tool.parameters,
                    },
                }
                for tool in request.tools
            ]
        return fit_to_template(body, (await self._llama.facts()).abilities)
