"""The front's turn: asked early, acted on late, and never allowed to end in silence."""

from collections.abc import Iterable
from dataclasses import replace

from gateway.delegation.actions import AskFront, DropFront
from gateway.delegation.calling import Calling
from gateway.delegation.context import Context
from gateway.delegation.events import FrontEnded, FrontOutput
from gateway.delegation.history import History
from gateway.delegation.job import Job
from gateway.delegation.judging import Judging
from gateway.delegation.thought import Purpose, Thought
from gateway.delegation.turn import Turn
from gateway.gate.stream import SpeechGate
from gateway.gate.types import Dropped, RecoveredCall, Situation, Verdict
from subagents.chat.types import ChatRequest, TextDelta, ToolCall, ToolNamed, Usage

FLUSH_AFTER = 0.15
"""A sentence that has its full stop waits this long for the space that confirms it."""
MAX_HELD_OUTPUTS = 4000
_REWORD = "Now tell the caller the latest tool result, briefly, keeping every figure as it is."


class Thinking:
    """Holds at most one thought. Its owner collects `finished` after every event."""

    def __init__(self, context: Context, history: History, judging: Judging, calling: Calling):
        self._context = context
        self._history = history
        self._judging = judging
        self._calling = calling
        self.thought: Thought | None = None
        self.finished: tuple[Thought, str | None] | None = None
        """A thought that has ended, with the reason if it failed."""

    def speculate(self, draft: Turn) -> None:
        self._ask(Purpose.REPLY, draft, self._request(draft.text)).speculative = True

    def reply_to(self, turn: Turn) -> None:
        thought = self.thought
        if thought is not None and thought.speculative and thought.turn.text == turn.text:
            thought.speculative, thought.turn = False, turn
        else:
            self._ask(Purpose.REPLY, turn, self._request())

    def insist(self, earlier: Thought) -> None:
        tools = [tool.schema for tool in self._context.role.tools.values()]
        request = replace(earlier.request, tools=tools, tool_choice="required")
        self._ask(Purpose.KEEP_PROMISE, earlier.turn, request)

    def reword(self, jobs: list[Job]) -> None:
        for job in jobs:
            self._history.delegated(job)
        request = self._request(task=_REWORD)
        if any(job.tool.plans for job in jobs):
            request = replace(request, tool_choice="none")
        self._ask(Purpose.REWORD, jobs[-1].turn, request).rewording = jobs

    def drop(self) -> None:
        if self.thought is not None:
            self.thought = None
            self._context.do(DropFront())

    def from_front(self, thought_id: int, output: FrontOutput) -> None:
        thought = self.thought
        if isinstance(output, Usage):
            self._context.report_usage(output)
            return
        if thought is None or thought.id != thought_id:
            return
        # A timing also tells the server that the model works.
        if not thought.timed and not (isinstance(output, FrontEnded) and output.failure):
            thought.timed = True
            seconds = round(self._context.now - thought.asked_at, 3)
            self._context.report("timing", stage="front", seconds=seconds)
        if len(thought.held) < MAX_HELD_OUTPUTS:
            thought.held.append(output)

    def settle(self, *, caller_may_go_on: bool) -> None:
        """Act on the output so far. None of it starts a job or a sound while the caller talks."""
        thought, now = self.thought, self._context.now
        if thought is None or thought.speculative:
            return
        if caller_may_go_on and (thought.purpose is Purpose.REWORD or not thought.turn.acted_on):
            return
        held, thought.held = thought.held, []
        for output in held:
            if self.thought is thought:
                self._take(thought, output)
        if self.thought is thought and thought.flush_at is not None and now >= thought.flush_at:
            thought.flush_at = None
            self._judged(thought, thought.gate.flush())
        if self.thought is thought and now >= thought.deadline:
            self._context.do(DropFront())
            self._finish(thought, "the front model gave nothing usable in time")

    def deadlines(self) -> Iterable[float | None]:
        return (self.thought.deadline, self.thought.flush_at) if self.thought else ()

    def _request(self, draft: str | None = None, task: str = "") -> ChatRequest:
        role = self._context.role
        system = f"{role.system(self._context.variables)} {task}".rstrip()
        return role.request(self._history.messages(system, draft))

    def _ask(self, purpose: Purpose, turn: Turn, request: ChatRequest) -> Thought:
        context = self._context
        deadline = context.now + context.role.front_seconds
        number = context.number("thought")
        self.thought = Thought(number, purpose, turn, request, self._gate(), context.now, deadline)
        context.do(AskFront(number, context.role.key, request))
        return self.thought

    def _gate(self) -> SpeechGate:
        role = self._context.role
        names = [*role.tools, *(tool.name for tool in role.built_in_tools())]

        def situation() -> Situation:
            assert self.thought is not None
            return self._judging.situation(self.thought)

        return SpeechGate(role.language, names, situation)

    def _take(self, thought: Thought, output: FrontOutput) -> None:
        match output:
            case TextDelta():
                if output.restart:
                    thought.gate = self._gate()
                thought.flush_at = self._context.now + FLUSH_AFTER
                self._judged(thought, thought.gate.push(output.text))
            case ToolNamed(name):
                self._named(thought, name)
                self._calling.expect(thought.turn, name, "the front named a tool")
            case ToolCall():
                self._named(thought, output.name)
                thought.called.add(output.name)
                self._call(thought, output)
            case FrontEnded(failure):
                if failure is None:
                    self._judged(thought, thought.gate.finish())
                self._finish(thought, failure)

    def _named(self, thought: Thought, name: str) -> None:
        delegates = name in self._context.role.tools
        thought.named_a_tool |= delegates
        thought.deadline = self._context.now + self._context.role.front_seconds
        self._judged(thought, thought.gate.flush())
        if delegates:
            self._judging.resolve_doubts(thought, job_follows=True)

    def _call(self, thought: Thought, call: ToolCall) -> None:
        if thought.request.tool_choice == "none":
            self._context.intervene("call_refused", "only words were asked for", tool=call.name)
        else:
            thought.started_a_job |= self._calling.call(call, thought.turn)

    def _judged(self, thought: Thought, verdicts: list[Verdict]) -> None:
        for verdict in verdicts:
            if isinstance(verdict, RecoveredCall):
                self._context.intervene("call_recovered", "it came as text", tool=verdict.name)
                thought.recovered.append(ToolCall("", verdict.name, verdict.arguments))
                thought.named_a_tool |= verdict.name in self._context.role.tools
                self._calling.expect(thought.turn, verdict.name, "the front named a tool")
                continue
            if not isinstance(verdict, Dropped):
                thought.deadline = self._context.now + self._context.role.front_seconds
            self._judging.take(thought, verdict)

    def _finish(self, thought: Thought, failure: str | None) -> None:
        # A call that came both as text and in earnest is made once.
        for call in thought.recovered:
            if call.name not in thought.called:
                self._call(thought, call)
        job_follows = thought.named_a_tool or thought.turn.promised or failure is not None
        self._judging.resolve_doubts(thought, job_follows=job_follows)
        self.thought, self.finished = None, (thought, failure)
