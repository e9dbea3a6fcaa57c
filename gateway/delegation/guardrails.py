"""Carries out what a service's own guardrails have ruled, and reports it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from gateway.delegation.context import Context
from gateway.delegation.events import Ruling
from gateway.delegation.state import CallState
from gateway.delegation.utterance import Utterance
from gateway.gate.stream import result_sentences
from gateway.service.guardrails import EndCall, Replace, Say, Stop, Transfer

ENDED_BY_A_GUARDRAIL = "a guardrail ended the call"
_ACTIONS = {Replace: "replace", Say: "say", Transfer: "transfer", EndCall: "end_call"}


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the rulings on one turn or sentence come to."""

    text: str
    stop: Stop | None = None
    speaker: str | None = None
    """The agent whose guardrail stopped it, and whose voice has the language of its words."""
    blocked: bool = False
    """A hook failed, and nothing may pass without it."""

    @classmethod
    def of(cls, text: str, rulings: Sequence[Ruling]) -> "Verdict":
        for ruling in (each for each in rulings if not each.observed):
            if ruling.blocks:
                return cls(text, blocked=True)
            if isinstance(ruling.action, Replace):
                text = ruling.action.text
            elif ruling.action is not None:
                return cls(text, ruling.action, ruling.speaker)
        return cls(text)


def report_rulings(
    context: Context, subject: str, text: str, rulings: Sequence[Ruling], tool: str | None = None
) -> None:
    """`subject` is `turn` or `sentence`."""
    for ruling in rulings:
        action, because = ruling.action, context.causes.ids
        if ruling.match is not None:
            because = (*because, context.report_match(ruling.match))
        data: dict[str, Any] = {"guard": "guardrails", "guardrail": ruling.by, "because": because}
        data |= {"tool": tool} | ({"observed": True} if ruling.observed else {})
        if ruling.failure is not None:
            effect = "was held back" if ruling.blocks else "went on"
            why = f"{ruling.by} {ruling.failure}, so the {subject} {effect}"
            context.intervene("guardrail_failed", why, text, **data)
        elif action is not None:
            what = f"{subject}_{'replaced' if isinstance(action, Replace) else 'stopped'}"
            why = (
                f"it matches the guardrail {ruling.by}" if ruling.match else f"{ruling.by} said so"
            )
            data |= {"action": _ACTIONS[type(action)], "instead": words_of_ruling(action)}
            context.intervene(what, why, text, **data)


def words_of_ruling(action: Replace | Stop) -> str:
    return action.text if isinstance(action, Replace | Say) else action.say


def to_be_heard(
    context: Context, speaker: str | None, text: str, *otherwise: str
) -> Utterance | None:
    """A guardrail's words, which are heard in full whatever the caller says meanwhile."""
    role = context.roles[speaker] if speaker else context.role
    if not (sentences := tuple(result_sentences(text, role.language)) or otherwise):
        return None
    return Utterance("reply", sentences, role.key, interruptible=False, cleared=True)


def carry_out(state: CallState, stop: Stop, speaker: str | None) -> None:
    context, floor, closing = state.context, state.floor, state.closing
    role = context.roles[speaker] if speaker else context.role
    words = partial(to_be_heard, context, speaker)
    match stop:
        case Say(text):
            if reply := words(text):
                floor.say_first(reply)
            floor.put_off_deliveries()
        case Transfer(destination, say, otherwise):
            closing.divert(destination, words(say), words(otherwise))
        case EndCall(say):
            state.jobs.hang_up()
            closing.dismiss_with(ENDED_BY_A_GUARDRAIL, words(say, role.phrases.goodbye[0]))
