"""The life of a call's jobs: one run per tool, and an ending for each."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from gateway.delegation import actions
from gateway.delegation.causes import Causes
from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.head_starts import HeadStart, HeadStarts
from gateway.delegation.history import History
from gateway.delegation.job import RUNNING, Job, Stage, Trigger, request_of
from gateway.delegation.job_reports import Leftovers, report_end, report_start, report_step
from gateway.delegation.role import FrontTool
from gateway.delegation.second_call import asks_to_redo
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance
from holdless.language.turns import Act
from subagents.chat.types import ToolCall
from subagents.runs import types as runs

MAX_OPEN_JOBS = 16
_CLOSED_JOBS_KEPT = 40


class Jobs:
    def __init__(self, context: Context, history: History, deliveries: Deliveries) -> None:
        self._context = context
        self._history = history
        self.deliveries = deliveries
        self.head_starts = HeadStarts(context)
        self.leftovers = Leftovers(context)
        self.open: list[Job] = []
        self._closed: deque[Job] = deque(maxlen=_CLOSED_JOBS_KEPT)

    @property
    def all(self) -> list[Job]:
        return [*self._closed, *self.open]

    def at(self, *stages: Stage) -> list[Job]:
        return [job for job in self.open if job.stage in stages]

    def live(self, tool: str | None = None) -> list[Job]:
        """The jobs that the caller still expects an answer from, oldest first."""
        live = (job for job in self.open if job.live and job.stage is not Stage.CLOSED)
        return [job for job in live if tool in (None, job.tool.name)]

    def in_foreground(self, *stages: Stage) -> list[Job]:
        return [job for job in self.at(*stages) if not job.tool.manners.background]

    def of(self, turn: Turn) -> list[Job]:
        """Those that a turn started, answered or changed."""
        return [job for job in self.all if turn in job.turns]

    def overwritten(self) -> list[Job]:
        """Those whose writes a later turn's job may have undone with its own."""
        writers = [job for job in self.all if job.writes]
        return [job for job in writers if job.turns[0] is not writers[-1].turns[0]]

    def owner_of(self, utterance: Utterance | None) -> Job | None:
        return next((job for job in self.open if utterance and job.delivery is utterance), None)

    def start_ahead(self, tool: FrontTool, words: str, turn: Turn) -> None:
        """Begin a run on the caller's own words, for `add` to adopt if the front asks for it."""
        if all(job.tool.name != tool.name for job in self.at(Stage.QUEUED, *RUNNING)):
            job_id = f"{self._context.call_id}-{self._context.number('job')}"
            self.head_starts.begin(turn, self._request(job_id, tool, {"request": words}, turn))

    def add(self, tool: FrontTool, call: ToolCall, turn: Turn) -> None:
        wanted = tuple(self._context.language.subject(request_of(call)))
        speaker, seconds = self._context.role.key, tool.manners.timeout
        ahead = self.head_starts.claim(self._request("", tool, call.arguments, turn))
        job_id, call = self._identify(call, ahead.request.id if ahead else None)
        job = Job(job_id, speaker, tool, call, [turn], wanted, seconds)
        self._open(job)
        if ahead:
            self._adopt(job, ahead)

    def answer(self, job: Job, turn: Turn, answer: runs.Answer) -> None:
        self.deliveries.withdraw(job)
        job.answer(turn, self._context.now)
        self._context.do(actions.AnswerRun(job.id, answer))

    def change(self, job: Job, turn: Turn) -> None:
        """Tell the run, or start another if it is too late for that. No stale answer is offered."""
        why = "the caller changed it"
        self._context.intervene("job_corrected", why, turn.text, tool=job.tool.name)
        self.deliveries.withdraw(job)
        job.change(turn, self._context.now)
        if job.stage is Stage.FINISHED:
            self._redo(job)
        elif job.stage is Stage.WORKING:
            self._context.do(actions.CorrectRun(job.id, turn.text))

    def cancel(self, job: Job, reason: str) -> None:
        self._context.intervene("job_cancelled", reason, job.request, tool=job.tool.name)
        job.causes.add(*self._context.causes.ids)
        self.stop(job, "cancelled")

    def stop(self, job: Job, status: runs.RunStatus) -> None:
        running = job.stage in RUNNING
        self.deliveries.withdraw(job)
        job.stop(status, self._context.now)
        if running:
            self._context.do(actions.CancelRun(job.id))
        elif job.stage is Stage.FINISHED:
            self.deliveries.dismiss(job)
        else:
            self._finish(job, runs.Finished(status))

    def not_spoken(self, job: Job, delivery: Utterance, why: str) -> None:
        if self.deliveries.try_again(job, delivery, why):
            return
        if job.stage is Stage.ASKING:
            self.stop(job, "failed")
        else:
            job.move(Trigger.CLOSE)

    def hang_up(self) -> None:
        self.head_starts.keep_only(None)
        for job in self.open:
            if job.outcome is not None:
                continue
            goes_on = job.stage in (Stage.WORKING, Stage.ASKING) and job.outlives_call
            if job.stage in RUNNING:
                self._context.do((actions.DetachRun if goes_on else actions.CancelRun)(job.id))
                self.leftovers.add(job, goes_on=goes_on)
            else:
                report_end(self._context, job, "cancelled", "the call ended", None)
        self.open.clear()

    def from_run(self, job_id: str, event: runs.RunEvent) -> None:
        job = next((job for job in self.at(*RUNNING) if job.id == job_id), None)
        if job is not None:
            with self._context.following(Causes()):
                self._take(job, event)
        elif job_id in self.leftovers:
            self.leftovers.from_run(job_id, event)
        else:
            self.head_starts.hold(job_id, event)

    def _take(self, job: Job, event: runs.RunEvent) -> None:
        report_step(self._context, job, event)
        match event:
            case runs.Asked() if job.stage is Stage.WORKING:
                if event.corrections >= len(job.corrections):
                    job.ask(event, self._context.now)
                    self.deliveries.offer_question(job)
            case runs.Progressed(text):
                job.note_progress(text)
            case runs.Drafted(text):
                self.deliveries.foresee(job, text)
            case runs.VariablesSet(variables):
                self.share(variables, job)
            case runs.ToolStarted(writes=True):
                job.note_write()
            case runs.Finished():
                self._finish(job, event)

    def settle(self) -> None:
        """Enforce deadlines, close the jobs that were heard and start those whose turn has come."""
        for job in list(self.open):
            overdue = self._context.now >= job.deadline
            if job.stage is Stage.WORKING and overdue:
                self.stop(job, "timed_out")
            elif job.stage is Stage.STOPPING and overdue:
                why = "the run did not stop when told to"
                self._finish(job, runs.Finished("failed", reason=why))
            elif job.stage is Stage.DELIVERING and job.deliveries[-1].heard:
                job.move(Trigger.CLOSE)
            if job.stage is Stage.CLOSED:
                self.open.remove(job)
                self._closed.append(job)
        for job in self.at(Stage.QUEUED):
            if all(other.tool.name != job.tool.name for other in self.at(*RUNNING)):
                self._start(job)

    def deadlines(self) -> Iterable[float]:
        return (job.deadline for job in self.at(Stage.WORKING, Stage.STOPPING))

    def _identify(self, call: ToolCall, job_id: str | None = None) -> tuple[str, ToolCall]:
        job_id = job_id or f"{self._context.call_id}-{self._context.number('job')}"
        if not call.id or any(job.call.id == call.id for job in self.all):
            call = replace(call, id=f"job{job_id.rpartition('-')[2]:0>6}")
        return job_id, call

    def _open(self, job: Job) -> None:
        job.causes.add(*self._context.causes.ids, *job.turn.because)
        self.open.append(job)
        self._history.delegated(job)

    def _start(self, job: Job) -> None:
        request = self._request(job.id, job.tool, job.call.arguments, job.turn)
        written = (*job.already_written, *request.already_written)
        self._begin(job)
        self._context.do(
            actions.StartRun(job.id, replace(request, agent=job.speaker, already_written=written))
        )
        for correction in job.corrections:
            self._context.do(actions.CorrectRun(job.id, correction))

    def _adopt(self, job: Job, head_start: HeadStart) -> None:
        self._begin(job)
        self._context.do(actions.AdoptRun(job.id))
        for event in head_start.events:
            self.from_run(job.id, event)

    def _begin(self, job: Job) -> None:
        job.move(Trigger.START, self._context.now)
        report_start(self._context, job)

    def _request(
        self, job_id: str, tool: FrontTool, arguments: dict[str, Any], turn: Turn
    ) -> runs.RunRequest:
        used = [use for each in self.all if each.outcome for use in each.outcome.used]
        return runs.RunRequest(
            id=job_id,
            call_id=self._context.call_id,
            agent=self._context.role.key,
            tool=tool.name,
            arguments=arguments,
            conversation=self._history.conversation(),
            variables=dict(self._context.variables),
            outlives_call=tool.manners.on_hangup == "finish",
            already_written=tuple(self._not_to_repeat(turn)),
            earlier=tuple(used[-runs.MAX_USED :]),
            model_exchanges=self._context.role.records_models,
        )

    def _not_to_repeat(self, turn: Turn) -> list[runs.Write]:
        """Writes that may have happened, and those made, unless the caller may want them again.

        A later write may have undone an older one, so a request can ask for that one anew.
        """
        writers, language = [job for job in self.all if job.writes], self._context.language
        only_asks, overwritten = turn.act is Act.QUESTION or turn.empty, self.overwritten()
        guarded = [
            job
            for job in writers
            if (only_asks or job not in overwritten)
            and self._context.enforces("duplicates")
            and not asks_to_redo(turn, job, language)
        ]
        return [w for job in writers for w in job.writes if job in guarded or not w.certain]

    def share(self, variables: dict[str, object], source: Job | None = None) -> None:
        self._context.variables.update(variables)
        for job in self.at(Stage.WORKING, Stage.ASKING):
            if job is not source:
                self._context.do(actions.ShareVariables(job.id, variables))

    def _finish(self, job: Job, outcome: runs.Finished) -> None:
        self.deliveries.withdraw(job)
        job.finish(outcome)
        assert job.outcome is not None
        report_end(self._context, job, job.outcome.status, outcome.reason or None, outcome)
        if job.stale and job.stopped_as is None:
            self._redo(job)
        elif outcome.status == "done" and (job.stale or job.stopped_as == "cancelled"):
            self.deliveries.dismiss(job)
        else:
            self.deliveries.offer_ending(job)

    def _redo(self, job: Job) -> None:
        self.deliveries.dismiss(job)
        job_id, call = self._identify(replace(job.call, id=""))
        turns, seconds = list(job.turns), job.tool.manners.timeout
        told, written = list(job.corrections), (*job.already_written, *job.writes)
        self._open(
            Job(job_id, job.speaker, job.tool, call, turns, job.wanted, seconds, told, written)
        )
