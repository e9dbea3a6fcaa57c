"""The words around a value, which say what it is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from holdless.language.clauses import Clause, split_clauses
from holdless.language.cues import Cues
from holdless.language.details import Mention

GAP = "~"
"""Stands where words were taken out, so that the numbers on its two sides stay apart."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """Its words are as cues match them."""

    clause: str = ""
    """Empty if the clause is only a greeting: "good morning", "how are you today"."""
    before: str = ""
    """From the clause's beginning."""
    noun: str = ""
    """The word that follows."""
    in_a_story: bool = False
    """The clause tells what has happened, and another is there to ask for something."""


def surroundings(mention: Mention, text: str, cues: Cues) -> Surroundings:
    clauses = _placed_clauses(text, cues)
    word = re.match(r"[ -]([^\W\d_]+)", text[mention.end :]) if mention.end else None
    for start, end, clause in clauses:
        if mention.start < end:
            tells = cues.recounts.search(clause.words) and not cues.wish.search(clause.words)
            before = cues.words(text[start : mention.start])
            if told := list(cues.recounts.finditer(before)):
                tells = tells and not cues.intends.search(before, told[-1].end())
            return Surroundings(
                clause.words,
                before,
                cues.words(word[1]) if word else "",
                bool(tells) and any(each.gist for *_, each in clauses if each is not clause),
            )
    return Surroundings()


def blanked(text: str, mentions: Iterable[Mention]) -> str:
    """The text without the mentions, at its old length."""
    for each in mentions:
        size = each.end - each.start
        text = f"{text[: each.start]}{GAP.ljust(size)[:size]}{text[each.end :]}"
    return text


@lru_cache(maxsize=256)
def _placed_clauses(text: str, cues: Cues) -> list[tuple[int, int, Clause]]:
    placed, end = [], 0
    for clause in split_clauses(text, cues):
        tokens = clause.text.split()
        start = text.index(tokens[0], end)
        for token in tokens:
            end = text.index(token, end) + len(token)
        placed.append((start, end, clause))
    return placed
