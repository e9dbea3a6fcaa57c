"""Holds a request to the `openai` package's parameter types, which its own client never checks."""

import functools
import re
import types
import typing
from collections import abc
from typing import Required

from typing_extensions import get_type_hints, is_typeddict


def fault_in(value, kind, path="body"):
    """Why a JSON value is not of that type, if it is not. An unknown field is a fault."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if origin in (Required, typing.Annotated):
        return fault_in(value, inner[0], path)
    if origin in (typing.Union, types.UnionType):
        faults = [fault_in(value, each, path) for each in inner]
        meant = [fault for fault in faults if fault and not re.search(r"\.(role|type)'", fault)]
        return max(meant or faults, key=lambda fault: fault.count(".")) if all(faults) else None
    if is_typeddict(kind) and isinstance(value, dict):
        return _fault_in_fields(value, _fields(kind), path)
    if origin is dict and isinstance(value, dict):
        return _first(fault_in(each, inner[1], f"{path}.{key}") for key, each in value.items())
    if origin is not None and origin is not typing.Literal and isinstance(value, list):
        listed = origin in (list, abc.Iterable, abc.Sequence) or "Sequence" in origin.__name__
        faults = (fault_in(each, inner[0], f"{path}.{n}") for n, each in enumerate(value))
        return _first(faults) if listed else f"Invalid type for '{path}'."
    if origin is typing.Literal:
        fits = value in inner
    else:
        plain = origin is None and not is_typeddict(kind)
        fits = plain and isinstance(value, (int, float) if kind is float else kind)
    return None if fits else f"Invalid value for '{path}'."


def _fault_in_fields(value, fields, path):
    for name in {"role", "type"} & value.keys() & fields.keys():
        if fault := fault_in(value[name], fields[name], f"{path}.{name}"):
            return fault
    for name, kind in fields.items():
        if typing.get_origin(kind) is Required and name not in value:
            return f"Missing required parameter: '{path}.{name}'."
    return _first(
        fault_in(each, fields[name], f"{path}.{name}")
        if name in fields
        else f"Unknown parameter: '{f'{path}.{name}'.removeprefix('body.')}'."
        for name, each in value.items()
    )


@functools.cache
def _fields(kind):
    return get_type_hints(kind, include_extras=True)


def _first(faults):
    return next(filter(None, faults), None)
