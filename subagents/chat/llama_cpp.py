"""What a model's chat template on llama.cpp leaves out of a prompt, put back as text.

The server drops it without a word. A model that cannot see its own earlier calls takes their
results for the caller's words, and stops calling tools.
"""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import aiohttp

from subagents.chat.server import Server
from subagents.chat.types import Message

_PROBE_SECONDS = 5.0
_HOW_TO_CALL = (
    "Your tools:\n{}\nTo call one, reply with only "
    '<tool_call>{{"name": NAME, "arguments": {{...}}}}</tool_call>'
)


async def template_abilities(server: Server) -> dict[str, bool]:
    """Empty if the server does not tell, as behind a proxy that passes on only `/v1`."""
    with suppress(aiohttp.ClientError, TimeoutError, ValueError, TypeError, KeyError):
        async with asyncio.timeout(_PROBE_SECONDS), server.send("GET", "../props") as response:
            return dict((await response.json())["chat_template_caps"])
    return {}


def fit_to_template(body: dict[str, Any], abilities: Mapping[str, bool]) -> dict[str, Any]:
    """A request for chat completions. `abilities` is the server's `chat_template_caps`."""
    messages = body["messages"]
    if not abilities.get("supports_tool_calls", True):
        messages = _with_written_calls(messages)
        if body.get("tools") and body.get("tool_choice") == "required":
            # The server ignores it for such a template, and takes a grammar only with `none`.
            body = {**body, "tool_choice": "none", "grammar": _one_call_of(body["tools"])}
    if body.get("tools") and not abilities.get("supports_tools", True):
        listed = "\n".join(_json(tool["function"]) for tool in body["tools"])
        system = [each for each in messages[:1] if each["role"] == "system"]
        parts = [*(each["content"] for each in system), _HOW_TO_CALL.format(listed)]
        messages = [{"role": "system", "content": "\n\n".join(parts)}, *messages[len(system) :]]
    return {**body, "messages": messages}


def _with_written_calls(messages: list[Message]) -> list[Message]:
    written: list[Message] = []
    for message in messages:
        role, parts = message["role"], [message.get("content")]
        if role == "tool":
            role, parts = "user", [f"<tool_response>\n{message['content']}\n</tool_response>"]
        for call in message.get("tool_calls") or ():
            name, arguments = _json(call["function"]["name"]), call["function"]["arguments"]
            parts.append(f'<tool_call>\n{{"name": {name}, "arguments": {arguments}}}\n</tool_call>')
        if written and written[-1]["role"] == role:
            parts.insert(0, written.pop()["content"])
        written.append({"role": role, "content": "\n".join(filter(None, parts))})
    return written


def _one_call_of(tools: list[dict[str, Any]]) -> str:
    names = " | ".join(_json(_json(tool["function"]["name"])) for tool in tools)
    return rf'root ::= "\n"? "<tool_call>\n{{\"name\": " ({names}) [^<]+ "</tool_call>"'


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
