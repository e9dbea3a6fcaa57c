"""What is wrong with how a tool is read back, or keeps its secrets."""

from collections.abc import Iterator
from typing import Any

from pydantic import PydanticUserError

from subagents.catalog import FIELD, Tool
from subagents.tools.computed import arguments_taken
from subagents.tools.details import declared


def read_back_faults(tool: Tool) -> Iterator[tuple[str, str]]:
    """Each fault, after the key of the rule that it is about."""
    rules, properties = tool.rules, tool.parameters.get("properties", {})
    secrets = [name for name, schema in properties.items() if _is_secret(schema)]
    known = [*properties, *rules.inject]
    choices = f"Its arguments are {', '.join(known) or 'none'}."
    for name in rules.hide:
        if name not in known:
            yield "hide", f"`{tool.name}` has no argument `{name}` to hide. {choices}"
    for name, schema in properties.items():
        if name not in secrets and _holds_secret(schema):
            yield "args", f"A secret must be an argument of its own, not a part of `{name}`."
    for key, text in (("confirm", rules.confirm), ("action", rules.action)):
        for name in (field[1] for field in FIELD.finditer(text if isinstance(text, str) else "")):
            if name in secrets or name in rules.hide:
                why = "secret" if name in secrets else "hidden"
                yield key, f"The `{key}` of `{tool.name}` names `{name}`, which is {why}."
    for key, function in rules.computed.items():
        about = f"The `{key}` function of `{tool.name}`"
        try:
            taken = arguments_taken(function)
        except (NameError, TypeError, ValueError, PydanticUserError) as error:
            yield key, f"{about} cannot be called: {str(error).split('. ')[0].splitlines()[0]}."
            continue
        for name in taken:
            if name in secrets:
                yield key, f"{about} takes `{name}`, which is secret."
            elif name not in known:
                yield key, f"{about} takes `{name}`, which the tool lacks. {choices}"


def _is_secret(schema: Any) -> bool:
    detail = declared(schema)
    return detail is not None and detail.secret


def _holds_secret(node: Any) -> bool:
    inner = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return _is_secret(node) or any(map(_holds_secret, inner))
