"""A model's request and reply, as a developer is shown them."""

from collections.abc import Sequence
from typing import Any

from subagents.chat.types import ChatRequest, Message, ToolCall
from subagents.runs.shortening import shortened, with_texts_shortened

TEXT_CHARACTERS = 16_000
REQUEST_CHARACTERS = 64_000
_SHOWN = ("role", "content", "tool_calls", "tool_call_id")


def shown_request(request: ChatRequest) -> dict[str, Any]:
    """Of a long history, the first message and the latest ones."""
    messages = [_shown_message(message) for message in request.messages]
    sizes = [len(str(message)) for message in messages]
    left_out, size = 0, sum(sizes)
    while size > REQUEST_CHARACTERS and left_out < len(messages) - 2:
        left_out += 1
        size -= sizes[left_out]
    shown = {
        "messages": messages[:1] + messages[1 + left_out :],
        "tools": [tool.name for tool in request.tools],
        "tool_choice": request.tool_choice,
    }
    return shown | {"messages_left_out": left_out} if left_out else shown


def shown_reply(text: str, calls: Sequence[ToolCall], fault: str = "") -> dict[str, Any]:
    made = [{"name": call.name, "arguments": call.arguments} for call in calls]
    shown = {
        "text": shortened(text, TEXT_CHARACTERS),
        "tool_calls": with_texts_shortened(made, TEXT_CHARACTERS),
    }
    return shown | {"fault": fault} if fault else shown


def _shown_message(message: Message) -> Any:
    known = {key: message[key] for key in _SHOWN if key in message}
    return with_texts_shortened(known, TEXT_CHARACTERS)
