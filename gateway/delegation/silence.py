"""No silence goes on for long: not in a long job, and not with a caller who has gone quiet."""

from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.floor import Floor
from gateway.delegation.job import BUSY, Job
from gateway.delegation.jobs import Jobs
from gateway.gate.stream import result_sentences


class Silence:
    def __init__(
        self,
        context: Context,
        floor: Floor,
        jobs: Jobs,
        deliveries: Deliveries,
        closing: Closing,
        idle_seconds: float,
    ) -> None:
        self._context = context
        self._floor = floor
        self._jobs = jobs
        self._deliveries = deliveries
        self._closing = closing
        self._idle_seconds = idle_seconds
        self._active_at = 0.0
        self._prompted = False

    def restart(self, *, caller_is_there: bool = False) -> None:
        self._active_at = self._context.now
        self._prompted &= not caller_is_there

    def reassure(self, reason: str, *, asked: bool = True) -> None:
        """Tell of the latest progress, or say that the work goes on."""
        role = self._context.role
        sentences: list[str] = []
        for job in self._jobs.at(*BUSY):
            job.reassured = True
            if job.progress and not sentences and (asked or job.progress_is_news):
                sentences = result_sentences(job.progress, role.language, role.tools)
                job.progress_is_news = False
        self._context.intervene("reassurance", reason)
        self._floor.say(
            "reassurance", *(sentences or [self._context.rotate(role.phrases.reassure)])
        )

    def deadline(self) -> float | None:
        """When to break the silence, if all stays quiet."""
        quiet_since = self._floor.quiet_since
        if not (busy := self._jobs.at(*BUSY)):
            return max(quiet_since, self._active_at) + self._idle_seconds / 2
        if self._deliveries.on_the_table(self._jobs.open):
            return None
        waits = [wait for job in busy if (wait := _reassurance_wait(job)) is not None]
        return quiet_since + min(waits) if waits else None

    def when_quiet(self) -> None:
        deadline, phrases = self.deadline(), self._context.role.phrases
        if deadline is None or self._context.now < deadline:
            return
        if self._jobs.at(*BUSY):
            self.reassure("a job is taking a while", asked=False)
        elif self._prompted:
            self._closing.hang_up("idle", self._floor.say_phrase("reply", phrases.goodbye))
        else:
            self._prompted = True
            if asking := self._deliveries.on_the_table(self._jobs.open):
                self._deliveries.ask_again(asking, "it got no answer")
            else:
                self._floor.say_phrase("reply", phrases.still_there)


def _reassurance_wait(job: Job) -> float | None:
    manners = job.tool.manners
    if manners.when == "silent" or manners.reassure_after is None:
        return None
    return (
        manners.reassure_every
        if job.reassured and not job.progress_is_news
        else manners.reassure_after
    )
