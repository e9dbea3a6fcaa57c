"""A front that writes, and leaves the speaking to a synthesiser."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from audio.sound import Sound
from gateway.delegation.actions import AskFront
from gateway.delegation.events import Configured, Matched
from gateway.delegation.role import END_CALL
from gateway.front.types import Front, FrontEvent, Matcher
from subagents.chat.types import ChatModel, ToolCall


class ChatFront(Front):
    """With `replies`, a configured reply that surely fits is given without asking the model."""

    def __init__(self, model: ChatModel, replies: Matcher | None = None) -> None:
        self._model = model
        self._replies = replies

    async def reply(
        self, ask: AskFront, turn_audio: Sound | None
    ) -> AsyncGenerator[FrontEvent, None]:
        open_turn = not ask.facts.results and ask.request.tool_choice == "auto"
        if self._replies and open_turn and (reply := await self._replies.reply(ask.facts.text)):
            yield Matched("reply", reply.examples[0], sure=True, text=ask.facts.text)
            yield Configured(reply.say)
            if reply.end_call:
                yield ToolCall("", END_CALL, {})
            return
        async with aclosing(self._model.stream(ask.request)) as stream:
            async for event in stream:
                yield event
