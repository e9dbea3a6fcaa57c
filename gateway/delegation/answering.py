"""Which question the caller's speech follows, and whether a yes can be trusted."""

from dataclasses import dataclass

from gateway.delegation.caller import Stretch
from gateway.delegation.context import Context
from gateway.delegation.floor import LAST_WORD_SECONDS, Floor
from gateway.delegation.job import Job, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.reading import Setting, subject_of

EARLY_ANSWER = 0.9
"""Speech that starts this close to the end of a question answers it."""
EARLY_APPROVAL = 0.6
"""The same for a confirmation, of which only the last word may be spoken over."""


@dataclass(slots=True)
class Answering:
    context: Context
    floor: Floor
    jobs: Jobs
    disturbed_at: float = float("-inf")
    """The caller's last turn or hold. A confirmation from before it must be read again."""

    def asked_by(self) -> Job | None:
        """The job whose question the caller heard most recently, if it is still open."""
        asked = {
            job: job.delivery.begun_at
            for job in self.jobs.at(Stage.ASKING)
            if job.delivery is not None and job.delivery.begun_at is not None
        }
        return max(asked, key=asked.__getitem__, default=None)

    def setting(self, stretch: Stretch) -> Setting:
        last, asking, lexicon = self.floor.last, self.asked_by(), self.context.role.lexicon
        topics = frozenset[str]().union(
            *(
                job.subject | subject_of(job.tool.schema.description, lexicon)
                for job in self.jobs.open
            )
        )
        run_asked = asking is not None and asking.delivery is last
        follows = last is not None and (run_asked or self.follows_a_question(stretch))
        question = last.sentences[-1] if last and follows else None
        confirming = bool(asking and asking.question and asking.question.confirmation)
        return Setting(question, run_asked, topics, wants_detail=run_asked and not confirming)

    def follows_a_question(self, stretch: Stretch, overlap: float = EARLY_ANSWER) -> bool:
        last = self.floor.last
        if last is None or not last.is_question:
            return False
        if last.heard_at is not None:
            return stretch.onset >= last.heard_at - overlap
        return stretch.onset >= self.context.now + self.floor.unplayed(last) - overlap

    def may_approve(self, stretch: Stretch) -> bool:
        """A yes counts only straight after a confirmation that has played to its last word."""
        job = self.asked_by()
        if job is None or job.question is None or not job.question.confirmation:
            return False
        read_back = job.delivery
        return (
            read_back is not None
            and read_back is self.floor.last
            and (read_back.begun_at or 0.0) >= self.disturbed_at
            and self.floor.unplayed(read_back) <= LAST_WORD_SECONDS
            and self.follows_a_question(stretch, EARLY_APPROVAL)
        )
