"""What a simulated caller hears in one of the agent's turns, and what it does next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.scripts.expectations import FILLERS, contains
from gateway.scripts.schema import Simulation, Turn

_QUESTION_MARKS = ("?", "؟")


@dataclass(frozen=True, slots=True)
class Heard:
    text: str
    question: str | None = None
    """What awaits an answer, if anything does."""
    from_a_job: bool = False
    """A job waits for the answer."""
    read_back: bool = False
    argument: str | None = None
    kind: str | None = None
    """The tool's argument and the kind of detail that are asked for, if the job knows."""
    unheard: bool = False
    """No words were made out in the caller's turn."""


@dataclass(frozen=True, slots=True)
class Leave:
    """The caller hangs up."""

    unanswered: str | None = None
    """A job's question to which it had no answer."""


class SimulatedCaller(Protocol):
    async def next_move(self, heard: Heard) -> Turn | Leave:
        """Raises `NoReply` if a model gave none."""


def heard_from(events: Sequence[CallEvent]) -> Heard:
    said = [each for each in events if each.type in AGENT_SPEECH and each.type not in FILLERS]
    text = " ".join(each.text or "" for each in said)
    if asked := [each for each in said if each.type == "question"]:
        last = asked[-1]
        question = " ".join(each.text or "" for each in asked[-1 - last.data.get("sentence", 0) :])
        read_back = bool(last.data.get("confirmation"))
        argument, kind = last.data.get("argument"), last.data.get("detail")
        return Heard(text, question, True, read_back, argument, kind)
    asking = (each.text for each in reversed(said) if (each.text or "").endswith(_QUESTION_MARKS))
    types = {each.type for each in events}
    unheard = "caller_started" in types and types.isdisjoint(("caller", "keys"))
    return Heard(text, next(asking, None), unheard=unheard)


def keyed(keys: str) -> Turn:
    return Turn(press=f"{keys.removesuffix('#')}#")


def is_agreeable(text: str, plan: Simulation) -> bool:
    return bool(plan.agrees_to) and all(contains(text, words) for words in plan.agrees_to)


def to_read_back(heard: Heard, plan: Simulation) -> Turn:
    return Turn(say=plan.agreement if is_agreeable(heard.question or "", plan) else plan.refusal)


def why_refused(heard: Heard, plan: Simulation) -> str | None:
    """None if a model, and no rule, answered the read-back."""
    lacking = [f'"{each}"' for each in plan.agrees_to if not contains(heard.question or "", each)]
    lead = f'The caller refused the read-back "{heard.question}"'
    if lacking:
        return f"{lead}, as it lacks {' and '.join(lacking)} of `agrees_to`."
    return None if plan.model or plan.agrees_to else f"{lead}, as there is no `agrees_to`."
