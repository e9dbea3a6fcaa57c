"""No silence goes on for long: not in a long job, and not with a caller who has gone quiet."""

from gateway.delegation.causes import merged
from gateway.delegation.job import BUSY, Job
from gateway.delegation.questions import on_the_table
from gateway.delegation.state import CallState
from gateway.gate.stream import result_sentences

_SILENT = "the caller has been silent"


def reassure(state: CallState, reason: str, *, asked: bool = True) -> None:
    """Tell of the latest progress, or say that the work goes on."""
    context, busy = state.context, state.jobs.at(*BUSY)
    news = next((job for job in busy if job.progress and (asked or job.progress_is_news)), None)
    for job in busy:
        job.note_reassurance(told_progress=job is news)
    role, progress = context.role, news.progress if news else None
    sentences = result_sentences(progress or "", role.language, role.tools)
    waited_for = merged(context.causes.ids, *(job.causes.ids[:1] for job in busy))
    context.intervene("reassurance", reason, because=waited_for)
    state.floor.say("reassurance", *(sentences or [context.rotate(role.phrases.reassure)]))


class Silence:
    def __init__(self, state: CallState, idle_seconds: float) -> None:
        self._state = state
        self._idle_seconds = idle_seconds
        self._active_at = 0.0
        self._prompted = False

    def restart(self, *, caller_is_there: bool = False) -> None:
        self._active_at = self._state.context.now
        self._prompted &= not caller_is_there

    def deadline(self) -> float | None:
        """When to break the silence, if all stays quiet."""
        state = self._state
        if not (busy := state.jobs.at(*BUSY)):
            idle_at = max(state.floor.quiet_since, self._active_at) + self._idle_seconds / 2
            return idle_at if state.closing.deadline() is None else None
        waits = [wait for job in busy if (wait := _reassurance_wait(job)) is not None]
        return state.floor.quiet_since + min(waits) if waits and not on_the_table(state) else None

    def when_quiet(self) -> None:
        state, deadline = self._state, self.deadline()
        phrases = state.context.role.phrases
        if deadline is None or state.context.now < deadline:
            return
        if state.jobs.at(*BUSY):
            reassure(state, "a job is taking a while", asked=False)
        elif self._prompted:
            state.closing.hang_up("idle", state.floor.say_phrase("reply", phrases.goodbye, _SILENT))
        else:
            self._prompted = True
            if asking := on_the_table(state):
                state.jobs.deliveries.ask_again(asking, "it got no answer")
            else:
                state.floor.say_phrase("reply", phrases.still_there, _SILENT)


def _reassurance_wait(job: Job) -> float | None:
    manners = job.tool.manners
    if manners.when == "silent" or manners.reassure_after is None:
        return None
    repeats = job.reassured and not job.progress_is_news
    return manners.reassure_every if repeats else manners.reassure_after
