"""The words by which a sentence shows that it is finished, or not, in each language."""

import re
import tomllib
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

_WORD = re.compile(r"\d+(?:[.,:]\d+)*(?:[^\W\d_]+)?|[^\W\d_]+(?:'[^\W\d_]*)?")
_LISTS = files("audio.hearing") / "languages"
LANGUAGES = ("en", "es", "it", "pt")

Entries = frozenset[str]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


@dataclass(frozen=True)
class WordLists:
    """Entries are words or phrases. `languages/en.toml` says what each list is for."""

    whole: Entries
    openers: Entries
    closers: Entries
    greetings: Entries
    introductions: Entries
    open_questions: Entries
    determiners: Entries
    dangling: Entries
    stranded: Entries
    question_words: Entries
    subjects: Entries
    auxiliaries: Entries
    copulas: Entries
    verbs: Entries
    modifiers: Entries
    numbers: Entries
    before_whole_number: Entries
    asks_for_digits: Entries


@cache
def word_lists(language: str | None) -> WordLists:
    """A language with no lists has empty ones, and its turns end by punctuation and sound."""
    lists: dict[str, str] = {}
    if language in LANGUAGES:
        lists = tomllib.loads((_LISTS / f"{language}.toml").read_text("utf-8"))
    return WordLists(
        *(
            frozenset(entry.replace("_", " ") for entry in lists.get(field.name, "").split())
            for field in fields(WordLists)
        )
    )


NUMBER_WORDS = frozenset().union(*(word_lists(language).numbers for language in LANGUAGES))
