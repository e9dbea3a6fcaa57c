"""What becomes of the tool calls in one reply of the front's."""

import json
from typing import Any

from gateway.delegation.job import Job
from gateway.delegation.jobs import MAX_OPEN_JOBS
from gateway.delegation.role import (
    CANCEL_JOB,
    END_CALL,
    TRANSFER_CALL,
    TRANSFER_TO_AGENT,
    FrontTool,
)
from gateway.delegation.second_call import SecondCall, needless_repeat, same_request, second_call
from gateway.delegation.state import CallState
from gateway.delegation.turn import Turn
from subagents.chat.types import ToolCall

MAX_HANDOVERS_A_TURN = 2


def expect_job(state: CallState, turn: Turn, name: str, reason: str) -> None:
    """Acknowledge ahead of a call, unless it may well turn out to start nothing."""
    tool = state.context.role.tools.get(name)
    if tool is not None and not state.jobs.live(name) and not turn.empty:
        state.floor.acknowledge(turn, tool, reason)


def give_head_starts(state: CallState, turn: Turn) -> None:
    """Set subagents thinking on the requests that surely match, unless they may steer a job."""
    role = state.context.role
    if not role.gives_head_starts or turn.empty or turn.owed_to:
        return
    names = [match.tool for match in turn.matches]
    for match in turn.matches:
        tool = role.tools.get(match.tool)
        alone = names.count(match.tool) == 1 and not state.jobs.live(match.tool)
        if tool is not None and tool.takes_words and tool.manners.head_start and alone:
            state.jobs.start_ahead(tool, match.request if len(names) > 1 else turn.text, turn)


class ToolCalls:
    def __init__(self, state: CallState, turn: Turn) -> None:
        self._state = state
        self._turn = turn
        self._allowance = state.context.role.max_tool_calls - len(state.jobs.of(turn))
        self.made: list[str] = []
        self.acted = False
        """One of them started, steered or cancelled a job, or began a transfer."""
        self.ends_call = False
        self.next_speaker: str | None = None
        self.doubled: Job | None = None
        """The job that a refused call would have done again."""

    def make(self, call: ToolCall) -> None:
        self.made.append(call.name)
        if len(self.made) > self._allowance:
            self.refuse(call, "too many tool calls in one turn")
        elif tool := self._state.context.role.tools.get(call.name):
            self._delegate(tool, _with_request(call, tool, self._turn))
        elif call.name == END_CALL:
            self.ends_call = True
        elif call.name == CANCEL_JOB:
            self._cancel(call)
        elif call.name == TRANSFER_CALL:
            self._transfer(call)
        elif call.name == TRANSFER_TO_AGENT:
            self._hand_over(call)
        else:
            self.refuse(call, "there is no such tool")

    def refuse(self, call: ToolCall, reason: str) -> None:
        self._state.context.intervene("call_refused", reason, _shown(call), tool=call.name)
        self._report_refusal(call, reason)

    def _report_refusal(self, call: ToolCall, reason: str) -> None:
        context = self._state.context
        data: dict[str, Any] = {"agent": context.role.key, "arguments": call.arguments}
        context.report("tool_ended", tool=call.name, reason=reason, outcome="refused", **data)

    def _delegate(self, tool: FrontTool, call: ToolCall) -> None:
        state, turn, live = self._state, self._turn, self._state.jobs.live(tool.name)
        meaning = SecondCall.NEW_REQUEST
        if live:
            owed = [job for job in live if job.id == turn.owed_to]
            job = (owed or [job for job in live if same_request(call, job)] or live)[-1]
            meaning = second_call(call, turn, job, state.context.language)
        if meaning is SecondCall.ANSWER:
            state.answer(job, turn)
        elif meaning is SecondCall.CHANGE:
            state.change(job, turn)
        elif self._doubles(call, job if meaning is SecondCall.NUDGE else self._done_by(call)):
            return
        elif len(state.jobs.open) >= MAX_OPEN_JOBS:
            self.refuse(call, f"{MAX_OPEN_JOBS} jobs are open")
            return
        else:
            state.floor.acknowledge(turn, tool, "the front called a tool")
            state.jobs.add(tool, call, turn)
        self.acted = True

    def _done_by(self, call: ToolCall) -> Job | None:
        jobs, language = self._state.jobs, self._state.context.language
        ended = [job for job in jobs.all if job not in jobs.live()]
        overwritten = jobs.overwritten()
        for job in reversed(ended):
            if needless_repeat(call, self._turn, job, language, overwritten=job in overwritten):
                return job
        return None

    def _doubles(self, call: ToolCall, job: Job | None) -> bool:
        if job is None:
            return False
        guard = self._state.context.guard
        why = "that job has been done" if job.outcome else "its job is still open"
        refused = guard("duplicates", "duplicate_refused", why, _shown(call), tool=call.name)
        if refused:
            self.doubled = job
            self._report_refusal(call, why)
        return refused

    def _cancel(self, call: ToolCall) -> None:
        state = self._state
        name = _chosen(call, "tool", list({job.tool.name for job in state.jobs.live()}))
        if name is None:
            self.refuse(call, "that tool has no open job")
            return
        for job in state.meant(self._turn, name):
            state.jobs.cancel(job, "the front called it off")
        self.acted = True

    def _transfer(self, call: ToolCall) -> None:
        name = _chosen(call, "destination", list(self._state.context.role.destinations))
        if name is None:
            self.refuse(call, "that destination is not configured")
        else:
            self._state.closing.transfer(name, announce=not self._turn.replied)
            self.acted = True

    def _hand_over(self, call: ToolCall) -> None:
        colleagues = self._state.context.role.colleagues
        name = _chosen(call, "agent", list(colleagues))
        if name is None or self._turn.handovers >= MAX_HANDOVERS_A_TURN:
            self.refuse(call, "that agent cannot take over")
        else:
            self.next_speaker = name


def _shown(call: ToolCall) -> str:
    return json.dumps(call.arguments, ensure_ascii=False)


def _chosen(call: ToolCall, argument: str, options: list[str]) -> str | None:
    choice = call.arguments.get(argument, options[0] if len(options) == 1 else None)
    return next((option for option in options if option == choice), None)


def _with_request(call: ToolCall, tool: FrontTool, turn: Turn) -> ToolCall:
    """An untyped agent tool that was called with no request gets the caller's own words."""
    request = call.arguments.get("request")
    if not tool.takes_words or (isinstance(request, str) and request.strip()):
        return call
    return ToolCall(call.id, call.name, {"request": turn.text}, call.extra)
