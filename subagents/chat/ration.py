"""Hands a model's reply on in small portions, so that a flood of it stalls no other call."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

from subagents.chat.faults import BadReply
from subagents.chat.types import ChatEvent, TextDelta, ToolNamed

MAX_REPLY_CHARACTERS = 128_000
MAX_TOOL_CALLS = 128
PORTION = 200
"""Characters that go out before the event loop has its turn."""
_EVENT_COST = 10


async def rationed(
    events: AsyncGenerator[ChatEvent, None], name: str
) -> AsyncGenerator[ChatEvent, None]:
    written = calls = since_turn = 0
    async with aclosing(events):
        async for event in events:
            written += len(event.text) if isinstance(event, TextDelta) else 0
            calls += isinstance(event, ToolNamed)
            if written > MAX_REPLY_CHARACTERS or calls > MAX_TOOL_CALLS:
                raise BadReply(f"The model {name} wrote too long a reply.")
            for portion in _portions(event):
                if since_turn >= PORTION:
                    await asyncio.sleep(0)
                    since_turn = 0
                since_turn += _EVENT_COST + (
                    len(portion.text) if isinstance(portion, TextDelta) else 0
                )
                yield portion


def _portions(event: ChatEvent) -> Iterator[ChatEvent]:
    if not isinstance(event, TextDelta) or len(event.text) <= PORTION:
        yield event
        return
    for at in range(0, len(event.text), PORTION):
        yield TextDelta(event.text[at : at + PORTION], restart=event.restart and at == 0)
