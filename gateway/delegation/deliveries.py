"""Questions and endings are owed to the caller until they have been heard."""

from collections.abc import Sequence

from gateway.delegation.actions import Cue, Passage
from gateway.delegation.context import Context
from gateway.delegation.floor import Floor
from gateway.delegation.job import Job, Stage, Trigger
from gateway.delegation.reports import SpeechKind
from gateway.delegation.utterance import Utterance
from gateway.gate.stream import result_sentences
from subagents.runs.types import Asked

MAX_VOICE_FAILURES = 3
_TOLD = ("result", "question")


class Deliveries:
    """Words what a job has for the caller, and puts it on the floor."""

    def __init__(self, context: Context, floor: Floor) -> None:
        self._context = context
        self._floor = floor

    def offer_question(self, job: Job, asked_at: float | None = None) -> None:
        assert job.question is not None
        # A confirmation is the runtime's own wording, and none of it may be lost to cleaning.
        text = job.question.question
        sentences = [text] if job.question.confirmation else self._sentences(job, text)
        self._offer(job, "question", sentences or self._context.role.phrases.go_on[:1], asked_at)

    def ask_again(self, job: Job, reason: str) -> None:
        assert job.question is not None and job.delivery is not None
        self.withdraw(job)
        question, tool = job.question.question, job.tool.name
        self._context.intervene("question_asked_again", reason, question, tool=tool)
        self.offer_question(job, job.delivery.begun_at)

    def ask_if_that_was_yes(self, job: Job) -> None:
        assert job.delivery is not None
        self.withdraw(job)
        phrase = self._context.rotate(self._context.role.phrases.was_that_yes)
        self._offer(job, "question", [phrase], job.delivery.begun_at)

    def foresee(self, job: Job, unfinished: str) -> None:
        """A second sentence shows that the first is complete."""
        manners = job.tool.manners
        if manners.deliver == "verbatim" and manners.when != "silent":
            first, *rest = self._sentences(job, unfinished) or [""]
            if rest:
                job.note_opening(first)

    def foreseen(self, jobs: Sequence[Job]) -> list[Cue]:
        """What is worth synthesising already, unless the front will say it in its own voice."""
        role = self._context.role
        ahead = role.speculates and not role.checks_sentences
        working = [job for job in jobs if job.stage is Stage.WORKING and ahead]
        return [Cue(job.opening, role.key) for job in working if job.opening]

    def offer_ending(self, job: Job) -> None:
        assert job.outcome is not None
        manners, outcome = job.tool.manners, job.outcome
        plain_success = outcome.status == "done" and all(w.certain for w in outcome.writes)
        if plain_success and manners.when == "silent":
            job.move(Trigger.CLOSE)
        elif plain_success and (outcome.structured or manners.deliver == "summarize"):
            job.move(Trigger.REWORD)
        else:
            self.offer_as_written(job)

    def offer_as_written(self, job: Job) -> None:
        assert job.outcome is not None
        outcome, phrases = job.outcome, self._context.role.phrases
        sentences = self.as_written(job)
        if outcome.status == "done" and sentences:
            self.offer_result(job, sentences)
        elif outcome.status == "cancelled":
            self._offer(job, "reply", sentences or [self._context.rotate(phrases.cancelled)])
        else:
            apology = phrases.timed_out if outcome.status == "timed_out" else phrases.failed
            apology = phrases.cannot_say if outcome.structured else apology
            self._offer(job, "apology", sentences or [self._context.rotate(apology)])

    def as_written(self, job: Job) -> list[str]:
        """A job's answer with no model's help. Of data, only its writes can be told."""
        text = job.outcome.text if job.outcome and not job.outcome.structured else ""
        return self._sentences(job, text) or [write.summary for write in job.writes]

    def offer_result(self, job: Job, sentences: Sequence[str]) -> None:
        self._offer(job, "result", sentences)
        speaking = self._floor.current
        gives_way = speaking and speaking.is_small_talk and speaking.interruptible
        if job.tool.manners.when == "interrupt" and speaking and gives_way:
            text = speaking.sentences[speaking.position]
            self._context.intervene("reply_cut", "a result came in", text, tool=job.tool.name)
            self._floor.cut()

    def dismiss(self, job: Job) -> None:
        """The caller no longer wants a finished job's answer. What it wrote is still told."""
        redone = job.stopped_as is None
        self._floor.forget(job.id)
        self._report_withdrawn(job, "it was corrected" if redone else "the caller called it off")
        if writes := [write.summary for write in job.writes]:
            self._offer(job, "reply", writes, ends_the_wait=not redone)
        elif redone:
            job.move(Trigger.CLOSE)
        else:
            self._offer(job, "reply", [self._context.rotate(self._context.role.phrases.cancelled)])

    def wave_away(self, job: Job) -> None:
        """A write that is in doubt matters too much to go untold, but it is pressed only once."""
        assert job.delivery is not None
        heard = " ".join(job.delivery.sentences[: job.delivery.position])
        untold = [w.summary for w in job.writes if not w.certain and w.summary not in heard]
        self.withdraw(job)
        self._report_withdrawn(job, "the caller waved it away")
        if untold and job.delivery.kind == "result":
            self._offer(job, "reply", untold)
        else:
            job.move(Trigger.CLOSE)

    def withdraw(self, job: Job) -> None:
        if job.delivery is not None:
            self._floor.withdraw(job.delivery)

    def try_again(self, job: Job, delivery: Utterance, why: str) -> bool:
        """After a delivery could not be spoken. Returns False once it is given up."""
        phrases = self._context.role.phrases
        if delivery.count_failure() < MAX_VOICE_FAILURES:
            self._floor.say_phrase("apology", phrases.trouble)
            self._floor.offer(delivery)
            return True
        self._floor.say_phrase("apology", phrases.cannot_say)
        text = " ".join(delivery.sentences[delivery.position :])
        self._context.intervene("result_lost", why, text, tool=job.tool.name)
        return False

    def _report_withdrawn(self, job: Job, reason: str) -> None:
        text = job.outcome.text if job.outcome else None
        self._context.intervene("result_withdrawn", reason, text, tool=job.tool.name)

    def _sentences(self, job: Job, text: str) -> list[str]:
        role = self._context.roles[job.speaker]
        return result_sentences(text, role.language, role.tools)

    def _offer(
        self,
        job: Job,
        kind: SpeechKind,
        sentences: Sequence[str],
        begun_at: float | None = None,
        *,
        ends_the_wait: bool = True,
    ) -> None:
        speaker, tool = self._context.role.key, job.tool.name
        said = tuple(sentences)
        passage = Passage(job.id, said) if kind in _TOLD and not job.reads_back else None
        about = _about(job.question) if job.question and kind == "question" else {}
        delivery = Utterance(
            kind, said, speaker, job.id, tool, passage=passage, begun_at=begun_at, about=about
        )
        delivery.follow_from(job.causes.ids)
        job.offer(delivery)
        self._floor.offer(delivery, job.turn if ends_the_wait else None)
        if ends_the_wait:
            self._floor.skip_acknowledgement(job.turn, "the answer came first")


def _about(asked: Asked) -> dict[str, object]:
    kind = asked.detail.kind if asked.detail else None
    about = {"confirmation": asked.confirmation, "argument": asked.argument, "detail": kind}
    return {name: value for name, value in about.items() if value}
