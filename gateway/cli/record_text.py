"""A record as the lines that `holdless calls` prints."""

from collections.abc import Iterator
from datetime import datetime

from gateway.client import wording
from gateway.client.wording import plain, words
from gateway.records.lines import Json
from holdless.plain import clipped

_UNSHOWN = ("caller_started", "caller_stopped", "answered", "timing", "usage")
_MARGIN = " " * 26
_REPLY_CHARACTERS = 300


def call_lines(call: Json) -> Iterator[str]:
    """A call in the list: who and when, then what was asked and what came of it."""
    yield title(call)
    if call["request"]:
        yield f'    "{call["request"]}"'
    if call.get("found") and call["found"] != call["request"]:
        yield f'    found: "{call["found"]}"'
    if result := _result(call):
        yield f"    -> {result}"


def row(call: Json) -> str:
    """A call on one line. Scripts read it, so its columns stay as they are."""
    return f"{_particulars(call)}  {_ending(call)}"


def title(call: Json) -> str:
    ending = _ending(call)
    if call.get("disposition"):
        ending = f"called out: {call['disposition']} ({ending})"
    if call.get("cost"):
        ending = f"{ending}  {_total(call['cost'])}"
    return f"{_particulars(call)}  {ending}"


def event_lines(event: Json, *, requests: bool) -> Iterator[str]:
    kind = event["type"]
    if kind in _UNSHOWN or (kind == "speech_ended" and not event.get("cut")):
        return
    name = {"speech_ended": "cut off", "model_exchange": "model"}.get(kind) or words(kind)
    tool = f"[{event['tool']}] " if event.get("tool") else ""
    yield f"{event['t']:7.2f}  {name:15}  {tool}{_detail(event, whole=requests)}".rstrip()
    if kind == "job_ended":
        yield from (_MARGIN + wording.write_made(write) for write in event.get("writes") or ())
    elif kind == "model_exchange" and requests:
        for role, text in wording.model_request(event):
            for number, line in enumerate(text.splitlines() or [""]):
                yield f"{_MARGIN}{'' if number else role:>9} | {line}".rstrip()


def closing_lines(call: Json) -> Iterator[str]:
    """What the record's last line holds."""
    if isinstance(outcome := call.get("outcome"), dict):
        yield f"Outcome: {_outcome(outcome)}"
        yield from _fields(outcome.get("fields") or {})
    in_title = {"transport": call["transport"], "caller": call["caller"], "call_id": call["id"]}
    variables = (call.get("variables") or {}).items()
    if news := {name: value for name, value in variables if value != in_title.get(name, "")}:
        yield "Variables:"
        yield from _fields(news)
    if cost := call.get("cost"):
        yield f"Cost: {_total(cost)}"
        for item in [*cost.get("items", ()), *cost.get("unpriced", ())]:
            price = _money(item["cost"], cost) if "cost" in item else "no price is set"
            yield f"  {item['name']}, {item['quantity']:,} {words(item['unit'])}: {price}"


def _particulars(call: Json) -> str:
    started = datetime.fromisoformat(call["started"]).astimezone()
    minutes, seconds = divmod(round(call["seconds"]), 60)
    who = f"{call['service']}  {call['transport']:8}  {call['caller'] or '-':12}"
    return f"{call['id']}  {started:%Y-%m-%d %H:%M:%S}  {minutes:3}:{seconds:02}  {who}"


def _ending(call: Json) -> str:
    return str({"live": "live", "cut": "cut short"}.get(call["state"], call["reason"]))


def _detail(event: Json, *, whole: bool) -> str:
    match event["type"]:
        case "speech_ended":
            return f"heard: {event.get('text', '')}"
        case "tool_ended":
            return wording.tool_ending(event)
        case "job_ended":
            return wording.job_ending(event) + (f': "{event["text"]}"' if event.get("text") else "")
        case "intervention":
            return wording.intervention(event)
        case "match":
            return wording.match(event)
        case "model_exchange":
            reply = wording.model_reply(event)
            who = f"[{event.get('agent')}] {event.get('model')}, {event.get('seconds', 0):.2f} s"
            return f"{who}: {reply if whole else clipped(reply, _REPLY_CHARACTERS)}"
    said = [plain(event[name]) for name in ("text", "outcome", "arguments") if event.get(name)]
    if "held" in event:
        said.append("on" if event["held"] else "off")
    if event.get("reason"):
        said.append(f"({event['reason']})")
    if event.get("wait"):
        said.append(f"(after {event['wait']:.2f} s)")
    return " ".join(said)


def _result(call: Json) -> str:
    if isinstance(outcome := call.get("outcome"), dict) and outcome.get("summary"):
        return str(outcome["summary"])
    work = [*call["jobs"], *call["tools_not_done"]]
    endings = [f"{each['tool']} {wording.ending(each['status'])}" for each in work]
    return ", ".join(endings + [f"guardrail {name}" for name in call["guardrails"]])


def _outcome(outcome: Json) -> str:
    match outcome.get("status"):
        case "pending":
            return "not written yet"
        case "skipped":
            return "none, as the caller said nothing"
        case "failed":
            return f"could not be written: {outcome.get('error')}"
    return str(outcome.get("summary") or "")


def _fields(values: Json) -> Iterator[str]:
    return (f"  {name}: {plain(value)}" for name, value in values.items())


def _total(cost: Json) -> str:
    return f"{'at least ' if cost.get('unpriced') else ''}{_money(cost['total'], cost)}"


def _money(amount: float, cost: Json) -> str:
    return f"{amount:.{6 if 0 < amount < 0.001 else 4}f} {cost['currency']}"
