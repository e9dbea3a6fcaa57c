"""The facts of a call, on which every guard stands."""

from dataclasses import dataclass

from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.floor import Floor
from gateway.delegation.history import History
from gateway.delegation.job import Job, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.phase import Closing
from gateway.delegation.turn import Turn
from holdless.language.turns import Act
from subagents.runs.types import Answer


@dataclass(frozen=True, slots=True)
class CallState:
    """Each part knows only those listed before it, and changes only its own fields."""

    context: Context
    history: History
    floor: Floor
    jobs: Jobs
    closing: Closing

    @classmethod
    def begin(cls, context: Context) -> "CallState":
        history = History()
        floor = Floor(context, history)
        jobs = Jobs(context, history, Deliveries(context, floor))
        return cls(context, history, floor, jobs, Closing(context, history, floor, jobs))

    def acted_on(self, turn: Turn) -> bool:
        return turn.replied or bool(self.jobs.of(turn))

    def last_to_speak(self) -> Job | None:
        """The job, open or closed, whose words were the last of substance that played."""
        last = next(reversed(self.floor.repeatable), None)
        return next((job for job in self.jobs.all if last in job.deliveries), None)

    def meant(self, turn: Turn, tool: str | None = None) -> list[Job]:
        """The live jobs that a turn is about: all, the one that it names, or else the latest."""
        live, language = self.jobs.live(tool), self.context.language
        if not live or language.listed("words", "everything").occur_in(language.words(turn.text)):
            return live
        last = self.last_to_speak()

        def fit(job: Job) -> tuple[int, bool, float]:
            naming = len(job.subject.intersection(turn.subject))
            naming += turn.surely_asks_for(job.tool.name)
            return naming * (turn.act is not Act.QUESTION), job is last, job.turn.spoke_until

        return [max(reversed(live), key=fit)]

    def owed(self, turn: Turn) -> Job | None:
        """The job that still waits for the answer which this turn may be."""
        return next((job for job in self.jobs.at(Stage.ASKING) if job.id == turn.owed_to), None)

    def answer(
        self, job: Job, turn: Turn, *, approved: bool = False, declined: bool = False
    ) -> None:
        self.floor.acknowledge(turn, job.tool, "the caller answered a question")
        self.jobs.answer(job, turn, Answer(turn.text, approved, declined))

    def change(self, job: Job, turn: Turn) -> None:
        shares_a_phrase = turn.continues is job.turn and any(
            each.is_filler and each.begun for each in job.turn.said
        )
        if not shares_a_phrase:
            self.floor.acknowledge(turn, job.tool, "the caller corrected a job")
        self.jobs.change(job, turn)
