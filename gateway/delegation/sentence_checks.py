"""Has `on_sentence` rule on all of an utterance before any of it is synthesised or played."""

from dataclasses import dataclass

from gateway.delegation.actions import CheckSpeech
from gateway.delegation.causes import Causes
from gateway.delegation.events import SpeechChecked
from gateway.delegation.floor import SLOW_VOICE_SECONDS
from gateway.delegation.front_requests import FrontRequests
from gateway.delegation.guardrails import Verdict, carry_out, report_rulings, words_of_ruling
from gateway.delegation.job import Job, Stage, Trigger
from gateway.delegation.phase import LISTENING, Phase
from gateway.delegation.reply_filter import AFTER_A_GAP
from gateway.delegation.state import CallState
from gateway.delegation.utterance import Utterance
from gateway.gate.stream import result_sentences
from gateway.service.guardrails import Say, Stop

USUAL_CHECK_SECONDS = 1.1
"""A check that takes longer gets a reassurance, once the line has been silent for long."""


@dataclass(frozen=True, slots=True)
class _Check:
    utterance: Utterance
    asked_at: float


class SentenceChecks:
    def __init__(self, state: CallState, front: FrontRequests) -> None:
        self._state = state
        self._front = front
        self._open: dict[int, _Check] = {}
        self._dropped: tuple[int, ...] | None = None
        """The causes of a reply that was dropped, in case nothing else is said."""

    @property
    def pending(self) -> bool:
        return bool(self._open) and self._state.closing.phase is not Phase.DIVERTING

    def ask(self) -> None:
        state, context = self._state, self._state.context
        if not (waiting := state.floor.unchecked) and not self._open:
            return
        self._open = {n: check for n, check in self._open.items() if check.utterance in waiting}
        asked = [check.utterance for check in self._open.values()]
        for each in (utterance for utterance in waiting if utterance not in asked):
            number = context.number("check")
            self._open[number] = _Check(each, context.now)
            job = state.jobs.owner_of(each)
            read_back = job is not None and job.reads_back
            context.do(CheckSpeech(number, each.sentences, each.kind, each.tool, read_back))

    def checked(self, event: SpeechChecked) -> None:
        check = self._open.pop(event.check, None)
        if check is None or not self._state.floor.holds(check.utterance):
            return
        context, utterance = self._state.context, check.utterance
        sentences: list[str] = []
        with context.following(Causes(utterance.because)):
            for text, rulings in zip(utterance.sentences, event.rulings, strict=False):
                report_rulings(context, "sentence", text, rulings, utterance.tool)
                verdict = Verdict.of(text, rulings)
                if verdict.blocked:
                    self._block(utterance)
                    return
                if verdict.stop is not None:
                    self._stop(utterance, verdict.stop, verdict.speaker)
                    return
                sentences += [text] if verdict.text == text else self._split(verdict.text)
            self._pass(utterance, sentences)

    def cover_at(self) -> float | None:
        floor = self._state.floor
        if not self.pending or floor.current is not None:
            return None
        asked_at = min(check.asked_at for check in self._open.values())
        return max(floor.quiet_since + SLOW_VOICE_SECONDS, asked_at + USUAL_CHECK_SECONDS)

    def cover(self) -> None:
        """Call this only while the caller has not got the floor."""
        if (at := self.cover_at()) is not None and self._state.context.now >= at:
            self._state.floor.reassure_first("on_sentence is slow")

    def when_quiet(self) -> None:
        """A turn whose whole reply was dropped still gets a word."""
        state, because, self._dropped = self._state, self._dropped, None
        floor, phrases = state.floor, state.context.role.phrases
        unanswered = floor.turn_since or floor.last is None
        if because and unanswered and not state.jobs.open and state.closing.phase is Phase.TALKING:
            with state.context.following(Causes(because)):
                floor.say_phrase(
                    "reply", phrases.cannot_help if floor.turn_since else phrases.hello
                )

    def _split(self, text: str) -> list[str]:
        return result_sentences(text, self._state.context.role.language)

    def _pass(self, utterance: Utterance, sentences: list[str]) -> None:
        state, job = self._state, self._state.jobs.owner_of(utterance)
        written = " ".join(utterance.sentences)
        if job and job.reads_back:
            if not f" {' '.join(sentences)}".endswith(f" {written}"):
                self._end_question(job, sentences)
                return
            sentences = [" ".join(sentences)]  # Cut off, it must begin again.
        if sentences:
            utterance.clear(tuple(sentences), state.context.causes.for_speech())
        elif utterance.is_filler:
            self._fill_in(utterance)
        elif job is None:
            state.floor.withdraw(utterance)
            self._dropped = state.context.causes.for_speech()
        elif job.stage is Stage.ASKING:
            self._end_question(job, [])
        else:
            phrase = state.context.role.phrases.cannot_say[:1]
            utterance.clear(phrase, state.context.causes.for_speech())

    def _fill_in(self, filler: Utterance) -> None:
        context = self._state.context
        phrases = context.role.phrases
        own = phrases.acknowledge if filler.kind == "acknowledgement" else phrases.reassure
        filler.clear((context.rotate(own),), context.causes.for_speech())

    def _end_question(self, job: Job, sentences: list[str]) -> None:
        """The run cannot have its answer, and no yes may follow what the caller has not heard."""
        context = self._state.context
        why = "a guardrail kept its question from being asked"
        context.intervene("job_cancelled", why, job.request, tool=job.tool.name)
        job.causes.add(*context.causes.for_speech())
        self._state.jobs.stop(job, "failed")
        if sentences:
            with context.following(job.causes):
                self._state.floor.say("reply", *sentences, cleared=True)

    def _stop(self, utterance: Utterance, stop: Stop, speaker: str | None) -> None:
        state, job = self._state, self._state.jobs.owner_of(utterance)
        self._drop_rest_of_reply(utterance)
        if isinstance(stop, Say) or state.closing.phase not in LISTENING:
            sentences = self._split(words_of_ruling(stop))
            if job and job.stage is Stage.ASKING:
                self._end_question(job, sentences)
            else:
                self._pass(utterance, sentences)
            return
        self._front.drop()
        state.floor.withdraw(utterance)
        carry_out(state, stop, speaker)
        if job is None or job not in state.jobs.open:
            return
        if job.stage is Stage.ASKING:
            self._end_question(job, [])
        else:
            job.move(Trigger.CLOSE)

    def _block(self, utterance: Utterance) -> None:
        """What a job owes is tried again, as when a voice fails on it."""
        state = self._state
        if utterance.is_filler:
            self._fill_in(utterance)
            return
        self._drop_rest_of_reply(utterance)
        state.floor.withdraw(utterance)
        if job := state.jobs.owner_of(utterance):
            state.jobs.not_spoken(job, utterance, "on_sentence kept failing")
        elif state.closing.phase is Phase.TALKING:
            phrases = state.context.role.phrases
            opens = state.floor.last is None and not state.floor.turn_since
            state.floor.say_phrase("apology", phrases.hello if opens else phrases.apology)

    def _drop_rest_of_reply(self, utterance: Utterance) -> None:
        if utterance.reply is None or utterance.is_filler:
            return
        request, context = self._front.current, self._state.context
        if request is not None and request.number == utterance.reply:
            self._front.drop()
        for later in self._state.floor.after(utterance):
            if later.reply == utterance.reply:
                self._state.floor.withdraw(later)
                context.intervene("sentence_dropped", AFTER_A_GAP, " ".join(later.sentences))
