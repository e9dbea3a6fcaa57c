"""Asks the front, one request at a time, and sees each through to an answer."""

from collections.abc import Sequence
from dataclasses import replace

from gateway.delegation.actions import AskFront, DropFront, TurnFacts
from gateway.delegation.events import FrontOutput
from gateway.delegation.front_request import FrontRequest
from gateway.delegation.history import SAID_NOTHING
from gateway.delegation.job import Job, Stage
from gateway.delegation.remedies import Repair, after_reply, after_rewording
from gateway.delegation.state import CallState
from gateway.delegation.tool_calls import expect_job, give_head_starts
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import GREETING, Utterance
from holdless.language.turns import Act
from subagents.chat.types import ChatRequest, Usage

_REWORD = "Now tell the caller the latest tool result, briefly, keeping every figure as it is."
_GREET = "The caller has just come on the line and has said nothing yet. Greet them, briefly."
_BESIDES_A_NAME = 2
"""A turn with no more words of substance than an agent's name and these only asks for it."""


class FrontRequests:
    def __init__(self, state: CallState) -> None:
        self._state = state
        self.current: FrontRequest | None = None

    @property
    def unserved(self) -> Turn | None:
        """The turn that the front has been given, if nothing has come of it yet."""
        request = self.current
        if request is None or request.speculative or request.rewording or request.calls.acted:
            return None
        turn = request.turn
        return None if turn.is_greeting or self._state.acted_on(turn) else turn

    def greet(self) -> None:
        state, prompt = self._state, self._state.context.role.greeting_prompt
        if prompt is None:
            self._say_greeting()
            return
        note = " ".join([_GREET, *state.context.filled(prompt)])
        chat = replace(_told(self.chat(SAID_NOTHING), note), tool_choice="none")
        arrival = Turn("", Act.OTHER, (), (), state.context.now, is_greeting=True)
        self._ask(FrontRequest(state, arrival, chat))

    def _say_greeting(self) -> Utterance | None:
        sentences = self._state.context.greeting()
        return self._state.floor.say("reply", *sentences, why=GREETING) if sentences else None

    def speculate(self, draft: Turn) -> None:
        self._ask(FrontRequest(self._state, draft, self.chat(draft.text), speculative=True))

    def reply_to(self, turn: Turn) -> None:
        request = self.current
        self._state.jobs.head_starts.keep_only(None)
        if request is not None and request.speculative and request.turn.text == turn.text:
            request.adopt(turn)
        else:
            self._ask(FrontRequest(self._state, turn, self.chat()))
        for match in turn.matches:
            expect_job(self._state, turn, match.tool, "the words match the tool's examples")
        give_head_starts(self._state, turn)

    def reword_results(self) -> bool:
        """Returns whether there were any. A turn's synchronous tools are told of together."""
        jobs = self._state.jobs
        ready = jobs.at(Stage.REWORDING)
        turns = [job.turn for job in jobs.in_foreground(Stage.REWORDING)]
        if not ready or any(job.turn in turns for job in jobs.in_foreground(Stage.WORKING)):
            return False
        for job in ready:
            self._state.history.delegated(job)
        chat = _told(self.chat(), _REWORD)
        if any(job.tool.plans for job in ready):
            chat = replace(chat, tool_choice="none")
        self._ask(FrontRequest(self._state, ready[-1].turn, chat, ready))
        return True

    def drop(self) -> None:
        if self.current is not None:
            self.current.close("the reply was no longer wanted")
            self.current = None
            self._state.context.do(DropFront())

    def drop_speculation(self) -> None:
        if self.current is not None and self.current.speculative:
            self.drop()

    def from_front(self, number: int, output: FrontOutput) -> None:
        if isinstance(output, Usage):
            self._state.context.report_usage(output)
        elif self.current is not None and self.current.number == number:
            self.current.receive(output)

    def settle(self, *, caller_may_go_on: bool) -> None:
        """Nothing that the front gives starts a job or a sound while the caller talks."""
        request = self.current
        if request is None or request.speculative:
            return
        if caller_may_go_on and (request.rewording or request.turn.is_greeting or self.unserved):
            return
        with self._state.context.following(request.causes):
            request.act()
            if request.ending is not None:
                self._conclude(request, request.ending.failure)

    def _conclude(self, request: FrontRequest, failure: str | None) -> None:
        state, repair = self._state, None
        request.close(failure)
        if failure is not None:
            state.context.intervene("front_failed", failure)
            self.drop()
        self.current = None
        if request.turn.is_greeting:
            if not request.turn.replied:
                state.context.intervene(
                    "greeting_replaced", failure or "the model gave none to say"
                )
                self._say_greeting()
            return
        if request.rewording:
            repair = after_rewording(state, request, failure)
        if request.calls.next_speaker is not None:
            self._hand_over(request.turn, request.calls.next_speaker)
        elif not request.rewording:
            repair = after_reply(state, request, failure)
        if repair is not None:
            self._repair(request, repair)

    def _repair(self, earlier: FrontRequest, repair: Repair) -> None:
        chat = replace(_told(earlier.chat, repair.note), tool_choice=repair.tool_choice)
        if repair.tool_choice == "required":
            chat = replace(chat, tools=[t.schema for t in self._state.context.role.tools.values()])
        self._ask(FrontRequest(self._state, earlier.turn, chat, earlier.rewording, repair=True))

    def _hand_over(self, turn: Turn, name: str) -> None:
        context, floor = self._state.context, self._state.floor
        named = set(context.language.subject(name.replace("_", " ")))
        context.hand_over(context.role.colleagues[name][0])
        floor.give_notice()
        greeting = self._say_greeting()
        only_asks_for_it = (
            turn.act is not Act.QUESTION
            and not named.isdisjoint(turn.subject)
            and len(set(turn.subject) - named) <= _BESIDES_A_NAME
        )
        if not only_asks_for_it:
            said = [each for each in turn.said if each.is_filler]
            self._state.history.caller_went_on(turn.text, turn.text)
            self.reply_to(replace(turn, matches=(), said=said, handovers=turn.handovers + 1))
        elif greeting is None or not greeting.is_question:
            floor.say_phrase("reply", context.role.phrases.go_on)

    def chat(self, draft: str | None = None) -> ChatRequest:
        state = self._state
        system = state.context.role.system(state.context.variables)
        return state.context.role.request(
            state.history.messages(system, draft), _tools_of(state.jobs.live())
        )

    def _ask(self, request: FrontRequest) -> None:
        if self.current is not None:
            self.current.close("the reply was no longer wanted")
        self.current, context = request, self._state.context
        context.do(AskFront(request.number, context.role.key, request.chat, self._facts(request)))

    def _facts(self, request: FrontRequest) -> TurnFacts:
        state, turn, earlier = self._state, request.turn, request.turn.continues
        live, last = state.jobs.live(), state.last_to_speak()
        return TurnFacts(
            turn.text,
            turn.act,
            begins_with=earlier.text if earlier and not state.jobs.of(earlier) else "",
            completes=next((job.tool.name for job in live if job.turn is earlier), None),
            meant=_tools_of(state.meant(turn)),
            run_asked=turn.owed_to is not None,
            follows_a_write=bool(last and last.writes),
            results=tuple(job.outcome for job in request.rewording if job.outcome),
        )


def _tools_of(jobs: Sequence[Job]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(job.tool.name for job in jobs))


def _told(chat: ChatRequest, note: str) -> ChatRequest:
    """Several chat templates refuse a late system message, so the note joins the first."""
    system, *rest = chat.messages
    return replace(chat, messages=[{**system, "content": f"{system['content']} {note}"}, *rest])
