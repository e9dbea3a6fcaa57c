"""YAML values that remember where they were written."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

Key = str | int

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?")


@dataclass(slots=True, eq=False)
class Node:
    file: Path
    line: int
    value: "dict[str, Node] | list[Node] | str"
    keys: tuple[Key, ...] = ()
    """The way to it from the top of its file."""
    written: str = ""
    """A scalar before its `${VARIABLES}` were filled in."""
    layout: str = ""
    """A scalar's lines as they stand in the file, from `line` on, if there are several."""
    bare: bool = False
    """A scalar without quotes, which may be a number, a truth value or nothing."""
    unset: bool = False
    """A scalar that needs a variable which is not set."""
    dropped: set[str] = field(default_factory=set)
    """Children that were taken out after a fault, so that the rest can be checked."""

    @property
    def label(self) -> str:
        """How a message names it."""
        names = [key for key in self.keys if isinstance(key, str)]
        if not names:
            return "The file"
        name = f"`{names[-1][:64]}`"
        return name if isinstance(self.keys[-1], str) else f"An entry of {name}"

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def line_of(self, piece: str, before: str) -> int:
        """The line of a piece of this scalar, given the text that comes before the piece."""
        earlier = self.layout.split(piece)[: before.count(piece) + 1]
        found = piece in self.layout
        return self.line + (sum(part.count("\n") for part in earlier) if found else 0)

    def children(self) -> list["Node"]:
        if isinstance(self.value, str):
            return []
        return list(self.value.values() if isinstance(self.value, dict) else self.value)

    def child(self, key: Key) -> "Node | None":
        """A mapping's value, or a list's entry by position or by its text."""
        if isinstance(self.value, dict):
            return self.value.get(str(key))
        if isinstance(self.value, str):
            return None
        if isinstance(key, int):
            return self.value[key] if key < len(self.value) else None
        return next((entry for entry in self.value if entry.text == key), None)

    def at(self, *keys: Key) -> "Node":
        """The node at `keys`, or the nearest one on the way."""
        node = self
        for key in keys:
            if (found := node.child(key)) is None:
                break
            node = found
        return node

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children():
            yield from child.walk()

    def drop(self, child: "Node") -> None:
        if isinstance(self.value, dict):
            self.value = {key: each for key, each in self.value.items() if each is not child}
        elif isinstance(self.value, list):
            self.value = [each for each in self.value if each is not child]
        self.dropped.add(str(child.keys[-1]))

    @property
    def damaged(self) -> bool:
        return any(node.dropped for node in self.walk())

    def copy(self, keys: tuple[Key, ...]) -> "Node":
        value = self.value
        if isinstance(value, dict):
            value = {key: child.copy((*keys, key)) for key, child in value.items()}
        elif isinstance(value, list):
            value = [child.copy((*keys, index)) for index, child in enumerate(value)]
        return replace(self, value=value, keys=keys, dropped=set(self.dropped))

    def data(self) -> Any:
        """Plain values. Only JSON's spellings are typed, so `no`, `+1555` and `0123` stay text."""
        if isinstance(self.value, dict):
            return {key: child.data() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.data() for child in self.value]
        if self.bare and self.value in _WORDS:
            return _WORDS[self.value]
        if self.bare and (number := _NUMBER.fullmatch(self.value)):
            typed = float(self.value) if number[2] or number[3] else int(self.value)
            return typed if math.isfinite(typed) else self.value
        return self.value
