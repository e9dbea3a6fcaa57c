"""Carries the state machine's orders to a call's runs, and their events back."""

from collections.abc import Callable

from gateway.delegation import actions
from gateway.delegation.events import Event, FromRun
from subagents.runs.types import Finished, Run, RunEngine, RunEvent


class Running:
    def __init__(self, engine: RunEngine, feed: Callable[[Event], None]) -> None:
        self._engine = engine
        self._feed = feed
        self._runs: dict[str, Run] = {}

    def do(self, action: actions.RunAction) -> None:
        if isinstance(action, actions.StartRun):
            job = action.job
            self._runs[job] = self._engine.run(action.request, lambda event: self._tell(job, event))
            return
        if (run := self._runs.get(action.job)) is None:
            return
        match action:
            case actions.AnswerRun():
                run.answer(action.answer)
            case actions.CorrectRun():
                run.correct(action.text)
            case actions.ShareVariables():
                run.set_variables(action.variables)
            case actions.CancelRun():
                run.cancel()
            case actions.DetachRun():
                self._runs.pop(action.job).detach()

    def cancel_all(self) -> None:
        for run in list(self._runs.values()):
            run.cancel()
        self._runs.clear()

    def _tell(self, job: str, event: RunEvent) -> None:
        if isinstance(event, Finished):
            self._runs.pop(job, None)
        self._feed(FromRun(job, event))
