"""A tool's `args` and `returns` as JSON Schema."""

import re
from typing import Any

from gateway.service.faults import Faults, listed, nearest, quoted, suggestion
from gateway.service.node import Node
from holdless.language.details.types import Detail, Kind
from subagents.catalog import JsonSchema
from subagents.tools.details import KINDS, MAX_DIGITS, declared, declaring

_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_PYTHON_NAMES = {
    **{"str": "string", "text": "string", "int": "integer", "float": "number"},
    **{"bool": "boolean", "list": "array", "dict": "object"},
}
# The type `text` is a plain string, so the detail of that name is written `free_text`.
_DETAILS: dict[str, Kind] = {"free_text" if kind == "text" else kind: kind for kind in KINDS}
_HELD_AS: dict[str, JsonSchema] = {
    "amount": {"type": "number"},
    "date": {"format": "date"},
    "birth_date": {"format": "date"},
}
_DETAIL_KEYS = ("length", "secret")
_KEYWORDS = {
    *("type", "description", "title", "default", "examples", "enum", "const", "format", "pattern"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength"),
    *("maxLength", "items", "minItems", "maxItems", "uniqueItems", "properties", "required"),
    *("additionalProperties", "anyOf", "oneOf", "allOf"),
}


def declared_schema(node: Node, faults: Faults) -> JsonSchema:
    """From a mapping of fields, a bare type, or a schema that is written out."""
    if not isinstance(node.value, dict) or _is_written_out(node):
        schema = _field_schema(node, faults)
    else:
        schema = {"type": "object", **_fields(node, _required_list(node), faults)}
    if schema.get("type") == "object":
        schema = {"properties": {}, "required": [], **schema}
    return schema


def declared_fields(node: Node, faults: Faults) -> dict[str, JsonSchema]:
    return {str(child.keys[-1]): _field_schema(child, faults) for child in node.children()}


def declared_details(node: Node, faults: Faults) -> dict[str, Detail]:
    details = {}
    for child in node.children():
        before = len(faults)
        if detail := declared(_field_schema(child, faults)):
            details[str(child.keys[-1])] = detail
        elif len(faults) == before:
            faults.add(
                child, f"{child.label} must be a detail.", f"Choose from {listed(_DETAILS)}."
            )
    return details


def _is_written_out(node: Node) -> bool:
    """`{type: string}` is a result's type, but among arguments it is a field named `type`."""
    kind = node.at("type").text
    others = [child for child in node.children() if child.keys[-1] != "type"]
    if not all(child.keys[-1] in _KEYWORDS for child in others):
        return False
    is_result = node.keys[-1] == "returns" and not any(each.text in _TYPES for each in others)
    return kind in ("object", "array") or (kind in _TYPES and is_result)


def _required_list(node: Node) -> Node | None:
    listed = node.child("required")
    return listed if listed and isinstance(listed.value, list) else None


def _fields(node: Node, listed: Node | None, faults: Faults) -> JsonSchema:
    """Fields are required unless they say otherwise, or unless `listed` names the required."""
    fields = {str(child.keys[-1]): child for child in node.children() if child is not listed}
    properties = {name: _field_schema(child, faults) for name, child in fields.items()}
    if listed is None:
        required = [name for name, child in fields.items() if _is_required(child, faults)]
        return {"properties": properties, "required": required}
    for entry in listed.children():
        if entry.text not in fields:
            advice = suggestion(entry.text, fields)
            faults.add(entry, f"The required field {quoted(entry.text)} is not declared.", advice)
    return {"properties": properties, "required": [entry.text for entry in listed.children()]}


def _is_required(field: Node, faults: Faults) -> bool:
    stated = field.child("required")
    if stated is None or isinstance(stated.value, list):
        return field.child("default") is None
    return _truth(stated, faults)


def _truth(node: Node, faults: Faults) -> bool:
    if node.text.lower() not in ("true", "yes", "false", "no"):
        faults.add(node, f"`{node.keys[-1]}` must be true or false.")
    return node.text.lower() in ("true", "yes")


def _field_schema(node: Node, faults: Faults) -> JsonSchema:
    schema = _plain_schema(node, faults)
    kind = _DETAILS.get((node.text or node.at("type").text).lower())
    length, secret = (
        node.child(key) if isinstance(node.value, dict) else None for key in _DETAIL_KEYS
    )
    count = length.data() if length else None
    if length and not (kind == "digits" and type(count) is int and 0 < count <= MAX_DIGITS):
        faults.add(length, f"`length` is for the type `digits`, and is from 1 to {MAX_DIGITS}.")
        count = None
    is_secret = secret is not None and _truth(secret, faults)
    try:
        plain = schema | _HELD_AS.get(kind or "", {})
        return declaring(plain, kind, count, secret=is_secret) if kind or is_secret else schema
    except TypeError as error:
        faults.add(node, f"{node.label} cannot be secret: {error}.")
        return schema


def _plain_schema(node: Node, faults: Faults) -> JsonSchema:
    if isinstance(node.value, str):
        return {"type": _type(node, faults)}
    if isinstance(node.value, list):
        faults.add(node, f"{node.label} must be a type.", "Write {type: array, items: string}.")
        return {}
    schema: JsonSchema = {}
    for key, child in node.value.items():
        if key in _DETAIL_KEYS:
            continue
        if key not in _KEYWORDS:
            known = {*_KEYWORDS, *_DETAIL_KEYS}
            advice = suggestion(key, known) if nearest(key, known) else ""
            nested = "Put an object's fields under `properties`, and quote text with a comma."
            faults.add(child, f"Unknown key {quoted(key)} in a field.", advice or nested)
        elif key == "properties":
            schema |= {"type": "object", **_fields(child, _required_list(node), faults)}
        elif key != "required":
            schema[key] = _keyword(key, child, node, faults)
    return schema


def _keyword(key: str, node: Node, field: Node, faults: Faults) -> Any:
    if key == "type":
        return [_type(each, faults) for each in node.children()] or _type(node, faults)
    if key == "items":
        return _field_schema(node, faults)
    if key in ("anyOf", "oneOf", "allOf"):
        return [_field_schema(each, faults) for each in node.children()]
    kind = field.at("type").text
    textual = _PYTHON_NAMES.get(kind, kind) == "string" or (kind in _DETAILS and kind != "amount")
    if key in ("description", "title", "format", "pattern") or textual:
        _keep_as_text(key, node)
    if fault := _keyword_fault(key, node.data()):
        faults.add(node, f"{node.label} must be {fault}.")
    return node.data()


def _keep_as_text(key: str, node: Node) -> None:
    if not key.startswith(("min", "max")):
        for each in node.walk():
            each.bare = each.bare and each.data() is None


def _keyword_fault(key: str, value: Any) -> str | None:
    if key.startswith(("min", "max", "exclusive", "multiple")):
        return None if type(value) in (int, float) else "a number"
    if key in ("enum", "examples"):
        return None if isinstance(value, list) and value else "a list of values"
    if key == "pattern":
        return None if _compiles(value) else "a regular expression"
    if key in ("description", "title", "format"):
        return None if isinstance(value, str) else "text"
    if key in ("uniqueItems", "additionalProperties"):
        return None if isinstance(value, bool | dict) else "true or false"
    return None


def _compiles(pattern: Any) -> bool:
    try:
        return bool(re.compile(pattern))
    except (re.error, TypeError, OverflowError, RecursionError):
        return False


def _type(node: Node, faults: Faults) -> str:
    name = _PYTHON_NAMES.get(node.text.lower(), node.text.lower())
    if name in _DETAILS and isinstance(node.keys[-1], str):
        return "string"
    if name not in _TYPES:
        advice = suggestion(node.text, (*_TYPES, *_DETAILS))
        faults.add(node, f"Unknown type {quoted(node.text)}.", advice)
    return name
