"""The life of a call's jobs: one run per tool, and an ending for each."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from gateway.delegation.actions import (
    AnswerRun,
    CancelRun,
    CorrectRun,
    DetachRun,
    ShareVariables,
    StartRun,
)
from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.history import History
from gateway.delegation.job import RUNNING, Job, Stage
from gateway.delegation.reading import subject_of
from gateway.delegation.role import FrontTool
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance
from subagents.chat.types import ToolCall, Usage
from subagents.runs.types import (
    Answer,
    Asked,
    Finished,
    Progressed,
    RunEvent,
    RunRequest,
    RunStatus,
    ToolEnded,
    ToolStarted,
    VariablesSet,
    Write,
)

MAX_OPEN_JOBS = 16
STOPPING_SECONDS = 60.0
"""How long a cancelled run has to report what it wrote."""
_CLOSED_JOBS_KEPT = 40


class Jobs:
    def __init__(self, context: Context, history: History, deliveries: Deliveries) -> None:
        self._context = context
        self._history = history
        self._deliveries = deliveries
        self.open: list[Job] = []
        self.closed: deque[Job] = deque(maxlen=_CLOSED_JOBS_KEPT)

    def at(self, *stages: Stage) -> list[Job]:
        return [job for job in self.open if job.stage in stages]

    def live(self, tool: str | None = None) -> list[Job]:
        """The jobs that the caller still expects an answer from, oldest first."""
        return [
            job
            for job in self.open
            if tool in (None, job.tool.name) and job.stopped_as is None and not job.replaced
        ]

    def in_foreground(self, *stages: Stage) -> list[Job]:
        return [job for job in self.at(*stages) if not job.tool.manners.background]

    def owner_of(self, utterance: Utterance | None) -> Job | None:
        return next((job for job in self.open if utterance and job.delivery is utterance), None)

    def add(self, tool: FrontTool, call: ToolCall, turn: Turn, speaker: str | None = None) -> Job:
        context = self._context
        number = context.number("job")
        if not call.id or any(job.call.id == call.id for job in (*self.open, *self.closed)):
            call = replace(call, id=f"job{number:06d}")
        job = Job(
            id=f"{context.call_id}-{number}",
            speaker=speaker or context.role.key,
            tool=tool,
            call=call,
            turn=turn,
            subject=turn.reading.subject,
            seconds_left=tool.manners.timeout,
        )
        job.subject |= subject_of(job.request, context.role.lexicon)
        turn.delegated = True
        self.open.append(job)
        self._history.delegated(job)
        return job

    def answer(self, job: Job, turn: Turn) -> None:
        self._deliveries.withdraw(job)
        self._join(job, turn)
        self._work(job)
        answer = Answer(turn.text, approved=turn.approves, declined=turn.reading.no)
        self._context.do(AnswerRun(job.id, answer))

    def correct(self, job: Job, turn: Turn) -> None:
        """Tell the run, or start another if it is too late for that. No stale answer is offered."""
        self._context.intervene("job_corrected", "the caller changed it", tool=job.tool.name)
        self._join(job, turn)
        job.corrections.append(turn.text)
        if job.outcome is not None:
            self._redo(job, job.outcome)
        elif job.stage is not Stage.QUEUED:
            self._deliveries.withdraw(job)
            self._work(job)
            self._context.do(CorrectRun(job.id, turn.text))

    def stop(self, job: Job, status: RunStatus) -> None:
        job.stopped_as = status
        if job.stage is Stage.QUEUED:
            self._end(job, Finished(status))
        elif job.outcome is not None:
            self._deliveries.dismiss(job)
        else:
            self._deliveries.withdraw(job)
            job.stage, job.question = Stage.STOPPING, None
            job.deadline = self._context.now + STOPPING_SECONDS
            self._context.do(CancelRun(job.id))

    def hang_up(self) -> None:
        for job in self.open:
            if job.outcome is not None:
                continue
            goes_on = job.stage in (Stage.WORKING, Stage.ASKING) and job.outlives_call
            if job.stage in RUNNING:
                self._context.do(DetachRun(job.id) if goes_on else CancelRun(job.id))
            self._report_end(job, "detached" if goes_on else "cancelled", "the call ended")
        self.open.clear()

    def from_run(self, job_id: str, event: RunEvent) -> None:
        job = next((job for job in self.at(*RUNNING) if job.id == job_id), None)
        if job is None:
            return
        report = self._context.report
        match event:
            case Asked() if job.stage is not Stage.STOPPING:
                self._ask(job, event)
            case Progressed(text):
                job.progress, job.progress_is_news = text, True
                report("job_progress", text, tool=job.tool.name, job=job.id)
            case VariablesSet(variables):
                self._share(job, variables)
            case ToolStarted(agent, tool, arguments, writes):
                job.has_written |= writes
                report("tool_started", tool=tool, job=job.id, agent=agent, arguments=arguments)
            case ToolEnded(agent, tool, outcome, detail):
                why = detail or None
                report(
                    "tool_ended", tool=tool, job=job.id, reason=why, agent=agent, outcome=outcome
                )
            case Usage():
                self._context.report_usage(event)
            case Finished():
                self._end(job, event)

    def settle(self) -> None:
        """Enforce deadlines, forget closed jobs and start those whose turn has come."""
        for job in self.at(Stage.WORKING, Stage.STOPPING):
            if job.deadline is not None and self._context.now >= job.deadline:
                if job.stage is Stage.WORKING:
                    self.stop(job, "timed_out")
                else:
                    self._end(job, Finished("failed", reason="the run did not stop when told to"))
        for job in self.at(Stage.CLOSED):
            self.open.remove(job)
            self.closed.append(job)
        for job in self.at(Stage.QUEUED):
            if all(other.tool.name != job.tool.name for other in self.at(*RUNNING)):
                self._start(job)

    def deadlines(self) -> Iterable[float | None]:
        return (job.deadline for job in self.at(Stage.WORKING, Stage.STOPPING))

    def _start(self, job: Job) -> None:
        context = self._context
        self._work(job)
        request = RunRequest(
            id=job.id,
            call_id=context.call_id,
            agent=job.speaker,
            tool=job.tool.name,
            arguments=job.call.arguments,
            conversation=self._history.conversation(),
            variables=dict(context.variables),
            outlives_call=job.outlives_call,
            already_written=(*job.already_written, *self._not_to_repeat(job)),
        )
        tool, arguments = job.tool, job.call.arguments
        context.report(
            "job_started", tool=tool.name, job=job.id, arguments=arguments, subagent=tool.plans
        )
        context.do(StartRun(job.id, request))
        for correction in job.corrections:
            context.do(CorrectRun(job.id, correction))

    def _not_to_repeat(self, job: Job) -> list[Write]:
        """Writes that may have happened, and the latest ones unless the caller wants them again."""
        ended = (each.outcome for each in (*self.closed, *self.open))
        by_job = [outcome.writes for outcome in ended if outcome is not None and outcome.writes]
        latest = by_job[-1] if by_job and not job.turn.reading.again else ()
        unsure = [write for writes in by_job for write in writes if not write.certain]
        return [*unsure, *(write for write in latest if write.certain)]

    def _join(self, job: Job, turn: Turn) -> None:
        job.turn, turn.delegated, turn.owes_answer_to = turn, True, None
        job.steered = True
        job.subject |= turn.reading.subject

    def _work(self, job: Job) -> None:
        if job.stage is not Stage.WORKING:
            job.deadline = self._context.now + job.seconds_left
        job.stage, job.question = Stage.WORKING, None

    def _ask(self, job: Job, question: Asked) -> None:
        if question.corrections < len(job.corrections) or job.stage is Stage.ASKING:
            return
        job.seconds_left = max(0.0, (job.deadline or 0.0) - self._context.now)
        job.stage, job.question = Stage.ASKING, question
        self._deliveries.offer_question(job, question)

    def _share(self, source: Job, variables: dict[str, object]) -> None:
        self._context.variables.update(variables)
        for job in self.at(Stage.WORKING, Stage.ASKING):
            if job is not source:
                self._context.do(ShareVariables(job.id, variables))

    def _end(self, job: Job, outcome: Finished) -> None:
        if job.stopped_as is not None and outcome.status != "done":
            outcome = replace(outcome, status=job.stopped_as)
        self._deliveries.withdraw(job)
        job.outcome, job.question = outcome, None
        self._report_end(job, outcome.status, outcome.reason or None)
        stale = outcome.status == "done" and outcome.corrections < len(job.corrections)
        if stale and job.stopped_as is None:
            self._redo(job, outcome)
        elif outcome.status == "done" and (stale or job.stopped_as == "cancelled"):
            self._deliveries.dismiss(job)
        else:
            self._deliveries.offer_ending(job, outcome)

    def _redo(self, job: Job, stale: Finished) -> None:
        job.replaced = True
        self._deliveries.dismiss(job)
        successor = self.add(job.tool, replace(job.call, id=""), job.turn, job.speaker)
        successor.corrections = list(job.corrections)
        successor.subject |= job.subject
        successor.steered = True
        successor.already_written = (*job.already_written, *stale.writes)

    def _report_end(self, job: Job, status: str, reason: str | None) -> None:
        self._context.report(
            "job_ended", tool=job.tool.name, job=job.id, reason=reason, status=status
        )
