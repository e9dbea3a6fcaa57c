"""The words by which a request is taken apart. `data/en/cues.toml` says what each is for."""

import re
from functools import lru_cache

from holdless.language.folders import Language, built_in, language_for

_COUNTED = r"\b(?P<count>[0-9]{{1,3}}|a) {}\b"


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
        self.surname = self._pattern("surname")
        self.naming = self._pattern("naming")
        self.on_behalf = self._pattern("on_behalf")
        self.third_person = self._pattern("third_person")
        self.refusal = self._pattern("refusal")
        self.denial = self._pattern("denial", r"\b{} (?P<word>\w+)")
        self.event = self._pattern("event")
        self.asking = self._pattern("asking")
        self.requesting = self._pattern("requesting")
        self.finding_out = self._pattern("finding_out")
        self.pricing = self._pattern("pricing")
        self.asks_after = self._pattern("asks_after")
        self.vague = self._pattern("vague")
        self.inquiry = self._pattern("inquiry")
        self.back_reference = self._pattern("back_reference")
        self.pronoun = self._pattern("pronoun")
        self.another = self._pattern("another")
        self.change = self._pattern("change")
        self.repair = self._pattern("repair")
        self.limits = self._pattern("limits", r"\b{} [0-9]")
        self.replaces = self._pattern("replaces")
        self.besides = self._pattern("besides")
        self.plans = self._pattern("plans")
        self.defers = self._pattern("defers")
        self.finished = self._pattern("finished")
        self.remarking = self._pattern("remarking")
        self.own = self._pattern("own")
        self.hedges = self._pattern("hedges")
        self.wish = self._pattern("wish")
        self.recounts = self._pattern("recounts")
        self.intends = self._pattern("intends")
        self.people = language.listed("cues", "people")
        self.measures = language.listed("cues", "measures")
        self.days_long = self._pattern("days_long", _COUNTED)
        self.weeks_long = self._pattern("weeks_long", _COUNTED)
        self.streets = language.listed("cues", "streets")
        self.unsure = self._pattern("unsure")
        self.alone = self._pattern("alone")
        self.zero = self._pattern("zero")
        self.pointing = self._pattern("pointing")
        self.uncounted = self._pattern("uncounted")
        self.pair = self._pattern("pair")
        self.somebody_else = self._pattern("somebody_else")
        self.relays = self._pattern("relays", "^.*?\\b{}( |\\b)")
        self.frame = self._pattern("frame", "^({}( |$))+")
        self.reversal = self._pattern("reversal")
        self.origin = self._pattern("origin")
        self.destination = self._pattern("destination")
        self.begins = self._pattern("begins")
        self.ends = self._pattern("ends")
        self.same_day = self._pattern("same_day")
        self.next_day = self._pattern("next_day")
        self.go_ahead = self._pattern("go_ahead")
        self.hourly = self._pattern("hourly")
        self.in_exchange = self._pattern("in_exchange")
        self.in_its_place = self._pattern("in_its_place")
        self.occasion = self._pattern("occasion")
        self.same_time = self._pattern("same_time")
        self.article = self._pattern("article", r"\b{} (?=(?P<noun>\w+( \w+)?))")
        self.definite = self._pattern("definite")
        self.possessive = self._pattern("possessive")
        self.determiner = self._pattern("determiner")
        self.echo = self._pattern("echo")
        self.concerning = self._pattern("concerning", "^.*?\\b{} ")
        self.existing = self._pattern("existing")
        self.follow_up = self._pattern("follow_up")
        self.whole_request = self._pattern("whole_request")
        self.connect = self._pattern("connect")
        self.somebody = self._pattern("somebody")
        self.first = self._pattern("first")
        self.second = self._pattern("second")
        self.third = self._pattern("third")
        self.last = self._pattern("last")
        self.both = self._pattern("both")
        self.neither = self._pattern("neither")
        english = built_in("en")
        self.alternative: str = (english.table("runs") | language.table("runs"))["or"]
        usual = english.table("cues")
        self.elsewhere = _sentences(self._table.get("elsewhere") or usual["elsewhere"])
        self.small_talk = self._groups("small_talk")
        self.actions = self._groups("actions")

    def words(self, text: str) -> str:
        """The folded words, one space apart."""
        return " ".join(self.language.words(text, accents=True))

    def root(self, verb: str) -> str:
        """The same for `lose` and `lost`."""
        return self.language.stem(dict(self._table.get("irregular", ())).get(verb, verb))

    def _groups(self, key: str) -> dict[str, tuple[str, ...]]:
        own, usual = self._table.get(key, {}), built_in("en").table("cues")[key]
        return {kind: _sentences(own.get(kind) or usual[kind]) for kind in usual}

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
