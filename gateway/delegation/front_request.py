"""One request to the front model: asked early, and acted on only once the caller has finished."""

from collections import deque
from collections.abc import Iterable, Sequence

from gateway.delegation.causes import Causes, merged
from gateway.delegation.events import Configured, FrontEnded, FrontOutput, Matched
from gateway.delegation.exchange import Exchange
from gateway.delegation.job import Job
from gateway.delegation.reply_filter import ReplyFilter, reason_for
from gateway.delegation.state import CallState
from gateway.delegation.tool_calls import ToolCalls, expect_job
from gateway.delegation.turn import Turn
from gateway.gate.stream import ReplyStream, result_sentences
from gateway.gate.types import Dropped, RecoveredCall
from subagents.chat.types import ChatRequest, TextDelta, ToolCall, ToolNamed

FLUSH_AFTER = 0.15
"""A sentence that has its full stop waits this long for the space that confirms it."""
MAX_HELD_OUTPUTS = 4000
LONGEST_REPLY = 3
"""Output that keeps arriving extends the deadline, up to this many times the front's time."""
GREETING_SECONDS = 2.5
"""For the first sentence of a greeting, as no phrase can cover that wait."""
_MODEL_GIVES_UP_FIRST_BY = 0.1
_CHARACTERS_AT_ONCE, _BREATH = 600, 0.001
"""A long reply that was held is judged bit by bit, so that other calls have their turn."""
_LOOP = 6
"""This many sentences with at most two wordings among them show that a model is going round."""


class FrontRequest:
    """`rewording` are the jobs whose results it puts into words. A `repair` is a second try."""

    def __init__(
        self,
        state: CallState,
        turn: Turn,
        chat: ChatRequest,
        rewording: Sequence[Job] = (),
        *,
        speculative: bool = False,
        repair: bool = False,
    ) -> None:
        self._state = state
        self.number = state.context.number("reply")
        self.chat = chat
        self.rewording = rewording
        self.repair = repair
        self.configured = False
        self.ending: FrontEnded | None = None
        self.asked_at = state.context.now
        self._timed = False
        self._held: deque[FrontOutput] = deque()
        self._goes_on_at: float | None = None
        self._recovered: list[ToolCall] = []
        self._latest: deque[str] = deque(maxlen=_LOOP)
        self._flush_at: float | None = None
        self._stream = self._new_stream()
        recorded = state.context.role.records_models and state.context.role.model is not None
        self._exchange = Exchange(state.context, chat) if recorded else None
        self.adopt(turn, speculative=speculative)
        self._extend()

    def adopt(self, turn: Turn, *, speculative: bool = False) -> None:
        """A speculative request was made on a draft, and does nothing until it has the turn."""
        self.turn, self.speculative = turn, speculative
        self.reply = ReplyFilter(self._state, turn, self.number, self.rewording)
        self.calls = ToolCalls(self._state, turn)
        results = merged(*(job.causes.ids for job in self.rewording))
        earlier = self._state.context.causes.for_speech() if self.repair else ()
        self._asked_because = merged(results or turn.because, earlier)
        self.causes = Causes(self._asked_because)

    def close(self, failure: str | None) -> None:
        """One that never had its turn leaves no trace: nothing of a draft is recorded."""
        exchange, self._exchange = self._exchange, None
        if exchange is not None and not self.speculative:
            exchange.report(self._asked_because, failure)

    def receive(self, output: FrontOutput) -> None:
        context = self._state.context
        self._extend()
        if output == TextDelta(""):  # The model is reasoning.
            return
        if self._exchange is not None:
            if (
                isinstance(output, Configured | Matched)
                and self._exchange.id not in self.causes.ids
            ):
                self._exchange = None  # No model was asked.
            else:
                self._exchange.receive(output)
        # A timing also tells the server that the model works.
        if not self._timed and not (isinstance(output, FrontEnded) and output.failure):
            context.report("timing", stage="front", seconds=round(context.now - self.asked_at, 3))
            self._timed = True
        if len(self._held) < MAX_HELD_OUTPUTS:
            self._held.append(output)

    def act(self) -> None:
        """Act on the output so far. Afterwards `ending` says whether that was all."""
        now = self._state.context.now
        characters = 0
        if self._exchange is not None and (self._held or now >= self.deadline):
            self.causes.add(self._exchange.id)
        while self._held and self.ending is None and characters < _CHARACTERS_AT_ONCE:
            self._take(output := self._held.popleft())
            characters += len(output.text) if isinstance(output, TextDelta) else 0
        self._goes_on_at = now + _BREATH if self._held else None
        if self.ending is not None or self._held:
            return
        if self._flush_at is not None and now >= self._flush_at:
            self._flush_at = None
            self._sort(self._stream.flush())
            self.reply.pause()
        elif self.reply.release_at is not None and now >= self.reply.release_at:
            self.reply.pause()
        if now >= self.deadline:
            self._end(FrontEnded("the front model gave nothing usable in time"))

    def deadlines(self) -> Iterable[float | None]:
        return self.deadline, self._flush_at, self.reply.release_at, self._goes_on_at

    def _new_stream(self) -> ReplyStream:
        role = self._state.context.role
        return ReplyStream(role.language, role.tool_names)

    def _extend(self) -> None:
        now, seconds = self._state.context.now, self._state.context.role.front_seconds
        latest = self.asked_at + LONGEST_REPLY * seconds
        self.deadline = min(now + seconds + _MODEL_GIVES_UP_FIRST_BY, latest)
        if self.turn.is_greeting and not self.turn.replied:
            self.deadline = min(self.deadline, self.asked_at + GREETING_SECONDS)

    def _take(self, output: FrontOutput) -> None:
        match output:
            case TextDelta(text, restart):
                self._stream = self._new_stream() if restart else self._stream
                self._flush_at = self._state.context.now + FLUSH_AFTER
                self._sort(self._stream.push(text))
                if len(self._latest) == _LOOP and len(set(self._latest)) <= 2:
                    self._end(FrontEnded("the front model kept repeating itself"))
            case Matched():
                self.causes.add(self._state.context.report_match(output))
            case Configured(text):
                self.configured = True
                self.reply.take_configured(
                    result_sentences(text, self._state.context.role.language)
                )
            case ToolNamed(name) | ToolCall(name=name):
                self._sort(self._stream.flush())
                self._named(name)
                if isinstance(output, ToolCall):
                    self._call(output)
            case FrontEnded(failure):
                self._sort([] if failure else self._stream.finish())
                self._end(output)

    def _sort(self, pieces: list[str | Dropped | RecoveredCall]) -> None:
        intervene = self._state.context.intervene
        for piece in pieces:
            match piece:
                case str():
                    if piece not in list(self._latest)[-2:]:
                        self.reply.take(piece)
                    self._latest.append(piece)
                case Dropped(text):
                    intervene("sentence_dropped", reason_for(piece), text)
                case RecoveredCall(name, arguments):
                    intervene("call_recovered", "it came as text", tool=name)
                    self._recovered.append(ToolCall("", name, arguments))
                    self._named(name)

    def _named(self, name: str) -> None:
        if self.chat.tool_choice != "none":
            self.reply.tool_named(delegates=name in self._state.context.role.tools)
            expect_job(self._state, self.turn, name, "the front named a tool")

    def _call(self, call: ToolCall) -> None:
        if self.chat.tool_choice == "none":
            self.calls.refuse(call, "only words were asked for")
        else:
            self.calls.make(call)

    def _end(self, ending: FrontEnded) -> None:
        # A call that came both as text and in earnest is made once.
        for call in [each for each in self._recovered if each.name not in self.calls.made]:
            self._call(call)
        if ending.failure and not (self.calls.made or self.rewording):
            self._call_sure_matches()
        self.reply.finish(failed=ending.failure is not None)
        self.ending = ending

    def _call_sure_matches(self) -> None:
        """With no front, words that surely ask for an agent are still a request to it."""
        context = self._state.context
        for name in dict.fromkeys(match.tool for match in self.turn.matches):
            tool, words = context.role.tools.get(name), self.turn.text
            if tool and tool.takes_words and not self.turn.asked_back:
                context.intervene("call_recovered", "the front failed", words, tool=name)
                self.reply.tool_named(delegates=True)
                self.calls.make(ToolCall("", name, {"request": words}))
