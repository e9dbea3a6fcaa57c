"""One voice at a time: what plays now, what waits, and what was heard."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from gateway.delegation.actions import Cue, Cut, Pause, Play, Resume
from gateway.delegation.context import Context
from gateway.delegation.history import History
from gateway.delegation.reports import SpeechKind
from gateway.delegation.role import FrontTool
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Playhead, Utterance

LAST_WORD_SECONDS = 0.35
"""A sentence that is cut off this near its end has been heard."""
MAX_WAITING_REPLIES = 60
SLOW_VOICE_SECONDS = 3.2
TIME_TO_THINK = 5.0
"""After "wait", what was cut off stays unsaid this long."""
_SENTENCES_AHEAD = 2


class Floor:
    def __init__(self, context: Context, history: History) -> None:
        self._context = context
        self._history = history
        self._waiting: list[Utterance] = []
        self._playhead: Playhead | None = None
        self._turn_ended: float | None = None
        self._answer_timed = True
        self.current: Utterance | None = None
        self.last: Utterance | None = None
        """The latest utterance of which the caller heard anything."""
        self.repeatable: list[Utterance] = []
        self.turn_since = False
        """Whether the caller has taken a turn since anything of substance was said."""
        self.quiet_since = 0.0

    @property
    def busy(self) -> bool:
        """Whether anything plays or waits, apart from deliveries that wait for their moment."""
        return self.current is not None or any(each.job is None for each in self._waiting)

    @property
    def deliveries(self) -> list[Utterance]:
        return [each for each in self._waiting if each.job is not None]

    @property
    def unchecked(self) -> list[Utterance]:
        return [each for each in self._waiting if not each.cleared]

    def after(self, utterance: Utterance) -> list[Utterance]:
        return self._waiting[self._waiting.index(utterance) + 1 :]

    @property
    def sounding(self) -> bool:
        return self._playhead is not None and self._playhead.started

    @property
    def must_be_heard(self) -> bool:
        following = self.current or next(iter(self._waiting), None)
        return following is not None and not following.interruptible

    def upcoming(self) -> list[Cue]:
        """The sentences worth synthesising now."""
        cleared = (each for each in self._waiting if each.cleared)
        in_order = sorted(cleared, key=lambda each: each.job is not None)
        utterances = [self.current, *in_order] if self.current else in_order
        cues = (u.cue(index) for u in utterances for index in range(u.position, len(u.sentences)))
        return list(islice(cues, 1 + _SENTENCES_AHEAD))

    def say(
        self,
        kind: SpeechKind,
        *sentences: str,
        interruptible: bool = True,
        cleared: bool = False,
        why: str | None = None,
    ) -> Utterance:
        speaker = self._context.role.key
        return self.offer(
            Utterance(
                kind, sentences, speaker, interruptible=interruptible, cleared=cleared, reason=why
            )
        )

    def offer(self, utterance: Utterance, turn: Turn | None = None) -> Utterance:
        """Queue an utterance, which answers `turn`."""
        if utterance.job is None and len(self._waiting) >= MAX_WAITING_REPLIES:
            text = utterance.sentences[0]
            self._context.intervene("sentence_dropped", "too much is waiting", text)
            return utterance
        utterance.follow_from(self._context.causes.for_speech())
        role = self._context.role
        if not role.checks_sentences or role.own_phrases.issuperset(utterance.sentences):
            utterance.clear(utterance.sentences)
        self._waiting.append(utterance)
        if turn is not None:
            turn.note(utterance)
        return utterance

    def say_first(self, utterance: Utterance, *, alone: bool = False) -> None:
        """Cut in, unless the same words are on their way. What was owed follows, if not `alone`."""
        if any(each.sentences == utterance.sentences for each in self._owed_in_full):
            return
        current = self.current
        self._stop_current()
        earlier = [current, *self._waiting] if current and not current.heard else self._waiting
        owed = (u for u in earlier if u.job is not None or not (u.interruptible or alone))
        utterance.follow_from(self._context.causes.for_speech())
        self._waiting = [utterance, *owed]

    def reassure_first(self, reason: str) -> None:
        context = self._context
        context.intervene("reassurance", reason)
        phrase, because = context.rotate(context.role.phrases.reassure), context.causes.for_speech()
        cover = Utterance("reassurance", (phrase,), context.role.key, cleared=True, because=because)
        self._waiting.insert(0, cover)

    def acknowledge(self, turn: Turn, tool: FrontTool | None, reason: str) -> None:
        """Play the turn's one phrase, unless it has had it or an answer made it needless."""
        if turn.acknowledged:
            return
        context = self._context
        own, name = (tool.manners.acknowledge, tool.name) if tool else ((), None)
        phrase = context.rotate(own or context.role.phrases.acknowledge)
        if context.guard("acknowledgement", "acknowledgement_injected", reason, phrase, tool=name):
            self.offer(Utterance("acknowledgement", (phrase,), context.role.key), turn)

    def skip_acknowledgement(self, turn: Turn, reason: str) -> None:
        for phrase in turn.said:
            if phrase.kind == "acknowledgement" and not phrase.begun and self.holds(phrase):
                self.withdraw(phrase)
                self._context.intervene("acknowledgement_skipped", reason, phrase.sentences[0])

    def say_phrase(
        self, kind: SpeechKind, alternatives: tuple[str, ...], why: str | None = None
    ) -> Utterance:
        return self.say(kind, self._context.rotate(alternatives), why=why)

    def give_notice(self) -> None:
        if notice := self._context.take_notice():
            self.say("reply", *notice, interruptible=False, cleared=True, why="the notice")

    def put_off_deliveries(self) -> None:
        for delivery in self.deliveries:
            delivery.put_off(self._context.now + TIME_TO_THINK)

    def forget(self, job: str) -> None:
        """What that job said will not be repeated on request."""
        self.repeatable = [each for each in self.repeatable if each.job != job]

    def holds(self, utterance: Utterance) -> bool:
        return utterance is self.current or utterance in self._waiting

    def withdraw(self, utterance: Utterance) -> None:
        if utterance is self.current:
            self._stop_current()
        if utterance in self._waiting:
            self._waiting.remove(utterance)

    def turn_ended(self, spoke_until: float) -> None:
        self._turn_ended, self._answer_timed = spoke_until, False
        self.turn_since = True
        self.quiet_since = spoke_until

    def advance(self, may_deliver: Callable[[Utterance], bool]) -> None:
        """Start or resume speech. Call this only while the caller has not got the floor."""
        if self._playhead is not None:
            self._resume(self._playhead)
            return
        if self.current is None:
            ready = [each for each in self._waiting if each.job is None or may_deliver(each)]
            if not ready:
                return
            # Replies come first, and questions last so that their answer can follow.
            first = min(ready, key=lambda u: (u.job is not None, u.kind == "question"))
            if not first.cleared:
                return
            self.current = first
            self._waiting.remove(first)
        cue = self.current.cue(self.current.position)
        self._playhead = Playhead(self._context.number("speech"), cue.text, self._context.now)
        self._context.do(Play(self._playhead.speech, cue))

    def slow_voice_at(self) -> float | None:
        playhead = self._playhead
        if playhead is None or playhead.started or playhead.paused:
            return None
        if self.current is not None and self.current.is_filler:
            return None
        return playhead.asked_at + SLOW_VOICE_SECONDS

    def cover_for_slow_voice(self) -> None:
        """Put a rendered phrase ahead of the sentence that is still being synthesised."""
        slow_at, slow = self.slow_voice_at(), self.current
        if slow is None or slow_at is None or self._context.now < slow_at:
            return
        self._stop_current()
        self._waiting.insert(0, slow)
        self.reassure_first("the voice is slow")

    def pause(self) -> None:
        if self._playhead is not None and not self._playhead.paused:
            self._playhead.pause(self._context.now)
            self._context.do(Pause())

    def cut(self) -> Utterance | None:
        """Stop for the caller and forget unsaid replies. Returns what was cut off, if anything."""
        self._waiting = [u for u in self._waiting if u.job is not None or not u.interruptible]
        utterance = self.current
        if utterance is None or not utterance.interruptible:
            return None
        self._stop_current()
        if utterance.heard:
            return None
        if utterance.job is not None:
            self._waiting.insert(0, utterance)
        return utterance

    def clear(self) -> None:
        self._stop_current()
        self._waiting.clear()

    def unplayed(self, utterance: Utterance) -> float:
        """The seconds left of an utterance, which are known only in its last sentence."""
        in_last = utterance is self.current and utterance.position == len(utterance.sentences) - 1
        if in_last and self._playhead is not None and self._playhead.started:
            return self._playhead.unplayed(self._context.now)
        return 0.0 if utterance.heard else float("inf")

    def started(self, speech: int) -> None:
        playhead, utterance = self._playhead, self.current
        if playhead is None or utterance is None or playhead.speech != speech:
            return
        playhead.start(self._context.now)
        utterance.begin(self._context.now)
        self.last = utterance
        self._remember(utterance)
        utterance.note_event(self._announce(utterance, playhead.text))

    def measured(self, speech: int, seconds: float) -> None:
        if self._playhead is not None and self._playhead.speech == speech:
            self._playhead.measure(seconds)

    def ended(self, speech: int) -> None:
        playhead, utterance = self._playhead, self.current
        if playhead is not None and utterance is not None and playhead.speech == speech:
            self._close_sentence(utterance, playhead, whole=True)
            if utterance.heard_at is not None:
                self.current = None

    def failed(self, speech: int) -> Utterance | None:
        """The voice gave out. Returns the utterance, which is no longer on the floor."""
        if self._playhead is None or self._playhead.speech != speech:
            return None
        utterance = self.current
        self._playhead.measure(None)
        self._stop_current()
        self._waiting = [u for u in self._waiting if u.reply is None]
        self.quiet_since = self._context.now
        return utterance

    @property
    def _owed_in_full(self) -> list[Utterance]:
        return [each for each in (self.current, *self._waiting) if each and not each.interruptible]

    def _resume(self, playhead: Playhead) -> None:
        if playhead.paused:
            playhead.resume(self._context.now)
            self._context.do(Resume())

    def _stop_current(self) -> None:
        playhead, utterance, self.current = self._playhead, self.current, None
        if playhead is None or utterance is None:
            return
        self._context.do(Cut())
        self._playhead = None
        if playhead.started:
            whole = playhead.unplayed(self._context.now) <= min(
                LAST_WORD_SECONDS, playhead.played(self._context.now) / 3
            )
            self._close_sentence(utterance, playhead, whole=whole)

    def _close_sentence(self, utterance: Utterance, playhead: Playhead, *, whole: bool) -> None:
        now = self._context.now
        heard = playhead.text if whole else playhead.words_heard(now)
        self._playhead, self.quiet_since = None, now
        self._history.agent_said(heard)
        self._context.report(
            "speech_ended",
            heard,
            tool=utterance.tool,
            job=utterance.job,
            because=(utterance.announced,) if utterance.announced else (),
            kind=utterance.kind,
            cut=not whole,
            seconds=round(playhead.played(now), 3),
        )
        if whole:
            utterance.finish_sentence(now)

    def _remember(self, utterance: Utterance) -> None:
        if utterance.is_filler or utterance in self.repeatable:
            return
        if self.turn_since or utterance.job is not None:
            self.repeatable, self.turn_since = [], False
        self.repeatable = [*self.repeatable[-MAX_WAITING_REPLIES:], utterance]

    def _announce(self, utterance: Utterance, text: str) -> int:
        context = self._context
        data: dict[str, Any] = {"sentence": utterance.position, **utterance.about}
        data["sentences"] = len(utterance.sentences)
        if self._turn_ended is not None:
            wait = round(context.now - self._turn_ended, 3)
            if self.quiet_since <= self._turn_ended:
                data["wait"] = wait
                context.report("timing", stage="first_sound", seconds=wait)
            if not self._answer_timed and utterance.kind in ("reply", "question", "result"):
                self._answer_timed = True
                context.report("timing", stage="answer", seconds=wait)
        data |= {"tool": utterance.tool, "job": utterance.job, "because": utterance.because}
        return context.report(utterance.kind, text, reason=utterance.reason, **data)
