"""The caller stays in charge: turns that steer a job or the agent's speech need no model."""

from dataclasses import dataclass

from gateway.delegation.calling import Calling
from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.floor import Floor
from gateway.delegation.job import BUSY, Job, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.reading import Intent
from gateway.delegation.second_call import says_more
from gateway.delegation.silence import Silence
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance

TIME_TO_THINK = 5.0
"""After "wait", what was cut off stays unsaid this long."""


@dataclass(frozen=True, slots=True)
class Steering:
    context: Context
    floor: Floor
    jobs: Jobs
    deliveries: Deliveries
    calling: Calling
    closing: Closing
    silence: Silence

    def steer(self, turn: Turn, cut: Utterance | None, *, over_agent: bool) -> bool:
        """Act on a turn that cut off `cut`. Returns False if the front should answer it."""
        match turn.reading.intent:
            case Intent.CANCEL:
                return self._cancel(turn)
            case Intent.STOP:
                return self._stop(cut) if over_agent else self._cancel(turn)
            case Intent.WAIT:
                return self.wait()
            case Intent.REPEAT:
                return self._repeat()
            case Intent.GOODBYE if not self.context.role.converses:
                self.closing.hang_up("goodbye")
                return True
        return self._answer(turn) or self._correct(turn) or self._keep_company(turn)

    def asked_by(self) -> Job | None:
        """The job whose question the caller heard most recently, if it is still open."""
        asked = {
            job: job.delivery.begun_at
            for job in self.jobs.at(Stage.ASKING)
            if job.delivery is not None and job.delivery.begun_at is not None
        }
        return max(asked, key=asked.__getitem__, default=None)

    def _cancel(self, turn: Turn) -> bool:
        live = self.jobs.live()
        if not live:
            if turn.reading.intent is Intent.CANCEL and (turn.reading.subject or turn.reading.asks):
                return False
            self.floor.say_phrase("reply", self.context.role.phrases.dismissed)
            return True
        for job in live if turn.reading.everything else [self._meant(turn, live, cancels=True)]:
            self.context.intervene("job_cancelled", "the caller asked", tool=job.tool.name)
            self.jobs.stop(job, "cancelled")
        # "Never mind, when do you close?" has a second half for the front.
        return not turn.reading.asks

    def _stop(self, cut: Utterance | None) -> bool:
        job = self._owner(cut)
        if job is not None and job.stage is Stage.DELIVERING:
            self.deliveries.wave_away(job)
        return self.wait()

    def wait(self) -> bool:
        for delivery in self.floor.deliveries:
            delivery.not_before = self.context.now + TIME_TO_THINK
        return True

    def _repeat(self) -> bool:
        last = next((each for each in self.floor.repeatable if self._owner(each)), None)
        job = self._owner(last)
        if job is not None and job.stage is Stage.ASKING:
            self.deliveries.ask_again(job, "the caller asked")
        elif job is not None and last is not None:
            last.position = 0
        elif self.floor.repeatable:
            sentences = [text for each in self.floor.repeatable for text in each.sentences]
            self.context.intervene("repeated", "the caller asked")
            self.floor.say("reply", *sentences)
        elif self.jobs.at(*BUSY):
            self.silence.reassure("the caller asked")
        else:
            return False
        return True

    def _answer(self, turn: Turn) -> bool:
        job, reading = self.asked_by(), turn.reading
        if job is None or job.question is None:
            return False
        early_yes = job.question.confirmation and reading.yes and not turn.approves
        if reading.intent is Intent.NUDGE or early_yes:
            self.deliveries.ask_again(job, "the caller may not have heard it")
            return True
        if reading.intent in (Intent.GOODBYE, Intent.THANKS) and not (reading.yes or reading.no):
            return False
        elsewhere = bool(turn.matches) and not turn.surely_asks_for(job.tool.name)
        if elsewhere and not reading.asks and len(reading.subject) <= 2:
            elsewhere = self.floor.last is not job.delivery
        if elsewhere or (reading.asks and "?" in turn.text) or reading.question:
            turn.owes_answer_to = job.id
            return False
        self.calling.answer(job, turn)
        return True

    def _correct(self, turn: Turn) -> bool:
        live = [job for job in self.jobs.live() if job.takes_corrections]
        if not live or any(not self.jobs.live(match.tool) for match in turn.matches):
            return False
        job = self._meant(turn, live)
        last = self.floor.last
        answers_front = last is not None and last.job is None and last.sentences[-1].endswith("?")
        corrects = turn.reading.intent is Intent.CORRECTION and not answers_front
        # The embedded front could make nothing of the second half of a sentence.
        completes = turn.continues is job.turn and not self.context.role.converses
        if not (corrects or completes) or not says_more(turn, job):
            return False
        self.calling.correct(job, turn)
        return True

    def _keep_company(self, turn: Turn) -> bool:
        if turn.reading.intent is not Intent.NUDGE or not self.jobs.open:
            return False
        if any(not self.jobs.live(match.tool) for match in turn.matches):
            return False
        if self.floor.deliveries:
            return True
        foreground = any(not job.tool.manners.background for job in self.jobs.at(*BUSY))
        if self.context.role.converses and not foreground:
            return False
        if not foreground and not turn.reading.about_the_wait:
            return False
        self.silence.reassure("the caller asked")
        return True

    def _meant(self, turn: Turn, jobs: list[Job], *, cancels: bool = False) -> Job:
        """The job that the words name, or else the one that was last in the conversation."""
        last = self._owner(self.floor.last)
        names_another = cancels and turn.reading.asks

        def fit(job: Job) -> tuple[bool, int, bool, float]:
            if names_another:
                return False, 0, job is last, job.turn.spoke_until
            shared = len(turn.reading.subject & job.subject)
            return turn.surely_asks_for(job.tool.name), shared, job is last, job.turn.spoke_until

        return max(reversed(jobs), key=fit)

    def _owner(self, utterance: Utterance | None) -> Job | None:
        return next(
            (job for job in self.jobs.open if utterance and job.delivery is utterance), None
        )
