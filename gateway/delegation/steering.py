"""The caller stays in charge: turns that steer a job or the agent's speech need no model."""

from dataclasses import dataclass

from gateway.delegation.answering import Answering
from gateway.delegation.calling import Calling
from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.floor import Floor
from gateway.delegation.job import BUSY, Job, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.reading import Intent, shared, subject_of
from gateway.delegation.second_call import corrects, says_more
from gateway.delegation.silence import Silence
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance
from gateway.language.lexicon import words_of

TIME_TO_THINK = 5.0
"""After "wait", what was cut off stays unsaid this long."""


@dataclass(frozen=True, slots=True)
class Steering:
    context: Context
    floor: Floor
    jobs: Jobs
    deliveries: Deliveries
    answering: Answering
    calling: Calling
    closing: Closing
    silence: Silence

    def steer(self, turn: Turn, cut: Utterance | None) -> bool:
        """Act on a turn that cut off `cut`. Returns False if the front should answer it."""
        declines = turn.reading.objects or turn.reading.intent is Intent.GOODBYE
        if cut is not None and cut.begun and declines:
            self._wave_away(cut)
        match turn.reading.intent:
            case Intent.CANCEL:
                return self._cancel(turn)
            case Intent.STOP:
                hushes = turn.over_speech if cut is None else not cut.is_filler
                if turn.reading.halts and not hushes and self.jobs.live():
                    return self._cancel(turn)
                self._wave_away(cut)
                return self.wait()
            case Intent.WAIT:
                return self.wait()
            case Intent.REPEAT:
                return self._repeat()
            case Intent.GOODBYE if not self.context.role.converses:
                self.closing.hang_up("goodbye")
                return True
        return self._answer(turn) or self._correct(turn) or self._keep_company(turn)

    def _cancel(self, turn: Turn) -> bool:
        reading, live = turn.reading, self.jobs.live()
        meant = live if reading.everything or not live else [self._meant(turn, live)]
        for job in meant:
            self.context.intervene("job_cancelled", "the caller asked", tool=job.tool.name)
            self.jobs.stop(job, "cancelled")
        # "Never mind, when do you close?" has a second half for the front.
        named = shared(reading.subject, {word for job in meant for word in job.subject})
        if reading.asks or len(reading.subject - named) > (1 if meant else 0):
            return False
        if not meant:
            self._nothing_to_cancel()
        return True

    def _nothing_to_cancel(self) -> None:
        last, phrases = self.floor.last, self.context.role.phrases
        ended = next((job for job in self.jobs.closed if last and job.id == last.job), None)
        if ended is not None and ended.outcome is not None and ended.outcome.writes:
            summaries = [write.summary for write in ended.outcome.writes]
            self.floor.say("reply", self.context.rotate(phrases.too_late), *summaries)
        else:
            self.floor.say_phrase("reply", phrases.dismissed)

    def _wave_away(self, cut: Utterance | None) -> None:
        job = self.jobs.owner_of(cut)
        if job is not None and job.stage is Stage.DELIVERING:
            self.deliveries.wave_away(job)

    def wait(self) -> bool:
        for delivery in self.floor.deliveries:
            delivery.not_before = self.context.now + TIME_TO_THINK
        return True

    def _repeat(self) -> bool:
        last = next((each for each in self.floor.repeatable if self.jobs.owner_of(each)), None)
        job = self.jobs.owner_of(last)
        if job is not None and job.stage is Stage.ASKING:
            self.deliveries.ask_again(job, "the caller asked")
        elif last is not None and self.floor.holds(last):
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
        job, reading = self.answering.asked_by(), turn.reading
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
        turn.answers_front = self._answers_front(turn, job.question.question)
        if (
            elsewhere
            or turn.answers_front
            or (reading.asks and "?" in turn.text)
            or reading.question
        ):
            turn.owes_answer_to = job.id
            return False
        self.calling.answer(job, turn)
        return True

    def _answers_front(self, turn: Turn, runs_question: str) -> bool:
        """After "Which branch?" from the front, "Downtown" is not for the run."""
        last, lexicon = self.floor.last, self.context.role.lexicon
        if last is None or last.job is not None or not turn.reading.answers:
            return False
        asked = words_of(last.sentences[-1])
        at_hand = {*lexicon.question.removed_from(asked), *turn.reading.subject}
        about_the_run = shared(subject_of(runs_question, lexicon), at_hand)
        return not (lexicon.offer.occur_in(asked) or about_the_run)

    def _correct(self, turn: Turn) -> bool:
        live = self.jobs.live()
        if not live or any(not self.jobs.live(match.tool) for match in turn.matches):
            return False
        job = self._meant(turn, live)
        last = self.floor.last
        answers_front = turn.reading.answers and last is not None and last.job is None
        # The embedded front could make nothing of the second half of a sentence.
        completes = turn.continues is job.turn and not self.context.role.converses
        if answers_front or not (corrects(turn, job) or (completes and says_more(turn, job))):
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
        foreground = self.jobs.in_foreground(*BUSY)
        if self.context.role.converses and not foreground:
            return False
        if not foreground and not turn.reading.about_the_wait:
            return False
        self.silence.reassure("the caller asked")
        return True

    def _meant(self, turn: Turn, jobs: list[Job]) -> Job:
        """The job that the words name, or else the one that was last in the conversation."""
        last = self.jobs.owner_of(self.floor.last)
        names_a_job = not turn.reading.question

        def fit(job: Job) -> tuple[int, bool, float]:
            naming = len(shared(turn.reading.subject, job.subject))
            naming += turn.surely_asks_for(job.tool.name)
            return naming * names_a_job, job is last, job.turn.spoke_until

        return max(reversed(jobs), key=fit)
