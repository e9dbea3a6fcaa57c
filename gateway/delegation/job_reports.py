"""What a job's run does, as events of the call. They go on after a hang-up, until the run ends."""

from dataclasses import asdict
from typing import Any

from gateway.delegation.causes import merged
from gateway.delegation.context import Context
from gateway.delegation.job import STOPPING_SECONDS, Job
from subagents.chat.types import Usage
from subagents.runs import types as runs
from subagents.runs.shortening import shortened


def report_start(context: Context, job: Job) -> None:
    tool, arguments = job.tool, job.call.arguments
    started = context.report(
        "job_started",
        tool=tool.name,
        job=job.id,
        because=job.causes.ids,
        arguments=arguments,
        subagent=tool.plans,
    )
    job.note_start(started)


def report_step(context: Context, job: Job, event: runs.RunEvent) -> None:
    report, started = context.report, merged(job.causes.ids[:1], job.prompted_by)
    match event:
        case runs.Progressed(text):
            report("job_progress", text, tool=job.tool.name, job=job.id, because=started)
        case runs.ToolStarted(agent, tool, arguments, call=call):
            data: dict[str, Any] = {"agent": agent, "arguments": arguments, "writes": event.writes}
            began = report("tool_started", tool=tool, job=job.id, because=started, **data)
            job.tools_begun.setdefault((agent, tool, call), []).append(began)
        case runs.ToolEnded(agent, tool, outcome, detail, result, arguments, call):
            begun = job.tools_begun.get((agent, tool, call)) if arguments is None else None
            because = (begun.pop(0),) if begun else started
            data = {"agent": agent, "outcome": outcome}
            data |= {"result": result} if outcome == "done" else {}
            data |= {"sets": event.variables} if event.variables else {}
            data |= {} if arguments is None else {"arguments": arguments}
            why = detail or None
            job.causes.add(
                report("tool_ended", tool=tool, job=job.id, reason=why, because=because, **data)
            )
        case runs.ModelExchange():
            data = asdict(event) | {"seconds": round(event.seconds, 3)}
            job.causes.add(report("model_exchange", job=job.id, because=started, **data))
        case Usage():
            context.report_usage(event, job.id)


def report_end(
    context: Context, job: Job, status: str, reason: str | None, outcome: runs.Finished | None
) -> None:
    writes = [
        {"tool": write.tool, "summary": write.summary, "certain": write.certain}
        for write in (outcome.writes if outcome else ())
    ]
    ended = context.report(
        "job_ended",
        shortened(outcome.text) if outcome and outcome.text else None,
        tool=job.tool.name,
        job=job.id,
        reason=reason,
        because=job.causes.ids,
        status=status,
        writes=writes,
    )
    job.note_end(ended)


class Leftovers:
    """The jobs whose runs were still going when the caller could no longer hear of them."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._jobs: dict[str, tuple[Job, float]] = {}

    def __contains__(self, job_id: str) -> bool:
        return job_id in self._jobs

    def add(self, job: Job, *, goes_on: bool) -> None:
        seconds = STOPPING_SECONDS + (job.tool.manners.timeout if goes_on else 0.0)
        self._jobs[job.id] = job, self._context.now + seconds

    def deadline(self) -> float | None:
        return min((at for _, at in self._jobs.values()), default=None)

    def from_run(self, job_id: str, event: runs.RunEvent) -> None:
        job, _ = self._jobs[job_id]
        if isinstance(event, runs.VariablesSet):
            self._context.variables.update(event.variables)
        elif isinstance(event, runs.Finished):
            del self._jobs[job_id]
            called_off = event.status == "cancelled"
            status = (job.stopped_as if called_off else None) or event.status
            reason = "the call ended" if called_off and not job.stopped_as else event.reason
            report_end(self._context, job, status, reason or None, event)
        else:
            report_step(self._context, job, event)

    def give_up(self, until: float) -> None:
        for job, at in list(self._jobs.values()):
            if at <= until:
                del self._jobs[job.id]
                why = "the call ended, and the run has not said how it did"
                report_end(self._context, job, "detached", why, None)
