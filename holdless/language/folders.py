"""A language is a folder of data. A service's own folder lies over the built-in one."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import snowballstemmer

from holdless.language.text import Words, fold, words_of

BUILT_IN = Path(__file__).parent / "data"
CODES = tuple(sorted(folder.name for folder in BUILT_IN.iterdir() if folder.is_dir()))
_LONGEST_STEMMED = 40

Table = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Additions:
    """What a service brings for a language."""

    tables: Mapping[str, Table] = field(default_factory=dict, compare=False)
    files: Mapping[str, Path] = field(default_factory=dict, compare=False)
    """Those that are not tables, by name."""
    digest: str = ""
    """Of the files' contents, so that two services may each have a copy."""


class Language:
    """Its `words.toml` says how text is split and which words carry meaning.

    Cache what is built from a language by this object, not by its tag: a service may replace it.
    """

    def __init__(self, code: str, additions: Additions | None = None) -> None:
        self.code = code
        self.additions = additions or Additions()
        self._tables: dict[str, Table] = {}
        self._lists: dict[tuple[str, str, bool], Words] = {}

    def file(self, name: str) -> Path | None:
        return self.additions.files.get(name) or self._built_in_file(name)

    def table(self, name: str) -> Table:
        """The contents of `NAME.toml`, which are empty if the language has no such file."""
        if name not in self._tables:
            path = self._built_in_file(f"{name}.toml")
            table = tomllib.loads(path.read_text("utf-8")) if path else {}
            self._tables[name] = _merged(table, self.additions.tables.get(name, {}))
        return self._tables[name]

    def listed(self, table: str, key: str, *, accents: bool = False) -> Words:
        """A list in a table: one text, with commas or line ends between its expressions."""
        if (table, key, accents) not in self._lists:
            expressions = re.split(r"[,\n]", self.table(table).get(key, ""))
            words = Words(self.words(each, accents=accents) for each in expressions)
            self._lists[table, key, accents] = words
        return self._lists[table, key, accents]

    def words(self, text: str, *, accents: bool = False) -> list[str]:
        """The folded words, with contractions spelled out.

        With `accents`, a word keeps its accent if that tells it from another: `è` from `e`.
        """
        if accents and not text.isascii():
            pieces = self._accented.split(unicodedata.normalize("NFC", text.lower()))
            groups = ([each] if n % 2 else self.words(each) for n, each in enumerate(pieces))
            return [word for group in groups for word in group]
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

    def _built_in_file(self, name: str) -> Path | None:
        path = BUILT_IN / self.code / name
        return path if self.code in CODES and path.is_file() else None

    @cached_property
    def _contractions(self) -> list[tuple[re.Pattern[str], str]]:
        pairs = self.table("words").get("contractions", ())
        return [(re.compile(short), long) for short, long in pairs]

    @cached_property
    def _accented(self) -> re.Pattern[str]:
        words = re.findall(r"\w+", self.table("words").get("accented", "").lower())
        return re.compile(rf"\b({'|'.join(words) or '(?!)'})\b")


class LanguageConflict(Exception):
    """Two services in one process have different files for a language."""


_in_use: dict[str, list[Language]] = {}
_on_trial: ContextVar[Language | None] = ContextVar("language on trial", default=None)


def base_language(tag: str) -> str:
    """`pt` for `pt-BR`."""
    return tag.lower().replace("_", "-").partition("-")[0]


def language_for(tag: str) -> Language:
    """A language with no folder has no words, and text in it is only folded and split."""
    code = base_language(tag)
    if (trial := _on_trial.get()) and trial.code == code:
        return trial
    return next(iter(_in_use.get(code, ())), None) or built_in(code)


@cache
def built_in(code: str) -> Language:
    return Language(code)


@contextmanager
def in_use(languages: Iterable[Language]) -> Iterator[None]:
    """Have `language_for` give a service's languages throughout the process."""
    taken = []
    try:
        for language in languages:
            users = _in_use.setdefault(language.code, [])
            if users and users[0].additions != language.additions:
                raise LanguageConflict(language.code)
            users.append(users[0] if users else language)
            taken.append(users)
        yield
    finally:
        for users in taken:
            users.pop()


@contextmanager
def on_trial(language: Language) -> Iterator[None]:
    """Have `language_for` give a language in this block, unseen by other threads and tasks."""
    token = _on_trial.set(language)
    try:
        yield
    finally:
        _on_trial.reset(token)


def _merged(table: Table, over: Table) -> Table:
    both = (key for key in over if isinstance(table.get(key), dict))
    return table | over | {key: _merged(table[key], over[key]) for key in both}


@lru_cache(maxsize=1 << 16)
def _stem(stemmer: str, word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer(stemmer).stemWord(word))
