"""What it means when the front calls a tool that already has a job. In doubt it is a nudge."""

from enum import Enum, auto

from gateway.delegation.job import Job, Stage
from gateway.delegation.reading import Intent, shared, subject_of
from gateway.delegation.turn import Turn
from gateway.language.lexicon import Lexicon, words_of
from subagents.chat.types import ToolCall


class SecondCall(Enum):
    NUDGE = auto()
    ANSWER = auto()
    CORRECTION = auto()
    NEW_REQUEST = auto()


def same_request(call: ToolCall, job: Job) -> bool:
    return call.name == job.call.name and _words(call) == _words(job.call)


def says_more(turn: Turn, job: Job) -> bool:
    """Whether the caller's words hold anything that the job has not been told."""
    return bool(turn.reading.subject - job.subject)


def corrects(turn: Turn, job: Job) -> bool:
    """A correction may reuse the job's own words: "No, from checking to savings"."""
    is_new = words_of(turn.text) != words_of(job.turn.text)
    return turn.reading.intent is Intent.CORRECTION and is_new


def second_call(call: ToolCall, turn: Turn, job: Job, lexicon: Lexicon) -> SecondCall:
    """Judge a call against an open job of the same tool."""
    reading, repeated = turn.reading, same_request(call, job)
    wanted = subject_of(" ".join(_words(call)), lexicon)
    under_way = subject_of(job.request, lexicon)
    rephrased = repeated or (bool(wanted) and wanted == under_way)
    if turn is job.turn:
        return SecondCall.NUDGE if rephrased or job.steered else SecondCall.NEW_REQUEST
    if reading.empty:
        return SecondCall.NUDGE
    if job.stage is Stage.ASKING and turn.owes_answer_to == job.id:
        is_passed_on = reading.subject & wanted or not reading.question
        return SecondCall.ANSWER if is_passed_on else SecondCall.NUDGE
    if corrects(turn, job):
        return SecondCall.CORRECTION
    if reading.yes and reading.answers:
        return SecondCall.NUDGE if rephrased else SecondCall.NEW_REQUEST
    if not says_more(turn, job):
        return SecondCall.NUDGE
    news = (reading.subject - job.subject) & wanted
    if turn.continues is job.turn and not repeated:
        return SecondCall.CORRECTION
    if reading.second_thought and not reading.adds and news:
        return SecondCall.CORRECTION
    restates = len(under_way) > 1 and shared(under_way, reading.subject) == under_way
    if rephrased or (restates and not reading.adds):
        return SecondCall.NUDGE
    if turn.surely_asks_for(call.name) or (news and (reading.asks or reading.adds)):
        return SecondCall.NEW_REQUEST
    return SecondCall.NUDGE


def needless_repeat(call: ToolCall, turn: Turn, ended: Job, *, overwritten: bool) -> bool:
    """Whether a call would only redo a job that has ended, with the caller asking for no such.

    `overwritten` means that a later job has written, and so may have undone this one.
    """
    if call.name != ended.call.name:
        return False
    if turn is ended.turn:
        return same_request(call, ended)
    just_cancelled = turn.reading.intent is Intent.CANCEL and not (
        turn.reading.asks or turn.matches
    )
    if turn.reading.empty or just_cancelled:
        return True
    if not same_request(call, ended) or turn.reading.again:
        return False
    if ended.outcome is not None and ended.outcome.writes:
        return not (overwritten and is_about(turn, ended))
    asked_anew = is_about(turn, ended) or (turn.reading.yes and turn.reading.answers)
    return ended.stopped_as == "cancelled" and not asked_anew


def is_about(turn: Turn, job: Job) -> bool:
    return turn.surely_asks_for(job.tool.name) or bool(shared(turn.reading.subject, job.subject))


def _words(call: ToolCall) -> list[str]:
    return words_of(" ".join(str(value) for _, value in sorted(call.arguments.items())))
