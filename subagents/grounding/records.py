"""Find a value, such as an order's id, in the data that a tool returned."""

from collections.abc import Iterator, Sequence
from typing import Any

from subagents.grounding.choices import named
from subagents.grounding.mentions import meant

_MAX_RECORDS = 50
_MAX_DEPTH = 4
_LONGEST_NAME = 40


def values_in(data: Any, keys: Sequence[str]) -> dict[Any, list[str]]:
    """Each record's value under the first of `keys` that it has, with the words that name it."""
    found: dict[Any, list[str]] = {}
    for record in _records(data, _MAX_DEPTH):
        value = next((record[key] for key in keys if key in record), None)
        if isinstance(value, str | int | float) and len(found) < _MAX_RECORDS:
            texts = [each for each in record.values() if isinstance(each, str)]
            found[value] = [str(value), *(each for each in texts if len(each) <= _LONGEST_NAME)]
    return found


def singled_out(values: dict[Any, list[str]], text: str, language: str) -> Any:
    """The value of the one record that the text names, as "the lamp" does, or None."""
    words = {
        value: {word for name in names for word in (name, *name.split()) if len(word) > 2}
        for value, names in values.items()
    }
    own = {
        value: sorted(
            mine.difference(*(theirs for other, theirs in words.items() if other != value))
        )
        for value, mine in words.items()
    }
    mentions = meant(named(text, own), text, language)
    return mentions[0].value if len(mentions) == 1 else None


def _records(data: Any, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        yield data
    if depth and isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _records(item, depth - 1)
