"""A JSON result as words, for when no model has worded it."""

import json
from collections.abc import Iterator
from typing import Any

MAX_READ_OUT = 12
"""Values of a result that are spoken."""
_VERDICT_KEYS = ("status", "state", "result", "outcome")


def read_out(text: str) -> str:
    """Its first values with their names. Text that is not JSON stays as it is."""
    try:
        values = list(_values(json.loads(text)))
    except (ValueError, RecursionError):
        return text
    return ", ".join(values[:MAX_READ_OUT]) + "." if values else ""


def verdict_in(text: str) -> str:
    """What it says of how the request went, such as "declined"."""
    try:
        result = json.loads(text)
    except (ValueError, RecursionError):
        return ""
    values = map(result.get, _VERDICT_KEYS) if isinstance(result, dict) else ()
    return " ".join(value.replace("_", " ") for value in values if isinstance(value, str))


def _values(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _values(item, key.replace("_", " "))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _values(item, "" if index else name)
    elif value is not None:
        yield f"{name} {value}".strip()
