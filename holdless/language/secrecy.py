"""The words that show a number to be secret, or not. `data/en/secrecy.toml` explains each list."""

import re
from collections.abc import Iterable
from functools import lru_cache

from holdless.language.conventions import either, entries, unaccented
from holdless.language.dictated import Span
from holdless.language.folders import CODES, Language, built_in, language_for

_BEFORE = 48


class Secrecy:
    def __init__(self, languages: Iterable[Language]) -> None:
        self._tables = [language.table("secrecy") for language in languages]
        self._codes = self._pattern("codes")
        self._cards = self._pattern("cards")
        self._parts = self._pattern("parts")
        self._quantities = self._pattern("quantities")
        self._ending = self._pattern("endings", r"\W*$")
        self._spending = self._pattern("spending", r"(?:[ '][^\W\d]+){0,3} ?$")
        self._copula = self._pattern("copulas", r"[\s:,]*")

    def code_names(self, text: str) -> list[Span]:
        return [match.span() for match in self._codes.finditer(unaccented(text))]

    def names_a_card(self, text: str) -> bool:
        return bool(self._cards.search(unaccented(text)))

    def names_a_part(self, text: str) -> bool:
        return bool(self._parts.search(unaccented(text)))

    def names_a_quantity(self, text: str) -> bool:
        return bool(self._quantities.search(unaccented(text)))

    def is_an_ending(self, text: str, start: int) -> bool:
        return bool(self._ending.search(unaccented(text[max(0, start - _BEFORE) : start])))

    def is_spent(self, text: str, start: int) -> bool:
        """Whether the number at `start` is the object of a verb such as "pay" or "make it"."""
        verb = self._spending.search(unaccented(text[max(0, start - _BEFORE) : start]))
        return bool(verb) and not self.code_names(verb[0] if verb else "")

    def after_copula(self, text: str, start: int, within: int) -> int | None:
        """Where the value begins in "… is VALUE", if the verb comes soon enough after `start`."""
        copula = self._copula.search(unaccented(text), start)
        return copula.end() if copula and copula.start() - start <= within else None

    def _pattern(self, key: str, then: str = "") -> re.Pattern[str]:
        listed = either(entry for table in self._tables for entry in entries(table.get(key, "")))
        return re.compile(rf"(?<![^\W_]){listed}(?![^\W\d_]){then}", re.IGNORECASE)


def secrecy_for(tag: str) -> Secrecy:
    return _of(language_for(tag))


@lru_cache(maxsize=64)
def _of(language: Language) -> Secrecy:
    """A caller may speak another language than the line does."""
    return Secrecy(dict.fromkeys([language, *map(built_in, CODES)]))


def go_on(tag: str) -> str:
    """What is said between the groups of a long secret."""
    return str((built_in("en").table("secrecy") | language_for(tag).table("secrecy"))["go_on"])
