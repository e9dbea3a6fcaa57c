"""The keys of the configuration files, as Markdown lists.

`<!--keys:service.limits-->` is followed by the keys under that path. `<!--keys:A,except:B-->`
leaves out those that B's list gives. A nested shape with a list of its own is linked to, and any
other is spelled out the first time only.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from audio.settings import ProviderSettings
from gateway.cli.editors import FILES
from gateway.loadtest.scenario import Scenario
from subagents.durations import format_duration
from subagents.local.settings import LocalOptions

Schema = dict[str, Any]

ROOTS: dict[str, type[BaseModel]] = FILES | {
    "local": LocalOptions,
    "provider": ProviderSettings,
    "scenario": Scenario,
}
_MARKER = re.compile(r"(<!--keys:([\w.]+)(?:,except:([\w.]+))?-->\n)(?:.+\n)*")
_TYPES = {"array": "list", "object": "map", "string": "text"}


def with_keys(page: str) -> str:
    return _MARKER.sub(_Lists(page).fill, page)


class _Lists:
    def __init__(self, page: str) -> None:
        self._roots = {name: model.model_json_schema() for name, model in ROOTS.items()}
        self._links: dict[str, str] = {}
        self._spelled: dict[str, str] = {}
        for marker in _MARKER.finditer(page):
            heading = re.findall(r"^#+ (.+)", page[: marker.start()], re.MULTILINE)[-1]
            anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            self._links[_identity(self._at(marker[2]))] = f"#{anchor}"

    def fill(self, marker: re.Match[str]) -> str:
        given = self._at(marker[3])["properties"] if marker[3] else {}
        return marker[1] + "".join(self._lines(marker[2], "", given))

    def _at(self, path: str) -> Schema:
        root, *keys = path.split(".")
        shape = self._roots[root]
        for key in keys:
            shape = next(self._shapes_in(shape["properties"][key], root))
        return shape

    def _shapes_in(self, field: Any, root: str) -> Iterator[Schema]:
        if isinstance(field, dict) and "$ref" in field:
            yield self._roots[root]["$defs"][field["$ref"].rpartition("/")[2]]
        elif isinstance(field, dict):
            parts = (field.get("items"), field.get("additionalProperties"), *_choices(field))
            for part in parts:
                yield from self._shapes_in(part, root)

    def _lines(self, path: str, indent: str, given: Schema) -> Iterator[str]:
        shape, root = self._at(path), path.partition(".")[0]
        for key, field in shape["properties"].items():
            if key in given:
                continue
            if not field.get("description"):
                raise ValueError(f"{shape['title']}.{key} needs a description.")
            name, notes = f"`{key}`", _notes(field, required=key in shape.get("required", ()))
            nested = next(self._shapes_in(field, root), None)
            nested = None if nested is shape else nested
            link, earlier = (each.get(_identity(nested)) for each in (self._links, self._spelled))
            if link:
                name = f"[{name}]({link})"
            elif earlier:
                notes.append(f"like `{earlier}`")
            in_brackets = f" ({', '.join(notes)})" if notes else ""
            yield f"{indent}- {name}{in_brackets}: {field['description']}\n"
            if nested and not (link or earlier):
                self._spelled[_identity(nested)] = f"{path}.{key}".partition(".")[2]
                yield from self._lines(f"{path}.{key}", indent + "  ", given)


def _identity(shape: Schema | None) -> str:
    """The same for one class in the schemas of two files, and not for two classes of one name."""
    return f"{shape['title']} {list(shape['properties'])}" if shape else ""


def _notes(field: Schema, *, required: bool) -> list[str]:
    """The default, which shows the type too, or else the type. Plain text goes without saying."""
    branches = [each for each in _choices(field) or [field] if each.get("type") != "null"]
    first, default = branches[0], field.get("default")
    notes = ["required"] * required
    if "enum" in first:
        return notes + [f"**`{c}`**" if c == default else f"`{c}`" for c in first["enum"]]
    if default not in (None, "", [], {}) and not isinstance(default, dict):
        notes.append(f"**`{_written(default, first)}`**")
    elif (types := [_type(each) for each in branches]) not in (["text"], [""]):
        notes.append(
            "/".join(
                sorted({each or "map" for each in types}, key=lambda name: (name == "map", name))
            )
        )
    if "maximum" in first and not _is_duration(first):
        least = f"{first['minimum']:g}–" if "minimum" in first else "≤"
        notes.append(f"{least}{first['maximum']:g}")
    return notes


def _choices(field: Schema) -> list[Schema]:
    return [*field.get("anyOf", ()), *field.get("oneOf", ())]


def _is_duration(branch: Schema) -> bool:
    return branch.get("type") == ["number", "string"]


def _type(branch: Schema) -> str:
    if _is_duration(branch):
        return "duration"
    kind: str = branch.get("type", "")
    return _TYPES.get(kind, kind)


def _written(default: Any, branch: Schema) -> str:
    if _is_duration(branch):
        return format_duration(default)
    return default if isinstance(default, str) else json.dumps(default)
