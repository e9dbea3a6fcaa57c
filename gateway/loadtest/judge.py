"""Turns what a caller said and heard into times and broken promises. It does no I/O."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, get_args

from gateway.client.caller import Spoken
from gateway.client.ear import Ear, Heard
from gateway.loadtest.scenario import Turn

Outcome = Literal["answered", "apology", "unanswered", "abandoned"]
Breach = Literal[
    "no_acknowledgement", "lost_result", "doubled_result", "talk_over", "pending_heard"
]
"""Only the stand-ins' tones reveal `doubled_result` and `pending_heard`."""
BREACHES = get_args(Breach)

SILENCE_LIMIT = 4.0
"""A caller who hears nothing for this long after a request has not been acknowledged."""
INSTANT_ANSWER = 1.5
"""An answer this quick needs no acknowledgement."""
COVERING_PHRASE = 2.0
TALK_OVER_GRACE = 0.3
"""The time that a gateway has to notice that the caller began to speak."""
LONGEST_ACKNOWLEDGEMENT = 2.5
FIRST_REASSURANCE = 6.0
"""From this long after a request, a gateway may speak without having the answer."""
WHOLE = 0.85
"""The share of an answer that must have played. A resampler may swallow its tail."""


@dataclass(slots=True)
class Exchange:
    """One turn as it happened."""

    turn: Turn
    ear: Ear
    first_heard: int
    """The index of the first sentence that began during this turn."""
    request: list[Spoken] = field(default_factory=list)
    nudge: Spoken | None = None
    barge_in: Spoken | None = None
    ended: float = 0.0
    left: bool = False
    """Whether the caller hung up in this turn, as the scenario says."""
    cut_short: bool = False
    """Whether that was before the turn was over."""

    @property
    def asked(self) -> float:
        return self.request[-1].end

    def replies(self, heard: list[Heard]) -> list[Heard]:
        return [each for each in heard if each.start >= self.request[-1].start]

    def answer(self, heard: list[Heard]) -> Heard | None:
        replies = self.replies(heard)
        if self.ear.tones:
            slot = self.ear.tones.of(self.turn.answer).slot
            expected = next((each for each in replies if each.tone.slot == slot), None)
            if expected or self.turn.delegates or self._is_covered(replies):
                return expected
        if not self.turn.delegates:  # The gateway may have a reply of its own.
            return next((each for each in replies if not is_apology(each)), None)
        if any(each.text for each in replies):
            return next((each for each in replies if each.tone.kind == "expected"), None)
        # A real voice with no transcript: whatever follows the acknowledgement.
        if replies and _runs_on(replies[0]):
            start = replies[0].start + LONGEST_ACKNOWLEDGEMENT
            return Heard(replies[0].tone, start, replies[0].end)
        return replies[1] if len(replies) > 1 else None

    def hides_answer(self, heard: list[Heard]) -> bool:
        """Whether the audio leaves it open when the answer began. Only a real voice can.

        The answer may have run on from the acknowledgement. And what comes late, or after a nudge,
        may be a reassurance, or a question to a caller who has gone quiet.
        """
        replies, answer = self.replies(heard), self.answer(heard)
        named = self.ear.tones or any(each.text for each in replies)
        if named or not (answer and self.turn.delegates):
            return False
        late = answer.start - self.asked > FIRST_REASSURANCE
        return _runs_on(replies[0]) or late or self.nudge is not None

    def _is_covered(self, replies: list[Heard]) -> bool:
        """A reply of the gateway's own needs no model, so a late phrase only covers for one."""
        return bool(replies) and replies[0].start - self.asked > COVERING_PHRASE


@dataclass(frozen=True, slots=True)
class TurnResult:
    """Times are seconds after the caller's last sample. None means that it never came."""

    asked: float
    outcome: Outcome
    first_sound: float | None
    answer: float | None
    longest_silence: float
    barge_in_stop: float | None = None
    """From the caller's first sample over the agent, until the agent's sound stops."""
    gaps: tuple[float, ...] = ()
    """Breaks inside a sentence, in a turn with no nudge or barge-in."""
    breaches: tuple[Breach, ...] = ()
    untimed: bool = False
    """It was answered, but `answer` and `longest_silence` could not be told from the audio."""


@dataclass(frozen=True, slots=True)
class CallResult:
    start: float
    end: float
    state: Literal["completed", "dropped", "refused", "unreachable"]
    reason: str = ""
    turns: tuple[TurnResult, ...] = ()


def is_apology(heard: Heard) -> bool:
    return heard.tone.kind == "apology"


def judge(exchanges: list[Exchange], heard: list[Heard]) -> tuple[TurnResult, ...]:
    """A result may come late, in a later turn; only one more than was asked for is doubled."""
    owed: Counter[int] = Counter()
    results = []
    bounds = [*(exchange.first_heard for exchange in exchanges), len(heard)]
    for exchange, (first, last) in zip(exchanges, pairwise(bounds), strict=True):
        sentences, doubled = heard[first:last], False
        if exchange.ear.tones:
            owed[exchange.ear.tones.of(exchange.turn.answer).slot] += 1
            owed.subtract(
                s.tone.slot for s in sentences if s.tone.kind == "expected" and s.complete
            )
            doubled, owed = bool(-owed), +owed
        results.append(judge_turn(exchange, sentences, doubled=doubled))
    return tuple(results)


def judge_turn(exchange: Exchange, heard: list[Heard], *, doubled: bool = False) -> TurnResult:
    replies, answer = exchange.replies(heard), exchange.answer(heard)
    outcome = _outcome(exchange, replies, answer)
    audible = [each for each in replies if each.end > exchange.asked]
    first_sound = max(0.0, audible[0].start - exchange.asked) if audible else None
    waited = exchange.ended - exchange.asked if first_sound is None else first_sound
    unacknowledged = (first_sound is None and outcome != "abandoned") or (
        waited > (INSTANT_ANSWER if audible and audible[0] is answer else SILENCE_LIMIT)
    )
    interrupted = exchange.barge_in or exchange.nudge
    breaches: dict[Breach, object] = {
        "no_acknowledgement": exchange.turn.delegates and unacknowledged,
        "lost_result": exchange.turn.delegates and outcome == "unanswered",
        "doubled_result": doubled,
        "talk_over": _talks_over(exchange, heard),
        "pending_heard": any(each.tone.kind == "pending" for each in heard),
    }
    untimed = outcome == "answered" and exchange.hides_answer(heard)
    timed = outcome == "answered" and not untimed
    return TurnResult(
        exchange.asked,
        outcome,
        first_sound,
        max(0.0, answer.start - exchange.asked) if answer and timed else None,
        _longest_silence(exchange, audible, answer),
        _stop_time(exchange.barge_in, heard),
        tuple(gap for each in heard for gap in each.gaps if not interrupted),
        tuple(breach for breach, broken in breaches.items() if broken),
        untimed,
    )


def _runs_on(first: Heard) -> bool:
    """Whether a reply's first stretch is too long to be only an acknowledgement."""
    return first.end - first.start > LONGEST_ACKNOWLEDGEMENT


def _outcome(exchange: Exchange, replies: list[Heard], answer: Heard | None) -> Outcome:
    """An answer that breaks off counts only if the caller cut it, or the rest came later."""
    if answer:
        played = sum(each.fraction for each in replies if each.tone == answer.tone)
        whole = played >= WHOLE
        if whole or exchange.barge_in or exchange.cut_short:
            return "answered"
    if any(map(is_apology, replies)):
        return "apology"
    return "abandoned" if exchange.cut_short else "unanswered"


def _talks_over(exchange: Exchange, heard: list[Heard]) -> bool:
    spoken = filter(None, [*exchange.request, exchange.nudge, exchange.barge_in])
    beginnings = [
        after.start
        for before, after in pairwise([None, *heard])
        if after and (before is None or after.start - before.end > 0.1)
    ]
    return any(s.start + TALK_OVER_GRACE < start < s.end for s in spoken for start in beginnings)


def _longest_silence(exchange: Exchange, audible: list[Heard], answer: Heard | None) -> float:
    """While the caller waited for the answer. Their own nudge does not break a silence."""
    until = answer.start if answer else exchange.ended
    sounds = [each for each in audible if each.start < until]
    starts, ends = [s.start for s in sounds], [s.end for s in sounds]
    spans = zip([exchange.asked, *ends], [*starts, until], strict=True)
    return max(0.0, *(end - start for start, end in spans))


def _stop_time(barge_in: Spoken | None, heard: list[Heard]) -> float | None:
    """Until the agent's sound breaks off. None if it was not speaking when the caller cut in."""
    if barge_in is None:
        return None
    stop = None
    for each in heard:
        if each.start <= barge_in.start < each.end or (stop and each.start - stop < 0.1):
            stop = next((time for time in each.pauses if time > barge_in.start), each.end)
    return stop and stop - barge_in.start
