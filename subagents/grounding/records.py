"""The records in a tool's data: how they are told, and which one the caller picks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from holdless.language import details
from holdless.language.cues import cues_for
from holdless.language.details import Detail, Setting, meant
from subagents.grounding.choices import at_position, named
from subagents.grounding.references import bare, references

MOST_ALOUD = 5

_MAX_RECORDS = 50
_MAX_DEPTH = 4
_LONGEST_NAME = 40
_MOST_FIELDS = 4
_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]\d\d:.*)?")
_TIME = re.compile(r"(?:\d{4}-\d\d-\d\d[T ])?(\d\d?:\d\d)(?::[\d.]+)?(?:Z|[+-][\d:]+)?")
_IS_KEY = re.compile(r"(.*_)?(id|uuid|ur[il]|token)|.*[a-z]Id")
_IS_END = re.compile(r"(?i)(.*_)?(end|ends|until|created|updated)(_.*)?")


@dataclass(frozen=True, slots=True)
class Record:
    key: Any
    fields: dict[str, Any]

    def moments(self, kind: str, setting: Setting) -> set[str]:
        """Its dates or its times, whether they are written for a machine or for the ear."""
        found: set[str] = set()
        for text in (each for each in _told(self.fields).values() if isinstance(each, str)):
            day, time = _DAY.fullmatch(text), _TIME.fullmatch(text)
            if match := (day if kind == "date" else time):
                found.add(match[1].zfill(5))
            elif not (day or time) and len(text) <= _LONGEST_NAME:
                detail = Detail("date" if kind == "date" else "time")
                found.update(each.value for each in details.find(text, detail, setting))
        return found


def records_in(data: Any, keys: Sequence[str]) -> list[Record]:
    """Each object that has one of `keys`, under the first that it has."""
    found: dict[Any, Record] = {}
    for fields in _objects(data, _MAX_DEPTH):
        value = next((fields[key] for key in keys if key in fields), None)
        if isinstance(value, str | int | float) and len(found) < _MAX_RECORDS:
            found[value] = Record(value, fields)
    return list(found.values())


def narrowed(
    records: Sequence[Record], text: str, setting: Setting, besides: Sequence[str] = ()
) -> list[Record] | None:
    """Those that the text names by key, day, time or words. None if it names nothing.

    A day or time among `besides` was said for another purpose.
    """
    codes = {bare(each.value) for each in references(text, setting.language)}
    if keyed := [each for each in records if bare(each.key) in codes]:
        return keyed
    left, spoke = list(records), False
    for detail in (Detail("date"), Detail("time")):
        said = {each.value for each in details.find(text, detail, setting)}
        said = {value for value in said if not any(other.startswith(value) for other in besides)}
        if said and any(each.moments(detail.kind, setting) for each in left):
            left = [each for each in left if said & each.moments(detail.kind, setting)]
            spoke = spoke or detail.kind == "time" or len(left) == 1
    if len(left) > 1 and (by_words := _named(left, text, setting.language)):
        return by_words
    return left if spoke else None


def picked(records: Sequence[Record], text: str, setting: Setting) -> Record | None:
    """The one that the caller chooses, having just heard them."""
    if (left := narrowed(records, text, setting)) is not None and len(left) == 1:
        return left[0]
    if not left and (
        at := at_position(text, len(records[:MOST_ALOUD]), cues_for(setting.language))
    ):
        return records[at - 1]
    time = details.read_answer(text, Detail("time"), setting).value
    timed = [each for each in left or records if time in each.moments("time", setting)]
    return timed[0] if len(timed) == 1 else None


def described(items: Sequence[Any], language: str) -> list[str]:
    """Each in a few words, with no key. What they all share is said with the first alone."""
    told = [_parts(item, language) for item in items]
    shared = set(told[0]).intersection(*told[1:]) if told else set()
    kept = [
        [part for part in parts if not (at and part in shared)] for at, parts in enumerate(told)
    ]
    return [" ".join(parts[:_MOST_FIELDS]) for parts in kept if parts]


def in_words(value: Any, language: str) -> list[str]:
    """A value as it is said. A timestamp is a day and a time."""
    text = str(value)
    moments = ((_DAY.fullmatch(text), Detail("date")), (_TIME.fullmatch(text), Detail("time")))
    return [details.spoken(m[1].zfill(5), detail, language) for m, detail in moments if m] or [text]


def _parts(item: Any, language: str) -> list[str]:
    if not isinstance(item, dict):
        return in_words(item, language)
    parts = []
    for name, value in _told(item).items():
        label = "" if isinstance(value, str) else f"{name.replace('_', ' ')} "
        parts += [f"{label}{words}" for words in in_words(value, language)]
    return parts


def _told(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in fields.items()
        if type(value) in (str, int, float)
        and not (_IS_KEY.fullmatch(name) or _IS_END.fullmatch(name))
    }


def _named(records: Sequence[Record], text: str, language: str) -> list[Record]:
    """The one record whose own words the text has, as "the lamp" does."""
    words = []
    for record in records:
        names = [
            v for v in record.fields.values() if isinstance(v, str) and len(v) <= _LONGEST_NAME
        ]
        words.append({word for name in names for word in (name, *name.split()) if len(word) > 2})
    own = {
        at: sorted(mine.difference(*words[:at], *words[at + 1 :])) for at, mine in enumerate(words)
    }
    mentions = meant(named(text.lower(), own), text.lower(), language)
    return [records[mentions[0].value]] if len(mentions) == 1 else []


def _objects(data: Any, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        yield data
    if depth and isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _objects(item, depth - 1)
