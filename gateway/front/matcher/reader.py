"""Works out what a turn asks for: nothing, one thing or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gateway.front.matcher.scores import DOUBT, Guess, Label, Scorer
from holdless.language.clauses import Clause, split_clauses
from holdless.language.cues import cues_for
from holdless.language.text import related
from subagents.local.embedding import Embedder

MAX_CHARACTERS = 1000
MAX_PARTS = 6
"""Clauses that are scored on their own. With the above, this bounds the work for a turn."""
PART_BAR = 0.42
"""A clause out of its context must fit better than a whole turn."""
TOLD_BAR = 0.55
"""One that neither asks nor wishes may only lead up to the request, so it must fit better still."""
MULTILINGUAL_CAUTION = 0.05
"""The multilingual model rates strays higher, so its bar is higher by this much."""


@dataclass(frozen=True, slots=True)
class Part:
    request: str
    guess: Guess


@dataclass(frozen=True, slots=True)
class Reading:
    parts: tuple[Part, ...]
    """One, or several that are sure and have different labels."""
    refused: bool = False
    """The caller said what they do not want, and that is in no part."""
    asks: bool = True
    """There is more than a greeting, a name or a refusal."""


class Reader:
    """Blocks for a few milliseconds a turn."""

    def __init__(
        self, embedder: Embedder, examples: Mapping[Label, Sequence[str]], language: str
    ) -> None:
        self._cues = cues_for(language)
        caution = 0 if self._cues.language.code == "en" else MULTILINGUAL_CAUTION
        self.scorer = Scorer(embedder, examples, caution, self._cues)
        texts = [text for group in examples.values() for text in group]
        self._said_so = {self._cues.words(text) for text in texts}
        self._vocabulary = {
            label: self._stems(" ".join(group))
            for label, group in examples.items()
            if label.kind == "tool"
        }
        self._events = {self._cues.root(word) for text in texts for word in self._reported_in(text)}

    def read(self, text: str) -> Reading:
        clauses = split_clauses(text[:MAX_CHARACTERS], self._cues)
        wanted = self._without_refusals(text, clauses)
        refused = len(wanted) < len(clauses)
        request = _said(wanted) if refused else text.strip()
        gists = [clause for clause in wanted if clause.gist]
        if not gists:
            guess = Guess() if refused else self._pleasantry(clauses)
            return Reading((Part(request, guess),), refused, asks=False)
        whole = self.scorer.guess(_joined(gists))
        parts = self._parts(wanted) if len(gists) > 1 else []
        if len(parts) > 1 and len(meant := [each for each in parts if self._is_meant(each)]) == 1:
            return Reading((Part(request, meant[0].guess),), refused)
        if len(parts) > 1:
            return Reading(tuple(parts), refused)
        is_torn = sum(label.kind == "tool" for label in whole.labels) > 1
        if parts and not whole.tool and (self._is_meant(parts[0]) or not is_torn):
            whole = parts[0].guess
        if not whole.sure or (whole.tool and whole.score < PART_BAR + DOUBT):
            whole = self._second_look(_joined(gists), whole)
        return Reading((Part(request, whole),), refused)

    def _is_meant(self, part: Part) -> bool:
        """ "We're driving in on Friday" is not, before "What's the parking like?"."""
        cues, words = self._cues, self._cues.words(part.request)
        asks = "?" in part.request or cues.wish.search(words) or cues.asking.search(words)
        return bool(asks) or part.guess.score >= TOLD_BAR or cues.language.code != "en"

    def _second_look(self, text: str, guess: Guess) -> Guess:
        """Decide whether words that match nothing surely are worth a clarifying question."""
        if self.scorer.is_off_topic(text):
            return Guess()
        if guess.labels:
            return guess
        said = self._stems(text)
        sharing = [label for label, known in self._vocabulary.items() if related(said, known)]
        return Guess(tuple(sharing)) if len(sharing) <= 2 else guess

    def _stems(self, text: str) -> set[str]:
        stems = self._cues.language.subject(text)
        return {stem for stem in stems if len(stem) > 2 and not stem.isdigit()}

    def _pleasantry(self, clauses: list[Clause]) -> Guess:
        """A name is left out, or "my name is" would pass for "what is your name"."""
        said = _said(
            [
                each
                for each in clauses
                if not self._cues.introduction.search(self._cues.words(each.text))
            ]
        )
        guess = self.scorer.guess(said) if self._cues.words(said) else Guess()
        return Guess() if any(label.kind == "tool" for label in guess.labels) else guess

    def _without_refusals(self, text: str, clauses: list[Clause]) -> list[Clause]:
        """A service may give a refusal as an example: "I don't want this subscription"."""
        if self._cues.words(text) in self._said_so:
            return clauses
        return [clause for clause in clauses if not self._refuses(clause)]

    def _refuses(self, clause: Clause) -> bool:
        words = clause.words
        if self._cues.refusal.search(words):
            return not self._is_like_a_negative_example(clause)
        denied = self._cues.denial.search(words)
        return denied is not None and self._cues.root(denied["word"]) in self._events

    def _is_like_a_negative_example(self, clause: Clause) -> bool:
        about = self._stems(clause.words)
        return any(
            about & self._stems(example)
            for example in self._said_so
            if self._cues.refusal.search(example)
        )

    def _reported_in(self, example: str) -> list[str]:
        """What an example says has happened: `lost` in "I lost my card"."""
        words = self._cues.words(example)
        if "?" in example or self._cues.language.negates(words):
            return []
        return [found[0].split()[-1] for found in self._cues.event.finditer(words)]

    def _parts(self, clauses: list[Clause]) -> list[Part]:
        """Each clause that surely asks for a new thing starts a part, and the rest join one."""
        groups: dict[Label, tuple[Guess, list[Clause]]] = {}
        current: list[Clause] = []
        budget = MAX_PARTS
        for clause in clauses:
            leans = bool(groups) and self._cues.back_reference.search(clause.words)
            if budget and len(clause.words.split()) > 2 and not leans:
                budget -= 1
                guess = self.scorer.guess(clause.gist)
                if self._stands_alone(clause, guess):
                    opening = [] if groups else current
                    current = groups.setdefault(guess.labels[0], (guess, opening))[1]
            current.append(clause)
        return [Part(_said(said), guess) for guess, said in groups.values()]

    def _stands_alone(self, clause: Clause, guess: Guess) -> bool:
        if not guess.sure or guess.score < PART_BAR or guess.labels[0].kind == "talk":
            return False
        return bool(guess.tool) or not self.scorer.is_small_talk(clause.gist)


def _said(clauses: list[Clause]) -> str:
    return " ".join(clause.text for clause in clauses).rstrip(",;: ")


def _joined(clauses: list[Clause]) -> str:
    return " ".join([clauses[0].gist, *(clause.text for clause in clauses[1:])])
