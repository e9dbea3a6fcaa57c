"""What the embedded front needs from a chat history, which ends with the caller's turn."""

from collections.abc import Sequence

from gateway.delegation.history import SAID_NOTHING
from subagents.chat.types import Message


def last_exchange(messages: Sequence[Message]) -> tuple[str, str]:
    """The caller's turn before this one and the agent's answer, if no tool came between."""
    if [each["role"] for each in messages[-3:]] != ["user", "assistant", "user"]:
        return "", ""
    wish, answer = messages[-3]["content"], messages[-2]["content"]
    return ("", "") if wish == SAID_NOTHING else (wish, answer)


def last_tool(messages: Sequence[Message]) -> str | None:
    calls = (call for each in reversed(messages) for call in reversed(each.get("tool_calls", ())))
    return next((call["function"]["name"] for call in calls), None)
