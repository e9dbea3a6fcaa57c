"""A run's last event. The runtime tells of failures and writes in its own words."""

import json
from collections.abc import Iterable

from subagents.runs.results import Result
from subagents.runs.state import RunState, Stopped
from subagents.runs.types import Finished, RunRequest, Write
from subagents.runs.wording import wording_for


def finished(ending: Result | Stopped, state: RunState, language: str) -> Finished:
    writes = tuple(state.writes)
    if isinstance(ending, Stopped):
        if state.cancelled:
            ending = Stopped("cancelled", "The call cancelled the run.")
        return stopped(ending, writes, language, corrections=len(state.corrections))
    text = ending.text
    if superseded := writes[: state.writes_before_correction]:
        notice = _joined([wording_for(language).already, *(w.summary for w in superseded)])
        if ending.structured:
            text = json.dumps({"tell_caller": notice, "result": json.loads(text)})
        else:
            text = f"{notice} {text}"
    return Finished("done", text, ending.structured, writes, state.corrections_taken)


def stopped(
    ending: Stopped, writes: tuple[Write, ...], language: str, corrections: int = 0
) -> Finished:
    wording = wording_for(language)
    lead = {
        "done": "",
        "failed": wording.failed,
        "timed_out": wording.timed_out,
        "cancelled": wording.stopped if writes else "",
    }[ending.status]
    text = _joined([lead, ending.text, *(write.summary for write in writes)])
    return Finished(ending.status, text, False, writes, corrections, str(ending))


def not_started(request: RunRequest, error: Exception) -> Finished:
    cause = "no such tool" if isinstance(error, KeyError) else type(error).__name__
    return Finished("failed", reason=f"{request.agent} cannot call {request.tool}: {cause}.")


def lost(reason: str, language: str) -> Finished:
    """The end of a run that may have done anything, as nothing more will be heard from it."""
    unknown = Write("", wording_for(language).lost, certain=False)
    return Finished("failed", unknown.summary, writes=(unknown,), reason=reason)


def _joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))
