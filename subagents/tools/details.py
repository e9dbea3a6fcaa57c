"""Typed details in a tool's schema: how an author declares them, and what a model is shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, get_args

from pydantic import GetJsonSchemaHandler

from holdless.language.details import KEYWORD, Detail, Kind, detail_of

JsonSchema = dict[str, Any]

KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_DIGITS = 64

_HINTS: dict[str, str] = {
    "digits": "Digits only.",
    "amount": "An amount of money, as a plain number.",
    "date": "YYYY-MM-DD.",
    "birth_date": "A date of birth, YYYY-MM-DD.",
    "time": "24-hour HH:MM.",
    "name": "A person's name, as they spell it.",
    "email": "An email address.",
    "phone": "A phone number.",
    "postcode": "A postcode.",
    "text": "The caller's own words, whole.",
}
_SECRET_HINT = "Secret: never ask for it. Leave it out, or pass on its placeholder as it is."
_NUMERIC = {"integer", "number"}
_DATA = ("default", "enum", "const", "examples")
_NAMED = ("properties", "$defs", "patternProperties")


@dataclass(frozen=True, slots=True)
class _Marker:
    kind: Kind | None
    length: int | None = None
    secret: bool = False

    def __get_pydantic_json_schema__(self, core: Any, handler: GetJsonSchemaHandler) -> JsonSchema:
        return declaring(handler(core), self.kind, self.length, secret=self.secret)


class Digits(_Marker):
    """`Annotated[str, Digits(4)]`: a code, said or keyed digit by digit."""

    def __init__(self, length: int | None = None, *, secret: bool = False) -> None:
        if length is not None and not (type(length) is int and 0 < length <= MAX_DIGITS):
            raise ValueError(f"The length of Digits must be a whole number from 1 to {MAX_DIGITS}.")
        super().__init__("digits", length, secret)


class Secret(_Marker):
    """`Annotated[BirthDate, Secret()]`: only the tool may have the value."""

    def __init__(self) -> None:
        super().__init__(None, secret=True)


Amount = Annotated[float, _Marker("amount")]
BirthDate = Annotated[date, _Marker("birth_date")]
PersonName = Annotated[str, _Marker("name")]
Email = Annotated[str, _Marker("email")]
Phone = Annotated[str, _Marker("phone")]
Postcode = Annotated[str, _Marker("postcode")]
FreeText = Annotated[str, _Marker("text")]


def declaring(
    schema: JsonSchema, kind: Kind | None, length: int | None = None, *, secret: bool = False
) -> JsonSchema:
    """The schema with a detail added to what it declares. Raises `TypeError` if they disagree."""
    earlier = declared(schema) or _undeclared(schema)
    kind, length = kind or earlier.kind, length or earlier.length
    types = types_of(schema) - {"null"}
    fitting = {"string"} | (_NUMERIC if kind in ("digits", "amount") else set())
    if types and not types & fitting:
        raise TypeError(f"a value of type {min(types)} cannot hold the detail {kind}")
    stated = {"kind": kind, "length": length, "secret": secret or earlier.secret}
    added: JsonSchema = {KEYWORD: {key: value for key, value in stated.items() if value}}
    if kind == "digits" and "string" in types and "pattern" not in schema:
        added["pattern"] = f"^[0-9]{{{length}}}$" if length else "^[0-9]+$"
    return schema | added


def with_details(parameters: JsonSchema, details: Mapping[str, Detail]) -> JsonSchema:
    """Raises `TypeError` for an argument that is absent, or cannot hold its detail."""
    properties = dict(parameters.get("properties", {}))
    for name, detail in details.items():
        if not isinstance(properties.get(name), dict):
            raise TypeError(f"it has no argument {name}, only {', '.join(properties) or 'none'}")
        properties[name] = declaring(
            properties[name], detail.kind, detail.length, secret=detail.secret
        )
    return {**parameters, "properties": properties}


def declared(schema: Any) -> Detail | None:
    """What the schema, or a branch of its union, says of itself. A server's may be anything."""
    for branch in _branches(schema):
        stated = branch.get(KEYWORD)
        if isinstance(stated, dict) and stated.get("kind") in KINDS:
            length = stated.get("length")
            known = type(length) is int and 0 < length <= MAX_DIGITS
            return Detail(stated["kind"], length if known else None, bool(stated.get("secret")))
    return None


def types_of(schema: Any) -> set[str]:
    stated = [branch.get("type", ()) for branch in _branches(schema)]
    return {kind for each in stated for kind in ([each] if isinstance(each, str) else each)}


def for_model(schema: Any) -> Any:
    """Strict servers refuse an unknown keyword, so a few words stand in for ours."""
    if isinstance(schema, list):
        return [for_model(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    detail = declared(schema) if KEYWORD in schema else None
    if detail and detail.secret:  # A placeholder fits no pattern or format.
        schema = {"type": "string", "description": schema.get("description", "")}
    plain = {key: _keyword_for_model(key, value) for key, value in schema.items() if key != KEYWORD}
    if detail:
        hint = f"{detail.length} digits." if detail.length else _HINTS[detail.kind]
        words = f"{plain.get('description', '')} {_SECRET_HINT if detail.secret else hint}"
        plain["description"] = words.strip()
    secrets = [n for n, each in _properties(schema).items() if (declared(each) or _OPEN).secret]
    if secrets and "required" in plain:  # Or the model would invent one.
        plain["required"] = [name for name in plain["required"] if name not in secrets]
    return plain


_OPEN = Detail("text")


def _keyword_for_model(key: str, value: Any) -> Any:
    if key in _NAMED and isinstance(value, dict):
        return {name: for_model(each) for name, each in value.items()}
    return value if key in _DATA else for_model(value)


def _properties(schema: JsonSchema) -> JsonSchema:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


def _branches(schema: Any) -> list[JsonSchema]:
    if not isinstance(schema, dict):
        return []
    return [schema, *(each for option in schema.get("anyOf", ()) for each in _branches(option))]


def _undeclared(schema: JsonSchema) -> Detail:
    """What a value that is only said to be secret is taken for."""
    plain = detail_of("", schema)
    return plain or Detail("digits" if "integer" in types_of(schema) else "text")
