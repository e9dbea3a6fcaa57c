"""Pydantic's errors as sentences with a suggestion. No value is quoted: it may be a secret."""

import re
import typing
from collections.abc import Iterator, Sequence
from types import UnionType
from typing import Annotated, Any, Union

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from gateway.service.faults import listed, nearest, quoted, suggestion
from gateway.service.node import Key, Node

_DEMANDS = {
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "dict_type": "must be a mapping of `key: value`",
    "float_parsing": "must be a number",
    "float_type": "must be a number",
    "int_from_float": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "list_type": "must be a list, with `- ` before each entry",
    "model_type": "must be a mapping of `key: value`",
    "string_type": "must be text",
    "tuple_type": "must be a list, with `- ` before each entry",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "literal_error": "must be {expected}",
    "value_error": "{error}",
}


def word(error: ErrorDetails, node: Node, model: type[BaseModel]) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if kind == "extra_forbidden":
        return _unknown_key(str(error["loc"][-1]), node, keys_at(model, error["loc"][:-1]))
    if kind == "missing" and isinstance(error["loc"][-1], int):
        return f"{node.label} must be a list with more entries."
    if kind == "missing":
        return f"{node.label} lacks {quoted(error['loc'][-1])}, which is required. Add it."
    if error["loc"][-1:] == ("[key]",) and kind == "literal_error":
        name, known = str(error["loc"][-2]), re.findall(r"'(\w+)'", context["expected"])
        return f"Unknown name {quoted(name)}. {suggestion(name, known)}"
    if error["loc"][-1:] == ("[key]",):
        return f"The name {quoted(error['loc'][-2])} {context.get('error', 'is not allowed')}."
    if node.bare and node.data() is None:
        return f"{node.label} has no value. Give it one, or remove it."
    if kind in ("too_short", "string_too_short") and context["min_length"] == 1:
        return f"{node.label} must not be empty."
    if kind in _DEMANDS:
        demand = _DEMANDS[kind].format_map(context).rstrip(".")
    else:
        demand = re.sub(r"^\w+ should", "must", error["msg"])
    own_keys = keys_at(model, error["loc"]) if kind == "model_type" else []
    return f"{node.label} {demand}.{_hint(error, node, own_keys)}"


def _unknown_key(key: str, node: Node, known: list[str]) -> str:
    if key[:1].isspace():
        return "The line is indented with special spaces. Retype them."
    unspaced = re.match(r"([\w-]+)([:= ])", key)
    if unspaced and (unspaced[2] != " " or unspaced[1] in known):
        return f"Write {quoted(unspaced[1])} with a colon and a space before its value."
    if node.bare and not node.value and not nearest(key, known, 0.8):
        return (
            "There is an unknown key with no value. "
            "Inside { } a comma ends a value, so put text that has one in quotes."
        )
    return f"Unknown key {quoted(key)}. {suggestion(key, known, 'Remove it.')}"


def _hint(error: ErrorDetails, node: Node, own_keys: list[str]) -> str:
    if error["type"] == "string_type" and isinstance(node.value, dict):
        return " YAML reads an unquoted colon or { } as a mapping, so put the text in quotes."
    if error["type"] == "string_type" and isinstance(node.value, list):
        return " If the text starts with [ or -, put it in quotes."
    if error["type"] == "literal_error":
        close = nearest(node.text, re.findall(r"'([^']*)'", error["ctx"]["expected"]))
        return f" Did you mean {quoted(close)}?" if close else ""
    if error["type"] in ("model_type", "dict_type") and re.match(r"[\w-]+:[^\s/]", node.text):
        return " A key's colon needs a space after it."
    return f" Its keys are {listed(own_keys)}." if own_keys else ""


def keys_at(model: type[BaseModel], loc: Sequence[Key]) -> list[str]:
    """The keys that are allowed in the mapping at `loc`."""
    kinds: list[Any] = [model]
    for key in loc:
        inner = [each for kind in kinds for each in _inside(kind, key)]
        kinds = [branch for each in inner for branch in _branches(each)] or kinds
    return [key for kind in kinds for key in _fields(kind)]


def _fields(kind: Any) -> dict[str, Any]:
    if typing.get_origin(kind) or not (isinstance(kind, type) and issubclass(kind, BaseModel)):
        return {}
    return {field.alias or name: field.annotation for name, field in kind.model_fields.items()}


def _inside(kind: Any, key: Key) -> list[Any]:
    if key in (fields := _fields(kind)):
        return [fields[str(key)]]
    arguments = typing.get_args(kind)
    if typing.get_origin(kind) is dict:
        return [arguments[1]]
    return list(arguments[:1]) if isinstance(key, int) else []


def _branches(kind: Any) -> Iterator[Any]:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Annotated:
        yield from _branches(arguments[0])
    elif origin in (Union, UnionType):
        for argument in arguments:
            yield from _branches(argument)
    else:
        yield kind
