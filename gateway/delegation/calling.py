"""What becomes of the front's tool calls, and the one acknowledgement that they share."""

from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.floor import Floor
from gateway.delegation.job import Job, Stage
from gateway.delegation.jobs import MAX_OPEN_JOBS, Jobs
from gateway.delegation.role import END_CALL, TRANSFER_CALL, TRANSFER_TO_AGENT, FrontTool
from gateway.delegation.second_call import (
    SecondCall,
    is_about,
    needless_repeat,
    same_request,
    second_call,
)
from gateway.delegation.turn import Turn
from subagents.chat.types import ToolCall

MAX_HANDOVERS_A_TURN = 2


class Calling:
    def __init__(self, context: Context, floor: Floor, jobs: Jobs, closing: Closing) -> None:
        self._context = context
        self._floor = floor
        self._jobs = jobs
        self._closing = closing

    def acknowledge(self, turn: Turn, tool: FrontTool | None, reason: str) -> None:
        if turn.acknowledged:
            return
        own = tool.manners.acknowledge if tool else ()
        phrases = own or self._context.role.phrases.acknowledge
        turn.acknowledged = True
        turn.acknowledgement = self._floor.say_phrase("acknowledgement", phrases)
        phrase, name = turn.acknowledgement.sentences[0], tool.name if tool else None
        self._context.intervene("acknowledgement_injected", reason, phrase, tool=name)

    def expect(self, turn: Turn, name: str, reason: str) -> None:
        """Acknowledge ahead of the call, unless it may well turn out to start nothing."""
        tool = self._context.role.tools.get(name)
        if tool is not None and not self._jobs.live(name) and not turn.reading.empty:
            self.acknowledge(turn, tool, reason)

    def call(self, call: ToolCall, turn: Turn) -> bool:
        """Returns whether the call became a job."""
        role, open_before = self._context.role, len(self._jobs.open)
        turn.tool_calls += 1
        if turn.tool_calls > role.max_tool_calls:
            self._refuse(call, "too many tool calls in one turn")
        elif tool := role.tools.get(call.name):
            self._delegate(tool, _with_request(call, tool, turn), turn)
        elif call.name == END_CALL:
            turn.ends_call = True
        elif call.name == TRANSFER_CALL:
            self._transfer(call, turn)
        elif call.name == TRANSFER_TO_AGENT:
            self._hand_over(call, turn)
        else:
            self._refuse(call, "there is no such tool")
        return len(self._jobs.open) > open_before

    def correct(self, job: Job, turn: Turn) -> None:
        if turn.continues is job.turn and job.turn.acknowledgement is not None:
            turn.acknowledged |= job.turn.acknowledgement.begun
        self.acknowledge(turn, job.tool, "the caller corrected a job")
        self._jobs.correct(job, turn)

    def answer(self, job: Job, turn: Turn) -> None:
        self.acknowledge(turn, job.tool, "the caller answered a question")
        self._jobs.answer(job, turn)

    def _delegate(self, tool: FrontTool, call: ToolCall, turn: Turn) -> None:
        if live := self._jobs.live(tool.name):
            asking = [job for job in live if job.id == turn.owes_answer_to]
            job = (asking or [job for job in live if same_request(call, job)] or live)[-1]
            match second_call(call, turn, job, self._context.role.lexicon):
                case SecondCall.NUDGE:
                    return self._refuse(call, "its job is still open", "duplicate_refused")
                case SecondCall.ANSWER:
                    return self.answer(job, turn)
                case SecondCall.CORRECTION:
                    return self.correct(job, turn)
        ended = (*self._jobs.closed, *(job for job in self._jobs.open if job not in live))
        stale = [job for job in ended if job.outcome and job.outcome.writes][:-1]
        if done := [j for j in ended if needless_repeat(call, turn, j, overwritten=j in stale)]:
            self._remind(turn, done[-1])
            return self._refuse(call, "that job has been done", "duplicate_refused")
        if len(self._jobs.open) >= MAX_OPEN_JOBS:
            return self._refuse(call, f"{MAX_OPEN_JOBS} jobs are open")
        self.acknowledge(turn, tool, "the front called a tool")
        self._jobs.add(tool, call, turn)
        return None

    def _remind(self, turn: Turn, job: Job) -> None:
        """A caller who asks about a write that has been made hears of it, not of an error."""
        writes = job.outcome.writes if job.outcome and job.stage is Stage.CLOSED else ()
        if writes and turn is not job.turn and not turn.reading.empty and is_about(turn, job):
            turn.replied = True
            turn.last_said = self._floor.say("reply", *(write.summary for write in writes))

    def _transfer(self, call: ToolCall, turn: Turn) -> None:
        destinations = self._context.role.destinations
        name = _chosen(call, "destination", list(destinations))
        if name is None:
            self._refuse(call, "that destination is not configured")
        else:
            self._closing.transfer(name, destinations[name], announce=not turn.replied)
            turn.replied = turn.delegated = True

    def _hand_over(self, call: ToolCall, turn: Turn) -> None:
        colleagues = self._context.role.colleagues
        name = _chosen(call, "agent", list(colleagues))
        if name is None or turn.handovers >= MAX_HANDOVERS_A_TURN:
            self._refuse(call, "that agent cannot take over")
        else:
            turn.handovers += 1
            turn.next_speaker = colleagues[name][0]

    def _refuse(self, call: ToolCall, reason: str, what: str = "call_refused") -> None:
        self._context.intervene(what, reason, tool=call.name)


def _chosen(call: ToolCall, argument: str, options: list[str]) -> str | None:
    choice = call.arguments.get(argument, options[0] if len(options) == 1 else None)
    return next((option for option in options if option == choice), None)


def _with_request(call: ToolCall, tool: FrontTool, turn: Turn) -> ToolCall:
    """An untyped agent tool that was called with no request gets the caller's own words."""
    untyped = tool.plans and list(tool.schema.parameters.get("properties", ())) == ["request"]
    request = call.arguments.get("request")
    if not untyped or (isinstance(request, str) and request.strip()):
        return call
    return ToolCall(call.id, call.name, {"request": turn.text}, call.extra)
