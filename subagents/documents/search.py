"""Finds the passages that answer a question, by meaning and by rare words."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from holdless.language import language_for
from holdless.language.cues import cues_for
from holdless.language.figures import figures_in
from subagents.documents.types import DocumentsTarget, Passage
from subagents.local.embedding import (
    Embedder,
    Vectors,
    in_background,
    open_embedder,
    while_indexing,
)

# Tuned on two folders; see docs/measurements.md.
BAR = 0.37
WORDS_WEIGHT = 0.1
PRICE_WEIGHT = 0.1
"""For a passage with a sum of money, if that is what the question asks for."""
SLACK = 0.1
"""A model that reads the passages can tell a near miss, so it is given those too."""
STANDS_OUT = 0.07
"""A near miss that leads the other passages by this much is more often an answer than not."""
MAX_EXCERPTS = 4
MAX_SPOKEN_CHARACTERS = 240
MAX_QUESTION_CHARACTERS = 1000


async def open_search(target: DocumentsTarget) -> "Search":
    embedder = await open_embedder(target.matcher, target.language)
    return await while_indexing(lambda: Search(embedder, target.passages, target.language))


class Search:
    """A passage scores by its likeness as a whole and at its best, and by words in common."""

    def __init__(self, embedder: Embedder, passages: Sequence[Passage], language: str) -> None:
        self._embedder = embedder
        self._passages = passages
        self._language = language
        wholes = [f"{passage.heading} {passage.text}".strip() for passage in passages]
        parts = [(*passage.sentences, passage.heading or passage.text) for passage in passages]
        self._wholes = embedder.index(wholes)
        self._parts = embedder.index([part for group in parts for part in group])
        self._starts = np.cumsum([0, *map(len, parts[:-1])])
        self._priced = np.array([_has_a_sum(each.text, language) for each in passages], bool)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(wholes):
            for stem in set(language_for(language).subject(text)):
                self._holders[stem].append(number)

    async def find(self, question: str, *, spoken: bool) -> str | None:
        find = self.answer if spoken else self.excerpts
        return await in_background(lambda: find(question))

    def fit(self, question: str, *, strict: bool = False) -> float:
        """The best passage's score. Below `BAR` it is no answer. `strict` lifts no near miss."""
        return float(self._scores(question, strict=strict)[0].max())

    def answer(self, question: str) -> str | None:
        """The best passage, or of a long one the sentences around its best."""
        scores, parts = self._scores(question)
        if scores[best := int(scores.argmax())] < BAR:
            return None
        passage, start = self._passages[best], self._starts[best]
        sentences = passage.sentences
        first = int(parts[start : start + len(sentences)].argmax())
        last = first + 1
        while first and _fits(sentences[first - 1 :]):
            first -= 1
        while last < len(sentences) and _fits(sentences[first : last + 1]):
            last += 1
        # "Yes" to the document's question may be no to the caller's, so both are said.
        echoes = not first and passage.heading.endswith("?") and self._is_yes_or_no(sentences[0])
        return " ".join((passage.heading,) * echoes + sentences[first:last])

    def excerpts(self, question: str) -> str | None:
        """The best few passages, each under its heading."""
        scores, _ = self._scores(question)
        best = [n for n in np.argsort(-scores)[:MAX_EXCERPTS] if scores[n] >= BAR - SLACK]
        found = (self._passages[number] for number in best)
        return "\n\n".join(f"{each.heading}\n{each.text}".strip() for each in found) or None

    def _is_yes_or_no(self, sentence: str) -> bool:
        language = language_for(self._language)
        words = (language.words(language.table("runs").get(key, "")) for key in ("yes", "no"))
        return language.words(sentence)[:1] in words

    def _scores(self, question: str, *, strict: bool = False) -> tuple[Vectors, Vectors]:
        question = question[:MAX_QUESTION_CHARACTERS]
        vector = self._embedder.embed(question)
        # Unlike `@`, einsum wakes no BLAS threads, which would spin after each question.
        wholes, parts = (np.einsum("id,d->i", each, vector) for each in (self._wholes, self._parts))
        likeness = (wholes + np.maximum.reduceat(parts, self._starts)) / 2
        scores = likeness + WORDS_WEIGHT * self._coverage(question)
        return scores + self._lift(question, scores, strict=strict), parts

    def _lift(self, question: str, scores: Vectors, *, strict: bool) -> Vectors:
        """For the passages with a price if one is asked for, or else for one that stands out."""
        cues, lift = cues_for(self._language), np.zeros_like(scores)
        rest, asks_a_price = cues.pricing.subn("", cues.words(question))
        if asks_a_price:
            # The price of a thing that no passage speaks of is not answered by other prices.
            is_known = all(stem in self._holders for stem in cues.language.subject(rest))
            lift[self._priced] = PRICE_WEIGHT * (is_known or scores.max() >= BAR)
        elif "?" in question and len(scores) > 1 and not strict:
            second, best = np.partition(scores, -2)[-2:]
            lift[scores.argmax()] = SLACK * (best < BAR and best - second >= STANDS_OUT)
        return lift

    def _coverage(self, question: str) -> Vectors:
        """The share of the question's words that each passage has. Rare words count for more."""
        held, total = np.zeros(len(self._passages), np.float32), 0.0
        for stem in set(language_for(self._language).subject(question)):
            holders = self._holders.get(stem, [])
            rarity = math.log(1 + len(held) / max(len(holders), 1))
            held[holders] += rarity
            total += rarity
        return held / (total or 1)


def _has_a_sum(text: str, language: str) -> bool:
    return any(each.kind == "money" for each in figures_in(text, language))


def _fits(sentences: Sequence[str]) -> bool:
    return sum(map(len, sentences)) <= MAX_SPOKEN_CHARACTERS
