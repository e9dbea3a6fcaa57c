"""Questions and endings are owed to the caller until they have been heard."""

from collections.abc import Iterable, Sequence

from gateway.call.events import SpeechKind
from gateway.delegation.context import Context
from gateway.delegation.floor import Floor
from gateway.delegation.job import BUSY, Job, Stage
from gateway.delegation.utterance import Utterance
from gateway.gate.stream import result_sentences
from gateway.language.structured import read_out
from subagents.runs.types import Asked, Finished

ANSWER_ROOM = 5.0
"""After a question, the caller has this long to answer before a delivery could confuse it."""
MAX_VOICE_FAILURES = 3


class Deliveries:
    def __init__(self, context: Context, floor: Floor) -> None:
        self._context = context
        self._floor = floor

    def offer_question(self, job: Job, question: Asked) -> None:
        # A confirmation is the runtime's own wording, and none of it may be lost to cleaning.
        sentences = [question.question] if question.confirmation else []
        sentences = sentences or self._sentences(job, question.question)
        self._offer(job, "question", sentences or self._context.role.phrases.go_on[:1])

    def offer_ending(self, job: Job, outcome: Finished) -> None:
        manners, converses = job.tool.manners, self._context.role.converses
        plain_success = outcome.status == "done" and all(w.certain for w in outcome.writes)
        if plain_success and manners.when == "silent":
            job.stage = Stage.CLOSED
        elif plain_success and (
            outcome.structured or (manners.deliver == "summarize" and converses)
        ):
            job.stage = Stage.REWORDING
        else:
            self.offer_as_written(job)

    def offer_as_written(self, job: Job) -> None:
        assert job.outcome is not None
        outcome, phrases = job.outcome, self._context.role.phrases
        sentences = [] if outcome.structured else self._sentences(job, outcome.text)
        sentences = sentences or [write.summary for write in outcome.writes]
        if outcome.structured and not sentences:
            sentences = self._sentences(job, read_out(outcome.text))
        if outcome.status == "done" and sentences:
            self.offer_result(job, sentences)
        elif outcome.status == "cancelled":
            self._offer_last(job, "reply", sentences or [self._context.rotate(phrases.cancelled)])
        else:
            apology = phrases.timed_out if outcome.status == "timed_out" else phrases.failed
            self._offer_last(job, "apology", sentences or [self._context.rotate(apology)])

    def offer_result(self, job: Job, sentences: Sequence[str]) -> None:
        self._offer_last(job, "result", sentences)
        speaking = self._floor.current
        if job.tool.manners.when == "interrupt" and speaking and speaking.is_small_talk:
            self._context.intervene("reply_cut", "a result came in", tool=job.tool.name)
            self._floor.cut()

    def dismiss(self, job: Job) -> None:
        """The caller no longer wants a finished job's answer. What it wrote is still told."""
        assert job.outcome is not None
        self._floor.repeatable = [each for each in self._floor.repeatable if each.job != job.id]
        self.withdraw(job)
        why = "it was corrected" if job.replaced else "the caller no longer wants it"
        self._context.intervene("result_withdrawn", why, tool=job.tool.name)
        if writes := [write.summary for write in job.outcome.writes]:
            self._offer_last(job, "reply", writes, ends_the_wait=not job.replaced)
        elif job.replaced:
            job.stage = Stage.CLOSED
        else:
            phrases = self._context.role.phrases
            self._offer_last(job, "reply", [self._context.rotate(phrases.cancelled)])

    def wave_away(self, job: Job) -> None:
        """A write that is in doubt matters too much to go untold, but it is pressed only once."""
        assert job.outcome is not None and job.delivery is not None
        heard = job.delivery.sentences[: job.delivery.position]
        doubts = [write.summary for write in job.outcome.writes if not write.certain]
        untold = [doubt for doubt in doubts if doubt not in " ".join(heard)]
        pressed = job.delivery.kind != "result"
        self.withdraw(job)
        job.stage = Stage.CLOSED
        self._context.intervene("result_withdrawn", "the caller waved it away", tool=job.tool.name)
        if untold and not pressed:
            self._offer_last(job, "reply", untold)

    def withdraw(self, job: Job) -> None:
        if job.delivery is not None:
            self._floor.withdraw(job.delivery)
            job.delivery = None

    def ask_again(self, job: Job, reason: str) -> None:
        assert job.question is not None
        asked_at = job.delivery.begun_at if job.delivery else None
        self.withdraw(job)
        self.offer_question(job, job.question)
        assert job.delivery is not None
        job.delivery.begun_at = asked_at
        self._context.intervene("question_asked_again", reason, tool=job.tool.name)

    def voice_failed(self, job: Job, delivery: Utterance) -> None:
        delivery.failures += 1
        phrases = self._context.role.phrases
        if delivery.failures < MAX_VOICE_FAILURES:
            self._floor.say_phrase("apology", phrases.trouble)
            self._floor.offer(delivery)
        else:
            self._floor.say_phrase("apology", phrases.cannot_say)
            self._context.intervene("result_lost", "no voice could say it", tool=job.tool.name)
            job.delivery = None

    def settle(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            if job.stage is Stage.DELIVERING and (not job.delivery or job.delivery.heard):
                job.stage = Stage.CLOSED

    def bring_back_questions(self, jobs: Sequence[Job]) -> None:
        """Call this when all is quiet: an open question must be the last thing that was said."""
        if self._floor.deliveries or self.on_the_table(jobs):
            return
        if not any(job.stage in BUSY for job in jobs):
            for job in jobs:
                if job.stage is Stage.ASKING:
                    self.ask_again(job, "other talk came between")
                    return

    def on_the_table(self, jobs: Sequence[Job]) -> Job | None:
        """The job whose question is the last thing that the caller heard."""
        last = self._floor.last
        asking = (job for job in jobs if job.stage is Stage.ASKING)
        return next((job for job in asking if job.delivery is last and last and last.heard), None)

    def ready_at(self, delivery: Utterance, jobs: Sequence[Job]) -> float | None:
        """When a waiting delivery may play. None while another question awaits its answer."""
        last, asks = self._floor.last, delivery.kind == "question"
        if last is None or last.heard_at is None:
            return delivery.not_before
        run_awaits_answer = self.on_the_table(jobs) is not None
        if run_awaits_answer and asks:
            return None
        front_awaits_answer = last.job is None and last.is_question and not self._floor.turn_since
        if run_awaits_answer or (front_awaits_answer and asks):
            return max(delivery.not_before, last.heard_at + ANSWER_ROOM)
        return delivery.not_before

    def deadlines(self, jobs: Sequence[Job]) -> Iterable[float | None]:
        return (self.ready_at(delivery, jobs) for delivery in self._floor.deliveries)

    def _sentences(self, job: Job, text: str) -> list[str]:
        role = self._context.roles[job.speaker]
        return result_sentences(text, role.language, role.tools)

    def _offer_last(
        self, job: Job, kind: SpeechKind, sentences: Sequence[str], *, ends_the_wait: bool = True
    ) -> None:
        job.stage = Stage.DELIVERING
        self._offer(job, kind, sentences, ends_the_wait=ends_the_wait)

    def _offer(
        self, job: Job, kind: SpeechKind, sentences: Sequence[str], *, ends_the_wait: bool = True
    ) -> None:
        speaker = self._context.role.key
        job.delivery = Utterance(kind, tuple(sentences), speaker, job=job.id, tool=job.tool.name)
        self._floor.offer(job.delivery)
        if not ends_the_wait:
            return
        job.turn.acknowledged = True
        phrase = job.turn.acknowledgement
        if phrase is not None and not phrase.begun and self._floor.holds(phrase):
            self._floor.withdraw(phrase)
            self._context.intervene("acknowledgement_skipped", "the answer came first")
