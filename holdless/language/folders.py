"""A language is a folder of data."""

import re
import tomllib
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import snowballstemmer

from holdless.language.text import Words, fold, words_of

BUILT_IN = Path(__file__).parent / "data"
_LONGEST_STEMMED = 40


class Language:
    """Its `words.toml` says how text is split and which words carry meaning."""

    def __init__(self, code: str, folder: Path | None) -> None:
        self.code = code
        self._folder = folder
        self._tables: dict[str, dict[str, Any]] = {}
        self._lists: dict[tuple[str, str], Words] = {}

    def file(self, name: str) -> Path | None:
        path = self._folder / name if self._folder else None
        return path if path and path.is_file() else None

    def table(self, name: str) -> dict[str, Any]:
        """The contents of `NAME.toml`, which are empty if the language has no such file."""
        if name not in self._tables:
            path = self.file(f"{name}.toml")
            self._tables[name] = tomllib.loads(path.read_text("utf-8-sig")) if path else {}
        return self._tables[name]

    def listed(self, table: str, key: str) -> Words:
        """A list in a table: one text, with commas or line ends between its expressions."""
        if (table, key) not in self._lists:
            expressions = re.split(r"[,\n]", self.table(table).get(key, ""))
            self._lists[table, key] = Words(map(self.words, expressions))
        return self._lists[table, key]

    def words(self, text: str) -> list[str]:
        """The folded words, with contractions spelled out."""
        text = fold(text)
        for short, long in self._contractions:
            text = short.sub(long, text)
        return words_of(text)

    def stem(self, word: str) -> str:
        stemmer = self.table("words").get("stemmer")
        return _stem(stemmer, word) if stemmer and len(word) <= _LONGEST_STEMMED else word

    def subject(self, text: str) -> list[str]:
        """The stems of the words that say what a text is about, in order."""
        meaningful = self.listed("words", "common").removed_from(self.words(text))
        return [self.stem(word) for word in meaningful]

    def negates(self, text: str) -> bool:
        return self.listed("words", "negation").occur_in(self.words(text))

    @cached_property
    def _contractions(self) -> list[tuple[re.Pattern[str], str]]:
        pairs = self.table("words").get("contractions", ())
        return [(re.compile(short), long) for short, long in pairs]


def base_language(tag: str) -> str:
    """`pt` for `pt-BR`."""
    return tag.lower().replace("_", "-").partition("-")[0]


def language_for(tag: str) -> Language:
    """A language with no folder has no words, and text in it is only folded and split."""
    return _built_in(base_language(tag))


@cache
def _built_in(code: str) -> Language:
    return Language(code, next((each for each in BUILT_IN.iterdir() if each.name == code), None))


@lru_cache(maxsize=1 << 16)
def _stem(stemmer: str, word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer(stemmer).stemWord(word))
