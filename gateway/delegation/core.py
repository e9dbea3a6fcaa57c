"""The state machine's front door. It does no I/O and reads no clock."""

from collections.abc import Iterator, Mapping
from typing import Any

from gateway.delegation import events
from gateway.delegation.actions import Action, Cue, End
from gateway.delegation.answering import Answering
from gateway.delegation.calling import Calling
from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.floor import Floor
from gateway.delegation.history import History
from gateway.delegation.job import BUSY, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.judging import Judging
from gateway.delegation.outcomes import Outcomes
from gateway.delegation.role import Role
from gateway.delegation.silence import Silence
from gateway.delegation.steering import Steering
from gateway.delegation.thinking import Thinking
from gateway.delegation.thought import Purpose
from gateway.delegation.turns import Turns
from gateway.delegation.utterance import Utterance
from gateway.gate.stream import result_sentences

RESULT_WAITS_FOR_FRONT = 1.2
"""A result lets the reply to the caller's last words go first, for this long after them."""
LONGEST_SILENCE = 3.6
"""Slow hearing and a slow front can add up. By now the caller hears a phrase regardless."""


class Delegation:
    """One call's conversation.

    Pass every event to `handle` and carry out the actions that it returns, in order. Then arrange
    to send `TimePassed` at `deadline()`. After `End`, events are ignored.
    """

    def __init__(
        self,
        call_id: str,
        roles: Mapping[str, Role],
        root: str,
        variables: dict[str, Any],
        idle_seconds: float,
    ) -> None:
        self._context = context = Context(call_id, roles, roles[root], variables)
        self._history = history = History()
        self._floor = floor = Floor(context, history)
        self._deliveries = deliveries = Deliveries(context, floor)
        self._jobs = jobs = Jobs(context, history, deliveries)
        self._closing = closing = Closing(context, floor, jobs)
        self._silence = silence = Silence(context, floor, jobs, deliveries, closing, idle_seconds)
        self._calling = calling = Calling(context, floor, jobs, closing)
        judging = Judging(context, floor, history, jobs)
        self._thinking = thinking = Thinking(context, history, judging, calling)
        answering = Answering(context, floor, jobs)
        steering = Steering(context, floor, jobs, deliveries, answering, calling, closing, silence)
        self._outcomes = Outcomes(
            context, floor, jobs, deliveries, judging, calling, thinking, closing, silence
        )
        self._turns = Turns(
            context, floor, history, jobs, calling, thinking, answering, steering, closing, silence
        )
        self._held = self._ended = self._owes_answer = self._greeted = False

    @property
    def speaker(self) -> str:
        return self._context.role.key

    def upcoming(self) -> list[Cue]:
        """The sentences that are likely to play next, to be synthesised ahead."""
        return self._floor.upcoming()

    def handle(self, event: events.Event, now: float) -> list[Action]:
        if not self._ended:
            self._context.now = now
            if self._jobs.at(*BUSY):
                self._silence.restart()
            self._dispatch(event)
        if not self._ended:
            self._settle()
        actions, self._context.actions = self._context.actions, []
        return actions

    def deadline(self) -> float | None:
        future = (at for at in self._deadlines() if at is not None and at > self._context.now)
        return None if self._ended else min(future, default=None)

    def _dispatch(self, event: events.Event) -> None:
        match event:
            case events.FromFront(thought, output):
                self._thinking.from_front(thought, output)
            case events.FromRun(job, run_event):
                self._jobs.from_run(job, run_event)
            case events.SpeechStarted(speech):
                self._floor.started(speech)
            case events.SpeechMeasured(speech, seconds):
                self._floor.measured(speech, seconds)
            case events.SpeechEnded(speech, None):
                self._floor.ended(speech)
            case events.SpeechEnded(speech, str(failure)):
                self._voice_failed(self._floor.failed(speech), failure)
            case events.Held(held):
                self._hold(held)
            case events.TransferEnded(outcome):
                self._closing.transfer_ended(outcome)
                if outcome == "connected":
                    self._end("transferred")
            case events.Dismiss(reason, text) if not self._closing.final:
                self._dismiss(reason, text)
            case events.HungUp(reason):
                self._end(reason)
            case _ if not (self._held or self._closing.final or self._closing.transferring):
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
                self._turns.taken(event)
            case events.NoTurn():
                self._turns.no_turn(event)
            case events.Interrupted():
                self._turns.interrupted()
        self._owes_answer |= isinstance(event, events.Greet | events.TurnTaken | events.NoTurn)

    def _greet(self) -> None:
        if self._greeted or not self._history.empty:
            return
        self._greeted = True
        self._floor.give_notice()
        if greeting := self._context.greeting():
            self._floor.say("reply", *greeting)

    def _hold(self, held: bool) -> None:
        if held != self._held:
            self._held = held
            self._turns.forget_speech()
            self._silence.restart()
            self._context.report("hold", held=held)

    def _dismiss(self, reason: str, text: str | None) -> None:
        self._thinking.drop()
        self._turns.forget_speech()
        self._jobs.hang_up()
        if self._held or text == "":
            self._end(reason)
        else:
            sentences = result_sentences(text or "", self._context.role.language)
            self._closing.dismiss(reason, *sentences)

    def _end(self, reason: str) -> None:
        self._thinking.drop()
        self._floor.clear()
        self._jobs.hang_up()
        self._ended = True
        self._context.do(End(reason))

    def _voice_failed(self, utterance: Utterance | None, failure: str) -> None:
        if utterance is None:
            return
        self._context.intervene("voice_failed", failure, utterance.sentences[utterance.position])
        phrases = self._context.role.phrases
        job = self._jobs.owner_of(utterance)
        if job is None:
            if utterance.sentences[0] not in phrases.apology and not self._closing.under_way:
                self._floor.say_phrase("apology", phrases.apology)
        else:
            self._deliveries.voice_failed(job, utterance)
            if job.delivery is None and job.stage is Stage.ASKING:
                self._jobs.stop(job, "failed")

    def _settle(self) -> None:
        stretch = self._turns.stretch
        self._thinking.settle(caller_may_go_on=stretch is not None and not stretch.aside)
        if self._thinking.finished is not None:
            finished, self._thinking.finished = self._thinking.finished, None
            self._outcomes.conclude(*finished)
        self._deliveries.settle(self._jobs.open)
        self._jobs.settle()
        if stretch is None and self._thinking.thought is None and not self._closing.final:
            self._think_on()
        self._speak()
        if self._quiet:
            self._when_quiet()

    def _think_on(self) -> None:
        rewording = self._jobs.at(Stage.REWORDING)
        turns = [job.turn for job in self._jobs.in_foreground(Stage.REWORDING)]
        siblings = [job for job in self._jobs.in_foreground(Stage.WORKING) if job.turn in turns]
        if rewording and not siblings:
            # The embedded front reads out one result at a time.
            self._thinking.reword(rewording if self._context.role.converses else rewording[:1])
        elif not self._floor.busy:
            self._turns.resume_postponed()

    def _speak(self) -> None:
        now, stretch, speaking = self._context.now, self._turns.stretch, self._floor.current
        filler_at = self._filler_at()
        if filler_at is not None and now >= filler_at and self._thinking.thought is not None:
            self._calling.acknowledge(self._thinking.thought.turn, None, "the front is slow")
        self._turns.cover_for_slow_hearing()
        self._floor.cover_for_slow_voice()
        if self._held or self._closing.transferring:
            self._floor.pause()
        elif stretch is None or not stretch.holds_floor(now) or self._floor.must_be_heard:
            self._floor.advance(self._may_deliver)
        elif speaking is not None and (not self._floor.sounding or stretch.interrupts(now)):
            self._floor.pause()

    def _may_deliver(self, delivery: Utterance) -> bool:
        ready_at = self._deliveries.ready_at(delivery, self._jobs.open)
        front_first_until = self._front_first_until() or 0.0
        return ready_at is not None and self._context.now >= max(ready_at, front_first_until)

    def _front_first_until(self) -> float | None:
        thought = self._thinking.thought
        if thought is None or thought.purpose is Purpose.REWORD:
            return None
        # A result that was cut off, or that these words may correct, waits for the whole reply.
        patient = thought.turn.reading.second_thought or any(
            delivery.begun for delivery in self._floor.deliveries
        )
        return thought.deadline if patient else thought.turn.spoke_until + RESULT_WAITS_FOR_FRONT

    def _filler_at(self) -> float | None:
        thought = self._thinking.thought
        if thought is None or thought.speculative or self._turns.stretch is not None:
            return None
        unanswered = self._floor.quiet_since <= thought.turn.spoke_until and not self._floor.busy
        return thought.turn.spoke_until + LONGEST_SILENCE if unanswered else None

    @property
    def _quiet(self) -> bool:
        occupied = self._floor.busy or self._turns.stretch or self._thinking.thought
        return not (occupied or self._held or self._closing.transferring)

    def _when_quiet(self) -> None:
        if reason := self._closing.when_quiet():
            self._end(reason)
            return
        if self._quiet and not self._closing.under_way:
            self._deliveries.bring_back_questions(self._jobs.open)
        self._speak()
        if self._quiet:
            self._silence.when_quiet()
            self._speak()
        if self._owes_answer and self._quiet and not self._jobs.at(*BUSY, Stage.DELIVERING):
            self._owes_answer = False
            self._context.report("answered")

    def _deadlines(self) -> Iterator[float | None]:
        yield from self._thinking.deadlines()
        yield from self._jobs.deadlines()
        yield from self._deliveries.deadlines(self._jobs.open)
        yield self._front_first_until()
        yield self._filler_at()
        yield self._floor.slow_voice_at()
        if stretch := self._turns.stretch:
            yield from (stretch.pauses_agent_at(), stretch.yields_at(), stretch.overdue_at())
        if self._quiet:
            yield self._silence.deadline()
