"""A call's arguments: their details in the form that the tool takes, and those not to be said."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import time
from typing import Any

from holdless.language.details import Doubt, Setting, as_argument, normalise
from holdless.language.numbers import with_digits
from subagents.catalog import JsonSchema, Tool
from subagents.runs.asking import details_of
from subagents.runs.steps import PlanRequest, Reply
from subagents.runs.wording import spaced
from subagents.tools import validation
from subagents.tools.details import declared

_LONGEST_DETAIL = 300
_LONGEST_TALK = 2000
_IDENTIFIER = re.compile(r"(.* )?(id|uuid|guid|token|key|handle)s?")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SAYABLE = re.compile(r"[^\W\d_]{1,15}( [^\W\d_]+)*|[0-9]{1,9}")


@dataclass(slots=True)
class Normalised:
    arguments: dict[str, Any]
    doubts: dict[str, Doubt] = field(default_factory=dict)
    """By argument. These are left out until the caller has settled them."""
    faults: list[str] = field(default_factory=list)


def normalised(
    tool: Tool, arguments: Mapping[str, Any], run: PlanRequest, setting: Setting
) -> Normalised:
    """A value that the tool would take stays as it is if it is undeclared, or a tool gave it."""
    result = Normalised(dict(arguments))
    for name, detail in details_of(tool).items():
        value, schema = arguments.get(name), tool.parameters["properties"][name]
        if not isinstance(value, str) or not value or len(value) > _LONGEST_DETAIL:
            continue
        stated = declared(schema) is not None
        if detail.secret or detail.kind == "text":
            continue
        if _is_taken(value, schema) and (not stated or _is_copied(value, run)):
            continue
        reading = normalise(value, detail, setting)
        settled = answered(tool, run.replies).get(name) if reading.doubt else None
        if reading.doubt and _settles(settled, reading.doubt):
            result.arguments[name] = settled
        elif reading.doubt:
            result.doubts[name] = reading.doubt
            del result.arguments[name]
        elif reading.value is not None:
            result.arguments[name] = as_argument(reading.value, detail, schema)
        elif stated and detail.kind not in ("name", "digits"):
            result.faults.append(f"{name} is not a valid {spaced(detail.kind)}")
    return result


def answered(tool: Tool, replies: Sequence[Reply]) -> dict[str, Any]:
    """The values that were read for the tool. Any words pass for a name or a text, so not those."""
    values = {}
    for reply in replies:
        name, detail = reply.wanted.argument, reply.wanted.detail
        schema = tool.parameters.get("properties", {}).get(name)
        if reply.wanted.tool != tool.name or reply.value is None or not (detail and schema):
            continue
        value = as_argument(reply.value, detail, schema)
        if detail.kind not in ("name", "text") and not validation.faults(value, schema):
            values[name] = value
    return values


def tool_results(run: PlanRequest) -> Iterator[str]:
    """Without the runtime's own, which only quote the caller."""
    yield from (each.result for each in run.earlier)
    said = {reply.text for reply in run.replies}
    for message in run.messages:
        text = str(message.get("content") or "")
        quotes = text in said or '"caller_said"' in text or text.startswith('{"error"')
        if message["role"] == "tool" and not quotes:
            yield text


def _is_copied(value: str, run: PlanRequest) -> bool:
    """Whether it is a whole value of a result, such as a slot. Prose may just echo the caller."""
    written = {json.dumps(value, ensure_ascii=escaped) for escaped in (True, False)}
    return any(each in text for text in tool_results(run) for each in written)


def _settles(answer: Any, doubt: Doubt) -> bool:
    """A model may pass the same ambiguous words again, after the caller has explained them."""
    fits = not doubt.alternatives or str(answer).startswith(tuple(map(str, doubt.alternatives)))
    return answer is not None and fits


def unspoken(
    tool: Tool, arguments: Mapping[str, Any], said: Iterable[str], language: str
) -> tuple[str, ...]:
    """What is secret or declared hidden, and ids that mean nothing to the caller."""
    details = details_of(tool)
    opaque = [
        name for name, value in arguments.items() if name not in details and _is_opaque(name, value)
    ]
    if opaque:
        heard = _squeezed(with_digits(" ".join(said)[-_LONGEST_TALK:], language, lone_one=True))
        opaque = [name for name in opaque if _squeezed(str(arguments[name])) not in heard]
    return (*tool.rules.hide, *(name for name in details if details[name].secret), *opaque)


def _is_opaque(name: str, value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(_is_opaque(name, each) for each in value)
    if not isinstance(value, str):
        return False
    is_id = _IDENTIFIER.fullmatch(spaced(name)) and not _SAYABLE.fullmatch(value)
    return bool(is_id or _UUID.fullmatch(value))


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _is_taken(value: str, schema: JsonSchema) -> bool:
    if validation.faults(value, schema):
        return False
    try:  # JSON Schema's own check of a time would demand an offset.
        if any(each.get("format") == "time" for each in (schema, *schema.get("anyOf", ()))):
            time.fromisoformat(value)
    except ValueError:
        return False
    return True
