"""A tool's `args` and `returns` as JSON Schema."""

import re
from typing import Any

from gateway.service.faults import Faults, nearest, quoted, suggestion
from gateway.service.node import Node
from subagents.catalog import JsonSchema

_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_PYTHON_NAMES = {
    **{"str": "string", "text": "string", "int": "integer", "float": "number"},
    **{"bool": "boolean", "list": "array", "dict": "object"},
}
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
    if stated.text.lower() not in ("true", "yes", "false", "no"):
        faults.add(stated, "`required` must be true or false.")
    return stated.text.lower() in ("true", "yes")


def _field_schema(node: Node, faults: Faults) -> JsonSchema:
    if isinstance(node.value, str):
        return {"type": _type(node, faults)}
    if isinstance(node.value, list):
        faults.add(node, f"{node.label} must be a type.", "Write {type: array, items: string}.")
        return {}
    schema: JsonSchema = {}
    for key, child in node.value.items():
        if key not in _KEYWORDS:
            advice = suggestion(key, _KEYWORDS) if nearest(key, _KEYWORDS) else ""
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
    textual = _PYTHON_NAMES.get(kind := field.at("type").text, kind) == "string"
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
    if name not in _TYPES:
        faults.add(node, f"Unknown type {quoted(node.text)}.", suggestion(node.text, _TYPES))
    return name
