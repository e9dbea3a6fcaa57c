"""Takes a turn apart into the clauses that may each ask for something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from holdless.language.cues import Cues

MAX_NAME_WORDS = 3
_MAX_CHARACTERS = 600

_CLAUSE_END = re.compile(r"[.,;:!?…—]['\"”»“)]*$")


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    """As the caller said it."""
    gist: str
    """Without the greeting, name and fillers that open it. Empty if that is all there was."""
    words: str
    """The gist, as cues match it."""


def split_clauses(text: str, cues: Cues) -> list[Clause]:
    parts = ((" ".join(run), " ".join(_gist(run, cues))) for run in _runs(text, cues))
    return [Clause(said, gist, cues.words(gist)) for said, gist in parts]


def asks_for_a_person(text: str, cues: Cues, only: bool = False) -> bool:
    """Whether a turn may ask to be put through. With `only`, it must say little besides.

    A message may well have "I'd like to speak to someone about my bill" in it.
    """
    words = cues.words(text[:_MAX_CHARACTERS])
    asks = cues.connect.search(words)
    if only and asks:
        about = cues.language.subject(cues.somebody.sub("", words[asks.end() :]))
        before = cues.language.subject(
            cues.wish.sub("", cues.change.sub("", words[: asks.start()]))
        )
        return (
            bool(cues.somebody.search(words[asks.end() :])) and len(about) < 2 and len(before) <= 2
        )
    return bool(asks or (cues.somebody.search(words) and len(cues.language.subject(words)) <= 2))


def only_inquires(text: str, cues: Cues) -> bool:
    """As "Must I be at home?" does, and "Can you come on Friday?" does not."""
    words = cues.words(text[:_MAX_CHARACTERS])
    return ("?" in text or bool(cues.asking.match(words))) and not cues.requesting.search(words)


def replaces_the_task(text: str, cues: Cues) -> bool:
    """As "No, I wanted my results" does, and "Sorry, what do I owe?" does not."""
    words = cues.words(text[:_MAX_CHARACTERS])
    return bool(cues.replaces.search(words)) and not cues.besides.search(words)


def _runs(text: str, cues: Cues) -> Iterator[list[str]]:
    run: list[str] = []
    for token in text.split():
        if _starts_clause(cues.words(token).partition(" ")[0], run, cues):
            yield run
            run = []
        run.append(token)
        if _CLAUSE_END.search(token) and not (
            token[-1] == "." and cues.words(token) in cues.titles
        ):
            yield run
            run = []
    if run:
        yield run


def _starts_clause(word: str, run: list[str], cues: Cues) -> bool:
    if word in cues.joint:
        words = cues.words(" ".join(run)).split()
        pairs = cues.between.occur_in(words) and not cues.joint.occur_in(words[1:])
        return bool(_gist(run, cues)) and not pairs
    # The last token is left out, so that "I don't want" keeps the word after it.
    return word in cues.restart and bool(cues.refusal.search(cues.words(" ".join(run[:-1]))))


def _gist(tokens: list[str], cues: Cues) -> list[str]:
    tokens = after(cues.preamble, [token for token in tokens if cues.words(token)], cues)
    named = after(cues.introduction, tokens, cues)
    if len(named) == len(tokens):
        return tokens
    for _ in range(MAX_NAME_WORDS):
        if named and cues.words(named[0]).partition(" ")[0] not in cues.opener:
            named = named[1:]
    return after(cues.preamble, named, cues)


def after(opening: re.Pattern[str], tokens: list[str], cues: Cues) -> list[str]:
    """Drop the tokens that the pattern covers. One token may fold to two words."""
    found = opening.match(cues.words(" ".join(tokens)))
    covered = len(found[0].split()) if found else 0
    while tokens and covered > 0:
        covered -= len(cues.words(tokens[0]).split())
        tokens = tokens[1:]
    return tokens
