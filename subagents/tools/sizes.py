"""Tells that a value is too large without walking all of it."""

import dataclasses
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

_SEQUENCES = (list, tuple, set, frozenset, deque)


def surely_longer(value: Any, characters: int) -> bool:
    """Whether its JSON must be longer than this. It reads `characters` / 2 items at most."""
    unseen = [value]
    while unseen and characters >= 0:
        each = unseen.pop()
        parts: Iterable[Any] = ()
        if isinstance(each, str | bytes | bytearray):
            characters -= len(each)
        elif isinstance(each, int):
            characters -= each.bit_length() // 4
        elif isinstance(each, _SEQUENCES):
            characters -= 2 * len(each)
            parts = each
        elif (fields := _fields_of(each)) is not None:
            characters -= 6 * len(fields)
            if characters >= 0:
                parts = (*fields, *fields.values())
        if characters >= 0:
            unseen.extend(parts)
    return characters < 0


def _fields_of(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, BaseModel):
        declared = type(value).model_fields
        return {
            name: each for name, each in value if not (name in declared and declared[name].exclude)
        }
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    return None
