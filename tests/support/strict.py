"""Stand-ins that hold a history to the rules of the strictest chat servers."""

import json
from collections.abc import Sequence

from gateway.loadtest.standins.chat import ChatStandIn, Prompt
from gateway.loadtest.standins.server import StandIns
from gateway.loadtest.standins.steps import HttpError
from subagents.chat.types import Message


class StrictChat(ChatStandIn):
    def __init__(self, keep):
        super().__init__(keep)
        self.strict = True
        self.refusals = []
        """Why each invalid history was one. It is refused only when `strict`."""

    async def handle(self, request):
        prompt = Prompt(await request.json())
        if fault := history_fault(prompt.messages):
            self.refusals.append(fault)
            if self.strict:
                self.prompts.append(prompt)
                return HttpError(400, message=fault).response()
        return await super().handle(request)


class StrictStandIns(StandIns):
    chat_class = StrictChat


def history_fault(messages: Sequence[Message]) -> str | None:
    """Why a strict server would refuse these messages, if it would."""
    awaited: set[str] = set()
    seen: set[str] = set()
    for index, message in enumerate(messages):
        role = message.get("role")
        if role == "tool":
            if message.get("tool_call_id") not in awaited:
                return f"Message {index} is the result of no open tool call."
            awaited.remove(message["tool_call_id"])
        elif awaited:
            return f"Message {index} comes before the result of tool call {min(awaited)}."
        if fault := _message_fault(message, index):
            return f"Message {index} {fault}."
        for call in message.get("tool_calls") or ():
            if not call.get("id") or call["id"] in seen:
                return f"Message {index} has a tool call whose id is missing or used before."
            seen.add(call["id"])
            awaited.add(call["id"])
    if awaited:
        return f"Tool call {min(awaited)} has no result."
    if not any(message.get("role") == "user" for message in messages):
        return "There is no user message."
    return None


def _message_fault(message: Message, index: int) -> str | None:
    role, calls = message.get("role"), message.get("tool_calls")
    if role not in ("system", "developer", "user", "assistant", "tool"):
        return f"has the unknown role {role!r}"
    if role in ("system", "developer") and index:
        return "is a system message that is not the first"
    if calls == []:
        return "has an empty list of tool calls"
    if not calls and not message.get("content") and (role != "tool" or "content" not in message):
        return "has no content"
    if not all(_is_json_object(call.get("function", {}).get("arguments")) for call in calls or ()):
        return "has tool arguments that are not a JSON object in a string"
    return None


def _is_json_object(text: object) -> bool:
    try:
        return isinstance(text, str) and isinstance(json.loads(text), dict)
    except ValueError:
        return False
