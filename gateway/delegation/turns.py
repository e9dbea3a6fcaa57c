"""From the caller's speech to turns: which are real, and which are the rest of the last one."""

from dataclasses import dataclass, replace
from typing import Any

from gateway.delegation import reading
from gateway.delegation.caller import Stretch
from gateway.delegation.causes import Causes, merged
from gateway.delegation.events import Matched, NoTurn, TurnDrafted, TurnTaken
from gateway.delegation.front_requests import FrontRequests
from gateway.delegation.guardrails import Verdict, carry_out, report_rulings
from gateway.delegation.job import BUSY, Job, Stage
from gateway.delegation.questions import asked_if_yes, last_asked
from gateway.delegation.routing import Route, Scene, route
from gateway.delegation.silence import reassure
from gateway.delegation.state import CallState
from gateway.delegation.steering import permitted, steer
from gateway.delegation.turn import CHANGING, Turn
from gateway.delegation.utterance import Utterance

MUMBLE_SECONDS = 0.6
MAX_REPROMPTS = 2


@dataclass(frozen=True, slots=True)
class Postponed:
    """Words that the front has yet to answer. They join the caller's next, if those come first."""

    turn: Turn
    behind: Job | None = None
    """They came with a yes to this job, whose result goes first."""
    resumes: bool = True
    """False after "wait", which only the caller can end."""


class Turns:
    def __init__(self, state: CallState, front: FrontRequests) -> None:
        self._state = state
        self._front = front
        self.stretch: Stretch | None = None
        self._latest: Turn | None = None
        self._postponed: Postponed | None = None
        self._disturbed_at = float("-inf")
        """The caller's last turn or hold. A confirmation from before it must be read again."""
        self._reprompts = 0

    def voice_began(self, ago: float) -> None:
        if self.stretch is None:
            self.stretch = Stretch(self._state.context.now - ago, self._state.floor.busy)
            self._state.context.report("caller_started")
        self.stretch.go_on()
        self._front.drop_speculation()

    def voice_stopped(self) -> None:
        if self.stretch is not None:
            self.stretch.pause(self._state.context.now)

    def glimpsed(self, text: str) -> None:
        context = self._state.context
        if self.stretch is not None:
            nicety = context.enforces("backchannels") and reading.is_nicety(context, text)
            self.stretch.glimpse(backchannel=nicety)

    def drafted(self, draft: TurnDrafted) -> None:
        state, stretch, request = self._state, self.stretch, self._front.current
        if stretch is None:
            return
        turn = reading.read(state, draft.text, draft.matches, stretch, self._latest)
        stretch.draft(
            aside=state.context.enforces("backchannels") and self._is_aside(turn, stretch),
            request=draft.text if draft.matches else None,
        )
        if stretch.aside or (request is not None and request.turn.text == draft.text):
            return
        self._front.drop_speculation()
        at_rest = not (state.floor.busy or self._front.current or state.jobs.at(Stage.ASKING))
        if at_rest and draft.cleared and state.context.role.speculates and not turn.empty:
            self._front.speculate(turn)

    def no_turn(self, event: NoTurn) -> None:
        state, stretch = self._state, self._close_stretch()
        self._front.drop_speculation()
        phrases = state.context.role.phrases
        if event.failure is not None:
            state.context.intervene("hearing_failed", event.failure)
            state.floor.say_phrase("apology", phrases.apology)
            return
        nothing_on = not (stretch.over_agent or self._front.current or state.floor.deliveries)
        mumbled = event.seconds >= MUMBLE_SECONDS and not state.jobs.at(*BUSY)
        if nothing_on and mumbled and self._reprompts < MAX_REPROMPTS:
            self._reprompts += 1
            state.floor.say_phrase("apology", phrases.reprompt, "no words were made out")

    def taken(self, event: TurnTaken) -> None:
        state, context, stretch = self._state, self._state.context, self._close_stretch()
        stretch = replace(stretch, typed=stretch.typed or event.keyed)
        said = event.text[: reading.MAX_TURN_CHARACTERS]
        verdict = Verdict.of(said, event.rulings)
        text = verdict.text or said
        turn = reading.read(state, text, event.matches, stretch, self._latest, event.silence)
        turn = turn if text == said else replace(turn, as_said=said)
        self._reprompts = 0
        if verdict.stop is None and (not verdict.text or self._is_ignored(turn, stretch)):
            report_rulings(context, "turn", said, event.rulings)
            self._front.drop_speculation()
            return
        is_stopped = verdict.stop is not None or verdict.blocked
        turn = self._reported(turn, event, is_stopped=is_stopped)
        if is_stopped:
            self._stop(turn, verdict)
            return
        waiting = self._postponed if self._postponed and not self._postponed.behind else None
        unserved = self._front.unserved or (waiting.turn if waiting else None)
        scene = reading.scene_of(state, turn, stretch, self._disturbed_at, unserved)
        self._disturbed_at, self._latest = context.now, turn
        cut = None if stretch.cover and state.floor.current is stretch.cover else state.floor.cut()
        state.floor.turn_ended(turn.spoke_until)
        state.closing.call_off()
        self._follow(permitted(state, route(turn, scene), turn), turn, scene, cut)

    def cover_for_slow_hearing(self) -> None:
        state, stretch = self._state, self.stretch
        if stretch is None or state.floor.busy or state.jobs.open or self._front.current:
            return
        if (overdue_at := stretch.overdue_at()) is not None and state.context.now >= overdue_at:
            phrases = state.context.role.phrases.acknowledge
            stretch.cover_with(state.floor.say_phrase("reassurance", phrases))
            state.context.intervene("reassurance", "the transcript is slow")

    def interrupted(self) -> None:
        if self._front.current is not None and not self._front.current.rewording:
            self._front.drop()
        self._state.floor.cut()
        self._state.floor.put_off_deliveries()

    def forget_speech(self) -> None:
        self._close_stretch()
        self._front.drop_speculation()
        self._disturbed_at = self._state.context.now

    def resume_postponed(self) -> None:
        state, postponed = self._state, self._postponed
        if postponed is None or not postponed.resumes or postponed.behind in state.jobs.open:
            return
        if not state.jobs.in_foreground(Stage.WORKING, Stage.REWORDING, Stage.DELIVERING):
            self._postponed, text = None, postponed.turn.text
            with state.context.following(Causes(postponed.turn.because)):
                why = "what came before it has been answered"
                state.context.intervene("turn_resumed", why, text)
                state.history.caller_went_on(text, text)
                self._front.reply_to(postponed.turn)

    def _is_ignored(self, turn: Turn, stretch: Stretch) -> bool:
        return self._is_aside(turn, stretch) and self._state.context.guard(
            "backchannels", "backchannel_ignored", "it asks for nothing", turn.text
        )

    def _stop(self, turn: Turn, verdict: Verdict) -> None:
        """The turn answers, changes and starts nothing. An open question is asked again."""
        state, unserved = self._state, self._front.unserved
        if unserved is not None and turn.continues is not unserved:
            self._postponed = Postponed(unserved)
        self._front.drop()
        self._disturbed_at, self._latest = state.context.now, None
        cut = state.floor.cut()
        state.floor.turn_ended(turn.spoke_until)
        state.closing.call_off()
        state.history.caller_was_stopped(turn.text)
        if asking := last_asked(state):  # Now, so that it is put off like all else that is owed.
            with state.context.following(Causes(turn.because)):
                state.jobs.deliveries.ask_again(asking, "a guardrail stopped the answer")
        if verdict.stop is None:
            state.floor.say_phrase("apology", state.context.role.phrases.apology)
        else:
            carry_out(state, verdict.stop, verdict.speaker)
        self._note_cut(cut)

    def _reported(self, turn: Turn, event: TurnTaken, *, is_stopped: bool) -> Turn:
        context, said = self._state.context, turn.as_said or turn.text
        causes = context.causes
        data: dict[str, Any] = {"spoke_until": round(turn.spoke_until, 3)}
        data |= {"withheld": True} if is_stopped or turn.as_said else {}
        causes.add(context.report("keys" if event.keyed else "caller", said, **data))
        report_rulings(context, "turn", said, event.rulings)
        if turn.as_said:
            causes.add(*causes.for_speech())
        sure = [
            Matched("tool", match.tool, match.score, True, match.example, match.request)
            for match in (() if context.role.model is None else turn.matches)
        ]
        causes.add(*map(context.report_match, sure))
        return replace(turn, because=causes.ids)

    def _close_stretch(self) -> Stretch:
        stretch, self.stretch = self.stretch, None
        if stretch is None:
            return Stretch(self._state.context.now, self._state.floor.busy, typed=True)
        self._state.context.report("caller_stopped")
        return stretch

    def _is_aside(self, turn: Turn, stretch: Stretch) -> bool:
        busy = self._front.unserved is not None
        return reading.is_aside(self._state, turn, stretch, front_is_busy=busy)

    def _follow(self, route: Route, turn: Turn, scene: Scene, cut: Utterance | None) -> None:
        state, asking = self._state, self._state.owed(turn)
        if unserved := self._front.unserved:
            self._postponed = Postponed(unserved)
        if asking and asked_if_yes(asking) and state.floor.holds(asking.deliveries[-1]):
            state.jobs.deliveries.ask_again(asking, "other talk came between")
        if route is Route.FRONT:
            steer(state, route, turn, cut)
            self._to_front(turn)
        else:
            self._front.drop()
            state.history.caller_said(turn.text)
            steer(state, route, turn, cut)
        consent = scene.question.consent if scene.question else None
        if route in (Route.TAKE_BACK, Route.CANCEL):
            self._postponed = None
        elif route is Route.WAIT and self._postponed:
            self._postponed = replace(self._postponed, resumes=False)
        elif route is Route.APPROVE and consent and consent.question:
            question = reading.read(state, consent.question, (), Stretch(0.0, False), None)
            self._postponed = Postponed(replace(question, because=turn.because), behind=asking)
        self._note_cut(cut)

    def _note_cut(self, cut: Utterance | None) -> None:
        state = self._state
        if cut is not None and cut.begun and cut.kind == "result" and state.floor.holds(cut):
            unheard = cut.sentences[cut.position]
            state.context.intervene(
                "result_offered_again", "it was cut off", unheard, tool=cut.tool
            )

    def _to_front(self, turn: Turn) -> None:
        state, postponed = self._state, self._postponed
        if postponed is None or (postponed.behind and turn.empty):
            state.history.caller_said(turn.text)
        else:
            self._postponed, earlier = None, postponed.turn
            self._latest = turn = _joined(earlier, turn)
            state.context.intervene("turn_continued", "the caller went on", turn.text)
            state.history.caller_went_on(earlier.text, turn.text)
        if state.jobs.in_foreground(Stage.WORKING) and turn.act not in CHANGING:
            self._front.drop()
            self._postponed = self._postponed or Postponed(turn)
            reassure(state, "a synchronous tool has not answered yet")
        else:
            self._front.reply_to(turn)


def _joined(earlier: Turn, later: Turn) -> Turn:
    """A "sorry" or "no" in the second half is about the first, and corrects no other job."""
    lead = later if earlier.act.bare else earlier
    return replace(
        later,
        text=f"{earlier.text} {later.text}"[-reading.MAX_TURN_CHARACTERS :],
        act=lead.act,
        subject=(*earlier.subject, *later.subject)[-reading.MAX_TURN_CHARACTERS :],
        matches=(*earlier.matches, *later.matches)[-8:],
        again=earlier.again or later.again,
        follows_question=earlier.follows_question or later.follows_question,
        continues=earlier.continues,
        because=merged(earlier.because, later.because),
        said=[*(each for each in earlier.said if each.is_filler and each.begun), *later.said],
    )
