"""A second, slower hearing of the few answers in which one letter or word decides everything."""

import asyncio
import logging
import re
from dataclasses import dataclass

from audio.hearing.ending import narrow_question
from audio.hearing.expected import Expected
from audio.hearing.recogniser import SecondHearing
from audio.hearing.spelled import Spelled
from holdless.language import words_of
from holdless.language.awaited import Awaited
from holdless.language.hearing import WordLists

logger = logging.getLogger(__name__)

_LONGEST = 200
_FIRST_WORD = re.compile(r"\w+(?![\w'’])")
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
                knowledge = (self.hearing, self.awaited, self.lists, self.language)
                text = await self._with_refusal(text)
                text = await Spelled(*knowledge).answer(text)
                text = await Expected(*knowledge).answer(text)
        except TimeoutError:
            logger.debug("There was no time for a second hearing.")
        except Exception as error:
            logger.warning("A second hearing failed with %s.", type(error).__name__)
        return text

    async def _with_refusal(self, text: str) -> str:
        """ "Now, only 200" may be "No, only 200"."""
        first, no = _FIRST_WORD.match(text), self.lists.language.table("hearing").get("no")
        if not (self.awaited.confirmation and first and no) or text.endswith("?"):
            return text
        word, rest = first[0].lower(), text[first.end() :]
        if word not in self.lists.misheard_no or word in words_of(self.awaited.question or ""):
            return text
        refusal = f"{no},{rest}" if rest.startswith(" ") else no + rest
        as_heard, as_refusal = await self.hearing.scores([text, refusal])
        return refusal if as_refusal + _FOR_A_NO > as_heard else text
