"""What a turn says once its courtesies and its turns of phrase are set aside."""

import re

from holdless.language.clauses import after, split_clauses
from holdless.language.cues import Cues
from holdless.language.numbers import with_digits
from holdless.language.text import related
from subagents.grounding.surroundings import GAP

_CAPITALISED = re.compile(r"(?<=[^.!?\s] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")


def residue(text: str, cues: Cues, besides: str = "") -> list[str]:
    """The stems of its words of substance, less those that `besides` has too."""
    words = " ".join(each.words for each in split_clauses(text, cues))
    for cue in (cues.change, cues.repair, cues.wish, cues.hedges):
        words = cue.sub(" ", words)
    stems = cues.language.subject(with_digits(words, cues.language.code, lone_one=True))
    known = related(stems, cues.language.subject(besides))
    return [each for each in stems if each not in known]


def proper_names(text: str, cues: Cues, besides: str = "") -> list[str]:
    """Runs of words with a capital in mid-sentence, less an "'s": Luna, in "for Luna's visit"."""
    names = dict.fromkeys(_CAPITALISED.findall(text))
    return [name for name in names if residue(name, cues, besides)]


def unframed(text: str, cues: Cues) -> str:
    """The value in "Oh, it's for Lisbon, please". "The Hague" keeps its article."""
    clauses = [each for each in split_clauses(text.replace(GAP, ""), cues) if each.gist]
    while len(clauses) > 1 and _only_hedges(clauses[-1].text, cues):
        clauses.pop()
    said = " ".join(each.text if at else each.gist for at, each in enumerate(clauses))
    tokens = after(cues.frame, said.split(), cues)
    common = cues.language.listed("words", "common")
    while len(tokens) > 1 and cues.words(tokens[0]) in common and tokens[1].islower():
        tokens.pop(0)
    while len(tokens) > 1 and cues.words(tokens[-1]) in common and not tokens[-1].isupper():
        tokens.pop()
    return " ".join(tokens).strip(" .,!?;")


def _only_hedges(text: str, cues: Cues) -> bool:
    return bool(cues.hedges.search(cues.words(text))) and not residue(text, cues)
