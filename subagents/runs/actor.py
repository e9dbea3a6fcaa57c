"""Performs an agent's tool calls under their rules, whatever the model meant to do."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from subagents.runs import results
from subagents.runs.answers import ask_for
from subagents.runs.fingerprint import digest, fingerprint
from subagents.runs.read_back import SpokenCall
from subagents.runs.results import Result, failure
from subagents.runs.secrets import MAX_MISSES, gather_secrets, only_repeats_a_secret, secrets_among
from subagents.runs.state import Corrected, RunState, Stopped
from subagents.runs.steps import Assignment, Intent, Reply, Steps
from subagents.runs.tool_events import ToolEvents
from subagents.runs.types import Progressed, Write
from subagents.runs.wording import wording_for
from subagents.tools import computed
from subagents.tools.types import Invocation, Outcome

Delegate = Callable[[Intent, dict[str, Any]], Awaitable[Result]]

_RETRY_SECONDS = 0.2


class Actor:
    def __init__(
        self,
        assignment: Assignment,
        state: RunState,
        steps: Steps,
        events: ToolEvents,
        delegate: Delegate,
    ) -> None:
        self._request = assignment.request
        self._role = assignment.role
        self._state = state
        self._steps = steps
        self._events = events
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
                return await self._question(intent)
            if intent.kind == "progress":
                self._state.emit(Progressed(intent.call.arguments["text"]))
                return Result("Noted.")
            return await self._call(intent)
        except Corrected:
            self._events.dropped(intent, results.SKIPPED.message)
            return results.SKIPPED
        except Stopped as stopped:
            self._events.dropped(intent, str(stopped))
            raise

    async def _question(self, intent: Intent) -> Result:
        question = intent.call.arguments["question"]
        if (reply := await ask_for(question, intent, self._state, self._role.language)) is None:
            return results.NO_ANSWER
        if not (intent.typed and intent.wanted.detail):
            return Result(reply.text)
        return Result(json.dumps(_heard(reply), ensure_ascii=False), structured=True)

    async def _call(self, intent: Intent) -> Result:
        if intent.kind == "invalid":
            return self._refused(intent, failure("invalid", intent.fault))
        attempts = self._state.attempts
        attempts.begin(intent.call.name, intent.call.arguments, len(self._state.replies))
        result = await self._checked_call(intent)
        for _ in range(MAX_MISSES):
            # A tool that refuses a secret with a question wants it again.
            wants_again = result.error == "tool_error" and result.message.endswith("?")
            if not (wants_again and intent.secrets and not intent.call.arguments):
                break
            result = await self._checked_call(intent, result.message)
        if result.error is None:
            attempts.close(intent.call.name)
        elif result.error in ("tool_error", "rejected", "failed"):
            attempts.amend(intent.call.name, failed=True)
        return result

    async def _checked_call(self, intent: Intent, question: str = "") -> Result:
        if refusal := await self._incomplete(intent):
            return self._refused(intent, refusal)
        secrets = await gather_secrets(intent, self._state, self._role.language, question)
        if isinstance(secrets, Result):
            return self._refused(intent, secrets)
        injected = {name: self._state.variables[v] for name, v in intent.rules.inject.items()}
        defaults = {name: value for name, value in intent.defaults.items() if value is not None}
        arguments = defaults | intent.call.arguments | injected | secrets
        identity = fingerprint(intent.call.name, intent.defaults | arguments)
        if earlier := self._earlier(intent, identity):
            self._state.spend(secrets.values())
            self._events.not_run(intent, "The same call was already made.")
            return earlier
        words = await self._computed(intent, arguments)
        if isinstance(words, Result):
            return self._refused(intent, words)
        call = SpokenCall(intent, arguments, words, self._role.language)
        if refusal := await self._unapproved(intent, call, identity):
            return self._refused(intent, refusal)
        if intent.kind == "agent":
            return await self._delegate(intent, arguments)
        return await self._act(intent, arguments, identity, call.action())

    async def _incomplete(self, intent: Intent) -> Result | None:
        variables, rules = self._state.variables, intent.rules
        needs = [name for name in rules.requires if not variables.get(name)]
        needs += [v for v in rules.inject.values() if variables.get(v) is None and v not in needs]
        if needs:
            message = f"Not run: another tool must first establish {', '.join(needs)}."
            return failure("requires", message, needs=needs)
        if not intent.missing:
            return None
        question = self._wording.question_for(intent)
        reply = await ask_for(question, intent, self._state, self._role.language, intent.doubt)
        if reply is None:
            return results.NO_ANSWER
        message = f"Not run without {', '.join(intent.missing)}. Call it again with the answer."
        return failure("missing", message, question=question, **_heard(reply))

    async def _computed(self, intent: Intent, arguments: dict[str, Any]) -> dict[str, str] | Result:
        """The words of `confirm` and `action` functions. Without them the tool does not run."""
        words, known = {}, intent.defaults | arguments
        for key, taken in intent.computed.items():
            invocation = Invocation(
                self._role.agent,
                computed.wording_name(intent.call.name, key),
                {"arguments": {name: known[name] for name in taken if name in known}},
                timeout=min(computed.SECONDS, intent.rules.timeout or computed.SECONDS),
                repeatable=True,
                call_id=self._request.call_id,
                variables=dict(self._state.variables),
            )
            outcome = await self._state.race(self._steps.act(invocation), self.deadline)
            if outcome.kind == "tool_error":
                return failure("tool_error", outcome.text)
            if outcome.kind != "returned" or outcome.structured:
                lead = f"Not run, as its `{key}` function failed."
                failed = failure("failed", f"{lead} {outcome.text}")
                return replace(failed, cause=f"{lead} {outcome.cause or outcome.text}")
            words[key] = outcome.text
        return words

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

    async def _unapproved(self, intent: Intent, call: SpokenCall, identity: str) -> Result | None:
        if not intent.rules.confirm:
            return None
        if identity in self._declined:
            self._events.dropped(intent, "The caller has already declined it.", "declined")
            raise Stopped("done", "The caller declined.", self._wording.not_done)
        attempts = self._state.attempts
        question = call.read_back(attempts.latest(intent.call.name).changed)
        question = f"{intent.call.preface} {question}".lstrip()
        # Cut short by a correction, it may not have got as far as naming the changes.
        attempts.amend(intent.call.name, read_back=True)
        answer = await self._state.ask(question, confirmation=True)
        for _ in range(MAX_MISSES):
            if answer and only_repeats_a_secret(answer, self._role.language):
                answer = await self._state.ask(question, confirmation=True)
        if answer is None:
            return results.NO_ANSWER
        attempts.amend(intent.call.name, changed=())
        if answer.approved:
            return None
        if answer.declined:
            self._declined.append(identity)
        message = "Not run: the caller did not agree. Do as the caller says now."
        refusal = failure("declined", message, question=question, caller_said=answer.text)
        refusal = replace(refusal, cause=f"The caller did not agree to: {question}")
        if answer.declined and self._role.relays is not None:
            self._refused(intent, refusal)
            raise Stopped("done", "The caller declined.", self._wording.not_done)
        return refusal

    async def _act(
        self, intent: Intent, arguments: dict[str, Any], identity: str, action: str
    ) -> Result:
        rules, state = intent.rules, self._state
        secrets = secrets_among(arguments, intent)
        state.spend(secrets.values())
        invocation = Invocation(
            self._role.agent,
            intent.call.name,
            arguments,
            timeout=rules.timeout or self._role.policy.tool_timeout,
            repeatable=rules.read_only or rules.idempotent,
            idempotency_key=digest(self._request.id.partition("#")[0], identity),
            call_id=self._request.call_id,
            variables=dict(state.variables),
            secrets=secrets,
        )
        self._events.started(intent, intent.call.arguments | secrets, writes=rules.writes)
        work = self._attempts(invocation)
        try:
            if rules.writes:
                outcome = await work
            else:
                outcome = await state.race(work, self.deadline, correctable=rules.read_only)
        except (Corrected, Stopped):
            self._events.ended(intent, failure("failed", "The run stopped waiting for it."))
            raise
        state.share(outcome.variables)
        result = _result_of(outcome, writes=rules.writes)
        if outcome.variables or rules.writes:
            self._undeclared.clear()  # They may answer differently now.
        if rules.writes and outcome.kind in ("returned", "unusable", "unknown"):
            self._record_write(intent, action, identity, outcome)
        elif not invocation.repeatable and outcome.kind in ("returned", "unusable", "unknown"):
            self._undeclared[identity] = result if result.error else results.repeated(result.text)
        self._events.ended(intent, replace(result, cause=outcome.cause), outcome.variables)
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

    def _record_write(self, intent: Intent, action: str, identity: str, outcome: Outcome) -> None:
        certain = outcome.kind != "unknown"
        summary = self._wording.summary(action, certain=certain)
        self._state.writes.append(Write(intent.call.name, summary, certain, identity))
        if not certain:
            self._events.unconfirmed(intent, outcome.cause or outcome.text)
            raise unconfirmed(outcome.text)
        if outcome.kind == "returned":
            self._written[identity] = outcome.text

    def _refused(self, intent: Intent, refusal: Result) -> Result:
        reason = refusal.cause or refusal.message
        self._events.not_run(
            intent, reason, "declined" if refusal.error == "declined" else "refused"
        )
        return refusal


def unconfirmed(cause: str) -> Stopped:
    """The model gets no turn after this, so it can neither claim an outcome nor try again."""
    return Stopped("done", f"A write is unconfirmed. {cause}")


def _heard(reply: Reply) -> dict[str, Any]:
    return {"caller_said": reply.text} | ({} if reply.value is None else {"value": reply.value})


def _result_of(outcome: Outcome, *, writes: bool) -> Result:
    if outcome.kind == "returned":
        return Result(outcome.text, outcome.structured)
    if outcome.kind == "unusable" and writes:
        return Result(json.dumps({"done": True, "note": outcome.text}), structured=True)
    if outcome.kind in ("tool_error", "rejected"):
        return failure(outcome.kind, outcome.text)
    return failure("failed", outcome.text)
