"""What it means when the front calls a tool that has, or has had, a job."""

from collections.abc import Sequence
from enum import Enum, auto

from gateway.delegation.job import Job, Stage, request_of
from gateway.delegation.turn import AGREEING, ASKING_FOR_MORE, CHANGING, Turn
from holdless.language import Language, words_of
from holdless.language.turns import Act
from subagents.chat.types import ToolCall


class SecondCall(Enum):
    NUDGE = auto()
    ANSWER = auto()
    CHANGE = auto()
    NEW_REQUEST = auto()


def second_call(call: ToolCall, turn: Turn, job: Job, language: Language) -> SecondCall:
    """Judge a call against a live job of the same tool. Words with content always reach a run."""
    wanted = language.subject(request_of(call))
    repeated = same_request(call, job) or (bool(wanted) and tuple(wanted) == job.wanted)
    if turn is job.turn:
        steered = len(job.turns) > 1
        return SecondCall.NUDGE if repeated or steered else SecondCall.NEW_REQUEST
    if turn.act is Act.QUESTION and repeated:
        return SecondCall.NUDGE  # The call does not carry the question, so the front must answer.
    if job.stage is Stage.ASKING and turn.owed_to == job.id and not turn.empty:
        return SecondCall.ANSWER
    if turn.act.bare:
        if turn.empty or repeated:
            return SecondCall.NUDGE
        return SecondCall.NEW_REQUEST if turn.act in AGREEING else SecondCall.CHANGE
    if restates(turn, job, language):
        return SecondCall.NUDGE
    elsewhere = any(match.tool != call.name for match in turn.matches)
    if turn.act in CHANGING or (turn.continues is job.turn and not elsewhere):
        return SecondCall.CHANGE
    if job.outcome is not None or not job.tool.plans:
        return SecondCall.NUDGE if repeated else SecondCall.NEW_REQUEST
    extends = len(job.wanted) > 1 and set(job.wanted) <= set(wanted)
    if turn.act in ASKING_FOR_MORE and not (extends or repeated):
        return SecondCall.NEW_REQUEST
    return SecondCall.CHANGE


def needless_repeat(
    call: ToolCall, turn: Turn, ended: Job, language: Language, *, overwritten: bool
) -> bool:
    """Whether a call would only redo a job that has ended, with the caller asking for no such.

    `overwritten` means that a later job has written, and so may have undone this one.
    """
    if call.name != ended.call.name:
        return False
    same = same_request(call, ended)
    if turn is ended.turn:
        return same
    if turn.empty and turn.act is not Act.YES:  # A yes may answer an offer that had no question.
        return same or turn.act is Act.NUDGE or (bool(ended.writes) and turn.act not in AGREEING)
    if not same or asks_to_redo(turn, ended, language):
        return False
    if ended.writes:
        return not (overwritten and is_about(turn, ended) and turn.act is not Act.QUESTION)
    return ended.stopped_as == "cancelled" and not (is_about(turn, ended) or turn.act in AGREEING)


def same_request(call: ToolCall, job: Job) -> bool:
    return call.name == job.call.name and words_of(request_of(call)) == words_of(job.request)


def restates(turn: Turn, job: Job, language: Language) -> bool:
    """Whether the caller has only said again, in the same order, what the job has been told."""
    if turn.act in CHANGING:
        return words_of(turn.text) == words_of(job.turn.text)
    return bool(turn.subject) and any(
        _within(turn.subject, told.subject)
        and language.negates(turn.text) == language.negates(told.text)
        for told in job.turns
    )


def asks_to_redo(turn: Turn, job: Job, language: Language) -> bool:
    """ "Pay it again" is about the last payment, and "another card" is not."""
    points_back = language.listed("words", "pronoun").occur_in(language.words(turn.text))
    return turn.again and (is_about(turn, job) or points_back or not turn.subject)


def is_about(turn: Turn, job: Job) -> bool:
    return turn.surely_asks_for(job.tool.name) or not job.subject.isdisjoint(turn.subject)


def _within(words: Sequence[str], told: Sequence[str]) -> bool:
    rest = iter(told)
    return all(word in rest for word in words)
