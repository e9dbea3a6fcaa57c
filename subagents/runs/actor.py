"""Performs an agent's tool calls under their rules, whatever the model meant to do."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from subagents.runs import results
from subagents.runs.fingerprint import digest, fingerprint
from subagents.runs.results import Result, failure
from subagents.runs.state import Corrected, RunState, Stopped
from subagents.runs.steps import Assignment, Intent, Steps
from subagents.runs.types import Progressed, ToolEnded, ToolOutcome, ToolStarted, Write
from subagents.runs.wording import wording_for
from subagents.tools.types import Invocation, Outcome

Delegate = Callable[[Intent, dict[str, Any]], Awaitable[Result]]

_RETRY_SECONDS = 0.2


class Actor:
    def __init__(
        self, assignment: Assignment, state: RunState, steps: Steps, delegate: Delegate
    ) -> None:
        self._request = assignment.request
        self._role = assignment.role
        self._state = state
        self._steps = steps
        self._delegate = delegate
        self._wording = wording_for(self._role.language)
        self.deadline = state.clock() + self._role.policy.time_budget
        self._written: dict[str, str] = {}
        self._undeclared: dict[str, Result] = {}
        self._declined: list[str] = []

    async def perform(self, intent: Intent) -> Result:
        """Raises `Stopped` if the run cannot go on."""
        try:
            # An agent that takes over this very run hears of a correction by itself.
            if not (intent.kind == "agent" and self._role.relays):
                self._state.raise_if_interrupted()
            if intent.kind == "question":
                answer = await self._state.ask(
                    intent.call.arguments["question"], detail=intent.wanted.detail
                )
                return results.NO_ANSWER if answer is None else Result(answer.text)
            if intent.kind == "progress":
                self._state.emit(Progressed(intent.call.arguments["text"]))
                return Result("Noted.")
            return await self._call(intent)
        except Corrected:
            return results.SKIPPED

    async def _call(self, intent: Intent) -> Result:
        if refusal := await self._incomplete(intent):
            return self._refused(intent, refusal)
        injected = {name: self._state.variables[v] for name, v in intent.rules.inject.items()}
        defaults = {name: value for name, value in intent.defaults.items() if value is not None}
        arguments = defaults | intent.call.arguments | injected
        identity = fingerprint(intent.call.name, intent.defaults | arguments)
        if earlier := self._earlier(intent, identity):
            self._ended(intent, "refused", "The same call was already made.")
            return earlier
        if refusal := await self._unapproved(intent, arguments, identity):
            return self._refused(intent, refusal)
        if intent.kind == "agent":
            return await self._delegate(intent, arguments)
        return await self._act(intent, arguments, identity)

    async def _incomplete(self, intent: Intent) -> Result | None:
        if intent.kind == "invalid":
            return failure("invalid", intent.fault)
        variables, rules = self._state.variables, intent.rules
        needs = [name for name in rules.requires if not variables.get(name)]
        needs += [v for v in rules.inject.values() if variables.get(v) is None and v not in needs]
        if needs:
            message = f"Not run: another tool must first establish {', '.join(needs)}."
            return failure("requires", message, needs=needs)
        if not intent.missing:
            return None
        question = self._wording.question_for(intent)
        if (answer := await self._state.ask(question, detail=intent.wanted.detail)) is None:
            return results.NO_ANSWER
        message = f"Not run without {', '.join(intent.missing)}. Call it again with the answer."
        return failure("missing", message, question=question, caller_said=answer.text)

    def _earlier(self, intent: Intent, identity: str) -> Result | None:
        """The result of a call that must not be made a second time."""
        for write in (*self._request.already_written, *self._state.writes):
            if write.fingerprint == identity and write.certain:
                return results.repeated(self._written.get(identity, write.summary))
            # Other arguments may still be the same write, unless the caller hears and wants them.
            related = write.tool == intent.call.name and not intent.rules.confirm
            if not write.certain and (related or write.fingerprint == identity):
                text = f"{self._wording.not_again} {write.summary}"
                raise Stopped("done", "An earlier write is unconfirmed.", text)
        return self._undeclared.get(identity)

    async def _unapproved(
        self, intent: Intent, arguments: dict[str, Any], identity: str
    ) -> Result | None:
        if not intent.rules.confirm:
            return None
        if identity in self._declined:
            raise Stopped("done", "The caller declined.", self._wording.not_done)
        question = self._wording.read_back(intent, arguments)
        question = f"{intent.call.preface} {question}".lstrip()
        if (answer := await self._state.ask(question, confirmation=True)) is None:
            return results.NO_ANSWER
        if answer.approved:
            return None
        if answer.declined:
            self._declined.append(identity)
        message = "Not run: the caller did not agree. Do as the caller says now."
        refusal = failure("declined", message, question=question, caller_said=answer.text)
        if answer.declined and self._role.relays is not None:
            self._refused(intent, refusal)
            raise Stopped("done", "The caller declined.", self._wording.not_done)
        return refusal

    async def _act(self, intent: Intent, arguments: dict[str, Any], identity: str) -> Result:
        rules, state = intent.rules, self._state
        invocation = Invocation(
            self._role.agent,
            intent.call.name,
            arguments,
            timeout=rules.timeout or self._role.policy.tool_timeout,
            repeatable=rules.read_only or rules.idempotent,
            idempotency_key=digest(self._request.id.partition("#")[0], identity),
            call_id=self._request.call_id,
            variables=dict(state.variables),
        )
        state.emit(
            ToolStarted(invocation.agent, invocation.tool, intent.call.arguments, rules.writes)
        )
        work = self._attempts(invocation)
        try:
            if rules.writes:
                outcome = await work
            else:
                outcome = await state.race(work, self.deadline, correctable=rules.read_only)
        except (Corrected, Stopped):
            self._ended(intent, "failed", "The run stopped waiting for it.")
            raise
        state.share(outcome.variables)
        result = _result_of(outcome, writes=rules.writes)
        if outcome.variables or rules.writes:
            self._undeclared.clear()  # They may answer differently now.
        if rules.writes and outcome.kind in ("returned", "unusable", "unknown"):
            self._record_write(intent, arguments, identity, outcome)
        elif not invocation.repeatable and outcome.kind in ("returned", "unusable", "unknown"):
            self._undeclared[identity] = result if result.error else results.repeated(result.text)
        self._ended(intent, "failed" if result.error else "done", result.message)
        return result

    async def _attempts(self, invocation: Invocation) -> Outcome:
        state = self._state
        outcome = await self._steps.act(invocation)
        for _ in range(self._role.policy.retries):
            doubtful = outcome.kind == "unknown"
            if not (outcome.kind == "not_reached" or (doubtful and invocation.repeatable)):
                break
            await state.until(lambda: state.interrupted, _RETRY_SECONDS)
            if state.interrupted or state.clock() >= self.deadline:
                break
            again = await self._steps.act(invocation)
            # A later refusal says nothing of what the first attempt did.
            if not doubtful or again.kind in ("returned", "unusable"):
                outcome = again
        return outcome

    def _record_write(
        self, intent: Intent, arguments: dict[str, Any], identity: str, outcome: Outcome
    ) -> None:
        certain = outcome.kind != "unknown"
        summary = self._wording.summary(self._wording.action(intent, arguments), certain=certain)
        self._state.writes.append(Write(intent.call.name, summary, certain, identity))
        if not certain:
            self._ended(intent, "unconfirmed", outcome.text)
            raise unconfirmed(outcome.text)
        if outcome.kind == "returned":
            self._written[identity] = outcome.text

    def _refused(self, intent: Intent, refusal: Result) -> Result:
        self._ended(intent, "refused", refusal.message)
        return refusal

    def _ended(self, intent: Intent, outcome: ToolOutcome, detail: str) -> None:
        self._state.emit(ToolEnded(self._role.agent, intent.call.name, outcome, detail))


def unconfirmed(cause: str) -> Stopped:
    """The model gets no turn after this, so it can neither claim an outcome nor try again."""
    return Stopped("done", f"A write is unconfirmed. {cause}")


def _result_of(outcome: Outcome, *, writes: bool) -> Result:
    if outcome.kind == "returned":
        return Result(outcome.text, outcome.structured)
    if outcome.kind == "unusable" and writes:
        return Result(json.dumps({"done": True, "note": outcome.text}), structured=True)
    if outcome.kind in ("tool_error", "rejected"):
        return failure(outcome.kind, outcome.text)
    return failure("failed", outcome.text)
