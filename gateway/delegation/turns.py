"""From the caller's speech to turns: which are real, and which are the rest of the last one."""

from dataclasses import dataclass, replace

from gateway.delegation.answering import Answering
from gateway.delegation.caller import Stretch
from gateway.delegation.calling import Calling
from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.events import NoTurn, TurnDrafted, TurnTaken
from gateway.delegation.floor import Floor
from gateway.delegation.history import History
from gateway.delegation.job import BUSY, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.reading import Intent, Reading, Setting, read
from gateway.delegation.silence import Silence
from gateway.delegation.steering import Steering
from gateway.delegation.thinking import Thinking
from gateway.delegation.thought import Purpose
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance

GOES_ON_WITHIN = 1.5
"""Speech that starts this soon after a turn may be the rest of it."""
MUMBLE_SECONDS = 0.6
MAX_REPROMPTS = 2
MAX_TURN_CHARACTERS = 8000
_NICETIES = (Intent.BACKCHANNEL, Intent.THANKS)
_HOLDING = (Intent.WAIT, Intent.STOP)


@dataclass(slots=True)
class Turns:
    context: Context
    floor: Floor
    history: History
    jobs: Jobs
    calling: Calling
    thinking: Thinking
    answering: Answering
    steering: Steering
    closing: Closing
    silence: Silence
    stretch: Stretch | None = None
    latest: Turn | None = None
    postponed: Turn | None = None
    """A turn that waits for a synchronous tool's result."""
    reprompts: int = 0

    def voice_began(self, ago: float) -> None:
        if self.stretch is None:
            self.stretch = Stretch(self.context.now - ago, over_agent=self.floor.busy)
            self.context.report("caller_started")
        self.stretch.silent_since, self.stretch.drafted, self.stretch.aside = None, False, False
        self._drop_speculation()

    def voice_stopped(self) -> None:
        if self.stretch is not None:
            self.stretch.silent_since = self.context.now

    def glimpsed(self, text: str) -> None:
        if self.stretch is not None:
            intent = read(text, self.context.role.lexicon, Setting()).intent
            self.stretch.glimpse(backchannel=intent in _NICETIES)

    def drafted(self, draft: TurnDrafted) -> None:
        stretch = self.stretch
        if stretch is None:
            return
        reading = self._read(draft.text, stretch)
        stretch.drafted, stretch.aside = True, self._is_aside(reading, stretch)
        thought = self.thinking.thought
        if stretch.aside or (thought is not None and thought.turn.text == draft.text):
            return
        self._drop_speculation()
        at_rest = not (self.floor.busy or self.thinking.thought or self.jobs.at(Stage.ASKING))
        if at_rest and self.context.role.speculates and reading.intent is Intent.OTHER:
            self.thinking.speculate(Turn(draft.text, reading, draft.matches, self.context.now))

    def no_turn(self, event: NoTurn) -> None:
        stretch = self._close_stretch()
        self._drop_speculation()
        phrases = self.context.role.phrases
        if event.failure is not None:
            self.context.intervene("hearing_failed", event.failure)
            self.floor.say_phrase("apology", phrases.apology)
            return
        nothing_on = not (stretch.over_agent or self.thinking.thought or self.floor.deliveries)
        mumbled = event.seconds >= MUMBLE_SECONDS and not self.jobs.at(*BUSY)
        if nothing_on and mumbled and self.reprompts < MAX_REPROMPTS:
            self.reprompts += 1
            self.floor.say_phrase("apology", phrases.reprompt)

    def taken(self, event: TurnTaken) -> None:
        context, stretch = self.context, self._close_stretch()
        stretch.typed |= event.keyed
        text = event.text[:MAX_TURN_CHARACTERS]
        reading, spoke_until = self._read(text, stretch), context.now - event.silence
        self.reprompts = 0
        self.silence.restart(caller_is_there=True)
        if self._is_aside(reading, stretch):
            self._drop_speculation()
            context.intervene("backchannel_ignored", "it asks for nothing", text)
            return
        context.report("keys" if event.keyed else "caller", text, spoke_until=round(spoke_until, 3))
        turn = Turn(text, reading, event.matches, spoke_until)
        turn.approves = reading.yes and self.answering.may_approve(stretch)
        self.answering.disturbed_at = context.now
        turn.acknowledged = stretch.cover is not None
        cut = None if stretch.cover and self.floor.current is stretch.cover else self.floor.cut()
        last = self.floor.last
        if last is not None and not last.is_filler and not stretch.typed:
            turn.over_speech = (last.heard_at or 0.0) > stretch.onset
        self.floor.turn_ended(spoke_until)
        was_transferring = self.closing.about_to_transfer
        was_closing = self.closing.call_off()
        unserved = self._unserved()
        self._join_to_latest(turn, stretch)
        self.latest = turn
        takes_back = reading.takes_back or reading.objects
        if takes_back and unserved is not None and not unserved.reading.empty:
            self.thinking.drop()
            self.floor.say_phrase("reply", context.role.phrases.dismissed)
        elif (was_closing and reading.intent in _HOLDING) or (was_transferring and reading.objects):
            self.thinking.drop()
            self.floor.say_phrase("reply", context.role.phrases.go_on)
        elif self.steering.steer(turn, cut):
            self.thinking.drop()
        else:
            self._ask_front(turn)
        self._report_offered_again(cut)

    def cover_for_slow_hearing(self) -> None:
        stretch = self.stretch
        if stretch is None or self.floor.busy or self.jobs.open or self.thinking.thought:
            return
        if (overdue_at := stretch.overdue_at()) is not None and self.context.now >= overdue_at:
            phrases = self.context.role.phrases
            stretch.cover = self.floor.say_phrase("reassurance", phrases.acknowledge)
            self.context.intervene("reassurance", "the transcript is slow")

    def interrupted(self) -> None:
        thought = self.thinking.thought
        if thought is not None and thought.purpose is not Purpose.REWORD:
            self.thinking.drop()
        self.floor.cut()
        self.steering.wait()

    def forget_speech(self) -> None:
        self._close_stretch()
        self._drop_speculation()
        self.answering.disturbed_at = self.context.now

    def resume_postponed(self) -> None:
        awaited = self.jobs.in_foreground(Stage.WORKING, Stage.REWORDING, Stage.DELIVERING)
        if self.postponed is not None and not awaited:
            turn, self.postponed = self.postponed, None
            self.context.intervene("turn_resumed", "the synchronous tool has answered", turn.text)
            self.history.caller_went_on(turn.text, turn.text)
            self._ask_front(turn)

    def _close_stretch(self) -> Stretch:
        stretch, self.stretch = self.stretch, None
        if stretch is None:
            return Stretch(self.context.now, over_agent=self.floor.busy, typed=True)
        self.context.report("caller_stopped")
        return stretch

    def _read(self, text: str, stretch: Stretch) -> Reading:
        return read(text, self.context.role.lexicon, self.answering.setting(stretch))

    def _is_aside(self, reading: Reading, stretch: Stretch) -> bool:
        """Whether the agent should carry on as if the words had not been said."""
        unserved = self._unserved()
        if self.closing.about_to_transfer or (unserved and unserved is not self.postponed):
            return (reading.empty and not reading.objects) or reading.yes
        if self.closing.under_way and reading.intent in (Intent.GOODBYE, Intent.THANKS):
            return True
        if reading.intent not in _NICETIES or self.answering.follows_a_question(stretch):
            return False
        if stretch.over_agent and not stretch.typed:
            speaking = self.floor.current
            return reading.intent is Intent.BACKCHANNEL or bool(speaking and not speaking.is_filler)
        expecting = self.jobs.at(*BUSY, Stage.DELIVERING)
        return reading.intent is Intent.BACKCHANNEL and bool(expecting)

    def _unserved(self) -> Turn | None:
        """The caller's last request, if nothing has come of it yet."""
        thought = self.thinking.thought
        if thought is None or thought.speculative or thought.purpose is Purpose.REWORD:
            return self.postponed
        return None if thought.turn.acted_on else thought.turn

    def _join_to_latest(self, turn: Turn, stretch: Stretch) -> None:
        """Record the turn, as one with the last if that is unserved or was only half said."""
        earlier, latest, reading = self._unserved(), self.latest, turn.reading
        if reading.intent in (Intent.CANCEL, Intent.STOP):
            earlier = self.postponed = None
        if reading.empty or self.answering.setting(stretch).run_asked:
            earlier = None
        fragment = reading.intent is Intent.OTHER and not (reading.asks or reading.adds)
        soon = latest is not None and stretch.onset - latest.spoke_until <= GOES_ON_WITHIN
        goes_on = fragment and soon and not (stretch.typed or reading.answers)
        if earlier is None and latest is not None and goes_on:
            turn.continues = latest
            # The embedded front reads one turn at a time, so it needs the sentence whole.
            if not latest.delegated and not self.context.role.converses:
                earlier = latest
        if earlier is not None:
            self.postponed = None
            self._merge(turn, earlier, stretch)
        elif self.context.role.converses or reading.intent not in _HOLDING:
            # The embedded front would read an unanswered "hold on" as part of the next turn.
            self.history.caller_said(turn.text)

    def _merge(self, turn: Turn, earlier: Turn, stretch: Stretch) -> None:
        turn.text = f"{earlier.text} {turn.text}"[-MAX_TURN_CHARACTERS:]
        # A "wait" or "sorry" after the first half is about that half, and corrects no other job.
        whole = self._read(turn.text, stretch)
        turn.reading = replace(whole, second_thought=earlier.reading.second_thought)
        turn.matches = (*earlier.matches, *turn.matches)[-8:]
        turn.acknowledgement = earlier.acknowledgement
        turn.acknowledged = earlier.acknowledgement is not None and earlier.acknowledgement.begun
        self.context.intervene("turn_continued", "the caller went on", turn.text)
        self.history.caller_went_on(earlier.text, turn.text)

    def _ask_front(self, turn: Turn) -> None:
        if self.jobs.in_foreground(Stage.WORKING):
            self.thinking.drop()
            self.postponed = turn
            self.silence.reassure("a synchronous tool has not answered yet")
            return
        self.thinking.reply_to(turn)
        for match in turn.matches:
            self.calling.expect(turn, match.tool, "the words match the tool's examples")

    def _drop_speculation(self) -> None:
        if self.thinking.thought is not None and self.thinking.thought.speculative:
            self.thinking.drop()

    def _report_offered_again(self, cut: Utterance | None) -> None:
        if cut is not None and cut.begun and cut.kind == "result" and self.floor.holds(cut):
            unheard = cut.sentences[cut.position]
            self.context.intervene("result_offered_again", "it was cut off", unheard, tool=cut.tool)
