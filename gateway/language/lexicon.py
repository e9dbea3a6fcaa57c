"""Word lists that match however the recogniser spells, accents and punctuates."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_APOSTROPHES = str.maketrans("", "", "'’")


def words_of(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_APOSTROPHES))
    bare = "".join(char for char in decomposed if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", bare)


class Words:
    """A set of expressions, given as one comma-separated text."""

    def __init__(self, expressions: str) -> None:
        split = (tuple(words_of(expression)) for expression in expressions.split(","))
        self._expressions = frozenset(filter(None, split))
        self._first_words = frozenset(expression[0] for expression in self._expressions)
        self._longest = max(map(len, self._expressions), default=0)

    def lengths_at(self, words: Sequence[str], start: int) -> list[int]:
        """The lengths of the expressions that begin at `start`, shortest first."""
        if start >= len(words) or words[start] not in self._first_words:
            return []
        return [
            length
            for length in range(1, min(self._longest, len(words) - start) + 1)
            if tuple(words[start : start + length]) in self._expressions
        ]

    def occur_in(self, words: Sequence[str]) -> bool:
        return any(self.lengths_at(words, start) for start in range(len(words)))

    def make_up(self, words: Sequence[str], *padding: "Words") -> bool:
        """Whether the words hold one of these expressions, and otherwise only padding."""
        found_by_end = {0: False}
        for start in range(len(words)):
            if start not in found_by_end:
                continue
            for source in (self, *padding):
                for length in source.lengths_at(words, start):
                    found = found_by_end[start] or source is self
                    found_by_end[start + length] = found or found_by_end.get(start + length, False)
        return found_by_end.get(len(words), False)

    def after(self, words: Sequence[str], *padding: "Words") -> Sequence[str] | None:
        """What follows, if the words open with one of these expressions after any padding."""
        start = 0
        while not (lengths := self.lengths_at(words, start)):
            skipped = [length for each in padding for length in each.lengths_at(words, start)]
            if not skipped:
                return None
            start += max(skipped)
        return words[start + lengths[-1] :]

    def removed_from(self, words: Sequence[str]) -> list[str]:
        kept, start = [], 0
        while start < len(words):
            if lengths := self.lengths_at(words, start):
                start += lengths[-1]
            else:
                kept.append(words[start])
                start += 1
        return kept


@dataclass(frozen=True, slots=True)
class Lexicon:
    filler: Words
    """Adds nothing to a short reply: "well", "please"."""
    politeness: Words
    """Wraps a short request: "could you"."""
    backchannel: Words
    yes: Words
    no: Words
    thanks: Words
    stop: Words
    wait: Words
    cancel: Words
    """Calls a request off, whatever follows: "never mind"."""
    undo: Words
    """Calls a request off only when nothing follows: "cancel", but not "cancel my card"."""
    indifference: Words
    """The part of `undo` that is an answer when a run has asked for a detail."""
    pronoun: Words
    again: Words
    everything: Words
    repeat: Words
    goodbye: Words
    finished: Words
    """As in "that's all": a goodbye, unless a subagent has asked for more."""
    greeting: Words
    nudge: Words
    presence: Words
    """The nudges that ask whether anyone is on the line."""
    offer: Words
    """The agent's "anything else?", which asks for nothing in particular."""
    negative: Words
    correction: Words
    """Surely replaces something said before."""
    second_thought: Words
    """May open a correction, or just as well another matter."""
    addition: Words
    question: Words
    """Opens a question that asks for a fact."""
    proposal: Words
    """Opens what looks like a question and may be an answer: "what about", "when I"."""
    request: Words
    common: Words
    """Says nothing of what a request is about."""
