"""A request as chat completions and the Responses API spell it."""

from collections.abc import Iterator
from typing import Any

from subagents.chat.dialect import Dialect
from subagents.chat.reply import KEPT
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, Message

Body = dict[str, Any]

_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
"""What Google documents for a call that Gemini did not make."""
_NO_REASONING = " "  # Kimi refuses an empty string.
_RENAMED = ("max_tokens", "max_completion_tokens")
_NESTED = {"reasoning_effort": ("reasoning", "effort"), "verbosity": ("text", "verbosity")}


def body_for(request: ChatRequest, settings: ModelSettings, dialect: Dialect, mark: str) -> Body:
    """Of what was kept with the history's calls, only that with this server's `mark` goes out."""
    own = mark if dialect.takes_kept else ""
    body: Body = {"model": settings.model, "stream": True, "reasoning_effort": dialect.effort}
    tools: list[Body] = [
        {"name": tool.name, "description": tool.description, "parameters": tool.for_provider()}
        for tool in request.tools
    ]
    if dialect.api == "chat":
        body |= {"stream_options": {"include_usage": True}, **settings.options}
        body["messages"] = [_message(each, dialect, own) for each in request.messages]
        tools = [{"type": "function", "function": tool} for tool in tools]
        if not body["stream"]:
            del body["stream_options"]
    else:
        body |= {"store": False, "include": ["reasoning.encrypted_content"], **settings.options}
        _respell_options(body)
        body["input"] = [item for each in request.messages for item in _items(each, own)]
        # Left out, `strict` would make every optional argument a required one.
        tools = [{"type": "function", "strict": False, **tool} for tool in tools]
    if tools and (dialect.takes_choice or request.tool_choice != "none"):
        body["tools"] = tools
        if dialect.takes_choice and request.tool_choice != "auto":
            body["tool_choice"] = request.tool_choice
    else:
        body.pop("parallel_tool_calls", None)
    return {k: v for k, v in body.items() if v is not None and k not in dialect.omitted}


def _kept(call: Message, mark: str) -> Body:
    kept = call.get(KEPT) or {}
    return kept if mark and kept.get("by") == mark else {}


def _message(message: Message, dialect: Dialect, mark: str) -> Message:
    if message["role"] != "assistant":
        return message
    spelled = dict(message)
    calls = message.get("tool_calls") or ()
    if calls:
        spelled["tool_calls"] = [
            {
                **_kept(call, mark).get("fields", {}),
                **{key: call[key] for key in ("id", "type", "function")},
            }
            for call in calls
        ]
        if dialect.signs_calls:
            spelled["tool_calls"][0].setdefault("extra_content", _UNSIGNED)
    reasoning = "".join(_kept(call, mark).get("reasoning", "") for call in calls)
    if dialect.reasoning_content == "always" or (reasoning and dialect.reasoning_content == "own"):
        spelled["reasoning_content"] = reasoning or _NO_REASONING
    return spelled


def _items(message: Message, mark: str) -> Iterator[Body]:
    if message["role"] == "tool":
        call_id = message["tool_call_id"]
        yield {"type": "function_call_output", "call_id": call_id, "output": message["content"]}
    elif message.get("content"):
        yield {"role": message["role"], "content": message["content"]}
    for call in message.get("tool_calls") or ():
        kept = _kept(call, mark)
        yield from kept.get("items", ())
        item = {"type": "function_call", "call_id": call["id"], **call["function"]}
        # With its item's id, a call is refused unless its reasoning comes before it.
        yield (item | {"id": kept["id"]}) if kept.get("id") else item


def _respell_options(body: Body) -> None:
    """Options that were written for chat completions go on working."""
    for name in _RENAMED:
        if name in body:
            body.setdefault("max_output_tokens", body.pop(name))
    for name, (section, key) in _NESTED.items():
        if (value := body.pop(name, None)) is not None and body.get(section, {}) is not None:
            body[section] = {key: value, **body.get(section, {})}
