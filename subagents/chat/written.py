"""What models write into their text and should not: reasoning, JSON and tool calls."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from subagents.chat.reply import refuse_constant

MAX_CALLS = 8
_MOST_OPENINGS = 50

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
_REASONING = re.compile(
    r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)|\A(?:(?!<think>).)*?</think>", re.DOTALL
)
_TOOL_MARKUP = re.compile(r"<\|?(tool|function)[^<>]{0,80}>|\[TOOL_CALLS\]")
_OPENING = re.compile(r"[{\[]")
_ECHO = re.compile(r"""["'](status|result|output|error|description)["']\s*:""")
_INTRODUCTION = re.compile(
    r"""(name|tool|function)["']?\s*[:=]\s*["']?$|functions\.$|[<>\n]\s*$""", re.IGNORECASE
)
_PLAIN_ARGUMENTS = re.compile(r"(\(|>|\[ARGS\])\s*(\{|<parameter)")
_XML_ARGUMENT = re.compile(
    r"""<parameter(?:=|\s+name=)["']?(\w+)["']?>([^<]*)"""
    r"|<arg_key>(\w+)</arg_key>\s*<arg_value>([^<]*)"
    r"|<(?!name>)(\w+)>([^<]*)</\5>"
    r"""|\b(?!name=)(\w+)=["']([^"']*)["']"""
)
_UNREADABLE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)

_Arguments = dict[str, Any]


@dataclass(frozen=True, slots=True)
class RecoveredCall:
    """A call to a real tool that arrived as text."""

    name: str
    arguments: _Arguments


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", text).strip()


def has_tool_markup(text: str) -> bool:
    return bool(_TOOL_MARKUP.search(text))


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """The outermost objects and arrays in a text, in JSON or Python, each with its offset."""
    decoder = json.JSONDecoder(strict=False, parse_constant=refuse_constant)
    position = 0
    for _ in range(_MOST_OPENINGS):
        if (opening := _OPENING.search(text, position)) is None:
            return
        start, position = opening.span()
        try:
            value, position = decoder.raw_decode(text, start)
        except _UNREADABLE:
            end = text.rfind("}") + 1
            if start != text.find("{") or not isinstance(value := _literal(text[start:end]), dict):
                continue
            position = end
        yield start, value


def recover_calls(
    text: str, lead: str, tools: Collection[str], *, may_be_answer: bool = False
) -> list[RecoveredCall]:
    """The calls in a stretch of markup. `lead` is the prose before it, as in `Action: look_up`.

    Text that `may_be_answer` may mention a tool without calling it. There, only a call in a
    plain form and with readable arguments counts.
    """
    if not tools:
        return []
    values = list(json_values(text))
    found = [call for _, value in values for call in _in_json(value, tools, not may_be_answer)]
    if not found:
        names = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, tools))})(?![\w-])")
        guess = not may_be_answer and not _ECHO.search(text)
        start, first = values[0] if values else (len(text), None)
        if names.search(text, 0, start) or not guess:
            found = list(_after_names(text, names, guess))
        elif (named := names.findall(lead)) and isinstance(first, dict) and "name" not in first:
            found = [(named[-1], first)]
    return [
        RecoveredCall(name, arguments or {})
        for name, arguments in found[:MAX_CALLS]
        if arguments is not None or not may_be_answer
    ]


def _in_json(
    value: Any, tools: Collection[str], guess: bool, depth: int = 0
) -> Iterator[tuple[str, _Arguments | None]]:
    if depth > 4:
        return
    if isinstance(value, list):
        for item in value:
            yield from _in_json(item, tools, guess, depth + 1)
    elif isinstance(value, dict):
        given = [value[key] for key in _ARGUMENT_KEYS if key in value]
        echoed = value.keys() & {"status", "result", "output", "description"}
        for key in _NAME_KEYS:
            name = str(value.get(key)).removeprefix("functions.")
            if name in tools and not echoed and (given or guess or (key == "name" and depth < 2)):
                rest = {other: value[other] for other in value if other not in (key, "type", "id")}
                yield name, _as_arguments(given[0] if given else rest)
                return
        for key, item in value.items():
            if guess and key in tools and isinstance(item, dict):
                yield key, item
            elif key not in _ARGUMENT_KEYS:
                yield from _in_json(item, tools, guess, depth + 1)


def _after_names(
    text: str, names: re.Pattern[str], guess: bool
) -> Iterator[tuple[str, _Arguments | None]]:
    starts = [name for name in names.finditer(text) if _is_called(text, name, guess)]
    ends = [name.start() for name in starts[1:]] + [len(text)]
    for name, end in zip(starts[:MAX_CALLS], ends, strict=False):
        yield name[1], _arguments_after(text[name.end() : end])


def _is_called(text: str, name: re.Match[str], guess: bool) -> bool:
    before = text[max(0, name.start() - 24) : name.start()]
    if before.endswith(("</", "@TOOL: ")):
        return False
    if guess and (text.startswith("(", name.end()) or _INTRODUCTION.search(before)):
        return True
    # A tag of the tool's own name may as well hold its result.
    return bool(_PLAIN_ARGUMENTS.match(text, name.end())) and not (
        before.endswith("<") and _ECHO.search(text)
    )


def _as_arguments(given: Any) -> _Arguments | None:
    """None if they cannot be read."""
    if isinstance(given, str) and "{" in given:
        return dict(json_values(given[given.index("{") :])).get(0)
    if isinstance(given, str):
        return {"request": given.strip()} if given.strip() else {}
    return given if isinstance(given, dict) else {} if given is None else None


def _arguments_after(text: str) -> _Arguments | None:
    if _PLAIN_ARGUMENTS.match(text) and "<parameter" not in text:
        return _as_arguments(text)
    if text.startswith("("):
        return _python_arguments(text)
    pairs = [[part for part in found if part] for found in _XML_ARGUMENT.findall(text)]
    if written := {pair[0]: pair[1].strip() for pair in pairs if len(pair) == 2}:
        inner = next((written[key] for key in _ARGUMENT_KEYS if key in written), None)
        return _as_arguments(inner) if inner else written
    if "{" in text:
        return _as_arguments(text)
    enclosed = re.match(r">([^<]+)<", text)
    return _as_arguments(enclosed[1]) if enclosed else None


def _python_arguments(text: str) -> _Arguments | None:
    for closer in list(re.finditer(r"\)", text))[:MAX_CALLS]:
        call = _parse("f" + text[: closer.end()])
        if isinstance(call, ast.Call):
            first = _as_arguments(_literal(call.args[0])) if call.args else None
            named = {each.arg: _literal(each.value) for each in call.keywords if each.arg}
            return (first or {}) | named
    quoted = re.match(r"""\(\s*(\w+)\s*:\s*["'](.*)["']\s*\)""", text)
    return {quoted[1]: quoted[2]} if quoted else None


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
        return json.loads(json.dumps(ast.literal_eval(node), allow_nan=False)) if node else None
    except _UNREADABLE:
        return None
