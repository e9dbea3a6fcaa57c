"""What the embedded front needs from a chat history, which ends with the caller's turn."""

from collections.abc import Callable, Iterator, Sequence

from gateway.delegation.history import SAID_NOTHING
from subagents.chat.types import Message
from subagents.local.steps import json_object

_MOST_QUESTIONS = 3


def last_exchange(messages: Sequence[Message]) -> tuple[str, str]:
    """The caller's turn before this one and the agent's answer, if no tool came between."""
    if [each["role"] for each in messages[-3:]] != ["user", "assistant", "user"]:
        return "", ""
    wish, answer = messages[-3]["content"], messages[-2]["content"]
    return ("", "") if wish == SAID_NOTHING else (wish, answer)


def unserved_wish(messages: Sequence[Message], clarifies: Callable[[str], bool]) -> str:
    """What the caller first asked for, if the agent has since only asked what it is about."""
    first = ""
    for end in range(len(messages), len(messages) - 2 * _MOST_QUESTIONS, -2):
        wish, answer = last_exchange(messages[: max(end, 0)])
        if not (wish and clarifies(answer)):
            break
        first = wish
    return first


def last_words(messages: Sequence[Message]) -> str:
    """What the agent said before the caller's turn."""
    said = (each.get("content") for each in reversed(messages) if each["role"] == "assistant")
    return next(filter(None, said), "")


def last_request(messages: Sequence[Message]) -> str:
    """The words that the latest tool call was given."""
    calls = [call for each in messages for call in each.get("tool_calls", ())]
    return str(json_object(calls[-1]["function"]["arguments"]).get("request", "")) if calls else ""


def tools_used(messages: Sequence[Message]) -> Iterator[str]:
    """The latest first."""
    calls = (call for each in reversed(messages) for call in reversed(each.get("tool_calls", ())))
    return (call["function"]["name"] for call in calls)
