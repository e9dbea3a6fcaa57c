"""Arguments and results checked against their schemas, with what to correct."""

import json
import math
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker
from jsonschema.exceptions import ValidationError, best_match
from jsonschema.validators import validator_for
from referencing import Registry

from subagents.catalog import JsonSchema
from subagents.tools.details import types_of

_MOST_FAULTS = 5
_LONGEST_FAULT = 200
_FORMATS = FormatChecker(["date", "email", "uuid"])
_CONVERTIBLE = {int: {"integer", "number"}, float: {"number"}, bool: {"boolean"}}
_CONVERTIBLE |= {list: {"array"}, dict: {"object"}}


def faults(value: Any, schema: JsonSchema) -> list[str]:
    validator = validator_for(schema, default=Draft202012Validator)
    # The empty registry keeps a `$ref` from being fetched over the network.
    checker = validator(schema, format_checker=_FORMATS, registry=Registry())
    return [_explain(error) for error in islice(checker.iter_errors(value), _MOST_FAULTS)]


def tidied(arguments: dict[str, Any], parameters: JsonSchema) -> dict[str, Any]:
    """Mend what small models get wrong without changing the meaning: "50" for 50, null for none."""
    properties = parameters.get("properties", {})
    required = parameters.get("required", ())
    tidy = {}
    for name, value in arguments.items():
        types = types_of(properties.get(name))
        absent = value is None and "null" not in types
        blank = isinstance(value, str) and not value.strip() and name in required
        if not absent and not blank:
            tidy[name] = _converted(value, types)
    return tidy


def missing(arguments: dict[str, Any], parameters: JsonSchema) -> list[str]:
    return [name for name in parameters.get("required", ()) if name not in arguments]


def _converted(value: Any, types: set[str]) -> Any:
    if isinstance(value, str) and types and "string" not in types:
        try:
            parsed = json.loads(value)
        except (ValueError, RecursionError):
            return value
        finite = not isinstance(parsed, float) or math.isfinite(parsed)
        return parsed if finite and types & _CONVERTIBLE.get(type(parsed), set()) else value
    if type(value) is int and "string" in types and not types & _CONVERTIBLE[int]:
        return str(value)
    return value


def _explain(error: ValidationError) -> str:
    cause = best_match(error.context) if error.context else error
    place = ".".join(str(part) for part in cause.absolute_path)
    message = cause.message[-_LONGEST_FAULT:]
    return f"{place}: {message}" if place else message
