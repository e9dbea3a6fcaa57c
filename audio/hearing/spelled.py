"""A second hearing of a name, an email address or a postcode that is spelled."""

import asyncio
import re
from dataclasses import dataclass
from string import ascii_uppercase

from audio.hearing.expectations import objects
from audio.hearing.recogniser import SecondHearing
from holdless.language import words_of
from holdless.language.awaited import Awaited
from holdless.language.conventions import conventions_for, entries
from holdless.language.details import Detail, Kind, Setting, find, is_complete, read_answer
from holdless.language.details.respelling import (
    Name,
    familiar_names,
    from_letters_alone,
    spelled_name,
)
from holdless.language.details.slips import familiarity
from holdless.language.details.spelled_codes import spelled_code
from holdless.language.details.spelling import likeness
from holdless.language.details.wording import has, listed, pattern
from holdless.language.hearing import WordLists

_LETTERS = re.compile(r"\b(?:[^\W\d_](?:[ ,.-]+|\d+\W*)){2}[^\W\d_]\b")
_LETTER = re.compile(r"(?<![\w'’])[^\W\d_](?![\w'’])")
_MOST_WEIGHED, _MOST_FAMILIAR, _MOST_GUESSES = 8, 5, 4
_NEARLY = 0.7
# Log probabilities.
_FOR_A_LETTER = 1.0
"""Without it, the likeliest text would be the one that leaves most out."""
_FOR_A_NAME = 4.0
_AGAINST_THE_REFUSED = 12.0
"""The same sound gives the same text, and the caller has already said that it is wrong."""
_FOR_A_VALUE = 12.0
"""Against a first transcript that has none."""


@dataclass(frozen=True, slots=True)
class Spelled:
    hearing: SecondHearing
    awaited: Awaited
    lists: WordLists
    language: str

    async def answer(self, text: str) -> str:
        kind = self._in_doubt(text)
        example = self.lists.language.table("hearing").get(f"spelled_{kind}")
        if not (kind and example):
            return text
        if kind == "name":
            return await self._name(text, example)
        if kind == "postcode" or len(_LETTER.findall(text)) > 2:
            return await self._code(text, kind, example)
        values = await self._guessed(kind, example)
        fresh = (guess for value, guess in values.items() if value not in self._refused(text, kind))
        return next(fresh, text)

    def _in_doubt(self, text: str) -> Kind | None:
        """The first hearing had no hint if it was of a correction at a read-back."""
        detail, corrects = self.awaited.likely_detail(self.language), self.awaited.confirmation
        asked = None if corrects or detail is None else detail.kind
        is_spelled = bool(_LETTERS.search(text))
        # An address without its ending is left alone, lest one be made up for it.
        ends = has("endings", text, self.language) or pattern(
            r"{providers}(?:\.| dot )\w", self.language
        ).search(text)
        if (corrects or asked == "email") and ends:
            return "email" if corrects or is_spelled or not self._value(text, "email") else None
        if corrects and self._names_postcode(text):
            return "postcode" if any(map(str.isdigit, text)) else None
        if asked == "postcode":
            value, is_whole = (
                self._value(text, asked),
                is_complete(text, Detail(asked), self.language),
            )
            is_wrong = value in self._refused(text, asked) if value else is_whole
            return asked if is_wrong and any(map(str.isdigit, text)) else None
        if asked in (None, "name") and is_spelled:
            name = spelled_name(text, self.language)
            return None if name and name.agrees else "name"
        return None

    def _names_postcode(self, text: str) -> bool:
        """If one was read back, "postcard" will do."""
        words, cues = (
            self.lists.words(text),
            listed(conventions_for(self.language), "postcode_cues"),
        )
        is_near = any(likeness(word, cue) >= _NEARLY for word in words for cue in cues)
        is_named = self.lists.asks_for_postcode.occur_in(words)
        return is_named or (is_near and bool(self._refused(text, "postcode")))

    async def _guessed(self, kind: Kind, example: str, *words: str) -> dict[str, str]:
        """Each value among the guesses, with the likeliest guess that has it."""
        shown = f"{example} {self._value(example, kind)}"
        found: dict[str, str] = {}
        for guess in await self.hearing.guesses(example, words):
            if (value := self._value(guess, kind)) and not _is_recited(value, shown):
                found.setdefault(value, guess)
        return found

    async def _code(self, text: str, kind: Kind, example: str) -> str:
        """Guesses that may hold only letters and the words around them are weighed."""
        first, refused = self._value(text, kind), self._refused(text, kind)
        guessed = await self._guessed(kind, example, *self._words_within(kind, example, first))
        values = list(dict.fromkeys([*filter(None, [first]), *guessed]))
        if not values:
            return text
        code = spelled_code(text if first else guessed[values[0]], kind, self.language)
        near = await asyncio.to_thread(code.near, values, refused)
        values = list(dict.fromkeys([*values[:_MOST_GUESSES], *near]))
        if values == [first]:
            return text
        scores = await self.hearing.scores([code.written(each) for each in values[:_MOST_WEIGHED]])
        fair = [
            score
            + _FOR_A_LETTER * code.length(value)
            + _FOR_A_NAME * code.familiarity(value)
            - _AGAINST_THE_REFUSED * (value in refused)
            for score, value in zip(scores, values, strict=False)
        ]
        best = fair.index(max(fair))
        if not first and scores[best] + _FOR_A_VALUE < (await self.hearing.scores([text]))[0]:
            return text
        return code.written(values[best])

    def _words_within(self, kind: Kind, example: str, first: str) -> list[str]:
        conventions = conventions_for(self.language)
        words = [*ascii_uppercase, *re.findall(r"\b[a-z]{2,}\b", example)]
        words += entries(self.lists.language.table("hearing").get("around_spellings", ""))
        if kind == "email":
            words += [*listed(conventions, "providers"), *listed(conventions, "endings")]
            words += [entries(names)[0] for names in conventions.details.get("marks", {}).values()]
            words += words_of(first.partition("@")[2])
        return words

    async def _name(self, text: str, example: str) -> str:
        """The name was heard twice, as words and as letters. One name must account for both."""
        guesses = await self.hearing.guesses(example)
        found = (spelled_name(each, self.language) for each in (*guesses, text))
        heard = [each for each in found if each and not _is_recited(each.letters, example)]
        if not heard:
            is_a_name = has("name_cues", text, self.language) or self.awaited.detail == Detail(
                "name"
            )
            name = from_letters_alone(text, self.language) if is_a_name else None
            return name.written(name.words) if name else text
        best = heard[0]
        if best.agrees:
            return best.written(best.words)
        literal, *others = dict.fromkeys(name for each in heard for name in each.names())
        others = [name for name in others if best.could_spell(name)]
        others.sort(key=lambda name: self.hearing.rarity(" ".join(name).title()))
        familiar = await asyncio.to_thread(familiar_names, heard, self.language)
        names = list(dict.fromkeys([literal, *familiar[:_MOST_FAMILIAR], *others]))[:_MOST_WEIGHED]
        scores = await self.hearing.scores([best.written(name) for name in names])
        fair = [
            score
            + _FOR_A_LETTER * len("".join(name))
            + _FOR_A_NAME * sum(familiarity(word, self.language) for word in name)
            - _AGAINST_THE_REFUSED * self._is_refused(name, text)
            for score, name in zip(scores, names, strict=True)
        ]
        return best.written(names[fair.index(max(fair))])

    def _read_backs(self, text: str) -> tuple[str, ...]:
        """Those that this answer corrects."""
        stands = self.awaited.confirmation and not objects(text, self.language)
        return () if stands else self.awaited.read_backs

    def _is_refused(self, name: Name, text: str) -> bool:
        """Only a whole name counts: of a refused one, any word may be right."""
        words = f" {' '.join(words_of(' '.join(name)))} "
        said = (f" {' '.join(words_of(each))} " for each in self._read_backs(text))
        return len(name) > 1 and any(words in each for each in said)

    def _refused(self, text: str, kind: Kind) -> list[str]:
        setting = Setting(self.language)
        said = (part for each in self._read_backs(text) for part in _values_in(each, kind))
        return [found.value for each in said for found in find(each, Detail(kind), setting)]

    def _value(self, text: str, kind: Kind) -> str:
        return read_answer(text, Detail(kind), Setting(self.language)).value or ""


def _values_in(read_back: str, kind: Kind) -> list[str]:
    """An address is read back whole and then spelled, and a postcode character by character."""
    shape = r"\S+@[\w.-]+\w" if kind == "email" else r"\b(?:[A-Z0-9],? ){4,8}[A-Z0-9]\b"
    return re.findall(shape, read_back)


def _is_recited(value: str, example: str) -> bool:
    """Whether the example may have come back in place of what was said."""
    return "".join(words_of(value.partition("@")[0])) in "".join(words_of(example))
