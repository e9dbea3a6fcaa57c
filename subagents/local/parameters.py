"""A tool's parameter, read from its schema: what kind of thing to listen for, and how to ask."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from holdless.language.numbers import with_digits
from subagents.chat.types import ToolSchema
from subagents.grounding import calendar, choices, numbers
from subagents.grounding.mentions import Mention
from subagents.runs.wording import Wording, spaced
from subagents.tools import validation

Kind = Literal["choice", "number", "code", "date", "time", "boolean", "text", "other"]

_MOST_OPTIONS_ALOUD = 6
_ASIDE = re.compile(r"\s*\([^()]*\)")
_DIGITS_ONLY = re.compile(r"\^?(?:(?:\\d|\[0-9\])(?:[+*]|\{[0-9,]+\})?)+\$?")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    title: str
    description: str
    required: bool
    kind: Kind
    many: bool
    schema: dict[str, Any]
    """Of one value, even if the parameter takes `many`."""

    def question(self, wording: Wording) -> str:
        """A description that is a question is asked as it stands, less its brackets."""
        if (spoken := _ASIDE.sub("", self.description).strip()).endswith("?"):
            return spoken
        options = [spaced(str(option)) for option in self.options]
        if self.kind == "boolean":
            options = [wording.yes, wording.no]
        listed = f": {wording.listed(options, wording.or_)}"
        aloud = 1 < len(options) <= _MOST_OPTIONS_ALOUD
        return wording.missing.format(parameter=self.title + (listed if aloud else ""))

    @property
    def options(self) -> list[Any]:
        return [value for value in self.schema.get("enum", ()) if value is not None]

    def mentions(self, text: str, language: str, *, asked: bool = False) -> list[Mention]:
        """The values in text from `with_digits` that this parameter would accept."""
        match self.kind:
            case "choice":
                names = {value: self._wordings(value, language) for value in self.options}
                return choices.named(text, names, asked=asked)
            case "number":
                found = numbers.quantities(text, language)
            case "code":
                found = numbers.codes(text, language)
            case "date":
                found = calendar.dates(text, date.today(), language)
            case "time":
                found = calendar.times(text, language)
            case _:
                return []
        return [mention for mention in found if self.accepts(mention.value)]

    def accepts(self, value: object) -> bool:
        return not validation.faults(value, self.schema)

    def _wordings(self, value: object, language: str) -> list[str]:
        """A value, and the words in brackets after it in the description: "phone (mobile)"."""
        name = spaced(str(value))
        aside = re.search(rf"(?i)\b{re.escape(name)}(?: \w+)? \(([^()]*)\)", self.description)
        wordings = [name, *(aside[1].split(",") if aside else ())]
        return [with_digits(wording, language) for wording in wordings]


def parameters_of(tool: ToolSchema) -> list[Parameter]:
    required = tool.parameters.get("required", ())
    return [
        _parameter(name, schema if isinstance(schema, dict) else {}, required=name in required)
        for name, schema in tool.parameters.get("properties", {}).items()
    ]


def _parameter(name: str, schema: dict[str, Any], *, required: bool) -> Parameter:
    one = _single(schema)
    many = one.get("type") == "array"
    if many:
        one = _single(one["items"] if isinstance(one.get("items"), dict) else {})
    title = schema.get("title") or spaced(name)
    return Parameter(name, title, schema.get("description", ""), required, _kind(one), many, one)


def _single(schema: dict[str, Any]) -> dict[str, Any]:
    """Of a union, the first branch that is not null. Unions of constants become one enum."""
    branches = schema.get("anyOf") or schema.get("oneOf") or [schema]
    real = [each for each in branches if isinstance(each, dict) and each.get("type") != "null"]
    if real and all("const" in each for each in real):
        return {"enum": [each["const"] for each in real]}
    first = dict(real[0]) if real else {}
    if isinstance(first.get("type"), list):
        first["type"] = next((kind for kind in first["type"] if kind != "null"), "null")
    return first


def _kind(schema: Mapping[str, Any]) -> Kind:
    if "$ref" in schema or any(isinstance(each, dict | list) for each in schema.get("enum", ())):
        return "other"
    if "enum" in schema:
        return "choice"
    match schema.get("type", "string"), schema.get("format"):
        case "number" | "integer", _:
            return "number"
        case "boolean", _:
            return "boolean"
        case "string", "date":
            return "date"
        case "string", "time":
            return "time"
        case "string", _:
            return "code" if _DIGITS_ONLY.fullmatch(schema.get("pattern", "")) else "text"
    return "other"
