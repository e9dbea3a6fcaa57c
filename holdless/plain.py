"""Any Python value as JSON of a bounded size."""

import math
import re
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from pydantic import BaseModel

CUT = "…"
_DEEPEST = 16
_LONGEST_KEY = 200
_LARGEST_WHOLE = 10**30
_OVERHEAD = 4
_OPEN_NUMBER = re.compile(r"[\d\s.,/-]*")


def plain(value: Any, characters: int, longest_text: int | None = None) -> Any:
    """Of about that many characters at most. `…` stands where something was left out.

    An object that is not data gives only its type's name, as its `repr` may hold a credential.
    """
    return _Budget(characters, longest_text or characters).spend(value, 0)


def start_of(text: str, characters: int) -> str:
    """A number is never cut in two, as half of a secret would no longer be known for one."""
    if len(text) <= characters:
        return text
    start = text[: max(0, characters)]
    number = _OPEN_NUMBER.match(start[::-1])
    return start[: len(start) - (number.end() if number else 0)]


def shortened(text: str, characters: int) -> str:
    """For text that has yet to be masked."""
    return text if len(text) <= characters else start_of(text, characters) + CUT


def clipped(text: str, width: int) -> str:
    """For a line of a list or a terminal. The mark of the cut counts towards the width."""
    return text if len(text) <= width else text[: width - 1] + CUT


class _Budget:
    def __init__(self, characters: int, longest_text: int) -> None:
        self._left = characters
        self._longest_text = longest_text

    def spend(self, value: Any, depth: int) -> Any:
        self._left -= _OVERHEAD
        try:
            return self._converted(value, depth)
        except Exception:  # It is the service's own object, and any of its methods may fail.
            return self._text(f"<{type(value).__name__}>")

    def _converted(self, value: Any, depth: int) -> Any:
        match value:
            case Enum():
                return self.spend(value.value, depth)
            case None | bool():
                return value
            case int() | float():
                self._left -= _OVERHEAD
                return value if math.isfinite(value) and abs(value) < _LARGEST_WHOLE else None
            case str() | Decimal() | UUID() | PurePath() | timedelta():
                return self._text(str(value))
            case date() | time():
                return self._text(value.isoformat())
            case _ if depth >= _DEEPEST:
                return CUT
            case Mapping():
                return self._mapping(value, depth)
            case list() | tuple() | Set():
                return self._list(value, depth)
            case BaseModel():
                return self._mapping(dict(value), depth)
            case _ if is_dataclass(value):
                shown = (each.name for each in fields(value) if each.repr)
                return self._mapping({name: getattr(value, name) for name in shown}, depth)
        return self._text(f"<{type(value).__name__}>")

    def _text(self, text: str) -> str:
        text = shortened(text, min(max(self._left, _LONGEST_KEY), self._longest_text))
        self._left -= len(text)
        return text.encode(errors="replace").decode()

    def _mapping(self, mapping: Mapping[Any, Any], depth: int) -> dict[str, Any]:
        kept: dict[str, Any] = {}
        for key, each in mapping.items():
            if self._left <= 0:
                return kept | {CUT: CUT}
            name = self._text(shortened(str(key), _LONGEST_KEY))
            kept[name] = self.spend(each, depth + 1)
        return kept

    def _list(self, items: Any, depth: int) -> list[Any]:
        kept: list[Any] = []
        for each in items:
            if self._left <= 0:
                return [*kept, CUT]
            kept.append(self.spend(each, depth + 1))
        return kept
