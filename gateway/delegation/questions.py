"""Runs' questions: one at a time, and each the last thing said before its answer."""

from gateway.delegation.caller import Stretch
from gateway.delegation.floor import LAST_WORD_SECONDS
from gateway.delegation.job import BUSY, Job, Stage
from gateway.delegation.state import CallState
from gateway.delegation.utterance import Utterance
from holdless.language.awaited import Awaited

EARLY_ANSWER = 0.9
"""Speech that starts this close to the end of a question answers it."""
EARLY_APPROVAL = 0.6
"""The same for a confirmation, of which only the last word may be spoken over."""
ANSWER_ROOM = 5.0
"""After a question, the caller has this long to answer before a delivery could confuse it."""
_LEADING_UP = 3


def last_asked(state: CallState) -> Job | None:
    """The job whose question the caller heard most recently, if it is still open."""
    asked = [job for job in state.jobs.at(Stage.ASKING) if job.deliveries[-1].begun]
    return max(asked, key=lambda job: job.deliveries[-1].begun_at or 0.0, default=None)


def on_the_table(state: CallState) -> Job | None:
    """The job whose question is the last thing that the caller heard."""
    job = state.jobs.owner_of(state.floor.last)
    return job if job and job.stage is Stage.ASKING and job.deliveries[-1].heard else None


def awaited(state: CallState) -> Awaited:
    """A later question takes the place of a run's, except that a secret may still be given."""
    last, job = state.floor.last, last_asked(state)
    detail = job.question.detail if job and job.question else None
    if last is None or not last.is_question:
        return Awaited(
            None, detail, " ".join(last.sentences[-_LEADING_UP:]) if last and not detail else ""
        )
    if detail and not detail.secret and state.jobs.owner_of(last) is not job:
        detail = None
    earlier = [each for each in state.floor.repeatable[-_LEADING_UP:] if each is not last]
    *preamble, question = (text for each in (*earlier, last) for text in each.sentences)
    confirms = job is not None and job.reads_back
    return Awaited(question, detail, " ".join(preamble[-_LEADING_UP:]), confirms)


def follows_a_question(state: CallState, stretch: Stretch, overlap: float = EARLY_ANSWER) -> bool:
    last = state.floor.last
    if last is None or not last.is_question:
        return False
    if last.heard_at is not None:
        return stretch.onset >= last.heard_at - overlap
    return stretch.onset >= state.context.now + state.floor.unplayed(last) - overlap


def heard_whole(state: CallState, job: Job, stretch: Stretch, disturbed_at: float) -> bool:
    """Whether speech comes straight after a question that has played to its last word."""
    question = job.deliveries[-1]
    return (
        question is state.floor.last
        and (question.begun_at or 0.0) >= disturbed_at
        and state.floor.unplayed(question) <= LAST_WORD_SECONDS
        and follows_a_question(state, stretch, EARLY_APPROVAL)
    )


def asked_if_yes(job: Job) -> bool:
    """Whether "Was that a yes?" stands in the place of a job's read-back."""
    return job.reads_back and times_read_back(job, among_last=1) == 0


def times_read_back(job: Job, among_last: int = 0) -> int:
    text = job.question.question if job.question else None
    return sum((each.written or each.sentences) == (text,) for each in job.deliveries[-among_last:])


def bring_back(state: CallState) -> None:
    """Call this when all is quiet."""
    asking = state.jobs.at(Stage.ASKING)
    if asking and not (state.floor.deliveries or on_the_table(state) or state.jobs.at(*BUSY)):
        state.jobs.deliveries.ask_again(asking[0], "other talk came between")


def ready_at(state: CallState, delivery: Utterance) -> float | None:
    """When a waiting delivery may play. None while another question awaits its answer."""
    last, asks = state.floor.last, delivery.kind == "question"
    if last is None or last.heard_at is None:
        return delivery.not_before
    run_awaits_answer = on_the_table(state) is not None
    if run_awaits_answer and asks:
        return None
    front_awaits_answer = last.job is None and last.is_question and not state.floor.turn_since
    if run_awaits_answer or (front_awaits_answer and asks):
        return max(delivery.not_before, last.heard_at + ANSWER_ROOM)
    return delivery.not_before
