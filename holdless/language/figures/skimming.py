"""A text with hundreds of figures takes too long to read, so only its likeliest parts are read."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

MOST_NUMERALS = 100
PARTS_READ = 8
_NUMERAL = re.compile(r"\d+")
_PAIR = re.compile(r"(?<!\d)(\d+)\D(?=(\d+))")
_GROUPING = re.compile(r"(?<=\d)[,. \u00a0\u202f'](?=\d{3})")
_BREAK = r"""[,;}\]](?=\s*["{\[])|[.!?]\s(?=\D)|\n|$"""
_PART = re.compile(rf"(?s).{{200,400}}?(?:{_BREAK})|.{{1,400}}\S{{0,20}}")

Clue = str
"""A numeral, or two that stand together, as a day and its month do."""


def is_dense(text: str) -> bool:
    return len(text) > 2 * MOST_NUMERALS and bool(_parts(text))


def likeliest_parts(text: str, facts: Iterable[Sequence[object]]) -> list[str]:
    """The parts of a dense text that have the most numerals in common with the facts."""
    wanted = {clue for fact in facts for spelled in _spellings(fact) for clue in _clues(spelled)}

    def likeness(part: tuple[str, set[Clue]]) -> int:
        return sum(len(clue) ** 2 for clue in wanted & part[1])

    return [part for part, _ in sorted(_parts(text), key=likeness, reverse=True)[:PARTS_READ]]


@lru_cache(maxsize=64)
def _parts(text: str) -> list[tuple[str, set[Clue]]]:
    if len(_NUMERAL.findall(text)) <= MOST_NUMERALS:
        return []
    return [(part, _clues(part) | _clues(_GROUPING.sub("", part))) for part in _PART.findall(text)]


def _clues(text: str) -> set[Clue]:
    numerals = _NUMERAL.findall(text)
    pairs = (" ".join(sorted(each.lstrip("0") for each in pair)) for pair in _PAIR.findall(text))
    return {*numerals, *(each[-4:].lstrip("0") for each in numerals), *pairs}


def _spellings(fact: Sequence[object]) -> Iterable[str]:
    values = [each for each in fact if each is not None and not isinstance(each, bool)]
    yield " ".join(map(str, values))
    for amount in (each for each in values if isinstance(each, Decimal)):
        yield from (f"{amount.normalize():f}", f"{amount - 1:f}")  # It may have been rounded up.
