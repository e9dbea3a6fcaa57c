"""The built-in tool `ask_caller`, and what a question of the model's is asking for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from holdless.language.awaited import asking_part
from holdless.language.details import Detail, detail_of
from subagents.catalog import Tool
from subagents.chat.types import ToolCall, ToolSchema
from subagents.runs.steps import ASK_CALLER, Intent, Wanted
from subagents.runs.wording import spaced
from subagents.tools import validation
from subagents.tools.details import KINDS, MAX_DIGITS, declared

ASK = ToolSchema(
    ASK_CALLER,
    "Ask the caller one short question and get the answer.",
    {
        "type": "object",
        "properties": {
            "question": {"type": "string"},
            "argument": {
                "type": "string",
                "description": "The tool's argument that the answer is for, as tool.argument.",
            },
            "expects": {"type": "string", "enum": list(KINDS)},
            "length": {"type": "integer", "description": "How many digits, if that is known."},
        },
        "required": ["question"],
    },
)

_ASIDE = re.compile(r"\s*\([^()]*\)")
_LONGEST_QUESTION = 500


def question_intent(call: ToolCall, tools: Mapping[str, Tool], language: str) -> Intent:
    """A hint that makes no sense is ignored: the question is still worth asking."""
    given = call.arguments
    arguments = [each for tool in tools.values() for each in _arguments_of(tool)]
    named = _named(str(given.get("argument", "")), arguments)
    question = given["question"][-_LONGEST_QUESTION:]
    wanted = named or _worded(question, arguments, language) or Wanted()
    stated = _stated(given)
    if stated and not (wanted.detail and (named or wanted.detail.secret)):
        wanted = replace(wanted, detail=stated)
    return Intent(call, "question", wanted=wanted, typed=bool(named or stated))


def details_of(tool: Tool) -> dict[str, Detail]:
    """By argument: those that are declared, and those that are plain from the schema."""
    return {
        name: detail
        for name, schema in properties_of(tool).items()
        if (detail := declared(schema) or _inferred(name, schema))
    }


def _inferred(name: str, schema: Mapping[str, Any]) -> Detail | None:
    """A string that may be any one digit is as likely a count or a sum as a code."""
    detail = detail_of(name, schema)
    if (
        detail == Detail("digits")
        and "pattern" in schema
        and not validation.faults("5", dict(schema))
    ):
        return detail if detail_of(name, {"type": "string"}) == detail else None
    return detail


def title_of(name: str, schema: Mapping[str, Any]) -> str:
    return str(schema.get("title") or spaced(name))


def properties_of(tool: Tool) -> dict[str, dict[str, Any]]:
    return {k: v for k, v in tool.parameters.get("properties", {}).items() if isinstance(v, dict)}


def _arguments_of(tool: Tool) -> Iterable[tuple[Wanted, dict[str, Any]]]:
    details = details_of(tool)
    for name, schema in properties_of(tool).items():
        yield Wanted(tool.name, name, details.get(name)), schema


def _stated(given: Mapping[str, Any]) -> Detail | None:
    length = given.get("length")
    if not (type(length) is int and 0 < length <= MAX_DIGITS):
        length = None
    kind = given.get("expects") or ("digits" if length else None)
    return Detail(kind, length if kind == "digits" else None) if kind in KINDS else None


def _named(text: str, arguments: list[tuple[Wanted, dict[str, Any]]]) -> Wanted | None:
    tool, _, name = text.strip().rpartition(".")
    found = [wanted for wanted, _ in arguments if wanted.argument == name]
    return _safest([wanted for wanted in found if wanted.tool == tool] or found)


def _worded(
    question: str, arguments: list[tuple[Wanted, dict[str, Any]]], language: str
) -> Wanted | None:
    """The argument whose own question this is, or else a code that it names."""
    own = [
        wanted
        for wanted, schema in arguments
        if (text := _ASIDE.sub("", str(schema.get("description", ""))).strip()).endswith("?")
        and question.endswith(text)
    ]
    codes = [
        wanted
        for wanted, schema in arguments
        if wanted.detail and (wanted.detail.secret or wanted.detail.kind == "digits")
        if names(asking_part(question, language), title_of(wanted.argument, schema))
    ]
    return _safest(own or codes)


def names(text: str, title: str) -> bool:
    return bool(re.search(rf"(?i)(?<!\w){re.escape(title)}(?!\w)", text))


def _safest(candidates: list[Wanted]) -> Wanted | None:
    """Of arguments that go by one name, a secret one decides how the answer is treated."""
    return max(candidates, key=lambda each: bool(each.detail and each.detail.secret), default=None)
