"""One pure tone for each sentence, so that a caller can tell by ear what was played."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from audio.sound import Sound

Kind = Literal["expected", "apology", "pending", "phrase"]

HERTZ_PER_SLOT = 10
AMPLITUDE = 8000
FADE_SECONDS = 0.003
SHORTEST_SECONDS = 0.24

# A gateway may play a phrase from its own cache that this process never rendered. The band still
# tells what kind of sentence it was.
BANDS: dict[Kind, range] = {
    "phrase": range(40, 240),
    "apology": range(240, 270),
    "pending": range(270, 280),
    "expected": range(280, 336),
}
_APOLOGY = re.compile(r"\b(sorry|apolog)", re.IGNORECASE)
_PENDING = re.compile(r"\bpending\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Tone:
    slot: int
    text: str = ""
    seconds: float | None = None
    """Unknown, like `text`, for a tone that was rendered by another process."""

    @property
    def kind(self) -> Kind:
        return next((kind for kind, band in BANDS.items() if self.slot in band), "phrase")

    def sound(self, rate: int) -> Sound:
        time = np.arange(round((self.seconds or SHORTEST_SECONDS) * rate)) / rate
        fade = np.minimum(1, np.minimum(time, time[-1] - time) / FADE_SECONDS)
        wave = AMPLITUDE * fade * np.sin(2 * np.pi * self.slot * HERTZ_PER_SLOT * time)
        return Sound(wave.astype(np.int16), rate)


class Tones:
    """Gives out tones. Processes that list the same `expected` sentences agree on theirs."""

    def __init__(self, expected: Iterable[str] = (), seconds_per_character: float = 0.06) -> None:
        self.seconds_per_character = seconds_per_character
        self.lengths: dict[str, float] = {}
        """Seconds for the sentences whose length should not follow their text."""
        self._tones: dict[int, Tone] = {}
        self._slots: dict[str, int] = {}
        for slot, text in zip(BANDS["expected"], dict.fromkeys(expected), strict=False):
            self._slots[_key(text)] = slot
            self.of(text)

    def of(self, text: str) -> Tone:
        text = text.strip()
        slot = self._slots.get(_key(text)) or self._claim(text)
        natural = max(SHORTEST_SECONDS, round(len(text) * self.seconds_per_character / 0.02) * 0.02)
        self._tones[slot] = Tone(slot, text, self.lengths.get(text, natural))
        return self._tones[slot]

    def at(self, slot: int) -> Tone:
        return self._tones.get(slot) or Tone(slot)

    def _claim(self, text: str) -> int:
        kind: Kind = (
            "pending" if _PENDING.search(text) else "apology" if _APOLOGY.search(text) else "phrase"
        )
        band, first = BANDS[kind], zlib.crc32(text.encode())
        candidates = [band[(first + step) % len(band)] for step in range(len(band))]
        slot = next((each for each in candidates if each not in self._tones), candidates[0])
        if slot in self._tones:
            del self._slots[_key(self._tones[slot].text)]
        self._slots[_key(text)] = slot
        return slot


def _key(text: str) -> str:
    return " ".join(text.split())
