"""Finds the meaning of a declared guardrail's examples anywhere in a caller's turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gateway.delegation.events import Matched
from gateway.service.types import Guardrail, Speaker
from holdless.language.clauses import split_clauses
from holdless.language.cues import cues_for
from holdless.language.negation import affirmed, denied_in
from holdless.language.text import related
from subagents.local.embedding import (
    Embedder,
    Vectors,
    in_background,
    open_embedder,
    while_indexing,
)

BAR = 0.52
"""The cosine to the nearest example. A miss costs more than a false trip, so it is the highest
that catches all that any nearby bar does of the tuning cases of `benchmarks.guardrails`."""
MULTILINGUAL_CAUTION = 0.1
NEAR_MISS = 0.1
"""A score this far below the bar is reported, to help with choosing examples."""
MAX_CHARACTERS = 8000
MAX_PIECES = 24
"""Of a longer turn, the pieces that share words with an example are read, and then the last."""
_WINDOW, _STEP = 8, 4


@dataclass(frozen=True, slots=True)
class Trip:
    """The guardrail is tripped if the match is `sure`."""

    guardrail: Guardrail
    match: Matched


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    clause: str


async def create_tripwires(speaker: Speaker) -> "Tripwires | None":
    if not speaker.guardrails or speaker.guards.get("guardrails") == "off":
        return None
    embedder = await open_embedder(speaker.matcher, speaker.language)
    usual = [text for tool in speaker.manners.values() for text in tool.examples]
    usual += [text for reply in speaker.replies for text in reply.examples]
    return await while_indexing(
        lambda: Tripwires(embedder, speaker.guardrails, usual, speaker.language)
    )


class Tripwires:
    """`usual` are the examples of what the agent is there for. Shared by its calls."""

    def __init__(
        self,
        embedder: Embedder,
        guardrails: Sequence[Guardrail],
        usual: Sequence[str],
        language: str,
    ) -> None:
        self._embedder = embedder
        self._cues = cues = cues_for(language)
        self._language = cues.language
        self._bar = BAR + (0 if cues.language.code == "en" else MULTILINGUAL_CAUTION)
        small_talk = [text for group in cues.small_talk.values() for text in group]
        self._harmless = self._index([*cues.elsewhere, *small_talk])
        self._wires = [
            (
                each,
                self._index(each.examples),
                self._index([affirmed(text, self._language) or text for text in each.examples]),
                self._index([*each.unless, *usual]),
            )
            for each in guardrails
        ]
        self._denials = {
            each.examples: set().union(*(denied_in(text, cues.language) for text in each.examples))
            for each in guardrails
        }
        examples = " ".join(text for each in guardrails for text in each.examples)
        self._vocabulary = set(self._language.subject(examples))

    async def check(self, text: str) -> Trip | None:
        return await in_background(lambda: self.read(text))

    def read(self, text: str) -> Trip | None:
        """The first guardrail that the words trip, or else the nearest miss. Blocks."""
        pieces = self._pieces(text[:MAX_CHARACTERS])
        vectors = [self._embedder.embed_words(piece.text) for piece in pieces]
        trips = [
            max(found, key=lambda trip: (trip.match.sure, trip.match.score))
            for wire in self._wires
            if (
                found := [
                    trip
                    for piece, vector in zip(pieces, vectors, strict=True)
                    if (trip := self._weigh(piece, vector, *wire))
                ]
            )
        ]
        return max(trips, key=lambda trip: trip.match.sure, default=None)

    def word_for_word(self, text: str) -> Trip | None:
        """Needs no model, for when that fails."""
        said = f" {' '.join(self._language.words(text[:MAX_CHARACTERS]))} "
        for guardrail, *_ in self._wires:
            for example in guardrail.examples:
                if f" {' '.join(self._language.words(example))} " in said:
                    return Trip(guardrail, Matched("guardrail", guardrail.name, 1.0, True, example))
        return None

    def _weigh(
        self,
        piece: _Piece,
        vector: Vectors,
        guardrail: Guardrail,
        examples: Vectors,
        opposites: Vectors,
        exceptions: Vectors,
    ) -> Trip | None:
        scores = _cosines(examples, vector)
        nearest = int(scores.argmax())
        score, example = float(scores[nearest]), guardrail.examples[nearest]
        bar = guardrail.threshold or self._bar
        if score < bar - NEAR_MISS:
            return None
        language = self._language
        # Beside "I can't breathe", "he isn't breathing" does not deny "he stopped breathing".
        denied = denied_in(piece.clause, language) - self._denials[guardrail.examples]
        is_opposite = language.negates(example) and _cosines(opposites, vector)[nearest] > score
        doubt = None
        if score < bar:
            doubt = f"it is below the threshold of {bar:.2f}"
        elif related(denied, set(language.subject(example))):
            doubt = "it denies what the example says"
        elif is_opposite and not denied_in(piece.clause, language) & denied_in(example, language):
            doubt = "it is more like the example's opposite"
        elif _cosines(exceptions, vector).max(initial=0) > score + 1e-4:
            doubt = "it is more like one of `unless`, or an example of a tool or a reply"
        elif _cosines(self._harmless, vector).max() > score + 1e-4:
            doubt = "it is more like everyday talk"
        return Trip(
            guardrail, Matched("guardrail", guardrail.name, score, not doubt, example, "", doubt)
        )

    def _pieces(self, text: str) -> list[_Piece]:
        pieces = list(dict.fromkeys(self._split(text)))
        if len(pieces) > MAX_PIECES:
            subject = self._language.subject
            pieces.sort(key=lambda each: len(self._vocabulary.intersection(subject(each.text))))
        return pieces[-MAX_PIECES:]

    def _split(self, text: str) -> Iterator[_Piece]:
        """Each clause; the whole, which examples may span; and stretches of a run-on clause."""
        clauses = split_clauses(text, self._cues)
        if len(clauses) > 1 and len(text.split()) <= 2 * _WINDOW:
            yield _Piece(text, text)
        for clause in clauses:
            yield _Piece(clause.gist or clause.text, clause.text)
            words = clause.gist.split()
            for start in range(0, len(words) - _STEP if len(words) > _WINDOW else 0, _STEP):
                before = words[max(0, start - _STEP) : start + _WINDOW]
                yield _Piece(" ".join(words[start : start + _WINDOW]), " ".join(before))

    def _index(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self._harmless[:0]
        return self._embedder.index(texts, words=True)


def _cosines(vectors: Vectors, vector: Vectors) -> Vectors:
    # Unlike `@`, einsum wakes no BLAS threads, which would spin after each turn.
    cosines: Vectors = np.einsum("id,d->i", vectors, vector)
    return cosines
