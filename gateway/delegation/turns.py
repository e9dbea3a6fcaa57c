"""From the caller's speech to turns: which are real, and which are the rest of the last one."""

from dataclasses import dataclass

from gateway.delegation.caller import Stretch
from gateway.delegation.calling import Calling
from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.events import NoTurn, TurnDrafted, TurnTaken
from gateway.delegation.floor import LAST_WORD_SECONDS, Floor
from gateway.delegation.history import History
from gateway.delegation.job import BUSY, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.reading import Intent, Reading, read
from gateway.delegation.silence import Silence
from gateway.delegation.steering import Steering
from gateway.delegation.thinking import Thinking
from gateway.delegation.thought import Purpose
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance

GOES_ON_WITHIN = 1.5
"""Speech that starts this soon after a turn may be the rest of it."""
EARLY_ANSWER = 0.9
"""A yes that starts this close to the end of a question answers it."""
MUMBLE_SECONDS = 0.6
MAX_REPROMPTS = 2
MAX_TURN_CHARACTERS = 8000
_DROPS_THE_REQUEST = (Intent.CANCEL, Intent.STOP, Intent.GOODBYE)


@dataclass(slots=True)
class Turns:
    context: Context
    floor: Floor
    history: History
    jobs: Jobs
    calling: Calling
    thinking: Thinking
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
            intent = read(text, self.context.role.lexicon).intent
            self.stretch.glimpse(backchannel=intent in (Intent.BACKCHANNEL, Intent.THANKS))

    def drafted(self, draft: TurnDrafted) -> None:
        stretch = self.stretch
        if stretch is None:
            return
        reading = read(draft.text, self.context.role.lexicon)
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
        reading, spoke_until = read(text, context.role.lexicon), context.now - event.silence
        self.reprompts = 0
        self.silence.restart(caller_is_there=True)
        if self._is_aside(reading, stretch):
            self._drop_speculation()
            context.intervene("backchannel_ignored", "it asks for nothing", text)
            return
        context.report("keys" if event.keyed else "caller", text, spoke_until=round(spoke_until, 3))
        turn = Turn(text, reading, event.matches, spoke_until)
        turn.approves = reading.yes and self._heard_the_question(stretch)
        turn.acknowledged = stretch.cover is not None
        cut = None if stretch.cover and self.floor.current is stretch.cover else self.floor.cut()
        self.floor.turn_ended(spoke_until)
        self.closing.call_off()
        takes_it_back = reading.takes_back and self._unserved() is not None
        self._join_to_latest(turn, stretch)
        self.latest = turn
        if takes_it_back:
            self.thinking.drop()
            self.floor.say_phrase("reply", context.role.phrases.dismissed)
        elif self.steering.steer(turn, cut, over_agent=stretch.over_agent):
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

    def resume_postponed(self) -> None:
        if self.postponed is not None and not self._foreground_work(Stage.DELIVERING):
            turn, self.postponed = self.postponed, None
            self.context.intervene("turn_resumed", "the synchronous tool has answered", turn.text)
            self.history.caller_went_on(turn.text)
            self._ask_front(turn)

    def _close_stretch(self) -> Stretch:
        stretch, self.stretch = self.stretch, None
        if stretch is None:
            return Stretch(self.context.now, over_agent=self.floor.busy, typed=True)
        self.context.report("caller_stopped")
        return stretch

    def _is_aside(self, reading: Reading, stretch: Stretch) -> bool:
        """Whether the agent should carry on as if the words had not been said."""
        thought = self.thinking.thought
        if thought is not None and not thought.speculative and not thought.turn.acted_on:
            return reading.intent in (Intent.BACKCHANNEL, Intent.THANKS, Intent.NUDGE)
        if reading.intent is Intent.GOODBYE:
            return self.closing.under_way and self.floor.busy
        if reading.intent not in (Intent.BACKCHANNEL, Intent.THANKS) or self._replies(stretch):
            return False
        if stretch.over_agent and not stretch.typed:
            speaking = self.floor.current
            mere_phrase = speaking is None or speaking.kind in ("acknowledgement", "reassurance")
            return reading.intent is Intent.BACKCHANNEL or not mere_phrase
        expecting = self.jobs.at(*BUSY, Stage.DELIVERING)
        return reading.intent is Intent.BACKCHANNEL and bool(expecting)

    def _replies(self, stretch: Stretch) -> bool:
        """Whether the stretch follows a question, or only overlaps its last word."""
        last = self.floor.last
        if last is None or not (last.kind == "question" or last.sentences[-1].endswith("?")):
            return False
        if last.heard_at is not None:
            return stretch.onset >= last.heard_at - EARLY_ANSWER
        return stretch.onset >= self.context.now + self.floor.unplayed(last) - EARLY_ANSWER

    def _heard_the_question(self, stretch: Stretch) -> bool:
        """A yes counts only straight after a confirmation that has played to its last word."""
        job = self.steering.asked_by()
        if job is None or job.question is None or job.delivery is None:
            return False
        heard = self.floor.unplayed(job.delivery) <= LAST_WORD_SECONDS
        is_last = self.floor.last is job.delivery
        return job.question.confirmation and heard and is_last and self._replies(stretch)

    def _unserved(self) -> Turn | None:
        """The caller's last request, if nothing has come of it yet."""
        thought = self.thinking.thought
        if thought is None or thought.speculative or thought.purpose is Purpose.REWORD:
            return self.postponed
        return None if thought.turn.acted_on else thought.turn

    def _join_to_latest(self, turn: Turn, stretch: Stretch) -> None:
        """Record the turn, as one with the last if that is unserved or was only half said."""
        earlier, latest, reading = self._unserved(), self.latest, turn.reading
        if reading.intent in _DROPS_THE_REQUEST:
            earlier = self.postponed = None
        if reading.empty:
            earlier = None
        fragment = reading.intent is Intent.OTHER and not (reading.asks or reading.adds)
        soon = latest is not None and stretch.onset - latest.spoke_until <= GOES_ON_WITHIN
        goes_on = fragment and soon and not (stretch.typed or self._replies(stretch))
        if earlier is None and latest is not None and goes_on:
            turn.continues = latest
            # The embedded front reads one turn at a time, so it needs the sentence whole.
            if not latest.delegated and not self.context.role.converses:
                earlier = latest
        if earlier is None:
            self.history.caller_said(turn.text)
        else:
            self.postponed = None
            self._merge(turn, earlier)

    def _merge(self, turn: Turn, earlier: Turn) -> None:
        turn.text = f"{earlier.text} {turn.text}"[-MAX_TURN_CHARACTERS:]
        turn.reading = read(turn.text, self.context.role.lexicon)
        turn.matches = (*earlier.matches, *turn.matches)[-8:]
        turn.acknowledgement = earlier.acknowledgement
        turn.acknowledged = earlier.acknowledgement is not None and earlier.acknowledgement.begun
        self.context.intervene("turn_continued", "the caller went on", turn.text)
        self.history.caller_went_on(turn.text)

    def _ask_front(self, turn: Turn) -> None:
        if self._foreground_work():
            self.thinking.drop()
            self.postponed = turn
            self.silence.reassure("a synchronous tool has not answered yet")
            return
        self.thinking.reply_to(turn)
        for match in turn.matches:
            self.calling.expect(turn, match.tool, "the words match the tool's examples")

    def _foreground_work(self, *stages: Stage) -> bool:
        jobs = self.jobs.at(Stage.WORKING, *stages, *([Stage.REWORDING] if stages else []))
        return any(not job.tool.manners.background for job in jobs)

    def _drop_speculation(self) -> None:
        if self.thinking.thought is not None and self.thinking.thought.speculative:
            self.thinking.drop()

    def _report_offered_again(self, cut: Utterance | None) -> None:
        if cut is not None and cut.begun and cut.kind == "result" and self.floor.holds(cut):
            unheard = cut.sentences[cut.position]
            self.context.intervene("result_offered_again", "it was cut off", unheard, tool=cut.tool)
