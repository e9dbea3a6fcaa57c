"""The words by which a request is taken apart. `data/en/cues.toml` says what each is for."""

import re
from functools import lru_cache

from holdless.language.folders import Language, built_in, language_for


class Cues:
    """Its patterns match the text that `words` gives. One that a language lacks matches nothing."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._table = language.table("cues")
        self.joint = language.listed("cues", "joint", accents=True)
        self.between = language.listed("cues", "between", accents=True)
        self.restart = language.listed("cues", "restart", accents=True)
        self.opener = language.listed("cues", "opener", accents=True)
        self.titles = language.listed("sentences", "titles")
        self.preamble = self._pattern("preamble", "^({}( |$))+")
        self.politeness = self._pattern("politeness", "^({}( |$))*")
        self.introduction = self._pattern("introduction")
        self.refusal = self._pattern("refusal")
        self.denial = self._pattern("denial", r"\b{} (?P<word>\w+)")
        self.event = self._pattern("event")
        self.asking = self._pattern("asking")
        self.back_reference = self._pattern("back_reference")
        self.pronoun = self._pattern("pronoun")
        self.reversal = self._pattern("reversal")
        self.origin = self._pattern("origin")
        self.destination = self._pattern("destination")
        self.follow_up = self._pattern("follow_up")
        self.whole_request = self._pattern("whole_request")
        self.connect = self._pattern("connect")
        self.somebody = self._pattern("somebody")
        self.first = self._pattern("first")
        self.second = self._pattern("second")
        self.both = self._pattern("both")
        self.neither = self._pattern("neither")
        english = built_in("en")
        self.alternative: str = (english.table("runs") | language.table("runs"))["or"]
        usual = english.table("cues")
        self.elsewhere = _sentences(self._table.get("elsewhere") or usual["elsewhere"])
        own, talk = self._table.get("small_talk", {}), usual["small_talk"]
        self.small_talk = {kind: _sentences(own.get(kind) or talk[kind]) for kind in talk}

    def words(self, text: str) -> str:
        """The folded words, one space apart."""
        return " ".join(self.language.words(text, accents=True))

    def root(self, verb: str) -> str:
        """The same for `lose` and `lost`."""
        return self.language.stem(dict(self._table.get("irregular", ())).get(verb, verb))

    def _pattern(self, key: str, frame: str = r"\b{}\b") -> re.Pattern[str]:
        written = re.sub(r"\w*[^\W\x00-\x7f]\w*", self._folded, self._table.get(key, ""))
        choices = "|".join(filter(None, map(str.strip, re.split(r",\s|\n", written))))
        return re.compile(frame.format(f"(?:{choices or '(?!)'})"))

    def _folded(self, word: re.Match[str]) -> str:
        return self.words(word[0])


def cues_for(language: str) -> Cues:
    return _cues(language_for(language))


_cues = lru_cache(maxsize=64)(Cues)


def _sentences(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[|\n]", text))))
