"""A subagent's subagent: a run of its own, to which the outer run is the call."""

from dataclasses import replace
from typing import Any

from subagents.runs.actor import unconfirmed
from subagents.runs.results import Result, failure
from subagents.runs.state import Corrected, RunState, Stopped, out_of_time
from subagents.runs.steps import Assignment, Steps
from subagents.runs.types import Asked, Drafted, Finished, RunEvent, ToolStarted, VariablesSet


class NestedRun:
    def __init__(self, assignment: Assignment, state: RunState, steps: Steps) -> None:
        self._state = state
        self._asked: Asked | None = None
        self._finished: Finished | None = None
        self._variables: dict[str, Any] = dict(assignment.request.variables)
        self._detached = False
        self._run = steps.delegate(assignment, self._on_event)

    async def result(self, deadline: float) -> Result:
        """Its writes become the outer run's, however it ends."""
        try:
            finished = await self._follow(deadline)
        except (Corrected, Stopped):
            self._run.cancel()
            await self._state.until(lambda: self._finished)
            self._raise_if_unconfirmed()
            raise
        self._raise_if_unconfirmed()
        if finished.status == "done":
            return Result(finished.text, finished.structured)
        failed = failure("failed", finished.text or "The agent could not do it.")
        return replace(failed, cause=finished.reason)

    async def _follow(self, deadline: float) -> Finished:
        state = self._state
        while self._finished is None:
            await state.until(self._needs_attention, max(0.001, deadline - state.clock()))
            if self._finished is not None:
                break
            state.raise_if_interrupted()
            if state.clock() >= deadline:
                raise out_of_time()
            await self._relay()
        return self._finished

    def _needs_attention(self) -> bool:
        state = self._state
        changed = state.detached != self._detached or state.variables != self._variables
        return changed or state.interrupted or bool(self._asked or self._finished)

    async def _relay(self) -> None:
        state = self._state
        asked, self._asked = self._asked, None
        answer = asked and await state.ask(
            asked.question,
            confirmation=asked.confirmation,
            detail=asked.detail,
            argument=asked.argument,
        )
        if state.variables != self._variables:
            self._variables = dict(state.variables)
            self._run.set_variables(self._variables)
        if answer:
            self._run.answer(answer)
        if state.detached and not self._detached:
            self._detached = True
            self._run.detach()

    def _on_event(self, event: RunEvent) -> None:
        match event:
            case Asked():
                self._asked = event
            case Finished():
                self._finished = event
                self._state.writes += event.writes
            case VariablesSet(variables):
                self._variables |= variables
                self._state.share(variables)
            case ToolStarted():
                self._state.spend(list(event.arguments.values()))
                self._state.emit(event)
            case Drafted():
                return  # Its answer goes to the outer agent, and not to the caller.
            case _:
                self._state.emit(event)
        self._state.notify()

    def _raise_if_unconfirmed(self) -> None:
        if self._finished and not all(write.certain for write in self._finished.writes):
            raise unconfirmed("A nested agent made it.")
