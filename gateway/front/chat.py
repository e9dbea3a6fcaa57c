"""A front that writes, and leaves the speaking to a synthesiser."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from audio.sound import Sound
from gateway.delegation.role import END_CALL
from gateway.front.types import Matcher
from subagents.chat.types import ChatEvent, ChatModel, ChatRequest, TextDelta, ToolCall


class ChatFront:
    """With `replies`, a configured reply that surely fits is given without asking the model."""

    def __init__(self, model: ChatModel, replies: Matcher | None = None) -> None:
        self._model = model
        self._replies = replies

    async def reply(
        self, thought: int, request: ChatRequest, turn_audio: Sound | None
    ) -> AsyncGenerator[ChatEvent, None]:
        last = request.messages[-1]
        open_turn = last["role"] == "user" and request.tool_choice == "auto"
        if self._replies and open_turn and (reply := await self._replies.reply(last["content"])):
            yield TextDelta(reply.say)
            if reply.end_call:
                yield ToolCall("", END_CALL, {})
            return
        async with aclosing(self._model.stream(request)) as stream:
            async for event in stream:
                yield event

    async def audio(self, thought: int, sentence: str, rate: int) -> AsyncGenerator[Sound, None]:
        own_voice: tuple[Sound, ...] = ()
        for sound in own_voice:
            yield sound

    async def aclose(self) -> None:
        pass
