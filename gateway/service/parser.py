"""YAML text to nodes. It builds no objects, and refuses what is too big before it is built."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from gateway.service.faults import Faults, Place, quoted
from gateway.service.node import Key, Node
from gateway.service.syntax import MAX_DEPTH, TOO_DEEP, explain

MAX_VALUES = 20_000
"""In one file, with every alias expanded."""
MAX_CHARACTERS = 2_000_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_DATA_TAGS = [f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "map", "seq")]


class _Refused(Exception):
    pass


def parse(text: str, file: Path, faults: Faults) -> Node | None:
    """The file's one document, or None after a fault that leaves it unreadable."""
    builder = _Builder(text, file, faults)
    try:
        return builder.document()
    except _Refused as refusal:
        faults.add(Place(file, builder.line), str(refusal))
    except yaml.YAMLError as error:
        line, message = explain(error, text)
        faults.add(Place(file, line), message)
    return None


class _Builder:
    def __init__(self, text: str, file: Path, faults: Faults) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, _LOADER)
        self._lines = text.split("\n")
        self._file = file
        self._faults = faults
        self._anchors: dict[str, Node] = {}
        self._values = self._characters = 0
        self.line = 1

    def document(self) -> Node:
        found: Node | None = None
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if not isinstance(event, yaml.NodeEvent):
                continue
            line, node = self.line, self._node(event, ())
            if node.bare and not node.value:
                continue
            if found is not None:
                self.line = line
                raise _Refused("A second YAML document starts here. Remove the `---` above it.")
            found = node
        return found or Node(self._file, 1, {})

    def _next(self) -> yaml.Event:
        event = next(self._events)
        self.line = event.start_mark.line + 1 if event.start_mark else self.line
        return event

    def _node(self, event: yaml.Event, keys: tuple[Key, ...]) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), keys)
        assert isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        if event.tag and event.tag not in (*_TEXT_TAGS, *_DATA_TAGS):
            raise _Refused("YAML tags are not allowed. Put text that starts with `!` in quotes.")
        node = Node(self._file, self.line, "", keys)
        if isinstance(event, yaml.ScalarEvent):
            node.value = node.written = event.value
            node.bare = not event.style and event.tag not in _TEXT_TAGS
            self._warn_if_cut_short(node, event)
        self._count(node, len(keys))
        if isinstance(event, yaml.MappingStartEvent):
            node.value = self._mapping(keys)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = self._sequence(keys)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _warn_if_cut_short(self, node: Node, event: yaml.ScalarEvent) -> None:
        end = event.end_mark
        if node.bare and node.value and end and end.line < len(self._lines):
            rest = self._lines[end.line][end.column : end.column + 3]
            if re.fullmatch(r" #\S", rest):
                advice = "If that is not a comment, put the text in quotes."
                self._faults.warn(node, f"{node.label} ends at the #. {advice}")

    def _alias(self, anchor: str, keys: tuple[Key, ...]) -> Node:
        if (original := self._anchors.get(anchor)) is None:
            raise _Refused(
                "This alias names no finished anchor. Put text that starts with `*` in quotes."
            )
        for node in original.walk():
            self._count(node, len(keys) + len(node.keys) - len(original.keys))
        return original.copy(keys)

    def _count(self, node: Node, depth: int) -> None:
        self._values += 1
        self._characters += len(node.text)
        if depth > MAX_DEPTH:
            raise _Refused(TOO_DEEP)
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise _Refused(
                f"With its aliases expanded, the file passes the limit of {MAX_VALUES:,} values "
                f"or {MAX_CHARACTERS:,} characters."
            )

    def _sequence(self, keys: tuple[Key, ...]) -> list[Node]:
        entries: list[Node] = []
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            entries.append(self._node(event, (*keys, len(entries))))
        return entries

    def _mapping(self, keys: tuple[Key, ...]) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise _Refused("A key must be text. Put text that starts with `{{` in quotes.")
            key, line = event.value, self.line
            node = self._node(value := self._next(), (*keys, key))
            node.line = line
            if node.text and value.end_mark and value.end_mark.line >= line:
                node.layout = "\n".join(self._lines[line - 1 : value.end_mark.line + 1])
            if key in entries:
                self._faults.add(
                    node,
                    f"Duplicate key {quoted(key)}: it is also on line {entries[key].line}.",
                    "Remove or rename one.",
                )
            else:
                entries[key] = node
        return self._merged(entries, keys)

    def _merged(self, entries: dict[str, Node], keys: tuple[Key, ...]) -> dict[str, Node]:
        if (merge := entries.pop("<<", None)) is None:
            return entries
        for base in merge.value if isinstance(merge.value, list) else [merge]:
            if not isinstance(base.value, dict):
                raise _Refused("`<<` merges mappings only.")
            for key, node in base.value.items():
                entries.setdefault(key, node.copy((*keys, key)))
        return entries
