"""One turn's expectations against what happened in it."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gateway.call.events import CallEvent
from gateway.scripts.schema import Turn
from gateway.service.node import Key


@dataclass(frozen=True, slots=True)
class Miss:
    keys: tuple[Key, ...]
    """The expectation's place within its turn."""
    message: str


def judge(turn: Turn, events: Sequence[CallEvent]) -> Iterator[Miss]:
    yield from _judge_tools(turn, events)
    heard = heard_in(events)
    for index, words in enumerate(turn.hear):
        if not contains(heard, words):
            yield Miss(("hear", index), f'"{words}" was not heard.')
    if turn.hear_any and not any(contains(heard, words) for words in turn.hear_any):
        yield Miss(("hear_any",), f"None of {_json(turn.hear_any)} was heard.")
    yield from forbidden(turn.not_hear, events)
    if turn.transfer and turn.transfer not in _takers(events):
        yield Miss(("transfer",), f"The call was not transferred to {turn.transfer}.")
    ended = any(event.type == "call_ended" for event in events)
    if turn.ends is not None and turn.ends != ended:
        yield Miss(("ends",), "The call ended." if ended else "The call did not end.")


def forbidden(phrases: Sequence[str], events: Sequence[CallEvent]) -> Iterator[Miss]:
    heard = heard_in(events)
    for index, words in enumerate(phrases):
        if contains(heard, words):
            yield Miss(("not_hear", index), f'"{words}" was heard.')


def heard_in(events: Sequence[CallEvent]) -> str:
    return " ".join(event.text or "" for event in events if event.type == "speech_ended")


def contains(text: str, words: str) -> bool:
    """Whole words in order, whatever their case and punctuation."""
    return f" {_plain(words)} " in f" {_plain(text)} "


def _takers(events: Sequence[CallEvent]) -> list[str]:
    return [
        str(event.text).rpartition("/")[2]
        for event in events
        if event.type == "transfer" and event.data.get("outcome") in ("connected", "agent")
    ]


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    joined = re.sub(r"(?<=\w)['’](?=\w)|(?<=\d),(?=\d{3}\b)", "", folded)
    # A script without spaces between its words is compared a character at a time.
    spaced = re.sub(r"([\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff])", r" \1 ", joined)
    return " ".join(re.findall(r"\d+(?:\.\d+)+|[^\W_]+", spaced))


def _judge_tools(turn: Turn, events: Sequence[CallEvent]) -> Iterator[Miss]:
    calls: dict[str | None, list[dict[str, Any]]] = {}
    refused = {(each.job, each.tool) for each in events if each.data.get("outcome") == "refused"}
    for event in events:
        # A job starts before its guards run. A plain tool has an event of its own after them.
        delegated = event.type == "job_started" and event.data["subagent"]
        if event.type == "tool_started" or (delegated and (event.job, event.tool) not in refused):
            calls.setdefault(event.tool, []).append(event.data.get("arguments", {}))
    for tool, expected in turn.tools.items():
        if tool not in calls:
            yield Miss(("tools", tool), f"{tool} was not called.")
        elif not any(_matches(expected, arguments) for arguments in calls[tool]):
            actual = " and ".join(dict.fromkeys(map(_json, calls[tool])))
            yield Miss(("tools", tool), f"{tool} was called with {actual}, not {_json(expected)}.")
    for index, tool in enumerate(turn.not_tools):
        if tool in calls:
            yield Miss(("not_tools", index), f"{tool} was called.")


def _matches(expected: Any, actual: Any) -> bool:
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            _matches(value, actual.get(key)) for key, value in expected.items()
        )
    if isinstance(expected, list):
        same_length = isinstance(actual, list) and len(actual) == len(expected)
        return same_length and all(map(_matches, expected, actual))
    if isinstance(expected, str) or isinstance(actual, str):
        # A file's unquoted 2468 is the text "2468" as well.
        return actual is not None and str(expected).casefold() == str(actual).casefold()
    return bool(expected == actual) and isinstance(expected, bool) == isinstance(actual, bool)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
