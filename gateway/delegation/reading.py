"""What the caller's words are for, decided without a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from gateway.language.lexicon import Lexicon, words_of

# Steering words come in short turns; this bounds the work on a long one.
_WORDS_READ = 200
_NUDGE_SUBJECT_WORDS = 3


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
class Reading:
    intent: Intent
    subject: frozenset[str]
    """The words that say what the turn is about."""
    yes: bool
    """A plain yes, with no condition attached."""
    no: bool
    question: bool
    asks: bool
    """Shaped like a question or a request, not like an answer or the end of a sentence."""
    adds: bool
    second_thought: bool
    everything: bool
    about_the_wait: bool

    @property
    def takes_back(self) -> bool:
        """A bare "never mind" or "stop", which is about the last thing that was said."""
        bare_cancel = self.intent is Intent.CANCEL and not (self.subject or self.everything)
        return self.intent is Intent.STOP or bare_cancel

    @property
    def empty(self) -> bool:
        """Asks for nothing new."""
        return self.intent in (Intent.BACKCHANNEL, Intent.THANKS, Intent.NUDGE, Intent.GOODBYE)


def subject_of(text: str, lexicon: Lexicon) -> frozenset[str]:
    return _subject(words_of(text)[:_WORDS_READ], lexicon)


def read(text: str, lexicon: Lexicon) -> Reading:
    all_words = words_of(text)
    words = all_words[:_WORDS_READ]
    openers = (lexicon.filler, lexicon.greeting, lexicon.no, lexicon.wait, lexicon.stop)
    after_cancel = lexicon.cancel.after(words, *openers)
    body = words if after_cancel is None else after_cancel
    proposes = lexicon.proposal.after(body, *openers) is not None
    question = not proposes and lexicon.question.after(body, *openers) is not None
    subject = _subject(body, lexicon)
    return Reading(
        intent=Intent.CANCEL if after_cancel is not None else _intent(words, question, lexicon),
        subject=subject,
        yes="?" not in text and lexicon.yes.make_up(all_words, lexicon.filler, lexicon.thanks),
        no=lexicon.no.make_up(all_words, lexicon.filler, lexicon.thanks),
        question=question,
        asks=question or lexicon.request.after(body, *openers, lexicon.addition) is not None,
        adds=lexicon.addition.occur_in(words),
        second_thought=lexicon.second_thought.occur_in(words) or lexicon.no.occur_in(words),
        everything=lexicon.everything.occur_in(words),
        about_the_wait=lexicon.nudge.occur_in(words),
    )


def _intent(words: Sequence[str], question: bool, lexicon: Lexicon) -> Intent:
    filler, backchannel, thanks, no = (
        lexicon.filler,
        lexicon.backchannel,
        lexicon.thanks,
        lexicon.no,
    )
    whole_turns = (
        (Intent.BACKCHANNEL, backchannel, ()),
        (Intent.THANKS, thanks, (filler, backchannel)),
        (Intent.GOODBYE, lexicon.goodbye, (filler, backchannel, thanks, no)),
        (Intent.STOP, lexicon.stop, (filler, backchannel, thanks, no, lexicon.wait)),
        (Intent.WAIT, lexicon.wait, (filler, no)),
        (Intent.REPEAT, lexicon.repeat, (filler, lexicon.wait, lexicon.politeness)),
        (Intent.NUDGE, lexicon.greeting, (filler,)),
    )
    for intent, expressions, padding in whole_turns:
        if expressions.make_up(words, *padding):
            return intent
    subject = _subject(words, lexicon)
    if lexicon.nudge.occur_in(words) and len(subject) <= _NUDGE_SUBJECT_WORDS:
        return Intent.NUDGE
    refuses = no.after(words, filler, lexicon.wait, lexicon.stop) is not None
    if subject and not question and (refuses or lexicon.correction.occur_in(words)):
        return Intent.CORRECTION
    return Intent.OTHER


def _subject(words: Sequence[str], lexicon: Lexicon) -> frozenset[str]:
    for empty in (
        lexicon.nudge,
        lexicon.correction,
        lexicon.thanks,
        lexicon.wait,
        lexicon.backchannel,
        lexicon.filler,
        lexicon.common,
    ):
        words = empty.removed_from(words)
    return frozenset(words)
