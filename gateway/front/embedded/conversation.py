"""What the embedded front needs from a chat history."""

from collections.abc import Sequence

from gateway.language.structured import read_out
from subagents.chat.types import Message


class Conversation:
    def __init__(self, messages: Sequence[Message]) -> None:
        self._messages = messages
        self._turns = [index for index, each in enumerate(messages) if each["role"] == "user"]

    def turn(self, ago: int = 0) -> str:
        """The caller's last words, or earlier ones."""
        return _text(self._messages[self._turns[-1 - ago]]) if ago < len(self._turns) else ""

    def prompt(self, ago: int = 0) -> str:
        """What the agent said just before that turn."""
        if ago >= len(self._turns):
            return ""
        before = self._messages[: self._turns[-1 - ago]][-1:]
        return "".join(_text(each) for each in before if each["role"] == "assistant")

    def last_tool(self) -> str | None:
        for message in reversed(self._messages):
            if calls := message.get("tool_calls"):
                return str(calls[-1]["function"]["name"])
        return None

    def fresh_result(self) -> str | None:
        """A result that ends the history, as words. This front cannot reword it."""
        if not self._messages or self._messages[-1]["role"] != "tool":
            return None
        return read_out(_text(self._messages[-1]))


def _text(message: Message) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else " ".join(p.get("text", "") for p in content)
