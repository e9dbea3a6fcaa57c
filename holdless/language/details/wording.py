"""A language's words for details, as the readers use them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from holdless.language.conventions import Conventions, conventions_for, entries, unaccented
from holdless.language.details.types import Doubt
from holdless.language.figures.shapes import compiled
from holdless.language.text import fold


def pattern(shape: str, language: str) -> re.Pattern[str]:
    """For unaccented text. `{name}` is any entry of that list in `details.toml`."""
    return compiled(shape, conventions_for(language))


def has(key: str, text: str, language: str) -> bool:
    return bool(pattern(rf"\b{{{key}}}\b", language).search(unaccented(text)))


@lru_cache(maxsize=512)
def listed(conventions: Conventions, key: str) -> frozenset[str]:
    return frozenset(entries(fold(conventions.details.get(key, ""))))


def is_ordinary(word: str, conventions: Conventions) -> bool:
    """Whether it is one of the words around a value, such as "it's" and "thanks"."""
    return all(each in _ordinary(conventions) for each in conventions.language.words(word))


def without_idioms(text: str, language: str) -> str:
    """Blanks the number words that give no number, as in "one moment". Places stay."""
    for shape in conventions_for(language).details.get("idioms", ()):
        for match in pattern(shape, language).finditer(unaccented(text)):
            start = match.start("start" if "start" in match.re.groupindex else 0)
            text = text[:start] + "~" * (match.end() - start) + text[match.end() :]
    return text


def phrase(key: str, language: str, **values: object) -> str:
    english, own = (conventions_for(tag).details.get("say", {}) for tag in ("en", language))
    return str((english | own)[key].format(**values))


def which(values: Sequence[object], said: Sequence[str], language: str) -> Doubt:
    question = phrase("which", language, first=", ".join(said[:-1]), second=said[-1])
    return Doubt(tuple(values), question)


@lru_cache(maxsize=64)
def _ordinary(conventions: Conventions) -> frozenset[str]:
    common = conventions.language.table("words").get("common", "")
    lists = (conventions.details.get(key, "") for key in ("fillers", "ordinary"))
    return frozenset(conventions.language.words(" ".join([common, *lists])))
