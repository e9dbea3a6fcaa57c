"""A local model that writes its own tool calls, from the same messages as a hosted one."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from subagents.chat.bodies import Body, body_for
from subagents.chat.dialect import Dialect
from subagents.chat.faults import BadReply
from subagents.chat.history import trial
from subagents.chat.llama_cpp import fit_to_template
from subagents.chat.reply import BrokenArguments, ReplyParser
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatEvent, ChatRequest
from subagents.local.llama import Llama
from subagents.local.settings import LocalOptions

_FEWEST_PARAMETERS = 3e9
_PLAIN: Body = {"temperature": 0, "max_tokens": 1024}
# At the model's own temperature, since greedy reasoning goes round in circles.
_REASONING: Body = {"chat_template_kwargs": {"enable_thinking": True}}


class NativeModel:
    def __init__(self, name: str, llama: Llama, options: LocalOptions) -> None:
        self._name = name
        self._llama = llama
        self._tool_calls = options.tool_calls
        self._settings = ModelSettings(
            model=name, options=_REASONING if options.reasoning else _PLAIN
        )

    async def is_chosen(self) -> bool:
        """Smaller models invent arguments, even those whose template knows tools."""
        if self._tool_calls != "auto":
            return self._tool_calls == "native"
        facts = await self._llama.facts()
        return facts.abilities["supports_tools"] and facts.parameters >= _FEWEST_PARAMETERS

    async def warm(self, request: ChatRequest) -> None:
        await self._llama.read_ahead(**await self._body(trial(request)))

    async def stream(self, request: ChatRequest) -> AsyncGenerator[ChatEvent, None]:
        used_ids = [message.get("tool_call_id", "") for message in request.messages]
        tools = {tool.name for tool in request.tools}
        parser = ReplyParser(self._name, tools, used_ids, mark=self._name)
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

    async def _body(self, request: ChatRequest) -> Body:
        body = body_for(request, self._settings, Dialect(), self._name)
        return fit_to_template(body, (await self._llama.facts()).abilities)
