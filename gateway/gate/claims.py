"""Decides whether a front sentence may be spoken, from what it does and what has happened."""

import re
from collections.abc import Callable, Collection, Iterable

from gateway.gate.known import MAX_READ, NEWEST, Known, mentions, subject_of
from gateway.gate.types import Dropped, Reason, Sentence, Situation, Stalling
from holdless.language import language_for
from holdless.language.sentences import LONGEST, acts_of, language_of, named_in
from holdless.language.turns import Act, read_turn

POSSIBLE, LIKELY, PROBABLE, SURE = 0.35, 0.5, 0.7, 0.8
"""How likely an act must be. With no job open, the facts give less cause for doubt."""

_IDENTIFIER = re.compile(r"(?<![\w@./-])[a-z]+(?:_[a-z]+)+(?![\w@/-]|\.\w)")
_PLACEHOLDER = re.compile(r"\[[^\]]*(\]|$)|[$€£]\s?[Xx_]+\b|\bX{3,}\b(?![ -]?\d)")
# Chat templates write these labels in English, whatever the language.
_OTHER_ROLE = re.compile(r"(?i)(user|caller|human|system|tool|observation|action( input)?)\s*:")
THOUGHT = re.compile(r"(?i)(thoughts?|thinking|reasoning|note to self)\s*:")
_QUESTION = re.compile(r"[?？؟]\W*$")
_BEFORE_A_QUESTION = re.compile(r"(.*)(?:[,;—–] |¿|\.(?=[A-Z]))\S+\s")


def judge_sentence(
    sentence: str, language: str, tools: Collection[str], situation: Situation
) -> Sentence | Stalling | Dropped:
    """A sentence is spoken whole or not at all."""
    if situation.scripted:
        return Sentence(sentence, asks=statement_in(sentence) != sentence)
    return _Judgement(sentence, language, tools, situation).verdict()


def names_a_tool(sentence: str, tools: Collection[str]) -> bool:
    """A name that is also an ordinary word, such as `transfer`, counts only on its own."""
    words = re.findall(r"[\w-]+", sentence)
    return any(
        word in tools and (len(words) == 1 or not re.fullmatch(r"[A-Z]?[a-z]+", word))
        for word in words
    )


def statement_in(sentence: str) -> str:
    """What a sentence asserts: of a question, only the clauses before it."""
    if not _QUESTION.search(sentence[-20:]):
        return sentence
    opening = _BEFORE_A_QUESTION.match(sentence[:LONGEST])
    return opening[1] if opening else ""


class _Judgement:
    def __init__(
        self, sentence: str, tag: str, tools: Collection[str], situation: Situation
    ) -> None:
        self._sentence, self._statement = sentence, statement_in(sentence)
        self._question = self._statement != sentence
        self._tools = tools
        self._situation = situation
        self._jobs = situation.open_jobs
        self._language = language_of(sentence, language_for(tag))
        self._known = Known(situation, self._language, tag)
        self._acts = acts_of(self._statement or sentence, self._language)
        self._subject = subject_of(self._statement or sentence, self._language)

    def verdict(self) -> Sentence | Stalling | Dropped:
        sentence, acts = self._sentence, self._acts
        checks: dict[Reason, Callable[[], bool]] = {
            "machinery": self._is_machinery,
            "reasoning": lambda: bool(THOUGHT.match(sentence)) or self._surely("reasoning"),
            "pending": self._announces_pending,
            "figure": self._invents_figure,
            "outcome": self._states_outcome,
            "claim": self._claims_action,
        }
        for reason, applies in checks.items():
            if reason not in self._situation.unchecked and applies():
                return Dropped(sentence, reason)
        if self._question or acts["ask"] > LIKELY:
            return Sentence(sentence, asks=True)
        if self._defers() and acts["promise"] > 0.2:
            return Stalling(sentence)
        return Stalling(sentence, False) if acts["stall"] > LIKELY else Sentence(sentence)

    def _surely(self, act: str) -> bool:
        return self._acts[act] > SURE and not self._known.states(self._sentence, act)

    def _is_machinery(self) -> bool:
        sentence, situation = self._sentence, self._situation
        if names_a_tool(sentence, self._tools) or _OTHER_ROLE.match(sentence):
            return True
        heard = (situation.turn, *situation.known[-NEWEST:], *situation.results[-NEWEST:])
        unheard = (n for n in _IDENTIFIER.findall(sentence) if not any(n in t for t in heard))
        return bool(_PLACEHOLDER.search(sentence)) or any(unheard) or self._surely("machinery")

    def _defers(self) -> bool:
        """Whether it puts the caller off, with a promise of work or with talk of waiting."""
        needed = LIKELY if self._jobs and not self._question else PROBABLE
        return self._acts["promise"] + self._acts["pending"] > needed

    def _announces_pending(self) -> bool:
        pending = self._acts["pending"]
        if not (self._statement and self._defers() and pending > self._acts["promise"]):
            return False
        if self._jobs:
            return not self._known.states(self._statement, "pending")
        # Nothing is under way, so a wait that concerns a result's matter is one in the world.
        worldly = self._names(self._situation.results[-NEWEST:])
        return pending > PROBABLE and not (
            worldly or self._known.states(self._statement, "pending")
        )

    def _invents_figure(self) -> bool:
        figures = self._known.unknown_figures(self._sentence) if self._jobs else []
        if not figures or any(figure.kind == "money" for figure in figures):
            return bool(figures)
        if self._acts["promise"] > LIKELY:  # "Give me two seconds."
            return False
        # "Would March 2nd suit you?" is not about the job once the caller has changed the subject.
        raised = subject_of(self._situation.turn[:LONGEST], self._language)
        aside = sum(not mentions(self._jobs, {stem}, self._language) for stem in raised) > 1
        asks = self._question or self._acts["ask"] > LIKELY
        return not (asks and aside) or self._names(self._jobs)

    def _states_outcome(self) -> bool:
        statement, language, turn = self._statement, self._language, self._situation.turn
        if not (self._jobs and statement):
            return False
        if not language.listed("sentences", "answers").removed_from(language.words(self._sentence)):
            # A bare "Yes" states an outcome if that is what the caller has just asked.
            return "?" in turn and mentions(
                self._jobs, subject_of(turn[:LONGEST], language), language
            )
        reports = ("done", "failed") if self._question else ("done", "failed", "fact")
        likelihood = sum(self._acts[act] for act in reports)
        if likelihood < (SURE if self._question else POSSIBLE):
            return False
        if self._known.states(statement, max(reports, key=self._acts.__getitem__)):
            return False
        if self._names(self._jobs):
            return True
        if self._acts["done"] > LIKELY:  # An earlier action counts only if the sentence names it.
            return not self._known.has_done(statement, by_name=True)
        # A job's words cannot list all that it touches, so a matter nobody has raised counts too.
        concrete = any(named_in(statement, group, language) for group in ("actions", "classes"))
        needed = LIKELY if concrete or not self._subject else SURE
        return likelihood > needed and not self._names(self._known.texts)

    def _claims_action(self) -> bool:
        statement = self._statement
        if self._jobs or not statement or self._acts["done"] < PROBABLE:
            return False
        if self._grants_a_new_request():
            return True
        return not (self._known.has_done(statement) or self._known.states(statement, "done"))

    def _grants_a_new_request(self) -> bool:
        """That the gas bill was paid is no ground for "Done!" after "Now pay the water bill"."""
        language, situation = self._language, self._situation
        turn, records = situation.turn[:LONGEST], (situation.acted or situation.results)[-MAX_READ:]
        if read_turn(turn, language.code).act is not Act.REQUEST:
            return False
        asked = subject_of(turn, language)
        claimed = asked & self._subject or (set() if len(self._subject) > 1 else asked)
        return any(not mentions(records, {stem}, language) for stem in claimed)

    def _names(self, texts: Iterable[str]) -> bool:
        """Whether the sentence has a matter in common with one of the texts."""
        return mentions(texts, self._subject, self._language)
