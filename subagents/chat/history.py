"""Histories that the strictest server accepts."""

import json
from collections.abc import Sequence
from dataclasses import replace

from subagents.chat.types import ChatRequest, Message, ToolCall

_CHARACTERS_PER_TOKEN = 3.5
_TOKENS_PER_MESSAGE = 4
_SHORTEST_CLIP = 200
_CLIPPED = " [cut short]"


def assistant_message(text: str, calls: Sequence[ToolCall] = ()) -> Message:
    if not calls:
        return {"role": "assistant", "content": text}
    spelled = [
        {
            **call.extra,
            "id": call.id,
            "type": "function",
            "function": {
                "name": call.name,
                "arguments": json.dumps(call.arguments, ensure_ascii=False),
            },
        }
        for call in calls
    ]
    return {"role": "assistant", "content": text or None, "tool_calls": spelled}


def tool_message(call: ToolCall, result: str) -> Message:
    return {"role": "tool", "tool_call_id": call.id, "content": result}


def trial(request: ChatRequest) -> ChatRequest:
    """An agent's instructions and tools, with a greeting in place of a conversation."""
    system = [message for message in request.messages if message["role"] == "system"]
    messages = [*system, {"role": "user", "content": "Hello."}]
    return replace(request, messages=messages, whole=False, first_output_seconds=None)


def count_tokens(text: str) -> int:
    """An estimate on the high side: the server's tokenizer is unknown."""
    return int(len(text.encode(errors="replace")) / _CHARACTERS_PER_TOKEN)


def size(messages: Sequence[Message]) -> int:
    """Without what a call keeps for its server: encrypted reasoning says nothing of its tokens."""
    return sum(
        _TOKENS_PER_MESSAGE * (1 + len(calls := message.get("tool_calls") or ()))
        + count_tokens(f"{message.get('content') or ''}{''.join(map(_spelled, calls))}")
        for message in messages
    )


def _spelled(call: Message) -> str:
    return f"{call['id']}{call['function']}"


def trim(messages: Sequence[Message], max_tokens: int) -> list[Message]:
    """Drop the oldest turns until the history fits. A tool call goes with its results.

    The system message and the last user message always stay. If the last turn is itself too long,
    its longest tool results are cut short, and then its oldest tool calls are dropped.
    """
    excess = size(messages) - max_tokens
    if excess <= 0:
        return list(messages)
    system = [message for message in messages[:1] if message["role"] == "system"]
    turns = _split(messages[len(system) :], before=("user",))
    while len(turns) > 1 and excess > 0:
        excess -= size(turns.pop(0))
    kept = [message for turn in turns for message in turn]
    return system + (kept if excess <= 0 else _shorten(kept, max_tokens - size(system)))


def _split(messages: Sequence[Message], before: tuple[str, ...]) -> list[list[Message]]:
    groups: list[list[Message]] = []
    for message in messages:
        if not groups or message["role"] in before:
            groups.append([])
        groups[-1].append(message)
    return groups


def _shorten(turn: list[Message], max_tokens: int) -> list[Message]:
    limit = int(max_tokens * _CHARACTERS_PER_TOKEN)
    while size(turn) > max_tokens and limit > _SHORTEST_CLIP:
        limit = max(_SHORTEST_CLIP, limit * 3 // 4)
        turn = [_clip(message, limit) for message in turn]
    steps = _split(turn, before=("user", "assistant"))
    excess = size(turn) - max_tokens
    while len(steps) > 2 and excess > 0:
        excess -= size(steps.pop(1))
    return [message for step in steps for message in step]


def _clip(message: Message, limit: int) -> Message:
    content = message.get("content")
    if message["role"] != "tool" or not isinstance(content, str) or len(content) <= limit:
        return message
    return {**message, "content": content[: limit - len(_CLIPPED)] + _CLIPPED}
