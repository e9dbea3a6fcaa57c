"""Plan, act, resume: the one loop of both engines.

It is deterministic, so that it can be replayed as a workflow: no I/O, randomness or wall clock.
"""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from subagents.chat.history import assistant_message, tool_message
from subagents.chat.types import Message, Used
from subagents.runs import prompts, results
from subagents.runs.actor import Actor
from subagents.runs.ending import finished
from subagents.runs.nested import NestedRun
from subagents.runs.results import Result
from subagents.runs.state import Corrected, RunState, Stopped, out_of_time
from subagents.runs.steps import Assignment, Intent, Plan, PlanRequest, Role, Steps
from subagents.runs.tool_events import ToolEvents
from subagents.runs.types import MAX_USED, MAX_USED_CHARACTERS, Finished, RunRequest
from subagents.runs.wording import wording_for

logger = logging.getLogger(__name__)

MAX_QUESTIONS = 12


async def execute(assignment: Assignment, state: RunState, steps: Steps) -> Finished:
    """Run to the end. The engine sends the result on as the run's last event."""
    try:
        ending: Result | Stopped = await AgentLoop(assignment, state, steps).run()
    except Stopped as stopped:
        ending = stopped
    except Exception as error:
        logger.exception("The run %s broke down.", assignment.request.id)
        ending = Stopped("failed", f"The run broke down with {type(error).__name__}.")
    try:
        await state.adoption()
    except Stopped as stopped:
        ending = stopped
    used = tuple(state.used[-MAX_USED:])
    return replace(finished(ending, state, assignment.role.language), used=used)


class AgentLoop:
    def __init__(self, assignment: Assignment, state: RunState, steps: Steps) -> None:
        self._assignment = assignment
        self._role = assignment.role
        self._state = state
        self._steps = steps
        self._wording = wording_for(self._role.language)
        self._events = ToolEvents(assignment, state.emit)
        self._actor = Actor(assignment, state, steps, self._events, self._delegate)
        self._request = prompts.request_text(self._role, assignment.request.arguments)
        self._messages: list[Message] = []
        self._calls = self._questions = self._failures = self._nested = 0
        self._write_undone = False

    async def run(self) -> Result:
        opening = self._assignment.opening
        plan = None if opening is None else Plan(intents=(opening,))
        while True:
            try:
                if result := await self._follow(plan or await self._plan()):
                    return result
            except Corrected:
                self._state.take_corrections()
                self._remind()
            plan = None

    async def _follow(self, plan: Plan) -> Result | None:
        if plan.intents:
            return await self._perform(plan.intents)
        if self._role.relays is not None:
            text = "" if self._state.writes else self._wording.not_done
            raise Stopped("done", "The call was given up.", text)
        if not plan.fault:
            return Result(plan.text, structured=bool(self._role.returns))
        if plan.text:
            self._messages.append(assistant_message(plan.text))
        self._remind(plan.fault)
        self._count(results.failure("invalid", plan.fault))
        return None

    async def _plan(self, *, may_call: bool = True) -> Plan:
        state = self._state
        for _ in range(1 + self._role.policy.retries):
            state.raise_if_interrupted()
            self._check_time()
            request = PlanRequest(
                self._role,
                self._request,
                prompts.recent(self._assignment.request.conversation),
                dict(state.variables),
                tuple(self._messages),
                tuple(state.corrections),
                may_call,
                self._assignment.request.earlier,
                tuple(state.replies),
                state.attempts.open,
                self._assignment.request.model_exchanges,
            )
            plan = await state.race(self._steps.plan(request), self._actor.deadline)
            for usage in plan.usage:
                state.emit(usage)
            if plan.exchange is not None:
                state.emit(plan.exchange)
            state.raise_if_interrupted()
            if not plan.failure:
                return plan
        raise Stopped("failed", plan.failure)

    async def _perform(self, intents: Sequence[Intent]) -> Result | None:
        """Every call gets its result, so the history is valid wherever the run is cut short."""
        done = await self._results(intents)
        self._messages.append(assistant_message("", [intent.call for intent in intents]))
        for intent, result in zip(intents, done, strict=True):
            self._messages.append(tool_message(intent.call, result.text))
            if intent.kind == "tool":
                kept = result.text if len(result.text) <= MAX_USED_CHARACTERS else ""
                asked = self._request[-MAX_USED_CHARACTERS:]
                self._state.used.append(Used(intent.call.name, intent.call.arguments, kept, asked))
            if intent.rules.writes or (intent.kind != "question" and not intent.rules.read_only):
                self._write_undone = self._write_undone or result.error is not None
        if self._role.relays is not None and (relayed := self._relayed(intents, done)):
            return relayed
        if results.OVER_LIMIT in done:
            raise await self._at_limit()
        self._count(min(done, key=lambda result: result.is_failure))
        return None

    async def _results(self, intents: Sequence[Intent]) -> list[Result]:
        room = self._role.policy.max_tool_calls - self._calls
        if 1 < len(intents) <= room and all(map(_is_independent, intents)):
            together = await asyncio.gather(*map(self._result, intents), return_exceptions=True)
            return [_unless_raised(result) for result in together]
        done: list[Result] = []
        for intent in intents:
            # The model chose the later calls before it knew what the caller would say.
            overtaken = any(
                earlier.kind == "question" or result.error in ("missing", "declined")
                for earlier, result in zip(intents, done, strict=False)
            )
            if overtaken:
                self._events.dropped(intent, "It was chosen before the caller had answered.")
            done.append(results.OVERTAKEN if overtaken else await self._result(intent))
        return done

    async def _result(self, intent: Intent) -> Result:
        takes_over = intent.kind == "agent" and self._role.relays is not None
        # A secret is handed over once, so a run that may be discarded does not spend it.
        only_looks = intent.kind == "tool" and intent.rules.read_only and not intent.secrets
        if not (takes_over or only_looks):
            await self._state.adoption()
        self._check_time()
        if intent.kind == "question":
            self._questions += 1
        else:
            self._calls += 1
        if self._calls > self._role.policy.max_tool_calls or self._questions > MAX_QUESTIONS:
            self._events.dropped(intent, "The run reached its max_tool_calls.")
            return results.OVER_LIMIT
        return await self._actor.perform(intent)

    def _relayed(self, intents: Sequence[Intent], done: Sequence[Result]) -> Result | None:
        """The relayed tool's own word, unless the model or the caller can still mend the call."""
        for intent, result in zip(intents, done, strict=True):
            if intent.call.name != self._role.relays:
                continue
            if result.error in ("failed", "no_answer"):
                raise Stopped("failed", result.message)
            if result.error == "tool_error":
                return Result(result.message)
            if result.error in (None, "requires", "rejected"):
                self._state.raise_if_interrupted()
                return result
        return None

    async def _at_limit(self) -> Stopped:
        """The model may say what it found, unless it could pass off a write as made."""
        stopped = Stopped("failed", "The run reached its max_tool_calls.")
        if not (self._write_undone or self._role.returns or self._role.relays):
            stopped.text = (await self._plan(may_call=False)).text
        return stopped

    def _count(self, result: Result) -> None:
        self._failures = self._failures + 1 if result.is_failure else 0
        if self._failures >= self._role.policy.max_consecutive_failures:
            reason = f"The run reached its max_consecutive_failures. {result.message}"
            raise Stopped("failed", reason, result.message if result.error == "tool_error" else "")

    def _check_time(self) -> None:
        if self._state.clock() >= self._actor.deadline:
            raise out_of_time()

    def _remind(self, note: str = "") -> None:
        taken = self._state.corrections[: self._state.corrections_taken]
        if self._state.writes and not note:
            note = f"Already done: {' '.join(write.summary for write in self._state.writes)}"
        self._messages.append(prompts.reminder(self._request, taken, note))

    async def _delegate(self, intent: Intent, arguments: dict[str, Any]) -> Result:
        assert intent.delegate is not None
        outer, state, name = self._assignment.request, self._state, intent.call.name
        request = replace(outer, agent=self._role.agent, tool=name, arguments=arguments)
        if self._role.relays is not None:
            self._events.hand_over(intent)
            return await AgentLoop(self._assign(request, intent.delegate), state, self._steps).run()
        self._nested += 1
        request = replace(
            request,
            id=f"{outer.id}#{self._nested}",
            conversation=(*outer.conversation, *state.heard),
            variables=dict(state.variables),
            secrets=dict(state.secrets),
            outlives_call=False,
            tentative=False,
            already_written=(*outer.already_written, *state.writes),
        )
        self._events.started(intent, intent.call.arguments)
        result = results.SKIPPED
        try:
            nested = NestedRun(self._assign(request, intent.delegate), state, self._steps)
            result = await nested.result(self._actor.deadline)
            return result
        except Stopped as stopped:
            result = results.failure("failed", str(stopped))
            raise
        finally:
            self._events.ended(intent, result)

    def _assign(self, request: RunRequest, role: Role) -> Assignment:
        return replace(self._assignment, request=request, role=role, opening=None)


def _is_independent(intent: Intent) -> bool:
    """It changes nothing, asks nothing, and needs nothing that another call might set."""
    rules = intent.rules
    waits = intent.missing or intent.secrets or rules.confirm or rules.requires or rules.inject
    return intent.kind == "tool" and rules.read_only and not waits


def _unless_raised(result: Result | BaseException) -> Result:
    if isinstance(result, BaseException):
        raise result
    return result
