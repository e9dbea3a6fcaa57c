"""What has happened in a run so far, read back from its messages."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from subagents.chat.types import Brief, Message
from subagents.runs.steps import ASK_CALLER


@dataclass(frozen=True, slots=True)
class Answered:
    text: str
    value: Any = None
    """What the runtime read in it, having asked about any doubt."""


@dataclass(frozen=True, slots=True)
class Corrected:
    text: str


@dataclass(frozen=True, slots=True)
class Returned:
    tool: str
    arguments: dict[str, Any]
    text: str

    @property
    def value(self) -> Any:
        return _parsed(self.text)

    @property
    def is_empty(self) -> bool:
        """It is a list of nothing, or holds one."""
        value = self.value
        return value in ([], {}, None) or (isinstance(value, dict) and [] in value.values())

    @property
    def is_sentence(self) -> bool:
        """Written for the ear, and not as data."""
        words = self.text.strip()
        return " " in words and words[-1] in ".!?" and words[0] not in "{[" and len(words) < 1000


@dataclass(frozen=True, slots=True)
class Refused:
    """A call that did not succeed, with one of `subagents.runs.results.Error`."""

    tool: str
    arguments: dict[str, Any]
    error: str
    message: str
    caller_said: str = ""
    needs: Sequence[str] = ()
    value: Any = None


Step = Answered | Corrected | Returned | Refused


def steps_of(messages: Sequence[Message], brief: Brief) -> Iterator[Step]:
    corrections = list(brief.corrections)
    calls: dict[str, Any] = {}
    for message in messages:
        content = str(message.get("content") or "")
        calls |= {call["id"]: call["function"] for call in message.get("tool_calls") or ()}
        if message["role"] == "tool":
            function = calls[message["tool_call_id"]]
            if step := step_of(function["name"], json_object(function["arguments"]), content):
                yield step
        elif message["role"] == "user" and content.startswith(brief.request):
            while corrections and corrections[0] in content[len(brief.request) :]:
                yield Corrected(corrections.pop(0))


def json_object(text: str) -> dict[str, Any]:
    value = _parsed(text)
    return value if isinstance(value, dict) else {}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def step_of(name: str, arguments: dict[str, Any], content: str) -> Step | None:
    result = json_object(content)
    if result.get("error") == "skipped":
        return None
    if isinstance(result.get("error"), str) and isinstance(result.get("message"), str):
        said, needs = result.get("caller_said", ""), result.get("needs", ())
        return Refused(
            name, arguments, result["error"], result["message"], said, needs, result.get("value")
        )
    if name == ASK_CALLER:
        return Answered(str(result.get("caller_said", content)), result.get("value"))
    return Returned(name, arguments, str(result["result"]) if "already_done" in result else content)
