"""Takes a turn apart into the clauses that may each ask for something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gateway.front.matcher.cues import Cues
from gateway.gate.known import words_of

MAX_NAME_WORDS = 3

_BETWEEN = frozenset({"between", "entre", "tra", "fra"})
_CLAUSE_END = re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)[.,;:!?…—]['\"”)]*$")


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    """As the caller said it."""
    gist: str
    """Without the greeting, name and fillers that open it. Empty if that is all there was."""

    @property
    def words(self) -> str:
        return words_of(self.gist)


def split_clauses(text: str, cues: Cues) -> list[Clause]:
    return [Clause(" ".join(run), " ".join(_gist(run, cues))) for run in _runs(text, cues)]


def _runs(text: str, cues: Cues) -> Iterator[list[str]]:
    run: list[str] = []
    for token in text.split():
        if _starts_clause(words_of(token).partition(" ")[0], run, cues):
            yield run
            run = []
        run.append(token)
        if _CLAUSE_END.search(token):
            yield run
            run = []
    if run:
        yield run


def _starts_clause(word: str, run: list[str], cues: Cues) -> bool:
    if word in cues.joint:
        words = words_of(" ".join(run)).split()
        pairs = _BETWEEN.intersection(words) and not cues.joint.intersection(words[1:])
        return bool(_gist(run, cues)) and not pairs
    # The last token is left out, so that "I don't want" keeps the word after it.
    return word in cues.restart and bool(cues.refusal.search(words_of(" ".join(run[:-1]))))


def _gist(tokens: list[str], cues: Cues) -> list[str]:
    tokens = _after(cues.preamble, [token for token in tokens if words_of(token)])
    named = _after(cues.introduction, tokens)
    if len(named) == len(tokens):
        return tokens
    for _ in range(MAX_NAME_WORDS):
        if named and words_of(named[0]).partition(" ")[0] not in cues.opener:
            named = named[1:]
    return _after(cues.preamble, named)


def _after(opening: re.Pattern[str], tokens: list[str]) -> list[str]:
    """Drop the tokens that the pattern covers. One token may fold to two words."""
    found = opening.match(words_of(" ".join(tokens)))
    covered = len(found[0].split()) if found else 0
    while tokens and covered > 0:
        covered -= len(words_of(tokens[0]).split())
        tokens = tokens[1:]
    return tokens
