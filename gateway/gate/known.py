"""What the instructions, the caller and the tools so far give the front the right to say.

Sums and differences are not worked out. Of a text with very many numerals only the parts most like
the figure are read, which now and then misses a true date or a rounded amount.
"""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from gateway.gate.types import Situation
from holdless.language import Language, language_for
from holdless.language.figures import Figure, figures_in, unsupported
from holdless.language.sentences import acts_of, named_in

OLDEST, NEWEST = 4, 96
"""How many known texts count, from each end, so that a long call costs no more than a short one."""
MAX_TEXT, MAX_RECORD = 20_000, 1000
"""Characters that count of a known text, and of a tool's record."""
MAX_READ = 8
"""Known sentences that are read closely for one sentence of the front."""

DATA = re.compile(r'\s*(\{|\[\s*[]{["\d])')
_UNFINISHED = re.compile(r"\[[a-z ]+\]")
_STATUS_KEYS = ("status", "state", "result", "outcome", "ok", "success")


class Known:
    def __init__(self, situation: Situation, language: Language, tag: str) -> None:
        known = situation.known
        self._results = situation.results[-NEWEST:]
        self._acted = situation.acted[-NEWEST:]
        self.texts = (*known[:OLDEST], *known[OLDEST:][-NEWEST:], *self._results, situation.turn)
        self._language = language
        self._tag = tag

    def unknown_figures(self, text: str) -> list[Figure]:
        sources = list(dict.fromkeys((*self.texts, *self._acted[-MAX_READ:])))
        return unsupported(text, sources, self._tag)

    def states(self, sentence: str, act: str) -> bool:
        """Whether one known sentence says the same. A figure in common allows looser wording."""
        language, wording = self._language, sentence
        for figure in reversed(figures_in(sentence, self._tag)):
            if figure.kind != "day":
                wording = wording[: figure.start] + wording[figure.end :]
        subject, has_figure = subject_of(wording, language), wording != sentence
        if len(subject) < 2 and not has_figure:  # "It is done" may be about anything.
            return False
        essential = subject.intersection(map(language.stem, _telling(sentence, language)))
        spare = (len(subject) + 1) // 2 if has_figure else len(subject) // 4
        digits = set(re.findall(r"\d+", sentence)[:8])
        alike = [
            (len(missing) + 3 * len(_missing(digits, words)), source, text in self._results)
            for text in dict.fromkeys(reversed(self.texts))
            for source, words in _sentences(text, language)
            if len(missing := _missing(subject, words)) <= spare and not essential & missing
        ]
        closest = sorted(alike, key=lambda each: each[0])[:MAX_READ]
        return any(self._agrees(sentence, act, *each[1:]) for each in closest)

    def _agrees(self, sentence: str, act: str, source: str, is_result: bool) -> bool:
        language = self._language
        if source.endswith("?") or unsupported(sentence, [source], self._tag):
            return False
        if DATA.match(source):
            return (act == "failed") == (outcome_of(source, language) == "failed")
        said = acts_of(source, language)
        if language.negates(sentence) != language.negates(source):
            return is_result and act == "failed" and said["failed"] > 0.5
        if is_result and act != "done":
            return (act == "failed") == (said["failed"] > 0.5)
        if act != "done":
            return said[act] > 0.4
        # A request, or an instruction about what to say, has much the same words as the fact.
        same_form = is_result or _telling(sentence, language) <= set(language.words(source))
        return same_form and said["done"] + said["fact"] > 0.5

    def has_done(self, sentence: str, *, by_name: bool = False) -> bool:
        """Whether a tool has made an action that the sentence can be about."""
        language = self._language
        claimed, subject = named_in(sentence, "actions", language), subject_of(sentence, language)
        for record in reversed(self._acted or self._results):
            result = max((each for each in self._results if each in record), key=len, default="")
            wrote = _wrote(record, result, language)
            made = _named(record, "actions", language) if wrote else frozenset()
            if _reports(result, language):  # A lookup may tell of an earlier action.
                made |= _named(result, "actions", language)
            if "stop" in claimed - made:  # A booking is no ground for "Your booking is cancelled".
                continue
            named = wrote and mentions([result if by_name else record], subject, language)
            if named or (not by_name and (claimed & made or (wrote and not claimed))):
                return True
        return False


def _wrote(record: str, result: str, language: Language) -> bool:
    """Prose says so itself. Data does not, so its tool counts unless it is named as a lookup."""
    if result and record.rpartition(result)[2].strip():
        return True
    outcome = outcome_of(result, language)
    if outcome == "failed" or (result and not DATA.match(result)):
        return outcome == "done"
    return "lookup" not in _named(record.partition(" ")[0], "classes", language)


@lru_cache(maxsize=256)
def _reports(result: str, language: Language) -> bool:
    """ "Your booking is for Friday" tells of an action, and "You can book online" does not."""
    if outcome_of(result, language) == "failed":
        return False
    read = (acts_of(source, language) for source, _ in _sentences(result, language)[:MAX_READ])
    return bool(DATA.match(result)) or any(acts["done"] + acts["fact"] > 0.2 for acts in read)


@lru_cache(maxsize=256)
def outcome_of(result: str, language: Language) -> Literal["done", "failed"] | None:
    """What a result says of how the request went, if anything."""
    if _UNFINISHED.match(result):
        return "failed"
    if not DATA.match(result):
        read = [acts_of(source, language) for source, _ in _sentences(result, language)[:MAX_READ]]
        done, failed = (max((acts[act] for acts in read), default=0) for act in ("done", "failed"))
        return "done" if done > 0.3 else "failed" if failed > 0.5 and done < 0.15 else None
    try:
        data, _ = json.JSONDecoder().raw_decode(result[:MAX_TEXT].strip())
    except (ValueError, RecursionError):
        return None
    values = map(data.get, _STATUS_KEYS) if isinstance(data, dict) else ()
    status = " ".join(str(value)[:40] for value in values if isinstance(value, str | bool))
    names, refused = _named(status, "classes", language), language_for("en").negates(status)
    if refused or "failure" in names or (isinstance(data, dict) and data.get("error")):
        return "failed"
    return "done" if names & {"finish", "success"} and "wait" not in names else None


def subject_of(text: str, language: Language) -> set[str]:
    return {stem for stem in language.subject(text) if not stem[0].isdigit()}


def mentions(texts: Iterable[str], subject: set[str], language: Language) -> bool:
    sentences = (each for text in texts for each in _sentences(text, language))
    return any(_missing(subject, words) != subject for _, words in sentences)


def _missing(subject: set[str], words: str) -> set[str]:
    """A stem begins its word, apart from a last "i". So known texts need no stemming."""
    return {stem for stem in subject if f" {stem[:6].removesuffix('i')}" not in words}


def _telling(sentence: str, language: Language) -> set[str]:
    """The words that say what was done or how it stands, which a repetition cannot change."""
    words = language.words(sentence)
    states = {word for word in words if named_in(word, "classes", language) & {"failure", "wait"}}
    return states | {word for word in words if named_in(word, "actions", language)}


@lru_cache(maxsize=512)
def _named(text: str, group: str, language: Language) -> frozenset[str]:
    """Tools have English names and statuses in any language, and some join words by capitals."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:MAX_RECORD])
    return frozenset(named_in(text, group, language) | named_in(text, group, language_for("en")))


@lru_cache(maxsize=2048)
def _sentences(text: str, language: Language) -> list[tuple[str, str]]:
    """Each sentence with its words. JSON is one sentence."""
    text = text[:MAX_TEXT].strip()
    parts = [text] if DATA.match(text) else re.split(r"(?<=[.!?])\s+|\n|(?<=[।۔。])", text)
    return [(part, " ".join(["", *language.words(part)])) for part in parts if part]
