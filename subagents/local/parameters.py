"""A tool's parameter, read from its schema: what kind of thing to listen for, and how to ask."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from holdless.language import details
from holdless.language.details import Detail
from holdless.language.numbers import with_digits
from subagents.chat.types import ToolSchema
from subagents.runs.wording import Wording, spaced
from subagents.tools import validation

Kind = (
    details.Kind | Literal["choice", "number", "boolean", "reference", "address", "phrase", "other"]
)

Role = Literal["origin", "destination", ""]

KEYS = ("id", "number", "reference", "ref", "code", "no")
"""The last word of a parameter that names a record."""
NUMERIC = ("number", "amount")
MOMENTS = ("date", "time")
CODES = ("digits", "phone", "reference", "postcode")
PERSONAL = ("name", "birth_date", "phone", "email", "postcode")

_MOST_OPTIONS_ALOUD = 6
_ASIDE = re.compile(r"\s*\([^()]*\)")
# Parameters are named in English whatever the line speaks.
_REFERENCE = re.compile(rf"(.* )?({'|'.join(KEYS)}|registration|reg|plate|sku|isbn|vin)")
_ADDRESS = re.compile(r"(.* )?(address|street)")
_COUNT = re.compile(r"(?i)^[^.]*(s|count|quantity|size|people)\.|how many|number of")
_ACCOUNT = re.compile(
    r"(?i)\b(describe|description|briefly|own words|happened|wrong|problem|matter|message|why)\b"
)
_ALSO_CALLED = {"date": "day date", "birth_date": "birth birthday", "time": "time", "name": "name"}
_ALSO_CALLED |= {"phone": "phone number", "email": "email"}
_OLD = {"old", "current", "existing", "original"}
_ORIGINS = {"from", "source", "origin", "start", "departure", "since", "in", "checkin", "pickup"}
_ORIGINS |= _OLD
_DESTINATIONS = {"to", "destination", "target", "end", "until", "new", "out", "checkout", "return"}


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
    detail: Detail | None = None
    end: Role = ""
    """Which end of a stay it is, if it is one of two days."""

    def question(self, wording: Wording) -> str:
        """A description that is a question is asked as it stands, less its brackets."""
        if self.own_question:
            return self.own_question
        options = [spaced(str(option)) for option in self.options]
        if self.kind == "boolean":
            options = [wording.yes, wording.no]
        listed = f": {wording.listed(options, wording.or_)}"
        aloud = 1 < len(options) <= _MOST_OPTIONS_ALOUD
        return wording.missing.format(parameter=self.title + (listed if aloud else ""))

    @property
    def own_question(self) -> str:
        spoken = _ASIDE.sub("", self.description).strip()
        return spoken if spoken.endswith("?") else ""

    @property
    def options(self) -> list[Any]:
        return [value for value in self.schema.get("enum", ()) if value is not None]

    @property
    def words(self) -> set[str]:
        return set(spaced(self.name).split())

    @property
    def role(self) -> Role:
        """Which of "from" and "to" comes before its value."""
        if self.end:
            return self.end
        if "new" in self.words or not self.words & _ORIGINS:
            return "destination" if self.words & _DESTINATIONS else ""
        return "origin"

    @property
    def name_part(self) -> Literal["first", "last", ""]:
        if self.kind != "name":
            return ""
        if self.words & {"first", "given", "forename", "firstname"}:
            return "first"
        return "last" if self.words & {"last", "family", "surname", "lastname"} else ""

    @property
    def also_called(self) -> str:
        return _ALSO_CALLED.get(self.kind, "")

    @property
    def is_request(self) -> bool:
        """The one argument of an agent that is used as a tool."""
        return self.name == "request" and self.kind in ("text", "phrase")

    @property
    def is_an_account(self) -> bool:
        """It takes what is wrong or wanted, which callers tend to tell as they ask."""
        return self.kind == "text" and self.required and "message" not in self.words

    @property
    def is_a_proper_name(self) -> bool:
        """Of something other than a person, such as a pet or a firm."""
        return self.kind == "phrase" and "name" in self.words

    @property
    def is_a_count(self) -> bool:
        return self.kind == "number" and bool(
            _COUNT.search(f"{spaced(self.name)}. {self.description}")
        )

    def accepts(self, value: object) -> bool:
        return not validation.faults(value, self.schema)

    def fitted(self, value: Any) -> Any:
        """A value that was read, as the tool takes it. None if the tool would refuse it."""
        if value is None:
            return None
        forms = [details.as_argument(value, self.detail, self.schema) if self.detail else value]
        if self.kind == "reference" and isinstance(value, str):  # Nobody says a code's hyphen.
            forms += [int(value) if value.isdecimal() else re.sub(r"(?<=[A-Z])(?=\d)", "-", value)]
        return next((each for each in forms if self.accepts(each)), None)

    def part_of(self, name: str) -> str:
        first, _, rest = name.partition(" ")
        return {"first": first, "last": rest}.get(self.name_part, name)

    def is_personal(self, parameters: Sequence["Parameter"]) -> bool:
        """It says whom a record is about, who may be the caller's child."""
        dated = any(each.kind == "birth_date" for each in parameters)
        return self.kind in ("name", "birth_date") and (dated or "patient" in self.words)

    def wordings(self, language: str) -> dict[Any, list[str]]:
        return {
            value: [with_digits(each, language) for each in own]
            for value, own in self.names.items()
        }

    @property
    def names(self) -> dict[Any, list[str]]:
        """Each option, with the words in brackets after it in the description: "phone (mobile)"."""
        found = {}
        for value in self.options:
            name = spaced(str(value))
            spelled = re.escape(name).replace(r"\ ", "[ _-]")
            aside = re.search(rf"(?i)\b{spelled}(?: \w+)? \(([^()]*)\)", self.description)
            found[value] = [name, *(aside[1].split(",") if aside else ())]
        return found


def parameters_of(tool: ToolSchema) -> tuple[Parameter, ...]:
    return _parameters(json.dumps(tool.parameters))


def are_rivals(one: Parameter, other: Parameter) -> bool:
    """Whether the same words could fill either."""
    alike = one.kind == other.kind or {one.kind, other.kind} <= set(NUMERIC)
    if one.name == other.name or not alike:
        return False
    return one.kind != "choice" or any(option in other.options for option in one.options)


@lru_cache(maxsize=512)
def _parameters(spelled: str) -> tuple[Parameter, ...]:
    parameters = json.loads(spelled)
    required = parameters.get("required", ())
    own = [
        _parameter(name, schema if isinstance(schema, dict) else {}, required=name in required)
        for name, schema in parameters.get("properties", {}).items()
    ]
    ends = _ends([each for each in own if each.kind == "date"])
    return tuple(replace(each, end=ends.get(each.name, "")) for each in own)


def _ends(days: Sequence[Parameter]) -> dict[str, Role]:
    """By their order, since a departure begins a trip but ends a stay."""
    if len(days) != 2 or any(each.words & _OLD for each in days):
        return {}
    if sum("new" in each.words for each in days) == 1:
        return {}
    first, last = reversed(days) if days[1].words & {"from", "start"} else days
    return {first.name: "origin", last.name: "destination"}


def _parameter(name: str, schema: dict[str, Any], *, required: bool) -> Parameter:
    one = _single(schema)
    many = one.get("type") == "array"
    if many:
        one = _single(one["items"] if isinstance(one.get("items"), dict) else {})
    title, description = schema.get("title") or spaced(name), schema.get("description", "")
    title = "date of birth" if title == "dob" else title
    detail = details.detail_of(name, one if many else schema)
    kind = detail.kind if detail else _kind(spaced(name), description, one)
    if kind == "text":
        detail = detail or Detail("text")
    return Parameter(name, title, description, required, kind, many, one, detail)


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


def _kind(name: str, description: str, schema: Mapping[str, Any]) -> Kind:
    if "$ref" in schema or any(isinstance(each, dict | list) for each in schema.get("enum", ())):
        return "other"
    if "enum" in schema:
        return "choice"
    match schema.get("type", "string"):
        case "number" | "integer":
            return "reference" if name.endswith(" id") else "number"
        case "boolean":
            return "boolean"
        case "string" if _REFERENCE.fullmatch(name):
            return "reference"
        case "string" if _ADDRESS.fullmatch(name):
            return "address"
        case "string":
            return "text" if _ACCOUNT.search(description) else "phrase"
    return "other"
