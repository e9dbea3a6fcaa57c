"""What the caller's words are for, decided without a model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from gateway.language.lexicon import Lexicon, Words, words_of

# Steering words come in short turns; this bounds the work on a long one.
_WORDS_READ = 200
_BARE_REPLACEMENT = 3
_SHORTEST_STEM = 3


class Intent(Enum):
    BACKCHANNEL = auto()
    THANKS = auto()
    STOP = auto()
    WAIT = auto()
    CANCEL = auto()
    REPEAT = auto()
    GOODBYE = auto()
    NUDGE = auto()
    CORRECTION = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Setting:
    """The same words mean different things after a question, or while a job is open."""

    question: str | None = None
    """What the agent has just asked."""
    run_asked: bool = False
    topics: frozenset[str] = frozenset()
    """What the open jobs are about."""
    wants_detail: bool = False
    """A run has just asked, and not for a confirmation."""


@dataclass(frozen=True, slots=True)
class Reading:
    intent: Intent
    subject: frozenset[str]
    """The words that say what the turn is about."""
    yes: bool
    """A plain yes, with no condition attached."""
    no: bool
    answers: bool
    """It follows a question of the agent's."""
    question: bool
    asks: bool
    """Shaped like a question or a request, not like an answer or the end of a sentence."""
    adds: bool
    again: bool
    second_thought: bool
    halts: bool
    """A bare "stop" or "cancel that", as opposed to "that's enough"."""
    everything: bool
    about_the_wait: bool

    @property
    def takes_back(self) -> bool:
        """A bare "never mind" or "stop", which is about the last thing that was said."""
        bare_cancel = self.intent is Intent.CANCEL and not (self.subject or self.everything)
        return self.halts or bare_cancel

    @property
    def objects(self) -> bool:
        """A bare "no" that no question asked for."""
        return self.no and not self.answers

    @property
    def empty(self) -> bool:
        """Asks for nothing new."""
        if self.intent is Intent.BACKCHANNEL:
            return not (self.answers and self.yes)
        return self.objects or self.intent in (Intent.THANKS, Intent.NUDGE, Intent.GOODBYE)


def subject_of(text: str, lexicon: Lexicon) -> frozenset[str]:
    return frozenset(_subject(words_of(text)[:_WORDS_READ], lexicon))


def shared(subject: Collection[str], other: Collection[str]) -> frozenset[str]:
    """The words of `subject` that `other` has too, taking "pay" and "payment" as one."""

    def alike(one: str, another: str) -> bool:
        shorter, longer = sorted((one, another), key=len)
        return one == another or (len(shorter) >= _SHORTEST_STEM and longer.startswith(shorter))

    return frozenset(word for word in subject if any(alike(word, each) for each in other))


def read(text: str, lexicon: Lexicon, setting: Setting) -> Reading:
    all_words = words_of(text)
    words = all_words[:_WORDS_READ]
    openers = (lexicon.filler, lexicon.greeting, lexicon.no, lexicon.wait, lexicon.stop)
    after_cancel = lexicon.cancel.after(words, *openers, lexicon.politeness)
    body = words
    if after_cancel is not None:
        body = lexicon.undo.removed_from(lexicon.cancel.removed_from(after_cancel))
    proposes = lexicon.proposal.after(body, *openers) is not None
    question = not proposes and lexicon.question.after(body, *openers) is not None
    asks = question or lexicon.request.after(body, *openers, lexicon.addition) is not None
    subject = frozenset(_subject(body, lexicon))
    halts = lexicon.undo.make_up(words, *openers, lexicon.politeness, lexicon.pronoun)
    has_no_wish = halts and setting.wants_detail and lexicon.indifference.occur_in(words)
    if has_no_wish or _picks_an_offered_word(words, lexicon, setting):
        intent, halts = Intent.OTHER, False
    elif whole := _whole_turn(words, lexicon, setting):
        intent = whole
    elif halts or after_cancel is not None:
        intent = Intent.CANCEL
    elif _is_nudge(words, subject, lexicon, setting):
        intent = Intent.NUDGE
    else:
        corrects = subject and not question and _corrects(words, subject, asks, lexicon, setting)
        intent = Intent.CORRECTION if corrects else Intent.OTHER
    return Reading(
        intent=intent,
        subject=frozenset() if halts else subject,
        yes="?" not in text and _is_yes(all_words, lexicon, setting),
        no=lexicon.no.make_up(all_words, lexicon.filler, lexicon.thanks),
        answers=setting.question is not None,
        question=question,
        asks=asks and not halts,
        adds=lexicon.addition.occur_in(words),
        again=lexicon.again.occur_in(words),
        second_thought=lexicon.second_thought.occur_in(words) or lexicon.no.occur_in(words),
        halts=halts,
        everything=lexicon.everything.occur_in(words),
        about_the_wait=lexicon.nudge.occur_in(words),
    )


def _picks_an_offered_word(words: Sequence[str], lexicon: Lexicon, setting: Setting) -> bool:
    """After "Freeze or cancel it?", "cancel it" is an answer."""
    offered = set(words_of(setting.question or "")).intersection(_subject(words, lexicon))
    return any(lexicon.undo.occur_in([word]) for word in offered)


def _whole_turn(words: Sequence[str], lexicon: Lexicon, setting: Setting) -> Intent | None:
    filler, no, polite = lexicon.filler, lexicon.no, lexicon.politeness
    niceties = (filler, lexicon.backchannel, lexicon.thanks, no)
    if not setting.run_asked and lexicon.finished.make_up(words, *niceties):
        return Intent.GOODBYE
    candidates = (
        (Intent.BACKCHANNEL, lexicon.backchannel, ()),
        (Intent.THANKS, lexicon.thanks, (filler, lexicon.backchannel)),
        (Intent.GOODBYE, lexicon.goodbye, (*niceties, lexicon.finished, polite)),
        (Intent.STOP, lexicon.stop, (*niceties, lexicon.wait, polite)),
        (Intent.WAIT, lexicon.wait, (filler, no, polite)),
        (Intent.REPEAT, lexicon.repeat, (filler, lexicon.wait, polite)),
        (Intent.NUDGE, lexicon.greeting, (filler,)),
    )
    fits = (intent for intent, listed, padding in candidates if listed.make_up(words, *padding))
    return next(fits, None)


def _is_nudge(
    words: Sequence[str], subject: frozenset[str], lexicon: Lexicon, setting: Setting
) -> bool:
    """ "Any news on my refund?" is a nudge only while a job on the refund is open."""
    if not lexicon.nudge.occur_in(words):
        return False
    if setting.run_asked:
        return lexicon.presence.occur_in(words) and not subject
    return 2 * len(shared(subject, setting.topics)) >= len(subject)


def _corrects(
    words: Sequence[str], subject: frozenset[str], asks: bool, lexicon: Lexicon, setting: Setting
) -> bool:
    if lexicon.correction.occur_in(words):
        return True
    padding = (lexicon.filler, lexicon.wait, lexicon.stop)
    if (rest := lexicon.no.after(words, *padding)) is not None:
        agrees = lexicon.backchannel.after(words) is not None or lexicon.yes.make_up(rest)
        return not agrees
    # Whether "cancel the payment" means the job or a payment that exists is for the run to tell.
    if lexicon.undo.after(words, *padding, lexicon.politeness) is not None:
        return bool(shared(subject, setting.topics)) or lexicon.pronoun.make_up(words[-1:])
    rest = lexicon.second_thought.after(words, lexicon.filler)
    return rest is not None and not asks and len(rest) <= _BARE_REPLACEMENT


def _is_yes(words: Sequence[str], lexicon: Lexicon, setting: Setting) -> bool:
    """It may echo the question's verb, as in "yes, freeze it", and may add nothing else."""
    verb = Words(",".join(_subject(words_of(setting.question or ""), lexicon)[:1]))
    padding = (lexicon.filler, lexicon.thanks, lexicon.finished, lexicon.pronoun, verb)
    return lexicon.yes.make_up(words, *padding)


def _subject(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    kept = list(words)
    for empty in (
        lexicon.nudge,
        lexicon.correction,
        lexicon.thanks,
        lexicon.wait,
        lexicon.backchannel,
        lexicon.filler,
        lexicon.common,
    ):
        kept = empty.removed_from(kept)
    return kept
