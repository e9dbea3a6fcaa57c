"""The one way to fold and split text, so that words match however a recogniser wrote them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
# `\w` leaves out the vowel signs of Indic scripts, which are part of their words.
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])+")


def fold(text: str) -> str:
    """Lower case, with no accents and a plain apostrophe."""
    text = text.casefold()
    if text.isascii():
        return text
    bare = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return unicodedata.normalize("NFC", bare)


def words_of(text: str) -> list[str]:
    """The folded words. `Language.words` also spells out a language's contractions."""
    return _WORD.findall(fold(text))


def related(stems: Iterable[str], others: Collection[str]) -> set[str]:
    """Those of the stems that are among the others, or are derived like `payment` from `pay`."""

    def derives(root: str, word: str) -> bool:
        return word.startswith(root) and (len(root) > 4 or 2 < len(root) < len(word) - 2)

    return {a for a in stems if any(a == b or derives(a, b) or derives(b, a) for b in others)}


class Words:
    """A set of expressions, each of one or more words."""

    def __init__(self, expressions: Iterable[Sequence[str]]) -> None:
        self._expressions = frozenset(tuple(words) for words in expressions if words)
        self._first_words = frozenset(expression[0] for expression in self._expressions)
        self._longest = max(map(len, self._expressions), default=0)

    def __bool__(self) -> bool:
        return bool(self._expressions)

    def __contains__(self, word: str) -> bool:
        return (word,) in self._expressions

    def length_at(self, words: Sequence[str], start: int) -> int:
        """The length of the longest expression that begins at `start`, or 0."""
        if start >= len(words) or words[start] not in self._first_words:
            return 0
        lengths = range(min(self._longest, len(words) - start), 0, -1)
        return next((n for n in lengths if tuple(words[start : start + n]) in self._expressions), 0)

    def end(self, words: Sequence[str]) -> bool:
        return any(tuple(words[-n:]) in self._expressions for n in range(1, self._longest + 1))

    def occur_in(self, words: Sequence[str]) -> bool:
        return any(self.length_at(words, start) for start in range(len(words)))

    def removed_from(self, words: Sequence[str]) -> list[str]:
        kept, start = [], 0
        while start < len(words):
            length = self.length_at(words, start)
            if not length:
                kept.append(words[start])
            start += length or 1
        return kept
