"""Carries the state machine's orders to a call's runs, and their events back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gateway.delegation import actions
from gateway.delegation.events import Event, FromRun
from subagents.runs.types import Finished, Run, RunEngine, RunEvent, RunRequest
from subagents.vault import Vault


class Runs:
    def __init__(self, engine: RunEngine, feed: Callable[[Event], None], vault: Vault) -> None:
        self._vault = vault
        self._engine = engine
        self._feed = feed
        self._runs: dict[str, tuple[RunRequest, Run]] = {}
        self._call_id: str | None = None
        self._closed = False

    def do(self, action: actions.RunAction) -> None:
        if isinstance(action, actions.StartRun):
            request = replace(action.request, secrets=self._vault.unspent())
            self._call_id = request.call_id
            run = self._engine.run(request, partial(self._tell, action.job), self._vault)
            self._runs[action.job] = action.request, run
            if self._closed:  # It had waited its turn, and the call's objects now wait for it.
                self.close()
            return
        if action.job not in self._runs:
            return
        _, run = self._runs[action.job]
        match action:
            case actions.AdoptRun():
                run.adopt()
            case actions.AnswerRun():
                run.answer(action.answer)
            case actions.CorrectRun():
                run.correct(action.text)
            case actions.ShareVariables():
                run.set_variables(action.variables)
            case actions.CancelRun():
                run.cancel()
            case actions.DetachRun():
                run.detach()

    def abandon(self) -> None:
        """After a fault, follow each job's policy for a hang-up without the state machine."""
        runs, self._runs = self._runs, {}
        for request, run in runs.values():
            if request.outlives_call:
                run.detach()
            else:
                run.cancel()

    def close(self) -> None:
        """The call has ended. Runs under way go on, and their events still come."""
        self._closed = True
        call_id, self._call_id = self._call_id, None
        if call_id is not None:
            self._engine.end_call(call_id)

    def _tell(self, job: str, event: RunEvent) -> None:
        if isinstance(event, Finished):
            self._runs.pop(job, None)
        self._feed(FromRun(job, event))
