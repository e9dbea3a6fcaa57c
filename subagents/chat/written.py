"""What small models write into the text of a complete reply: reasoning, JSON and tool calls."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from subagents.chat.reply import BrokenArguments, new_call_id, parse_arguments
from subagents.chat.types import ToolCall

_REASONING = re.compile(
    r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)|\A(?:(?!<think>).)*?</think>", re.DOTALL
)
_NAME_BEFORE = re.compile(r"([\w.-]+)(?:>|\(|\[ARGS\])\s*$")
_MOST_OPENINGS = 50


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", text).strip()


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """The outermost JSON objects and arrays in a text, each with its offset."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    for _ in range(_MOST_OPENINGS):
        if (opening := re.compile(r"[{\[]").search(text, position)) is None:
            return
        try:
            value, position = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            position = opening.end()
        else:
            yield opening.start(), value


def written_calls(text: str, tools: Collection[str]) -> list[ToolCall]:
    """Calls of these tools that the server's parser missed."""
    calls = []
    for start, value in json_values(text):
        named = _NAME_BEFORE.search(text[max(0, start - 100) : start])
        if named and named[1] in tools:
            value = {"name": named[1], "arguments": value}
        for item in value if isinstance(value, list) else [value]:
            if call := _as_call(item, tools):
                calls.append(call)
    return calls


def _as_call(item: Any, tools: Collection[str]) -> ToolCall | None:
    if not isinstance(item, dict):
        return None
    item = item["function"] if isinstance(item.get("function"), dict) else item
    name = item.get("name")
    if not isinstance(name, str) or name not in tools:
        return None
    try:
        arguments = parse_arguments(json.dumps(item.get("arguments", item.get("parameters"))))
    except BrokenArguments:
        return None
    return ToolCall(new_call_id(), name, arguments)
