"""Which of the front's sentences are spoken, given the jobs that are open."""

from gateway.delegation.context import Context
from gateway.delegation.floor import Floor
from gateway.delegation.history import History
from gateway.delegation.job import Job, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.reading import shared, subject_of
from gateway.delegation.thought import Purpose, Thought
from gateway.gate import figures
from gateway.gate.stream import judge
from gateway.gate.types import Dropped, Sentence, Situation, Stalling
from gateway.language.lexicon import words_of
from gateway.language.structured import read_out, verdict_in
from subagents.runs.types import Finished

_SAME_SENTENCE = 0.7
_REASONS = {
    "machinery": "it is machinery, not speech",
    "reasoning": "it is the model's reasoning",
    "pending": "it announces a pending result",
    "outcome": "it states the outcome of an open job",
    "figure": "its figure comes from nowhere",
}


class Judging:
    def __init__(self, context: Context, floor: Floor, history: History, jobs: Jobs) -> None:
        self._context = context
        self._floor = floor
        self._history = history
        self._jobs = jobs

    def situation(self, thought: Thought, *, as_it_stands: bool = False) -> Situation:
        """What the gate goes by. A job that is likely to follow counts as open already."""
        turn = thought.turn
        others = [job for job in self._jobs.open if job not in thought.rewording]
        matters = [f"{job.request} {job.tool.schema.description}" for job in others]
        likely = thought.purpose is Purpose.REPLY and (turn.matches or turn.promised)
        if thought.named_a_tool or (likely and not as_it_stands):
            matters.append(turn.text)
        results = [job.as_tool_result() for job in thought.rewording]
        role = self._context.role
        known = (self._context.instructions(), role.replies, *self._history.facts(), *results)
        return Situation(tuple(matters), known, turn.text, scripted=not role.converses)

    def take(self, thought: Thought, verdict: Sentence | Stalling | Dropped) -> None:
        if isinstance(verdict, Dropped):
            self._dropped(thought, verdict)
        elif thought.purpose is Purpose.KEEP_PROMISE:
            self._drop(verdict.text, "only a tool call was asked for")
        elif isinstance(verdict, Stalling):
            self._stalling(thought, verdict)
        elif thought.purpose is Purpose.REWORD:
            thought.sentences.append(verdict.text)
        elif thought.doubted:
            thought.doubted.append(verdict.text)
        else:
            self._reply(thought, verdict.text)

    def resolve_doubts(self, thought: Thought, *, job_follows: bool) -> None:
        doubted, thought.doubted = thought.doubted, []
        for sentence in doubted:
            if job_follows:
                self._drop(sentence, _REASONS["outcome"])
            else:
                self._reply(thought, sentence)

    def faithful(self, thought: Thought) -> bool:
        """Whether a rewording tells of every result, with no figure of its own."""
        language = self._context.role.language
        known = self.situation(thought).known
        allowed = set[str]().union(*(figures.allowed(text, language) for text in known))
        if not figures.stated(" ".join(thought.sentences), language) <= allowed:
            return False
        told = " ".join(sentence for sentence in thought.sentences if not sentence.endswith("?"))
        outcomes = [job.outcome for job in thought.rewording if job.outcome is not None]
        covered = (self._covers(told, each, alone=len(outcomes) == 1) for each in outcomes)
        return bool(thought.sentences) and all(covered)

    def _covers(self, told: str, outcome: Finished, *, alone: bool) -> bool:
        language, lexicon = self._context.role.language, self._context.role.lexicon
        verdict = verdict_in(outcome.text) if outcome.structured else outcome.text
        refusal = lexicon.negative.occur_in(words_of(verdict))
        if refusal and not lexicon.negative.occur_in(words_of(told)):
            return False
        if outcome.structured and alone:  # Its names and codes need not be words for the ear.
            return True
        text = read_out(outcome.text) if outcome.structured else outcome.text
        same_figure = figures.stated(told, language) & figures.allowed(outcome.text, language)
        same_word = shared(subject_of(told, lexicon), subject_of(text, lexicon))
        return bool(same_figure or same_word)

    def _dropped(self, thought: Thought, verdict: Dropped) -> None:
        role = self._context.role
        if verdict.reason in ("outcome", "figure", "pending") and thought.purpose is Purpose.REPLY:
            situation = self.situation(thought, as_it_stands=True)
            if isinstance(judge(verdict.text, role.language, role.tools, situation), Sentence):
                thought.doubted.append(verdict.text)
                return
        thought.turn.promised |= verdict.reason == "pending" and not thought.turn.reading.empty
        self._drop(verdict.text, _REASONS[verdict.reason])

    def _stalling(self, thought: Thought, stalling: Stalling) -> None:
        turn = thought.turn
        turn.promised |= stalling.promises_work
        if turn.acknowledged or thought.purpose is Purpose.REWORD:
            self._drop(stalling.text, "the turn has had its acknowledgement")
        elif stalling.promises_work and self._jobs.open:
            self._drop(stalling.text, _REASONS["pending"])
        else:
            turn.acknowledged = True
            delegates = stalling.promises_work or thought.named_a_tool
            turn.acknowledgement = turn.last_said = self._floor.say(
                "acknowledgement" if delegates else "reply", stalling.text, thought=thought.id
            )

    def _reply(self, thought: Thought, sentence: str) -> None:
        if any(self._repeats(sentence, job) for job in self._jobs.at(Stage.DELIVERING)):
            self._drop(sentence, "the caller is about to hear that result")
            return
        turn = thought.turn
        if turn.promised and self._informs(sentence):
            turn.promised = False
        turn.replied = True
        turn.last_said = self._floor.say("reply", sentence, thought=thought.id)

    def _repeats(self, sentence: str, job: Job) -> bool:
        subject = subject_of(sentence, self._context.role.lexicon)
        common = subject.intersection(words_of(job.outcome.text if job.outcome else ""))
        return len(common) >= max(2, _SAME_SENTENCE * len(subject))

    def _informs(self, sentence: str) -> bool:
        """After "Let me see", an answer out of the instructions keeps the promise."""
        subject = subject_of(sentence, self._context.role.lexicon)
        common = subject.intersection(words_of(self._context.instructions()))
        return "?" not in sentence and len(common) >= max(2, len(subject) / 2)

    def _drop(self, text: str, reason: str) -> None:
        self._context.intervene("sentence_dropped", reason, text)
