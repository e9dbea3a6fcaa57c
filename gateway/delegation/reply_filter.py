"""Which of the sentences in one reply of the front's are spoken, and as what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gateway.delegation.job import Job, Stage
from gateway.delegation.reports import SpeechKind
from gateway.delegation.state import CallState
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import GREETING, Utterance
from gateway.gate.claims import judge_sentence
from gateway.gate.types import Dropped, Reason, Sentence, Situation, Stalling
from gateway.service.types import GuardName

STALL_WAITS = 0.15
"""A "let me check" waits this long for what follows it, which shows what it is."""
FALSEHOODS: tuple[Reason, ...] = ("outcome", "figure", "claim")
"""Nothing that follows one of these in a reply can be trusted."""
AFTER_A_GAP = "it follows a sentence that was not spoken"
_SAME_SENTENCE = 0.7
_FAULTS: Mapping[Reason, tuple[GuardName, str]] = {
    "machinery": ("machinery", "it is machinery, not speech"),
    "reasoning": ("machinery", "it is the model's reasoning"),
    "pending": ("pending", "it announces a pending result"),
    "outcome": ("outcomes", "it states the outcome of an open job"),
    "figure": ("figures", "its figure comes from nowhere"),
    "claim": ("claims", "it claims an action that no tool has made"),
}


def reason_for(dropped: Dropped) -> str:
    return _FAULTS[dropped.reason][1]


@dataclass(frozen=True, slots=True)
class _Held:
    verdict: Sentence | Stalling
    guess: Dropped | None
    """What it would be if a job were to follow."""

    @property
    def promises(self) -> bool:
        return isinstance(self.verdict, Stalling) and self.verdict.promises_work


class ReplyFilter:
    """With `rewording`, the sentences are collected in `passed` and not spoken."""

    def __init__(self, state: CallState, turn: Turn, reply: int, rewording: Sequence[Job]) -> None:
        self._state = state
        self._turn = turn
        self._reply = reply
        self._rewording = rewording
        self._said_before = {each.sentences[0] for each in turn.fronts_words if not rewording}
        self._held: list[_Held] = []
        self._job_follows = self._asked = self._promised = False
        self.release_at: float | None = None
        self.passed: list[str] = []
        self.faults: list[Dropped] = []
        self.incomplete = False
        """What was spoken of it cannot stand as the whole reply."""

    @property
    def leaves_waiting(self) -> bool:
        return self._promised and not self._asked

    def take(self, text: str) -> None:
        verdict = self._judge(text, job_follows=self._job_follows)
        if isinstance(verdict, Dropped):
            self._refuse(verdict)
            return
        if self._follows_a_gap(verdict):
            return
        likely = not self._job_follows and bool(self._turn.matches or self._promised)
        guess = self._judge(text, job_follows=True, report=False) if likely else None
        held = _Held(verdict, guess if isinstance(guess, Dropped) else None)
        self._held.append(held)
        self._promised |= held.promises
        if self._job_follows or not self._in_doubt():
            self._release(job_follows=self._job_follows)
        elif self.release_at is None and not (self._has_speech or self._acknowledged):
            self.release_at = self._state.context.now + STALL_WAITS

    def take_configured(self, sentences: Sequence[str]) -> None:
        for text in sentences:
            self._say("reply", text)

    def tool_named(self, *, delegates: bool) -> None:
        self._job_follows |= delegates
        self._release(job_follows=delegates, as_reply=not delegates)

    def pause(self) -> None:
        """Nothing has followed in time. A sentence that may be a guess is not released by that."""
        self.release_at = None
        if not self._has_speech:
            self._release(job_follows=False)

    def finish(self, *, failed: bool) -> None:
        asks = any(isinstance(each.verdict, Sentence) and each.verdict.asks for each in self._held)
        waits = self.leaves_waiting and not asks
        self._release(job_follows=failed or waits, as_reply=not (self._promised or failed))

    def situation(self, *, job_follows: bool = False) -> Situation:
        state, role = self._state, self._state.context.role
        others = [job for job in state.jobs.open if job not in self._rewording]
        matters = [f"{job.request} {job.tool.schema.description}" for job in others]
        ended = [job for job in state.jobs.all if job not in others and job.outcome]
        fresh = [job.as_tool_result() for job in self._rewording]
        return Situation(
            open_jobs=(*matters, self._turn.text) if job_follows else tuple(matters),
            known=(state.context.instructions(), role.replies, *state.history.facts(), *fresh),
            turn=self._turn.text,
            results=tuple(job.as_tool_result() for job in ended),
            acted=tuple(_as_action(job) for job in ended if _has_acted(job)),
        )

    @property
    def _has_speech(self) -> bool:
        return any(isinstance(each.verdict, Sentence) for each in self._held)

    @property
    def _acknowledged(self) -> bool:
        return bool(self._rewording) or self._turn.acknowledged

    def _in_doubt(self) -> bool:
        """Whether what to do with the held sentences depends on a tool call that may follow."""
        second_phrase = self._acknowledged and any(each.promises for each in self._held)
        return not self._has_speech or second_phrase or any(each.guess for each in self._held)

    def _judge(
        self, text: str, *, job_follows: bool, report: bool = True
    ) -> Sentence | Stalling | Dropped:
        context, situation = self._state.context, self.situation(job_follows=job_follows)
        language, tools = context.role.language, context.role.tool_names
        while isinstance(verdict := judge_sentence(text, language, tools, situation), Dropped):
            guard, reason = _FAULTS[verdict.reason]
            if context.enforces(guard):
                break
            if report:
                context.guard(guard, "sentence_dropped", reason, text)
            situation = replace(situation, unchecked=situation.unchecked | {verdict.reason})
        return verdict

    def _refuse(self, dropped: Dropped) -> None:
        guard, reason = _FAULTS[dropped.reason]
        self._state.context.guard(guard, "sentence_dropped", reason, dropped.text)
        self.faults.append(dropped)
        self.incomplete |= dropped.reason in FALSEHOODS
        self._promised |= dropped.reason == "pending" and not self._turn.empty

    def _follows_a_gap(self, verdict: Sentence | Stalling) -> bool:
        """A question may refer to the sentence that was dropped, so it waits for the repair."""
        asks = isinstance(verdict, Sentence) and verdict.asks
        self.incomplete |= bool(self.faults) and asks and not self._job_follows
        if self.incomplete:
            self._drop(verdict.text, AFTER_A_GAP)
        return self.incomplete

    def _release(self, *, job_follows: bool, as_reply: bool = False) -> None:
        in_a_reply = as_reply or self._asked or (self._has_speech and not job_follows)
        held, self._held, self.release_at = self._held, [], None
        phrase = next((each for each in held if each.promises), None)
        for index, each in enumerate(held):
            verdict = each.verdict
            if job_follows and each.guess:
                self._refuse(each.guess)
                for later in held[index + 1 :]:
                    self._drop(later.verdict.text, AFTER_A_GAP)
                return
            if isinstance(verdict, Sentence):
                self._speak(verdict)
            elif in_a_reply and (each.promises or not self._acknowledged):
                self._say("reply", verdict.text)
            elif not self._acknowledged and phrase in (each, None):
                self._say("acknowledgement", verdict.text)
            elif not self._state.context.guard(
                "acknowledgement",
                "sentence_dropped",
                "the turn has its acknowledgement",
                verdict.text,
            ):
                self._say("reply", verdict.text)

    def _speak(self, sentence: Sentence) -> None:
        context = self._state.context
        subject = set(context.language.subject(sentence.text))
        for job in self._state.jobs.at(Stage.DELIVERING):
            same = subject.intersection(
                context.language.subject(" ".join(job.deliveries[-1].sentences))
            )
            why = "the caller is about to hear that result"
            repeats = len(same) >= max(2, _SAME_SENTENCE * len(subject))
            if repeats and context.guard("outcomes", "sentence_dropped", why, sentence.text):
                return
        # After "Let me see", an answer that is no guess keeps the promise.
        self._promised &= len(subject) < 2
        self._asked |= sentence.asks
        self._say("reply", sentence.text, asks=sentence.asks)

    def _say(self, kind: SpeechKind, text: str, *, asks: bool = False) -> None:
        if text in self._said_before:
            return
        self.passed.append(text)
        if not self._rewording:
            speaker = self._state.context.role.key
            why = GREETING if self._turn.is_greeting else None
            utterance = Utterance(kind, (text,), speaker, reply=self._reply, asks=asks, reason=why)
            self._state.floor.offer(utterance, self._turn)

    def _drop(self, text: str, reason: str) -> None:
        self._state.context.intervene("sentence_dropped", reason, text)


def _has_acted(job: Job) -> bool:
    return bool(job.writes) or (job.outcome is not None and job.outcome.status == "done")


def _as_action(job: Job) -> str:
    summaries = " ".join(write.summary for write in job.writes)
    tool, asked = job.tool.schema, " ".join([job.request, *(turn.text for turn in job.turns)])
    return f"{tool.name} {tool.description} {asked} {job.as_tool_result()} {summaries}"
