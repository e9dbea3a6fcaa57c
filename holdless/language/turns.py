"""What a caller's turn is for.

A turn is bare only if the chance that it has content is 10% at most, and each pair of its
neighbouring words is in that act's examples or joins two of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from holdless.language.examples import Labelled, company_of, model_for
from holdless.language.folders import Language, language_for
from holdless.language.linear import Example, LinearModel, ngrams

_CHARACTERS_READ = 600
_LONGEST_BARE = 20
_MOST_DOUBT = 0.1
_SURE = 0.6
_SURE_OF_AGAIN = 0.8


class Act(Enum):
    YES = "yes"
    NO = "no"
    BACKCHANNEL = "backchannel"
    THANKS = "thanks"
    FAREWELL = "farewell"
    NUDGE = "nudge"
    WAIT = "wait"
    STOP = "stop"
    ENOUGH = "enough"
    DISMISS = "dismiss"
    CANCEL = "cancel"
    REPEAT = "repeat"

    WITHDRAWAL = "withdrawal"
    CORRECTION = "correction"
    QUESTION = "question"
    REQUEST = "request"
    OTHER = "other"

    @property
    def bare(self) -> bool:
        """The whole turn is only this, so no model needs to see it."""
        return self not in (Act.WITHDRAWAL, Act.CORRECTION, Act.QUESTION, Act.REQUEST, Act.OTHER)


ACTS = tuple(act.value for act in Act)
AGAIN_LABELS = ("action", "other")


@dataclass(frozen=True, slots=True)
class TurnReading:
    act: Act
    again: bool = False
    """The caller asks for an action to be done another time."""


def read_turn(text: str, tag: str) -> TurnReading:
    language = language_for(tag)
    words = language.words(text[:_CHARACTERS_READ])
    model = model_for(language, "turns", ACTS, fit_turns)
    if not (model and words):
        return TurnReading(Act.OTHER)
    asked = "?" in text[:_CHARACTERS_READ]
    odds = model.probabilities(_features(words, asked))
    act = Act(max(odds, key=odds.__getitem__))
    if odds[act.value] < _SURE:
        act = Act.OTHER
    if act.bare:
        doubt = sum(share for label, share in odds.items() if not Act(label).bare)
        known = all(
            f"{act.value}:{one} {two}" in model.notes
            or {f"{act.value}:{one} $", f"{act.value}:^ {two}"} <= model.notes
            for one, two in _neighbours(language, act.value, words)
        )
        whole = len(words) <= _LONGEST_BARE and len(text) <= _CHARACTERS_READ
        return TurnReading(act if known and whole and doubt <= _MOST_DOUBT else Act.OTHER)
    if _asks_again(language, words, asked):
        return TurnReading(Act.REQUEST, again=True)
    return TurnReading(act)


def likeliest_act(text: str, tag: str) -> Act:
    """What the model makes of the words, even of some that no example has.

    Unlike `read_turn`, it may pass over content, so it is for words that ask for no tool.
    """
    language = language_for(tag)
    words = language.words(text[:_CHARACTERS_READ])
    model = model_for(language, "turns", ACTS, fit_turns)
    odds = model.probabilities(_features(words, "?" in text)) if model and words else {}
    return next((Act(label) for label, share in odds.items() if share >= _SURE), Act.OTHER)


def fit_turns(language: Language, texts: list[Labelled]) -> LinearModel:
    """The notes say which words have stood side by side in each bare act."""
    model = fit_plainly(language, texts)
    model.notes = frozenset(
        f"{each.label}:{one} {two}"
        for each in texts
        if Act(each.label).bare
        for one, two in _neighbours(language, each.label, language.words(each.text))
    )
    return model


def _neighbours(language: Language, label: str, words: Sequence[str]) -> Iterator[tuple[str, str]]:
    return pairwise(["^", *company_of(language, "turns", label).removed_from(words), "$"])


def _asks_again(language: Language, words: Sequence[str], asked: bool) -> bool:
    if not language.listed("again", "words").occur_in(words):
        return False
    model = model_for(language, "again", AGAIN_LABELS, fit_plainly)
    odds = model.probabilities(_features(words, asked)) if model else {}
    return odds.get("action", 0) >= _SURE_OF_AGAIN


def fit_plainly(language: Language, texts: list[Labelled]) -> LinearModel:
    examples = []
    for each in texts:
        words = language.words(each.text)
        # A recogniser may leave the question mark out.
        marks = (True, False) if "?" in each.text else (False,)
        examples += [
            Example(_features(words, mark), each.label, each.weight / len(marks)) for mark in marks
        ]
    return LinearModel.fit(examples, penalty=0.005)


def _features(words: Sequence[str], asked: bool) -> list[str]:
    beginnings = (f"{word[:4]}-" for word in words if len(word) > 4)
    whole = f"={' '.join(words)}" if len(words) <= 4 else f"<{len(words).bit_length()} long>"
    return [*ngrams(words), *beginnings, whole, "?" if asked else "."]
