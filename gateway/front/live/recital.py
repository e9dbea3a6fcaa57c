"""Commentary in the model's voice, let through only for as long as it keeps to our words.

When it strays, the voice takes over, so the start of that sentence can be heard twice.
"""

import asyncio
import re
import time
from collections.abc import AsyncGenerator, Callable
from functools import lru_cache

from audio.errors import AudioError
from audio.sound import Sound
from gateway.front.live.speech import POLL_SECONDS, Speech
from holdless.language import words_of
from holdless.language.speakable import speakable

BEGINS_WITHIN = 2.8
LEAD_SECONDS = 0.6
"""This much of a sentence must be right before any of it plays."""
_LAST_WORD_WAITS = 0.35
_LONGEST_FIGURE = 3
"""Part of a figure can read differently from the whole, for this many words."""
_WORD = re.compile(r"\S+")


class Recital:
    """Begins as the commentary is sent. `latest` gives the model's latest stretch of speech."""

    def __init__(self, latest: Callable[[], Speech | None], language: str) -> None:
        self._latest = latest
        self._language = language
        self._speech = speech = latest()
        self._position = len(speech.transcript) if speech else 0
        self.failed = False

    def abandon(self) -> None:
        self.failed = True

    async def say(self, sentence: str, rate: int) -> AsyncGenerator[Sound, None]:
        """Raises `AudioError` where the model departs from the sentence, or if it never begins."""
        self.failed = True
        wanted = _as_spoken(sentence, self._language)
        speech, start = await self._beginning(wanted)
        async for sound in speech.sound(start, lambda: self._cleared(speech, start, wanted), rate):
            yield sound
        self._position, self.failed = self._cleared(speech, start, wanted)[0], False

    async def _beginning(self, wanted: tuple[str, ...]) -> tuple[Speech, int]:
        """What the model says first, such as "Okay," or the end of a sentence, is left out."""
        deadline = time.monotonic() + BEGINS_WITHIN
        while time.monotonic() < deadline:
            speech = self._speech
            text = speech.transcript if speech else ""
            for word in _WORD.finditer(text, self._position):
                before = text[self._position : word.start()].rstrip()
                if speech and not before[-1:].isalnum():
                    end, whole = self._cleared(speech, word.start(), wanted)
                    if whole or speech.seconds(word.start(), end) >= LEAD_SECONDS:
                        return speech, word.start()
            if self._latest() is not speech:
                self._speech, self._position = self._latest(), 0
            await asyncio.sleep(POLL_SECONDS)
        raise AudioError("The model did not say the sentence.")

    def _cleared(self, speech: Speech, start: int, wanted: tuple[str, ...]) -> tuple[int, bool]:
        """A word is cleared by the next being right too, as "forty" may become "forty-five"."""
        text, cleared, right, wrong = speech.transcript, start, start, 0
        settled = time.monotonic() - speech.words_at >= _LAST_WORD_WAITS
        for word in _WORD.finditer(text, start):
            last = not text[word.end() :].strip()
            if wrong > _LONGEST_FIGURE or (last and not settled):
                break
            said = _as_spoken(text[start : word.end()], self._language)
            if said == wanted and (last or not word[0][-1].isalnum()):
                return word.end(), True
            if said == wanted[: len(said)]:
                cleared, right, wrong = right, word.end(), 0
            else:
                wrong += 1
        return cleared, False


@lru_cache(maxsize=4096)
def _as_spoken(text: str, language: str) -> tuple[str, ...]:
    return tuple(words_of(speakable(text, language)))
