"""Finds the tool calls that a model wrote as text, in any of the common dialects."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from typing import Any

from gateway.gate.types import RecoveredCall

MAX_CALLS = 8

_NAME_KEYS = ("name", "tool", "tool_name", "function", "function_name", "action", "recipient_name")
_ARGUMENT_KEYS = (
    "arguments",
    "parameters",
    "args",
    "input",
    "action_input",
    "tool_input",
    "params",
)
_ECHO = re.compile(r"""["'](status|result|output|error|description)["']\s*:""")
_XML_ARGUMENT = re.compile(
    r"""<parameter(?:=|\s+name=)["']?(\w+)["']?>([^<]*)"""
    r"|<arg_key>(\w+)</arg_key>\s*<arg_value>([^<]*)"
    r"|<(?!name>)(\w+)>([^<]*)</\5>"
    r"""|\b(?!name=)(\w+)=["']([^"']*)["']"""
)
_UNREADABLE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


def recover_calls(text: str, lead: str, tools: Collection[str]) -> list[RecoveredCall]:
    """`lead` is the prose before the text, as in `Action: ask_accounts`."""
    if not tools:
        return []
    values = list(_json_values(text))
    calls = [call for value in values for call in _calls_in(value, tools, depth=0)]
    if calls:
        return calls[:MAX_CALLS]
    if _ECHO.search(text):
        return []
    names = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, tools))})(?![\w-])")
    head = text.partition("{")[0] if values else text
    if not names.search(head):
        named = names.findall(lead)
        if named and values and isinstance(values[0], dict) and "name" not in values[0]:
            return [RecoveredCall(named[-1], values[0])]
        return []
    starts = [found for found in names.finditer(text) if _in_calling_position(text, found)]
    ends = [found.start() for found in starts[1:]] + [len(text)]
    return [
        RecoveredCall(found[1], _arguments_after(text[found.end() : end]))
        for found, end in zip(starts[:MAX_CALLS], ends, strict=False)
    ]


def _in_calling_position(text: str, name: re.Match[str]) -> bool:
    before, after = text[max(0, name.start() - 24) : name.start()], text[name.end() :][:1]
    if before.endswith(("</", "@TOOL: ")):
        return False
    introduced = re.search(
        r"""(name|tool|function)["']?\s*[:=]\s*["']?$|functions\.$|[<>\n]\s*$""", before, re.I
    )
    return after == "(" or bool(introduced)


def _json_values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    for _ in range(MAX_CALLS):
        start = text.find("{", position)
        if start < 0:
            return
        try:
            value, position = decoder.raw_decode(text, start)
        except _UNREADABLE:
            end = text.rfind("}") + 1
            if isinstance(value := _literal(text[start:end]), dict):
                yield value
            return
        yield value


def _calls_in(value: Any, tools: Collection[str], depth: int) -> Iterator[RecoveredCall]:
    if depth > 4:
        return
    if isinstance(value, list):
        for item in value:
            yield from _calls_in(item, tools, depth + 1)
    elif isinstance(value, dict):
        if call := _as_call(value, tools):
            yield call
            return
        for key, item in value.items():
            if key in tools and isinstance(item, dict):
                yield RecoveredCall(key, item)
            elif key not in _ARGUMENT_KEYS:
                yield from _calls_in(item, tools, depth + 1)


def _as_call(value: dict[str, Any], tools: Collection[str]) -> RecoveredCall | None:
    for key in _NAME_KEYS:
        name = str(value.get(key)).removeprefix("functions.")
        if name not in tools or value.keys() & {"status", "result", "output", "description"}:
            continue
        rest = {other: item for other, item in value.items() if other not in (key, "type", "id")}
        given = next((value[other] for other in _ARGUMENT_KEYS if other in value), rest)
        return RecoveredCall(name, _as_arguments(given))
    return None


def _as_arguments(given: Any) -> dict[str, Any]:
    if isinstance(given, str) and given.strip():
        given = next(_json_values(given), {}) if "{" in given else {"request": given.strip()}
    return given if isinstance(given, dict) else {}


def _arguments_after(text: str) -> dict[str, Any]:
    if text.startswith("("):
        return _python_arguments(text)
    pairs = [[part for part in found if part] for found in _XML_ARGUMENT.findall(text)]
    if written := {pair[0]: pair[1].strip() for pair in pairs if len(pair) == 2}:
        inner = next((written[key] for key in _ARGUMENT_KEYS if key in written), None)
        return _as_arguments(inner) if inner else written
    if (value := next(_json_values(text), None)) is not None:
        return _as_arguments(value)
    enclosed = re.match(r">([^<{]+)<", text)
    return _as_arguments(enclosed[1]) if enclosed else {}


def _python_arguments(text: str) -> dict[str, Any]:
    for closer in list(re.finditer(r"\)", text))[:MAX_CALLS]:
        call = _parse("f" + text[: closer.end()])
        if isinstance(call, ast.Call):
            first = _as_arguments(_literal(call.args[0])) if call.args else {}
            return first | {each.arg: _literal(each.value) for each in call.keywords if each.arg}
    quoted = re.match(r"""\(\s*(\w+)\s*:\s*["'](.*)["']\s*\)""", text)
    return {quoted[1]: quoted[2]} if quoted else {}


def _parse(source: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, mode="eval").body
    except _UNREADABLE:
        return None


def _literal(source: str | ast.expr) -> Any:
    """A Python literal as the JSON value that it would be, or None."""
    node = _parse(source) if isinstance(source, str) else source
    if isinstance(node, ast.Name):
        return {"true": True, "false": False}.get(node.id)
    try:
        return json.loads(json.dumps(ast.literal_eval(node))) if node else None
    except _UNREADABLE:
        return None
