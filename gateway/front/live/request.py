"""What we send to a Live session."""

from collections.abc import Sequence
from typing import Any

from gateway.front.realtime.request import PCM, merged
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, Message

MAX_NOTE_BYTES = 900
MAX_HISTORY_BYTES = 14_000
"""The service counts tokens: 500 for an append, and 8,192 for the history."""
MAX_HISTORY_MESSAGES = 128
_OWN_ACKNOWLEDGEMENT_MS = 2000
"""By then ours has played, and the note of that calls the model's off."""
_POLICY = """
Backchannel policy: stay silent while the caller speaks.
Interruption policy: stop when the caller cuts in, and listen.
Delegation policy: you use a tool by delegating. Delegate at once, before you say anything, when \
the caller wants what one of these does, or changes or calls off such a request:
{tools}
Say commentary at once and word for word, and add nothing to it. Some things are said to the \
caller for you. A note tells you what was heard: do not repeat it or answer the note."""


def session_start(settings: ModelSettings, chat: ChatRequest) -> dict[str, Any]:
    system, *messages = chat.messages
    tools = "\n".join(f"- {tool.name}: {tool.description}" for tool in chat.tools)
    voice = {"output": {"voice": settings.voice}} if settings.voice else {}
    ours = {
        "model": settings.model,
        "instructions": f"{system['content']}\n{_POLICY.format(tools=tools)}",
        "input": _history(messages),
        "audio": {"format": PCM, **voice},
        "delegation": {"type": "client"},
    }
    usual = {"delegation": {"acknowledgement_delay_ms": _OWN_ACKNOWLEDGEMENT_MS}}
    return {"type": "session.start", "session": merged(merged(usual, settings.options), ours)}


def append(kind: str, content: str, delegation: str | None) -> dict[str, Any]:
    """`kind` is `commentary`, which the model says, or `thinking`, which it only knows."""
    content = content.encode(errors="ignore")[:MAX_NOTE_BYTES].decode(errors="ignore")
    return {"type": f"session.{kind}.append", "content": content, "delegation_id": delegation}


def _history(messages: Sequence[Message]) -> list[dict[str, Any]]:
    said = [each for each in messages if each["role"] != "tool" and each.get("content")]
    items, room = [], MAX_HISTORY_BYTES
    for message in reversed(said[-MAX_HISTORY_MESSAGES:]):
        role, text = message["role"], message["content"]
        if (room := room - len(text.encode(errors="ignore"))) < 0:
            break
        part = {"type": "input_text" if role == "user" else "output_text", "text": text}
        items.append({"type": "message", "role": role, "content": [part]})
    return items[::-1]
