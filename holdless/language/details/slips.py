"""What a spelling may have been, before a recogniser lost, added or mistook one letter."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase

from holdless.language.conventions import SHARED
from holdless.language.folders import Language, language_for

_LENGTHS = range(2, 16)


def familiarity(word: str, tag: str) -> float:
    """Near 1 for the commonest names, a third for the rarest that are listed, and else 0."""
    rank = _ranks(language_for(tag)).get(word)
    return 0.0 if rank is None else 1.15 - math.log10(rank + 10) / 5.4


def names_near(words: Iterable[str], tag: str) -> list[str]:
    """The listed names that are one slip at most from any of the words."""
    ranks = _ranks(language_for(tag))
    near = (each for word in words if len(word) in _LENGTHS for each in _one_slip_from(word))
    return list(dict.fromkeys(each for each in near if each in ranks))


def with_a_like_letter(spelling: str) -> list[str]:
    """Each way in which one letter was taken for its like, the likeliest first."""
    return [
        spelling[:at] + pair.replace(letter, "") + spelling[at + 1 :]
        for pair in (*SHARED["alike_letters"], *SHARED["near_letters"])
        for at, letter in enumerate(spelling)
        if letter in pair
    ]


def is_a_slip(word: str, heard: Iterable[str]) -> bool:
    """Whether a hearing has the word's letters, or would have but for one taken for its like."""
    return any(word == each or word in with_a_like_letter(each) for each in heard)


def _one_slip_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        for letter in ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]


@lru_cache(maxsize=8)
def _ranks(language: Language) -> dict[str, int]:
    """`names.txt` has given names and then family names, each with the commonest first."""
    file = language.file("names.txt")
    ranks: dict[str, int] = {}
    for paragraph in file.read_text("utf-8").split("\n\n") if file else ():
        for rank, name in enumerate(paragraph.split()):
            ranks[name] = min(rank, ranks.get(name, rank))
    return ranks
