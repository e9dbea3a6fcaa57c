"""A JSON result as words, for a front that cannot word it."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

MAX_VALUES = 12


def read_out(text: str) -> str:
    """Its first values with their names. Text that is not JSON stays as it is."""
    try:
        values = list(islice(_values(json.loads(text)), MAX_VALUES))
    except (ValueError, RecursionError):
        return text
    return ", ".join(values) + "." if values else ""


def _values(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _values(item, key.replace("_", " "))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _values(item, "" if index else name)
    elif value is not None:
        yield f"{name} {value}".strip()
