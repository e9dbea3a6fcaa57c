"""What the embedded front needs from a chat history, which ends with the caller's turn."""

from collections.abc import Iterator, Sequence

from gateway.delegation.history import SAID_NOTHING
from subagents.chat.types import Message


def last_exchange(messages: Sequence[Message]) -> tuple[str, str]:
    """The caller's turn before this one and the agent's answer, if no tool came between."""
    if [each["role"] for each in messages[-3:]] != ["user", "assistant", "user"]:
        return "", ""
    wish, answer = messages[-3]["content"], messages[-2]["content"]
    return ("", "") if wish == SAID_NOTHING else (wish, answer)


def last_words(messages: Sequence[Message]) -> str:
    """What the agent said before the caller's turn."""
    said = (each.get("content") for each in reversed(messages) if each["role"] == "assistant")
    return next(filter(None, said), "")


def tools_used(messages: Sequence[Message]) -> Iterator[str]:
    """The latest first."""
    calls = (call for each in reversed(messages) for call in reversed(each.get("tool_calls", ())))
    return (call["function"]["name"] for call in calls)
