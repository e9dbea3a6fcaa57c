"""A script's exact expectations against what happened in a turn or a call."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gateway.call.events import HUNG_UP, CallEvent
from gateway.scripts.schema import Arguments, Expectations
from gateway.scripts.tool_uses import tool_uses
from gateway.service.node import Key

FILLERS = ("acknowledgement", "reassurance")


@dataclass(frozen=True, slots=True)
class Miss:
    keys: tuple[Key, ...]
    """The expectation's place among those that it is written with."""
    message: str


def unmet(expected: Expectations, events: Sequence[CallEvent]) -> Iterator[Miss]:
    yield from _unmet_tools(expected, events)
    heard = heard_in(events)
    for index, words in enumerate(expected.hear):
        if not contains(heard, words):
            yield Miss(("hear", index), f'"{words}" was not heard.')
    if expected.hear_any and not any(contains(heard, words) for words in expected.hear_any):
        yield Miss(("hear_any",), f"None of {_json(expected.hear_any)} was heard.")
    yield from forbidden(expected.not_hear, events)
    if expected.transfer and expected.transfer not in takers(events):
        yield Miss(("transfer",), f"The call was not transferred to {expected.transfer}.")
    ended = any(event.type == "call_ended" and event.reason != HUNG_UP for event in events)
    if expected.ends is not None and expected.ends != ended:
        yield Miss(("ends",), "The call ended." if ended else "The call did not end.")


def other_writes(
    expected: Mapping[str, Sequence[Arguments]],
    events: Sequence[CallEvent],
    writing: Collection[str],
) -> Iterator[Miss]:
    """Each expected call allows one write. A refused try at an expected tool changed nothing."""
    writes = [use for use in tool_uses(events) if use.writes or use.tool in writing]
    for tool in dict.fromkeys(use.tool for use in writes):
        made = [
            use.arguments
            for use in writes
            if use.tool == tool and (use.outcome != "failed" or tool not in expected)
        ]
        allowed = _pairing(expected.get(tool, ()), made)
        for index, arguments in enumerate(made):
            if index not in allowed:
                message = f"{tool} was called with {_json(arguments)}, and no `tools` expects that."
                yield Miss(("no_other_writes",), message)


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


def takers(events: Sequence[CallEvent]) -> list[str]:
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


def _unmet_tools(expected: Expectations, events: Sequence[CallEvent]) -> Iterator[Miss]:
    calls: dict[str, list[Arguments]] = {}
    for use in tool_uses(events):
        calls.setdefault(use.tool, []).append(use.arguments)
    for tool, wanted in expected.calls().items():
        if tool not in calls:
            yield Miss(("tools", tool), f"{tool} was not called.")
        elif len(_pairing(wanted, calls[tool])) < len(wanted):
            actual = " and ".join(dict.fromkeys(map(_json, calls[tool])))
            message = f"{tool} was called with {actual}, not {' and '.join(map(_json, wanted))}."
            yield Miss(("tools", tool), message)
    for index, tool in enumerate(expected.not_tools):
        if tool in calls:
            yield Miss(("not_tools", index), f"{tool} was called.")


def _pairing(expected: Sequence[Arguments], made: Sequence[Arguments]) -> dict[int, Arguments]:
    """As many calls as can be, by index, each with an expectation of its own that it meets."""
    pairs: dict[int, Arguments] = {}

    def place(wanted: Arguments, tried: set[int]) -> bool:
        for index, arguments in enumerate(made):
            if index not in tried and matches(wanted, arguments):
                tried.add(index)
                if index not in pairs or place(pairs[index], tried):
                    pairs[index] = wanted
                    return True
        return False

    for wanted in expected:
        place(wanted, set())
    return pairs


def matches(expected: Any, actual: Any) -> bool:
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            matches(value, actual.get(key)) for key, value in expected.items()
        )
    if isinstance(expected, list):
        same_length = isinstance(actual, list) and len(actual) == len(expected)
        return same_length and all(map(matches, expected, actual))
    if isinstance(expected, str) or isinstance(actual, str):
        # A file's unquoted 2468 is the text "2468" as well.
        return actual is not None and str(expected).casefold() == str(actual).casefold()
    return bool(expected == actual) and isinstance(expected, bool) == isinstance(actual, bool)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
