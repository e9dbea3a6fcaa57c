"""A recorded call as the turns that a script can take, each with what followed it.

A script waits for the agent to finish speaking, which a real caller does not always do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, takewhile
from typing import Any

from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.scripts.expectations import FILLERS
from gateway.scripts.tool_uses import tool_uses

_OWN_FIELDS = ("t", "type", "text", "tool", "job", "reason")
_WORK = ("job_started", "job_ended", "tool_started", "tool_ended", "transfer")


@dataclass(slots=True)
class Exchange:
    turn: CallEvent | None = None
    """None for the greeting, and for a hang-up."""
    events: list[CallEvent] = field(default_factory=list)
    during: str | None = None
    """The tool that was at work when the caller acted."""
    hangs_up: bool = False
    cuts_in: bool = False
    """The turn cut a question short, and was taken for its answer."""
    left_out: list[CallEvent] = field(default_factory=list)

    def until_answered(self) -> list[CallEvent]:
        """What comes later is only the agent's answer to silence."""
        return list(takewhile(lambda event: event.type != "answered", self.events))

    def spoken(self) -> list[CallEvent]:
        kinds = AGENT_SPEECH.difference(FILLERS)
        return [event for event in self.until_answered() if event.type in kinds]

    def has(self, *types: str) -> bool:
        return any(event.type in types for event in self.events)


def events_of(record: Mapping[str, Any]) -> list[CallEvent]:
    return [
        CallEvent(
            **{name: line.get(name) for name in _OWN_FIELDS},
            data={name: value for name, value in line.items() if name not in _OWN_FIELDS},
        )
        for line in record["events"]
    ]


def exchanges_of(events: Sequence[CallEvent]) -> list[Exchange]:
    exchanges = [Exchange()]
    for index, event in enumerate(events):
        last = exchanges[-1]
        if _is_turn(event):
            if last.turn and _goes_on(last, event):
                last.turn = replace(last.turn, text=f"{last.turn.text} {event.text}")
            else:
                exchanges.append(Exchange(event, during=_at_work(last, events[:index])))
            continue
        if event.type == "call_ended" and (tool := _at_work(last, _before_the_end(events, index))):
            exchanges.append(Exchange(during=tool, hangs_up=True))
        exchanges[-1].events.append(event)
    return _without_early_answers(exchanges)


def _is_turn(event: CallEvent) -> bool:
    text = event.text or ""
    has_words = any(character.isalnum() for character in text)
    return bool(text) if event.type == "keys" else event.type == "caller" and has_words


def _goes_on(last: Exchange, turn: CallEvent) -> bool:
    """Words that nothing has come of yet were taken together with the next."""
    both_said = last.turn is not None and last.turn.type == turn.type == "caller"
    return both_said and not (last.spoken() or last.has("answered", *_WORK))


def _at_work(last: Exchange, earlier: Sequence[CallEvent]) -> str | None:
    """The latest tool that had not ended, unless it was waiting for the caller."""
    if last.turn is None or last.has("answered", "question"):
        return None
    return next((use.tool for use in reversed(tool_uses(earlier)) if use.ended is None), None)


def _before_the_end(events: Sequence[CallEvent], index: int) -> list[CallEvent]:
    """Jobs that a hang-up cuts short may be reported as ended just before it."""
    earlier = list(events[:index])
    stopped = {each.job for each in earlier if each.data.get("status") in ("cancelled", "detached")}
    while earlier and earlier[-1].type not in ("job_started", "tool_started", "caller", "keys"):
        if earlier[-1].type in _WORK and earlier[-1].job not in stopped:
            break
        if earlier[-1].data.get("outcome") == "done":
            break
        earlier.pop()
    return earlier


def _without_early_answers(exchanges: list[Exchange]) -> list[Exchange]:
    """A yes over a read-back only has it read again. In a script, that yes would count."""
    kept = exchanges[:1]
    for before, exchange in pairwise(exchanges):
        asked, said = [each.text for each in before.spoken()], exchange.spoken()
        was_early = before.has("question") and not before.has("answered")
        only_asked_again = all(each.type == "question" for each in said) and any(
            each.text in asked for each in said
        )
        worked = exchange.has("job_started", "job_ended", "tool_started", "transfer")
        if exchange.turn and was_early and only_asked_again and not worked:
            kept[-1].left_out.append(exchange.turn)
        else:
            cuts = (each.data for each in exchange.events if each.type == "speech_ended")
            exchange.cuts_in = was_early and any(each.get("cut") for each in islice(cuts, 1))
            kept.append(exchange)
    return kept
