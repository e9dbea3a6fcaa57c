"""Which detail a tool's parameter is, and the form in which the tool takes it."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from holdless.language.details.types import Detail, Kind
from holdless.language.text import words_of

KEYWORD = "x-detail"

_PERSON = (
    "first|last|full|given|family|middle|maiden|legal|your|caller|customer|client|patient|guest|"
    "member|contact|passenger|travell?er|student|parent|child|owner|tenant|driver|holder|person|"
    "cardholder|applicant|employee|visitor|attendee|sender|booking|reservation"
)
# Parameters are named in English whatever the line speaks. The first match of a whole name counts.
_NAMES: dict[Kind, str] = {
    "birth_date": r"(.* )?(dob|birth ?date|birthday|date of birth|born( on)?)",
    "email": r"(.* )?e ?mail( address)?",
    "phone": r"(.* )?((tele|cell)?phone|mobile)( number| no)?|tel|cell"
    r"|(.* )?(call ?back|contact|cell) number",
    "postcode": r"(.* )?(zip( ?code)?|post(al)? ?code)",
    "name": rf"(({_PERSON}) ?)*(sur|fore)?name|(.* )?(first|last|full|sur) ?name"
    r"|patient|guest|caller",
    "date": r"(.* )?(date|day)|date (from|to|of .*)",
    "time": r"(?!(lead|wait|waiting|prep|response|travel|total|date) )(.* )?time",
    "amount": r"(.* )?amount",
    "digits": r"(.* )?(pin( code| number)?|cvv|cvc|last (4|four)( digits)?|digits)",
    "text": r"(.* )?(message|notes?|comments?|feedback|complaint|description|instructions|reason)"
    r"|reason for .*|(special )?requests|details|issue|problem|symptoms|question|message text",
}
_FORMATS: dict[str, Kind] = {"date": "date", "time": "time", "email": "email", "idn-email": "email"}
_DIGITS = re.compile(r"\^?(?:\\d|\[0-9\])(?:\{([0-9]+)\}|\{[0-9]+,[0-9]*\}|\+)\$?")
_OF_A_PERSON = re.compile(rf"(?i)\b({_PERSON}|surname|who|whose|their|under|user|name,)")
# A description that asks for a form other than ours is obeyed by leaving the value alone.
_OTHER_FORMS: dict[Kind, str] = {
    "date": r"(?<!y.)\b(dd|mm)\b.(dd|mm)|day of (the )?(week|month)|weekday|(mon|tues|fri|satur)day"
    r"|name of the day|day name",
    "birth_date": r"(?<!y.)\b(dd|mm)\b.(dd|mm)",
    "time": r"[0-9] ?[ap]\.?m\b|am/pm|morning|8601|yyyy|minutes|seconds|duration|timestamp",
    "name": r"^(the |a )?(name of (the |an? |your )?\w+|\w+('s)? name)\b",
}


def detail_of(name: str, schema: Mapping[str, Any]) -> Detail | None:
    """What the schema declares, or else what it plainly is. Nothing is secret unless declared."""
    schema = _without_null(schema)
    if isinstance(declared := schema.get(KEYWORD), Mapping):
        if declared.get("kind") not in get_args(Kind):
            return None
        return Detail(declared["kind"], declared.get("length"), bool(declared.get("secret")))
    if "enum" in schema or "const" in schema:
        return None
    named = _named(name) or _named(str(schema.get("title", "")))
    if schema.get("type") in ("number", "integer"):
        return Detail("amount") if named == "amount" else None
    if schema.get("type") != "string":
        return None
    if "format" in schema:
        kind = _FORMATS.get(schema["format"])
        return kind and Detail("birth_date" if (kind, named) == ("date", "birth_date") else kind)
    if digits := _DIGITS.fullmatch(schema.get("pattern", "")):
        return Detail("digits", int(digits[1]) if digits[1] else _fixed_length(schema))
    if named is None or not _takes_our_form(named, name, schema):
        return None
    return Detail(named, _fixed_length(schema) if named == "digits" else None)


def as_argument(value: Any, detail: Detail, schema: Mapping[str, Any], name: str = "") -> Any:
    """A value that was read, in the JSON type and format of the tool's parameter.

    With the parameter's `name`, a `first_name` or `last_name` gets its part of a full name.
    """
    schema = _without_null(schema)
    if detail.kind == "name" and isinstance(value, str) and " " in value:
        given, family = value.split(" ", 1)
        if re.search("(?i)(first|given|fore).?name", name):
            return given
        if re.search("(?i)(last|family|sur).?name", name) and not given.islower():
            return family
    if schema.get("type") == "string" and detail.kind == "amount":
        return f"{value:.2f}" if isinstance(value, float) else str(value)
    if schema.get("type") in ("integer", "number") and str(value).isdecimal():
        return int(value)
    if schema.get("format") == "time" and re.fullmatch("[0-9]{2}:[0-9]{2}", str(value)):
        return f"{value}:00"
    return value


def _without_null(schema: Mapping[str, Any]) -> Mapping[str, Any]:
    options = [each for each in schema.get("anyOf", ()) if each != {"type": "null"}]
    if options and all(isinstance(each, Mapping) for each in options):
        is_decimal = [each.get("type") for each in options] == ["number", "string"]
        return {**options[0], **schema} if len(options) == 1 or is_decimal else schema
    if isinstance(types := schema.get("type"), list) and len(real := set(types) - {"null"}) == 1:
        return {**schema, "type": real.pop()}
    return schema


def _named(name: str) -> Kind | None:
    words = " ".join(words_of(re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name[:80])))
    return next((kind for kind, names in _NAMES.items() if re.fullmatch(names, words)), None)


def _takes_our_form(kind: Kind, name: str, schema: Mapping[str, Any]) -> bool:
    description = f"{schema.get('description', '')} {schema.get('examples', '')}"[:1000]
    if kind == "name" and (name.lower() != "name" or _OF_A_PERSON.search(description)):
        return True
    if "pattern" in schema:
        sample = {"date": "1980-05-02", "birth_date": "1980-05-02", "time": "10:30"}.get(kind)
        try:
            return bool(re.search(schema["pattern"], sample)) if sample else kind != "phone"
        except re.error:
            return False
    if kind in ("date", "birth_date") and re.search("(?i)yyyy-mm-dd|\\biso\\b", description):
        return True
    return not re.search(_OTHER_FORMS.get(kind, "(?!)"), description, re.IGNORECASE)


def _fixed_length(schema: Mapping[str, Any]) -> int | None:
    length: int | None = schema.get("minLength")
    return length if length == schema.get("maxLength") else None
