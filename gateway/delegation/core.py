"""The state machine's front door. It does no I/O and reads no clock."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from gateway.delegation import events, questions
from gateway.delegation.actions import Action, Cue
from gateway.delegation.causes import Causes
from gateway.delegation.context import Context
from gateway.delegation.front_requests import FrontRequests
from gateway.delegation.job import BUSY, Stage
from gateway.delegation.overhearing import Overhearing
from gateway.delegation.phase import LISTENING, PUTTING_THROUGH, Phase
from gateway.delegation.role import Role
from gateway.delegation.sentence_checks import SentenceChecks
from gateway.delegation.silence import Silence, reassure
from gateway.delegation.state import CallState
from gateway.delegation.turn import CHANGING
from gateway.delegation.turns import Turns
from gateway.delegation.utterance import Utterance
from gateway.gate.stream import result_sentences
from holdless.language.awaited import Awaited
from subagents.chat.types import ChatRequest
from subagents.runs.types import Said

RESULT_WAITS_FOR_FRONT = 1.2
"""A result lets the reply to the caller's last words go first, for this long after them."""
LONGEST_SILENCE = 3.6
"""Slow hearing and a slow front can add up. By now the caller hears a phrase regardless."""
COVER_AFTER = 2.0
COVER_EVERY = 6.0
"""A front that is slow gets a phrase, and then a reassurance for each such silence."""
_OVERRULED = (Phase.DIVERTING, Phase.DISMISSED)


class Delegation:
    """One call's conversation.

    Pass every event to `handle` and carry out the actions that it returns, in order. Then arrange
    to send `TimePassed` at `deadline()`. After `End`, only runs' events and the time count, until
    there is no deadline left.
    """

    def __init__(
        self,
        call_id: str,
        roles: Mapping[str, Role],
        root: str,
        variables: dict[str, Any],
        idle_seconds: float,
        ids: Iterator[int] | None = None,
    ) -> None:
        self._context = Context(call_id, roles, roles[root], variables, ids or count(1))
        self._state = state = CallState.begin(self._context)
        self._floor, self._jobs, self._closing = state.floor, state.jobs, state.closing
        self._front = FrontRequests(state)
        self._turns = Turns(state, self._front)
        self._overhearing = Overhearing(state, self._turns)
        self._checks = SentenceChecks(state, self._front)
        self._silence = Silence(state, idle_seconds)
        self._on_hold = self._screening = self._owes_answer = self._greeted = False

    @property
    def speaker(self) -> str:
        return self._context.role.key

    @property
    def phase(self) -> Phase:
        return self._closing.phase

    @property
    def variables(self) -> Mapping[str, Any]:
        return self._context.variables

    def conversation(self) -> tuple[Said, ...]:
        return self._state.history.conversation()

    def chat(self) -> ChatRequest:
        """What the front would be asked now."""
        return self._front.chat()

    def upcoming(self) -> list[Cue]:
        """The sentences that are likely to play next, to be synthesised ahead."""
        return [*self._floor.upcoming(), *self._jobs.deliveries.foreseen(self._jobs.open)]

    def awaited(self) -> Awaited:
        """What the caller's next words or keys are expected to be."""
        awaited, stretch = questions.awaited(self._state), self._turns.stretch
        return replace(awaited, request=stretch.request) if stretch and stretch.request else awaited

    def handle(self, event: events.Event, now: float) -> list[Action]:
        self._context.advance(now)
        if self.phase is Phase.ENDED:
            if isinstance(event, events.FromRun):
                self._jobs.from_run(event.job, event.event)
        else:
            if self._jobs.at(*BUSY):
                self._silence.restart()
            self._dispatch(event)
        if self.phase is not Phase.ENDED:
            self._context.advance(now)
            self._settle()
        self._jobs.leftovers.give_up(float("inf") if isinstance(event, events.StopWaiting) else now)
        return self._context.take_actions()

    def deadline(self) -> float | None:
        if self.phase is Phase.ENDED:
            return self._jobs.leftovers.deadline()
        future = (at for at in self._deadlines() if at is not None and at > self._context.now)
        return min(future, default=None)

    @property
    def _held(self) -> bool:
        """Nobody is known to be listening."""
        return self._on_hold or self._screening

    def _dispatch(self, event: events.Event) -> None:
        match event:
            case events.FromFront(reply, output):
                self._front.from_front(reply, output)
            case events.FromRun(job, run_event):
                self._jobs.from_run(job, run_event)
            case events.SpeechChecked():
                self._checks.checked(event)
                if self.phase in _OVERRULED:
                    self._turns.forget_speech()
            case events.SpeechStarted(speech):
                self._floor.started(speech)
            case events.SpeechMeasured(speech, seconds):
                self._floor.measured(speech, seconds)
            case events.SpeechEnded(speech, None):
                self._floor.ended(speech)
            case events.SpeechEnded(speech, str(failure)):
                self._voice_failed(self._floor.failed(speech), failure)
            case events.ClockTurned(before, after):
                # One that the service has set for itself stays as it is.
                ours = (name for name in after if self._context.variables.get(name) == before[name])
                self._jobs.share({name: after[name] for name in ours})
            case events.Held(held):
                self._hold(held)
            case events.Consulting():
                self._closing.consulting(event)
            case events.ModelUsed(usage):
                self._context.report_usage(usage)
            case events.TransferEnded(outcome, why):
                self._closing.transfer_ended(outcome, why)
            case events.Dismiss(reason, text) if self.phase is not Phase.DISMISSED:
                self._dismiss(reason, text)
            case events.Screening(on):
                self._screen(on)
            case events.LeaveMessage(reason, template):
                self._leave_message(reason, template)
            case events.HungUp(reason):
                self._front.drop()
                self._closing.end(reason)
            case events.TurnTaken() if self.phase in PUTTING_THROUGH and not self._held:
                self._overhearing.overheard(event)
            case events.Greet() if self.phase in LISTENING and not self._screening:
                self._from_caller(event)  # On hold, the greeting waits on the floor.
            case _ if self.phase in LISTENING and not self._held:
                self._from_caller(event)

    def _from_caller(self, event: events.Event) -> None:
        match event:
            case events.Greet():
                self._greet()
            case events.VoiceBegan(ago):
                self._turns.voice_began(ago)
            case events.VoiceStopped():
                self._turns.voice_stopped()
            case events.VoiceGlimpsed(text):
                self._turns.glimpsed(text)
            case events.TurnDrafted():
                self._turns.drafted(event)
            case events.TurnTaken():
                self._floor.give_notice()
                self._silence.restart(caller_is_there=True)
                self._turns.taken(event)
            case events.NoTurn():
                self._turns.no_turn(event)
            case events.Typing():
                self._silence.restart(caller_is_there=True)
            case events.Interrupted():
                self._turns.interrupted()
        self._owes_answer |= isinstance(event, events.Greet | events.TurnTaken | events.NoTurn)

    def _greet(self) -> None:
        if self._greeted or not self._state.history.empty:
            return
        self._greeted = True
        self._floor.give_notice()
        self._front.greet()

    def _hold(self, held: bool) -> None:
        if held != self._on_hold:
            self._on_hold = held
            self._turns.forget_speech()
            self._silence.restart()
            self._context.report("hold", held=held)

    def _screen(self, on: bool) -> None:
        self._screening = on
        self._silence.restart()
        if on:
            self._front.drop()
            self._turns.forget_speech()
            self._floor.clear()

    def _leave_message(self, reason: str, template: str) -> None:
        self._screening = False
        if self.phase is Phase.DISMISSED:
            self._floor.say("reply", *self._context.filled(template), interruptible=False)
        else:
            self._jobs.hang_up()
            self._closing.dismiss(reason, *self._context.filled(template))

    def _dismiss(self, reason: str, text: str | None) -> None:
        self._front.drop()
        self._turns.forget_speech()
        self._jobs.hang_up()
        if self._held or text == "":
            self._closing.end(reason)
        else:
            sentences = result_sentences(text or "", self._context.role.language)
            self._closing.dismiss(reason, *sentences)

    def _voice_failed(self, utterance: Utterance | None, failure: str) -> None:
        if utterance is None:
            return
        self._context.intervene("voice_failed", failure, utterance.sentences[utterance.position])
        apology = self._context.role.phrases.apology
        leaving = self.phase in (Phase.LINGERING, Phase.PARTING, Phase.DISMISSED)
        if job := self._jobs.owner_of(utterance):
            self._jobs.not_spoken(job, utterance, "no voice could say it")
        elif utterance.sentences[0] not in apology and not leaving:
            self._floor.say_phrase("apology", apology)

    def _settle(self) -> None:
        self._overhearing.resume()
        stretch = self._turns.stretch
        self._front.settle(caller_may_go_on=stretch is not None and not stretch.aside)
        self._jobs.head_starts.keep_only(self._front.current.turn if self._front.current else None)
        self._jobs.settle()
        front_is_free = not (stretch or self._front.current) and self.phase not in _OVERRULED
        if front_is_free and not self._front.reword_results() and not self._floor.busy:
            self._turns.resume_postponed()
        self._speak()
        if self._quiet:
            self._when_quiet()

    def _speak(self) -> None:
        now, stretch, speaking = self._context.now, self._turns.stretch, self._floor.current
        self._checks.ask()
        self._cover_for_slow_front()
        self._turns.cover_for_slow_hearing()
        self._floor.cover_for_slow_voice()
        if self._held or self.phase is Phase.TRANSFERRING:
            self._floor.pause()
        elif stretch is None or not stretch.holds_floor(now) or self._floor.must_be_heard:
            self._checks.cover()
            self._floor.advance(self._may_deliver)
        elif speaking is not None and (not self._floor.sounding or stretch.interrupts(now)):
            self._floor.pause()

    def _may_deliver(self, delivery: Utterance) -> bool:
        if not delivery.cleared or self.phase is Phase.DIVERTING:
            return False
        ready_at = questions.ready_at(self._state, delivery)
        front_first_until = self._front_first_until() or 0.0
        return ready_at is not None and self._context.now >= max(ready_at, front_first_until)

    def _front_first_until(self) -> float | None:
        request = self._front.current
        if request is None or request.rewording:
            return None
        if request.turn.act in CHANGING:  # The reply may show that the result is stale.
            return request.deadline
        cut_off = any(each.begun for each in self._floor.deliveries)
        return request.turn.spoke_until + (LONGEST_SILENCE if cut_off else RESULT_WAITS_FOR_FRONT)

    def _cover_at(self) -> float | None:
        request, quiet_since = self._front.current, self._floor.quiet_since
        if request is None or request.speculative or request.turn.replied or request.calls.acted:
            return None
        if self._turns.stretch or self._floor.busy or self._held or request.turn.is_greeting:
            return None
        if quiet_since > request.turn.spoke_until:
            return max(quiet_since + COVER_EVERY, request.asked_at + COVER_AFTER)
        return min(request.asked_at + COVER_AFTER, request.turn.spoke_until + LONGEST_SILENCE)

    def _cover_for_slow_front(self) -> None:
        request, cover_at = self._front.current, self._cover_at()
        if request is not None and cover_at is not None and self._context.now >= cover_at:
            with self._context.following(Causes(request.turn.because)):
                self._floor.acknowledge(request.turn, None, "the front is slow")
                if not self._floor.busy:
                    reassure(self._state, "the front is slow")

    @property
    def _quiet(self) -> bool:
        occupied = self._floor.busy or self._turns.stretch or self._front.current or self._held
        occupied = occupied or self._checks.pending
        return not occupied and self.phase not in (Phase.TRANSFERRING, Phase.ENDED)

    def _when_quiet(self) -> None:
        self._checks.when_quiet()
        if self._quiet:
            self._closing.when_quiet()
        if self._quiet and self.phase is Phase.TALKING:
            questions.bring_back(self._state)
        self._speak()
        if self._quiet:
            self._silence.when_quiet()
            self._speak()
        if self._owes_answer and self._quiet and not self._jobs.at(*BUSY, Stage.DELIVERING):
            self._owes_answer = False
            self._context.report("answered")

    def _deadlines(self) -> Iterator[float | None]:
        if request := self._front.current:
            yield from (*request.deadlines(), self._front_first_until(), self._cover_at())
        yield from self._jobs.deadlines()
        yield from (questions.ready_at(self._state, each) for each in self._floor.deliveries)
        yield from (self._floor.slow_voice_at(), self._checks.cover_at())
        if stretch := self._turns.stretch:
            yield from (stretch.pauses_agent_at(), stretch.yields_at(), stretch.overdue_at())
        if self._quiet:
            yield from (self._silence.deadline(), self._closing.deadline())
