"""Turns the record of a call into a script that plays it again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from gateway.call.events import TURNED_AWAY, CallEvent
from gateway.delegation.guardrails import ENDED_BY_A_GUARDRAIL
from gateway.errors import GatewayError
from gateway.scripts.expectations import takers
from gateway.scripts.from_record.exchanges import Exchange, events_of, exchanges_of
from gateway.scripts.from_record.expected import Expected
from gateway.scripts.from_record.replayed_tools import ReplayedTools
from gateway.scripts.from_record.writing import blanked, comment, flow
from gateway.scripts.schema import BLANK
from gateway.scripts.tool_uses import tool_uses
from gateway.service.types import Service
from holdless.clock import moment_in

_AGENTS_ENDINGS = ("goodbye", TURNED_AWAY, "transferred", ENDED_BY_A_GUARDRAIL)


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    notes: tuple[str, ...]
    """What its user must do or know before running it."""


def script_from(record: Mapping[str, Any], service: Service) -> Draft:
    """`record` is a call's summary with its `events`."""
    if record.get("state") == "live":
        raise GatewayError("The call is still live. Make a script of it once it has ended.")
    events = events_of(record)
    exchanges = exchanges_of(events)
    if not any(exchange.turn or exchange.spoken() for exchange in exchanges):
        raise GatewayError("Nothing was said on the call, so there is no script to make of it.")
    tools = ReplayedTools(service, events, {each.during for each in exchanges if each.during})
    lines = [
        comment(f"Made from the call {record['id']}."),
        *_setting(record, service, events),
        *tools.lines(),
        "expect: {no_other_writes: true}",
        "turns:",
        *_turns(exchanges, Expected(service, tools, exchanges)),
    ]
    notes = [
        f"Line {number}: the record does not hold {found[1]}. Write it in place of {found[0]}."
        for number, line in enumerate(lines, 1)
        for found in BLANK.finditer(line)
        if not line.lstrip().startswith("#")
    ]
    if real := tools.real():
        notes.append(f"These tools have no stand-in, and will really run: {', '.join(real)}.")
    return Draft("\n".join(lines) + "\n", tuple(notes))


def _setting(record: Mapping[str, Any], service: Service, events: list[CallEvent]) -> Iterator[str]:
    parameters = (record.get("parameters") or {}).items()
    failures = (each.data.get("outcome") for each in events if each.type == "transfer")
    failure = next((each for each in failures if each not in ("agent", "closed")), None)
    setting = {
        "caller": record.get("caller"),
        "dialled": record.get("dialled"),
        "transport": record.get("transport"),
        "outbound": record.get("direction") == "outbound",
        "parameters": {name: blanked(str(value), name) for name, value in parameters},
        "now": _moment(record, service).replace(tzinfo=None).isoformat(timespec="minutes"),
        "transfer_outcome": None if failure == "connected" else failure,
    }
    return (f"{key}: {flow(value)}" for key, value in setting.items() if value)


def _moment(record: Mapping[str, Any], service: Service) -> datetime:
    """The call's own variables know better only if its clock was set to another time."""
    own, name = moment_in(record.get("variables") or {}), service.settings.timezone
    zone = ZoneInfo(name) if name else own.tzinfo if own else None
    started = datetime.fromisoformat(record["started"]).astimezone(zone)
    leeway = timedelta(minutes=2, seconds=record.get("seconds") or 0)
    return own if own and own.tzinfo and abs(own - started) > leeway else started


def _turns(exchanges: list[Exchange], expected: Expected) -> Iterator[str]:
    for exchange, following in zip(exchanges, [*exchanges[1:], None], strict=True):
        entry = _action(exchange)
        words, others = expected.words(exchange)
        if following and following.during:
            # The next turn comes as early as it can, when little else may have happened.
            entry["tools"] = {
                k: v for k, v in expected.tools(exchange).items() if k == following.during
            }
            words, others = [], exchange.spoken()
        elif not exchange.hangs_up:
            entry |= {"tools": expected.tools(exchange), "hear": words, **_ending(exchange)}
        first, *rest = [f"{key}: {flow(value)}" for key, value in entry.items() if value] or ["{}"]
        yield f"  - {first}"
        yield from (f"    {line}" for line in rest)
        if exchange.cuts_in:
            yield f"    {comment('On the call, this cut the question short. Here it does not.')}"
        if others:
            yield f"    {comment('Also said: ' + ' '.join(each.text or '' for each in others))}"
        for turn in exchange.left_out:
            yield f"  {comment(f'Left out, as it cut a question short: {turn.text}')}"


def _action(exchange: Exchange) -> dict[str, Any]:
    action: dict[str, Any] = {"hang_up": exchange.hangs_up}
    if turn := exchange.turn:
        text = turn.text or ""
        failed = (use for use in tool_uses(exchange.events) if use.outcome == "failed")
        refused = [value for use in failed for value in use.arguments.values()]
        if turn.type == "caller":
            action["say"] = blanked(text, refused=refused)
        else:
            action["press"] = blanked(text, refused=refused).removesuffix("#") + "#"
    return action | {"during": exchange.during}


def _ending(exchange: Exchange) -> dict[str, Any]:
    events = exchange.until_answered()
    ends = any(each.type == "call_ended" and each.reason in _AGENTS_ENDINGS for each in events)
    return {"transfer": next(reversed(takers(events)), None), "ends": ends}
