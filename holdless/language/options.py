"""The answers that a question offers, as a caller would give them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from holdless.language.conventions import either, entries
from holdless.language.folders import Language, language_for
from holdless.language.text import related

Option = tuple[str, ...]
"""Its name, and then any others that it goes by."""

_LONGEST_QUESTION = 300
_MOST_WORDS = 4


@lru_cache(maxsize=256)
def options_in(question: str, tag: str) -> tuple[Option, ...]:
    """Of "Shall I move your booking, or cancel it?", "move my booking" and "cancel it"."""
    language = language_for(tag)
    table = language.table("hearing")
    if not all(key in table for key in ("before_options", "between_options", "own_words")):
        return ()
    listing = question[-_LONGEST_QUESTION:].rpartition(":")[2].strip(" ?")
    head, *last = re.split(rf",? {either(entries(table['between_options']))} ", listing)
    if not last or any(map(str.isdigit, listing)):
        return ()
    first, *others = head.split(", ") + last
    led = re.fullmatch(rf"(?i).*?\b{either(entries(table['before_options']))}\b(.*)", first)
    if led or ":" in question:
        first = led[1] if led else first
    else:  # It is the question itself if options follow it, and else it ends in one.
        first = "" if others[1:] else first.rpartition(" ")[2]
    own = table["own_words"]
    said = ([own.get(word, word) for word in each.split()] for each in (first, *others))
    return tuple((_briefly(words, language),) for words in said if words)


def names_one(text: str, options: Sequence[Option], tag: str) -> bool:
    """Whether the text has a word that only one of the options has."""
    language = language_for(tag)
    said = language.subject(text)
    owned = [related(said, language.subject(" ".join(each))) for each in options]
    whole = (language.words(each[0]) for each in options)
    return language.words(text) in whole or any(
        sum(stem in each for each in owned) == 1 for stem in said
    )


def _briefly(words: list[str], language: Language) -> str:
    """Without its article. A long one is cut after its verb's object."""
    if words[1:] and words[0].lower() in language.listed("hearing", "determiners"):
        words = words[1:]
    if len(words) <= _MOST_WORDS:
        return " ".join(words)
    ends = [at for at in range(2, _MOST_WORDS) if language.subject(words[at])]
    return " ".join(words[: ends[0] + 1 if ends else _MOST_WORDS + 1])
