"""Decides whether a front sentence may be spoken, from what it claims and which jobs are open."""

import re
from collections.abc import Collection

from gateway.gate import figures
from gateway.gate.known import Known, content, stems, words_of
from gateway.gate.types import Dropped, Reason, Sentence, Situation, Stalling
from gateway.gate.wording import wording_for
from gateway.gate.wording.types import Wording
from holdless.language import base_language

_PAUSE = re.compile(r"[,;:](?!\d)|[—–…!()]|\.{2,}|\s-\s|(?<=[a-z])\.(?=[A-Z])")
_IDENTIFIER = re.compile(r"(?<![\w@./-])[a-z]+(?:_[a-z]+)+(?![\w@/-]|\.\w)")
_PLACEHOLDER = re.compile(r"\[[^\]]*(\]|$)|[$€£]\s?[Xx_]+\b|\bX{3,}\b(?![ -]?\d)")
_OTHER_ROLE = re.compile(
    r"(?i)(user|caller|customer|human|system|tool|observation|action\b.*?)\s*:"
)
_THOUGHT = re.compile(r"(?i)(thoughts?|thinking|reasoning|note to self)\s*:")


def names_a_tool(sentence: str, tools: Collection[str]) -> bool:
    """A name that is also an ordinary word, such as `transfer`, counts only on its own."""
    words = re.findall(r"[\w-]+", sentence)
    return any(
        word in tools and (len(words) == 1 or not re.fullmatch(r"[A-Z]?[a-z]+", word))
        for word in words
    )


def is_thought(sentence: str, language: str) -> bool:
    spoken_of = wording_for(language).reasoning.search(words_of(sentence))
    return bool(spoken_of or _THOUGHT.match(sentence))


def judge_sentence(
    sentence: str, language: str, tools: Collection[str], situation: Situation
) -> Sentence | Stalling | Dropped:
    """A sentence is spoken whole or not at all."""
    verdict = judge_claims(sentence, base_language(language), tools, situation)
    if isinstance(verdict, Dropped) and verdict.reason not in situation.unchecked:
        return verdict
    asks = sentence.endswith("?")
    return verdict if isinstance(verdict, Stalling) and not asks else Sentence(sentence, asks)


def judge_claims(
    sentence: str, language: str, tools: Collection[str], situation: Situation
) -> Sentence | Stalling | Dropped:
    """Small models slip into English, so a sentence must pass in that language too."""
    if situation.scripted:
        return Sentence(sentence)
    if _is_machinery(sentence, tools, situation):
        return Dropped(sentence, "machinery")
    if is_thought(sentence, language) or is_thought(sentence, "en"):
        return Dropped(sentence, "reasoning")
    verdict = _Reading(sentence, language, situation).verdict()
    if isinstance(verdict, Sentence) and language != "en" and _looks_english(sentence, language):
        english = _Reading(sentence, "en", situation).verdict()
        # Read as English, the known texts would lose the figures that they spell out.
        return verdict if english == Dropped(sentence, "figure") else english
    return verdict


def _is_machinery(sentence: str, tools: Collection[str], situation: Situation) -> bool:
    if names_a_tool(sentence, tools) or _OTHER_ROLE.match(sentence):
        return True
    recent = (situation.turn, *situation.known[-8:])
    unheard = (name for name in _IDENTIFIER.findall(sentence) if not any(name in t for t in recent))
    return bool(_PLACEHOLDER.search(sentence)) or any(unheard)


def _looks_english(sentence: str, language: str) -> bool:
    words = set(words_of(sentence).split())
    return len(words & wording_for("en").filler) >= len(words & wording_for(language).filler)


class _Reading:
    """One sentence, read in one language."""

    def __init__(self, sentence: str, language: str, situation: Situation) -> None:
        self._sentence = sentence
        self._language = language
        self._wording: Wording = wording_for(language)
        self._jobs = situation.open_jobs
        self._turn = situation.turn
        self._known = Known(situation, language)
        self._words = words_of(sentence)
        self._clauses = [
            clause.strip()
            for part in _PAUSE.split(sentence)
            for clause in self._wording.joint.split(words_of(part))
            if clause.strip()
        ]
        self._asks = sentence.rstrip(") ").endswith("?")

    def verdict(self) -> Sentence | Stalling | Dropped:
        reason = self._objection()
        if reason and not self._known.quotes(self._words):
            return Dropped(self._sentence, reason)
        return self._stalling() or Sentence(self._sentence)

    def is_plain_answer(self) -> bool:
        wording = self._wording
        rest = [
            clause
            for clause in self._clauses
            if not (wording.courtesy.fullmatch(clause) or wording.yes_or_no.fullmatch(clause))
        ]
        answers = (wording.presence.fullmatch(each) or self._known.supports(each) for each in rest)
        return bool(rest) and all(answers) and isinstance(self.verdict(), Sentence)

    def _objection(self) -> Reason | None:
        if self._wording.machinery.search(self._words) and not self._repeats_a_fact(self._words):
            return "machinery"
        if self._announces_pending():
            return "pending"
        if not self._jobs:
            return None
        if self._invents_figure():
            return "figure"
        if self._answers_for_a_job() or any(map(self._states_outcome, self._statements())):
            return "outcome"
        return "pending" if any(map(self._hints_at_delay, self._statements())) else None

    def _statements(self) -> list[str]:
        """The clauses that are neither a question nor subject to an opening "if"."""
        if self._wording.supposition.match(self._words):
            return []
        return self._clauses[:-1] if self._asks else self._clauses

    def _announces_pending(self) -> bool:
        """In so many words, so that it is never true of the world."""
        wording, statements = self._wording, self._statements()
        if not self._jobs and wording.condition.search(self._words):
            return False
        whole = " ".join(statements)
        if wording.waiting.search(whole) and not self._repeats_a_fact(whole):
            return True
        return any(
            wording.work.search(clause)
            and wording.unfinished.search(clause)
            and not wording.addressed.search(clause)
            and not self._repeats_a_fact(clause)
            for clause in statements
        )

    def _hints_at_delay(self, clause: str) -> bool:
        wording = self._wording
        said = wording.delay.search(clause) or wording.unfinished.search(clause)
        if not (said or self._hints_at_the_job(clause)):
            return False
        if wording.addressed.search(clause) or wording.promise.search(clause):
            return False
        if wording.presence.fullmatch(clause) or self._repeats_a_fact(clause):
            return False
        return not self._is_about_another_matter(clause)

    def _hints_at_the_job(self, clause: str) -> bool:
        """ "The system is slow" and "It is a bit slow" do. "Trains are slow" has its own topic."""
        wording = self._wording
        if not wording.hint.search(clause):
            return False
        if wording.work.search(clause):
            return True
        topic = content(clause, self._language)
        for pattern in (wording.hint, wording.vague):
            topic -= content(" ".join(pattern.findall(clause)), self._language)
        return stems(topic) <= self._matter()

    def _is_about_another_matter(self, claim: str) -> bool:
        """ "Your payment is still pending" is a fact about the world during a job on a card."""
        wording = self._wording
        if wording.work.search(claim) or self._is_about_a_job(claim):
            return False
        subject = wording.possession.match(claim)
        return bool(subject) and bool(wording.status.search(claim))

    def _repeats_a_fact(self, words: str) -> bool:
        """ "Your blood test results are pending" is about the world, if a result said so."""
        about = self._wording.unfinished.sub("", self._wording.work.sub("", words))
        return bool(content(about, self._language)) and self._known.supports(words)

    def _invents_figure(self) -> bool:
        stated = figures.stated(self._sentence, self._language)
        for clause in self._clauses if stated else ():
            for delay in self._wording.promise.findall(clause):
                stated -= figures.stated(delay, self._language)
        return not self._known.has_figures(stated)

    def _answers_for_a_job(self) -> bool:
        """A bare "Yes, it is" states an outcome if that is what the caller has just asked."""
        bare = self._wording.yes_or_no.fullmatch(self._words)
        return bool(bare) and self._is_about_a_job(words_of(self._turn))

    def _states_outcome(self, clause: str) -> bool:
        wording = self._wording
        claim = wording.unasserted.split(clause, maxsplit=1)[0].strip()
        if not claim or wording.courtesy.fullmatch(claim):
            return False
        status = wording.status.search(claim) or wording.unfinished.search(claim)
        if wording.done.search(claim):
            return not self._known.supports(claim)
        if status and wording.pronoun.search(claim):
            return not self._repeats_in_detail(claim)
        if wording.promise.search(claim) or not wording.assertion.search(claim):
            return False
        if self._is_about_a_job(claim):
            return not self._known.supports(claim)
        # A job's words cannot list all that it touches, so what nobody has spoken of counts too.
        if wording.unfinished.search(claim) and wording.possession.match(claim):
            return False
        if not (wording.status.search(claim) or wording.possession.match(claim)):
            return False
        subject = content(wording.status.split(claim, maxsplit=1)[0], self._language)
        return not (wording.addressed.search(claim) or self._known.mentions(subject))

    def _repeats_in_detail(self, claim: str) -> bool:
        """ "It" may be anything, so only a detail shows that an earlier result is meant."""
        detail = figures.stated(claim, self._language) or len(content(claim, self._language)) > 2
        return bool(detail) and self._known.supports(claim)

    def _is_about_a_job(self, claim: str) -> bool:
        return bool(self._matter() & stems(content(claim, self._language)))

    def _matter(self) -> set[str]:
        return stems(content(words_of(" ".join(self._jobs)), self._language))

    def _stalling(self) -> Stalling | None:
        wording = self._wording
        if self._asks and not re.search(r"\b(hold|wait|moment|second)\b", self._words):
            return None
        rest = [clause for clause in self._clauses if not wording.courtesy.fullmatch(clause)]
        if not rest:
            return Stalling(self._sentence, promises_work=False)
        promises = [index for index, clause in enumerate(rest) if wording.promise.search(clause)]
        if not promises or any(map(wording.condition.search, rest)):
            return None
        if any(map(self._has_substance, rest[promises[-1] + 1 :])):
            return None
        return Stalling(self._sentence)

    def _has_substance(self, clause: str) -> bool:
        wording = self._wording
        claim = wording.unasserted.split(clause, maxsplit=1)[0]
        if self._asks or wording.assertion.search(claim) or wording.pronoun.search(claim):
            return True
        return bool(figures.stated(claim, self._language)) or self._known.supports(clause)
