"""A tool's `confirm` or `action` that is a function. It is called as a tool of its own."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache
from typing import Any

from subagents.catalog import PythonTarget, Rules, Tool
from subagents.tools.authoring import ToolContext
from subagents.tools.faults import UnusableResult
from subagents.tools.functions import call_function
from subagents.tools.python import signature_of

SECONDS = 5.0
MAX_CHARACTERS = 1000

_PARSERS: dict[str, Callable[[str], Any]] = {
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "date-time": datetime.fromisoformat,
}


def arguments_taken(function: Callable[..., Any]) -> tuple[str, ...]:
    fields = signature_of(function).arguments.model_fields.values()
    return tuple(str(field.alias) for field in fields)


def wording_name(tool: str, key: str) -> str:
    """No tool's name has a dot, so a worker that knows of no such function runs nothing."""
    return f"{tool}.{key}"


def wording_tool(tools: Mapping[str, Tool], name: str) -> Tool | None:
    owner, _, key = name.rpartition(".")
    if owner not in tools or key not in tools[owner].rules.computed:
        return None
    tool = tools[owner]
    formats = tuple(
        (argument, branch["format"])
        for argument, schema in tool.parameters["properties"].items()
        for branch in (schema, *schema.get("anyOf", ()))
        if branch.get("format") in _PARSERS
    )
    target = PythonTarget(_caller_of(tool.rules.computed[key], formats))
    return Tool(name, "", {}, target, rules=Rules(read_only=True))


@cache
def _caller_of(
    function: Callable[..., Any], formats: tuple[tuple[str, str], ...]
) -> Callable[..., Any]:
    fields = signature_of(function).arguments.model_fields.values()
    unhinted = {field.alias for field in fields if field.annotation is Any}

    async def call(arguments: dict[str, Any], context: ToolContext) -> str:
        for name, form in formats:
            if name in unhinted and name in arguments:  # A lambda can have no hints.
                with suppress(ValueError, TypeError):
                    arguments[name] = _PARSERS[form](arguments[name])
        words = await call_function(function, arguments, context)
        if not (isinstance(words, str) and 0 < len(words.strip()) <= MAX_CHARACTERS):
            raise UnusableResult(f"It must return a text of 1 to {MAX_CHARACTERS} characters.")
        return " ".join(words.split())

    return call
