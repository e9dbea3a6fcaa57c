"""A second, slower hearing of the few answers in which one letter or word decides everything."""

import asyncio
import logging
import re
from dataclasses import dataclass

from audio.hearing.ending import narrow_question
from audio.hearing.recogniser import SecondHearing
from holdless.language import words_of
from holdless.language.awaited import Awaited
from holdless.language.details import Detail, Kind, Setting, read_answer
from holdless.language.details.respelling import SpelledName, spelled_name
from holdless.language.details.wording import has
from holdless.language.hearing import WordLists

logger = logging.getLogger(__name__)

_LONGEST = 200
_LETTERS = re.compile(r"\b(?:[^\W\d_][ ,.-]+){2}[^\W\d_]\b")
_FIRST_WORD = re.compile(r"\w+(?![\w'’])")
_MOST_NAMES = 6
_FOR_A_LETTER = 1.0
"""Log probability. Without it, the likeliest text would be the one that leaves most out."""
_FOR_A_NO = 3.0
"""Log probability. Whisper does not know that it is hearing the answer to a read-back."""


@dataclass(frozen=True, slots=True)
class Review:
    hearing: SecondHearing
    awaited: Awaited
    lists: WordLists
    language: str

    async def of(self, text: str, seconds: float) -> str:
        """Only an answer is heard again. The text stands if that takes too long or fails."""
        is_answer = self.awaited.confirmation or narrow_question(self.awaited.question, self.lists)
        if not is_answer or len(text) > _LONGEST:
            return text
        try:
            async with asyncio.timeout(seconds):
                text = await self._with_dictation(text)
                text = await self._with_refusal(text)
        except TimeoutError:
            logger.debug("There was no time for a second hearing.")
        except Exception as error:
            logger.warning("A second hearing failed with %s.", type(error).__name__)
        return text

    async def _with_dictation(self, text: str) -> str:
        kind = self._in_doubt(text)
        example = self.lists.language.table("hearing").get(f"spelled_{kind}")
        if not (kind and example):
            return text
        guesses = await self.hearing.guesses(example)
        if kind == "name":
            found = (spelled_name(each, self.language) for each in (*guesses, text))
            heard = [each for each in found if each and not _is_recited(each.letters, example)]
            return await self._likeliest_name(heard) if heard else text
        shown = f"{example} {self._value(example, kind)}"
        for guess in guesses:
            if (value := self._value(guess, kind)) and not _is_recited(value, shown):
                return guess
        return text

    def _in_doubt(self, text: str) -> Kind | None:
        """The first hearing had no hint if it was of a correction at a read-back."""
        detail, corrects = self.awaited.likely_detail(self.language), self.awaited.confirmation
        asked = None if corrects or detail is None else detail.kind
        is_spelled = bool(_LETTERS.search(text))
        # An address without its ending is left alone, lest one be made up for it.
        if (corrects or asked == "email") and has("endings", text, self.language):
            return "email" if corrects or is_spelled or not self._value(text, "email") else None
        if corrects and self.lists.asks_for_postcode.occur_in(self.lists.words(text)):
            return "postcode" if any(map(str.isdigit, text)) else None
        if asked in (None, "name") and is_spelled:
            name = spelled_name(text, self.language)
            return None if name and name.agrees else "name"
        return None

    def _value(self, text: str, kind: Kind) -> str:
        return read_answer(text, Detail(kind), Setting(self.language)).value or ""

    async def _likeliest_name(self, heard: list[SpelledName]) -> str:
        """The name was heard twice, as words and as letters. One name must account for both."""
        best = heard[0]
        if best.agrees:
            return best.written(best.words)
        literal, *others = dict.fromkeys(name for each in heard for name in each.names())
        others = [name for name in others if best.could_spell(name)]
        others.sort(key=lambda name: self.hearing.rarity(" ".join(name).title()))
        names = [literal, *others][:_MOST_NAMES]
        scores = await self.hearing.scores([best.written(name) for name in names])
        fair = [s + _FOR_A_LETTER * len("".join(n)) for s, n in zip(scores, names, strict=True)]
        return best.written(names[fair.index(max(fair))])

    async def _with_refusal(self, text: str) -> str:
        """ "Now, only 200" may be "No, only 200". Nothing is ever turned into a yes."""
        first, no = _FIRST_WORD.match(text), self.lists.language.table("hearing").get("no")
        if not (self.awaited.confirmation and first and no) or text.endswith("?"):
            return text
        word, rest = first[0].lower(), text[first.end() :]
        if word not in self.lists.misheard_no or word in words_of(self.awaited.question or ""):
            return text
        refusal = f"{no},{rest}" if rest.startswith(" ") else no + rest
        as_heard, as_refusal = await self.hearing.scores([text, refusal])
        return refusal if as_refusal + _FOR_A_NO > as_heard else text


def _is_recited(value: str, example: str) -> bool:
    """Whether the example may have come back in place of what was said."""
    return "".join(words_of(value.partition("@")[0])) in "".join(words_of(example))
