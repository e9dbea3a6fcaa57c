"""The words by which a transcript is judged. `data/en/hearing.toml` says what each list is for."""

from functools import lru_cache, partial

from holdless.language.folders import CODES, Language, built_in, language_for
from holdless.language.text import Words


class WordLists:
    """A language with no lists has empty ones, and its turns end by punctuation and sound."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.words = partial(language.words, accents=True)
        # A recogniser may write in another language than the one that it was given.
        spoken = dict.fromkeys([language, *map(built_in, CODES)])
        self._phantoms = [(each, each.listed("hearing", "phantoms")) for each in spoken]
        self._numbers = [each.listed("hearing", "numbers") for each in spoken]

    def __getattr__(self, name: str) -> Words:
        """Each key of the English file is an attribute."""
        if name not in built_in("en").table("hearing"):
            raise AttributeError(name)
        return self.language.listed("hearing", name, accents=True)

    def is_phantom(self, text: str) -> bool:
        """Whether the whole text is what Whisper is known to write for a noise."""
        return any(not known.removed_from(each.words(text)) for each, known in self._phantoms)

    def is_number_anywhere(self, word: str) -> bool:
        return word[0].isdigit() or any(word in numbers for numbers in self._numbers)


def word_lists(language: str | None) -> WordLists:
    return _lists(language_for(language or "auto"))


_lists = lru_cache(maxsize=64)(WordLists)
