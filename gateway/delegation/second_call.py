"""What it means when the front calls a tool that already has a job. In doubt it is a nudge."""

from enum import Enum

from gateway.delegation.job import Job, Stage
from gateway.delegation.reading import Intent, subject_of
from gateway.delegation.turn import Turn
from gateway.language.lexicon import Lexicon, words_of
from subagents.chat.types import ToolCall


class SecondCall(Enum):
    NUDGE = "nudge"
    ANSWER = "answer"
    CORRECTION = "correction"
    NEW_REQUEST = "new request"


def same_request(call: ToolCall, job: Job) -> bool:
    return call.name == job.call.name and _words(call) == _words(job.call)


def says_more(turn: Turn, job: Job) -> bool:
    """Whether the caller's words hold anything that the job has not been told."""
    return bool(turn.reading.subject - job.subject)


def second_call(call: ToolCall, turn: Turn, job: Job, lexicon: Lexicon) -> SecondCall:
    """Judge a call against an open job of the same tool."""
    reading, repeated = turn.reading, same_request(call, job)
    if turn is job.turn:
        return SecondCall.NUDGE if repeated or job.steered else SecondCall.NEW_REQUEST
    if reading.empty:
        return SecondCall.NUDGE
    if job.stage is Stage.ASKING and turn.owes_answer_to == job.id:
        in_the_call = reading.subject & subject_of(" ".join(_words(call)), lexicon)
        return SecondCall.ANSWER if in_the_call or not reading.question else SecondCall.NUDGE
    if not says_more(turn, job):
        return SecondCall.NUDGE
    news = (reading.subject - job.subject) & set(_words(call))
    if reading.intent is Intent.CORRECTION or (turn.continues is job.turn and not repeated):
        return SecondCall.CORRECTION
    if reading.second_thought and not reading.adds and (news or not reading.asks):
        return SecondCall.CORRECTION
    if repeated:
        return SecondCall.NUDGE
    if turn.surely_asks_for(call.name) or (news and (reading.asks or reading.adds)):
        return SecondCall.NEW_REQUEST
    return SecondCall.NUDGE


def needless_repeat(call: ToolCall, turn: Turn, closed: Job) -> bool:
    """Whether a call would only redo a job that has ended, with the caller asking for no such."""
    if not same_request(call, closed):
        return False
    if turn is closed.turn:
        return True
    wrote = closed.outcome is not None and bool(closed.outcome.writes)
    if turn.reading.yes:
        return wrote
    related = turn.reading.subject & closed.subject or turn.surely_asks_for(call.name)
    return turn.reading.empty or (wrote and not related)


def _words(call: ToolCall) -> list[str]:
    return words_of(" ".join(str(value) for _, value in sorted(call.arguments.items())))
