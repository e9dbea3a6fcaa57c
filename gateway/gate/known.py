"""What the instructions, the caller and the results so far give the front the right to say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from gateway.gate import figures
from gateway.gate.types import Situation
from gateway.gate.wording import wording_for
from gateway.gate.wording.types import fold

OLDEST, NEWEST = 4, 96
"""How many known texts count, from each end, so that a long call costs no more than a short one."""
SHORTEST_QUOTE = 5
"""Words. An earlier "It is done" says nothing of the job that is open now."""


@dataclass(frozen=True, slots=True)
class Fact:
    words: frozenset[str]
    negated: bool


@dataclass(frozen=True, slots=True)
class Source:
    figures: frozenset[str]
    facts: tuple[Fact, ...]
    sentences: frozenset[str]


def words_of(text: str) -> str:
    """The folded words, one space apart."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def content(words: str, language: str) -> frozenset[str]:
    """The words that carry meaning, without figures or a plural's `s`."""
    filler = wording_for(language).filler
    return frozenset(
        word.removesuffix("s")
        for word in words.split()
        if word not in filler and not figures.is_figure(word, language)
    )


def stems(words: frozenset[str]) -> set[str]:
    """Rough on purpose: `replace`, `replaced` and `replacement` are one matter."""
    return {re.sub(r"(?<=...)(ments?|ing|ed|[aeio])$", "", word)[:6] for word in words}


class Known:
    def __init__(self, situation: Situation, language: str) -> None:
        texts = situation.known
        if len(texts) > OLDEST + NEWEST:
            texts = texts[:OLDEST] + texts[-NEWEST:]
        self._texts = texts
        self._turn = situation.turn
        self._language = language

    def has_figures(self, stated: set[str]) -> bool:
        missing = set(stated)
        for text in (self._turn, *reversed(self._texts)):
            if not missing:
                break
            missing -= _read(text, self._language).figures
        return not missing

    def quotes(self, words: str) -> bool:
        """Whether a result said exactly this. The instructions may quote what not to say."""
        earlier = (text for text in self._texts[1:] if text != self._turn)
        return len(words.split()) >= SHORTEST_QUOTE and any(
            words in _read(text, self._language).sentences for text in earlier
        )

    def mentions(self, words: frozenset[str]) -> bool:
        return any(words & fact.words for fact in self._facts())

    def supports(self, clause: str) -> bool:
        """Whether one known sentence says the same. A figure in common allows looser wording."""
        wording = wording_for(self._language)
        stated = figures.stated(clause, self._language)
        claim = content(clause, self._language) | stated
        states = (*wording.status.findall(clause), *wording.unfinished.findall(clause))
        essential = content(" ".join(states), self._language) | stated
        spare = len(claim) // (3 if stated else 4)
        negated = bool(wording.negation.search(clause))
        return (bool(stated) or len(claim) > 1) and any(
            fact.negated == negated and essential <= fact.words and len(claim - fact.words) <= spare
            for fact in self._facts()
        )

    def _facts(self) -> Iterator[Fact]:
        for text in reversed(self._texts):
            if text != self._turn:
                yield from _read(text, self._language).facts


@lru_cache(maxsize=1024)
def _read(text: str, language: str) -> Source:
    wording = wording_for(language)
    allowed: set[str] = set()
    facts = []
    sentences = set()
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
        numbers = figures.allowed(sentence, language)
        allowed |= numbers
        words = words_of(sentence)
        if sentence.endswith("?"):
            continue
        sentences.add(words)
        if wording.not_a_fact.search(words):
            continue
        parts = {words, *wording.joint.split(words)}
        facts += [
            Fact(content(part, language) | numbers, bool(wording.negation.search(part)))
            for part in parts
        ]
    return Source(frozenset(allowed), tuple(facts), frozenset(sentences))
