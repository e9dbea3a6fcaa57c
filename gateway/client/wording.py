"""Events in words, for a terminal."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

Json = Mapping[str, Any]

_REORDERING = [*range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_UNPRINTABLE = dict.fromkeys([*range(32), *range(127, 160), *_REORDERING], " ")
_UNPRINTABLE |= dict.fromkeys(range(0xD800, 0xE000), "?")
_MATCHED = {"tool": "tool", "reply": "set reply", "talk": "small talk", "guardrail": "guardrail"}


def printable(text: str) -> str:
    """A model's or a caller's text may not steer the terminal."""
    return text.translate(_UNPRINTABLE)


def words(name: object) -> str:
    return str(name).replace("_", " ")


def plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def ending(status: object) -> str:
    return "ending unknown" if status in ("detached", "unknown") else words(status)


def tool_ending(event: Json) -> str:
    """How a tool call ended, with its result or the reason why it has none."""
    outcome = words(event.get("outcome", "ended"))
    if event.get("arguments"):
        outcome += f" {plain(event['arguments'])}"
    said = [plain(event[name]) for name in ("result", "reason") if event.get(name)]
    return f"{outcome}: {'; '.join(said)}" if said else outcome


def job_ending(event: Json) -> str:
    status = ending(event.get("status", "ended"))
    return f"{status} ({event['reason']})" if event.get("reason") else status


def write_made(write: Json) -> str:
    verb = "made" if write.get("certain", True) else "may have made"
    return f"{verb} the change {write.get('tool')}: {write.get('summary') or 'no summary'}"


def intervention(event: Json) -> str:
    parts = [f"{'observed only: ' if event.get('observed') else ''}{words(event.get('what'))}"]
    if event.get("text"):
        parts.append(f'"{event["text"]}"')
    if event.get("instead"):
        parts.append(f'-> "{event["instead"]}"')
    named = event.get("guard") and not event.get("guardrail")  # A guardrail is in the reason.
    guards = [f"guard {event['guard']}"] if named else []
    if why := [*filter(None, [event.get("reason")]), *guards]:
        parts.append(f"({'; '.join(map(str, why))})")
    return " ".join(parts)


def match(event: Json) -> str:
    kind = _MATCHED.get(str(event.get("kind")))
    if kind:
        name = event.get("name")
        name = f"replies[{name}]" if event["kind"] == "reply" and str(name).isdecimal() else name
        text = f"{'sure' if event.get('sure') else 'best'} match is the {kind} {name}"
    else:
        text = "nothing fits"
    facts = [f"score {event['score']}"] if event.get("score") is not None else []
    facts += [f'nearest example "{event["example"]}"'] if event.get("example") else []
    facts += [str(event["reason"])] if event.get("reason") else []
    return f"{text} ({'; '.join(facts)})" if facts else text


def model_reply(event: Json) -> str:
    reply = event.get("reply") or {}
    parts = [f'"{reply["text"]}"'] if reply.get("text") else []
    parts += map(_tool_call, reply.get("tool_calls") or ())
    if fault := event.get("reason") or reply.get("fault"):
        parts.append(f"failed: {fault}")
    return ", ".join(parts) or "nothing"


def model_request(event: Json) -> Iterator[tuple[str, str]]:
    """Each message, as its role and its text, and then the tools that were offered."""
    request = event.get("request") or {}
    for number, message in enumerate(request.get("messages") or ()):
        parts = [plain(message["content"])] if message.get("content") else []
        parts += map(_tool_call, message.get("tool_calls") or ())
        yield str(message.get("role")), "\n".join(parts)
        if number == 0 and request.get("messages_left_out"):
            yield "…", f"{request['messages_left_out']} messages were not recorded"
    if tools := request.get("tools"):
        names = (each["name"] if isinstance(each, dict) else each for each in tools)
        yield "tools", f"{', '.join(names)} (choice: {plain(request.get('tool_choice') or 'auto')})"


def _tool_call(call: Json) -> str:
    function = call.get("function", call)
    return f"calls {function.get('name')} {plain(function.get('arguments', {}))}"
