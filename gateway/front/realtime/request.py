"""A chat request as one out-of-band Realtime response.

Each response carries the whole history, so the model never recalls a word that was not heard.
"""

import base64
from typing import Any

from audio.resample import resample
from audio.sound import Sound
from subagents.chat.history import trim
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, Message

RATE = 24_000
PCM = {"type": "audio/pcm", "rate": RATE}


def session_update(settings: ModelSettings) -> dict[str, Any]:
    voice = {"voice": settings.voice} if settings.voice else {}
    audio = {"input": {"format": PCM, "turn_detection": None}, "output": {"format": PCM, **voice}}
    session = merged(settings.options, {"type": "realtime", "audio": audio})
    return {"type": "session.update", "session": session}


def merged(options: dict[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    """Both, at every depth. Where they clash, the front depends on its own value."""
    both = {k for k, v in ours.items() if isinstance(v, dict) and isinstance(options.get(k), dict)}
    return options | ours | {key: merged(options[key], ours[key]) for key in both}


def response_create(
    tag: str, request: ChatRequest, turn_audio: Sound | None, context_tokens: int
) -> dict[str, Any]:
    system, *messages = trim(request.messages, context_tokens)
    items = [item for message in messages for item in _items(message)]
    if turn_audio is not None:
        pcm = resample(turn_audio, RATE).samples.astype("<i2").tobytes()
        items[-1]["content"] = [{"type": "input_audio", "audio": base64.b64encode(pcm).decode()}]
    tools = [
        {
            "type": "function",
            "name": t.name,
            "description": t.description,
            "parameters": t.for_provider(),
        }
        for t in request.tools
    ]
    response = {
        "conversation": "none",
        "metadata": {"holdless": tag},
        "output_modalities": ["audio"],
        "instructions": system["content"],
        "input": items,
        "tools": tools,
        "tool_choice": request.tool_choice,
    }
    return {"type": "response.create", "event_id": tag, "response": response}


def _items(message: Message) -> list[dict[str, Any]]:
    role, text = message["role"], message.get("content")
    if role == "tool":
        return [
            {"type": "function_call_output", "call_id": message["tool_call_id"], "output": text}
        ]
    content = [{"type": "input_text" if role == "user" else "output_text", "text": text}]
    said = [{"type": "message", "role": role, "content": content}] if text else []
    calls = message.get("tool_calls", ())
    return said + [{"type": "function_call", "call_id": c["id"], **c["function"]} for c in calls]
