"""Removes from a transcript what recognisers write when nobody said it."""

import re
from collections.abc import Sequence

from audio.hearing.words import NUMBER_WORDS, words_of

MAX_CHARACTERS = 4000
_AROUND_CREDITS = 30

_SOUND_LABEL = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*\d]+\*|<[^>]*>|♪[^♪]*♪|[♪♫]")
_LOOP = re.compile(r"\b([^\W\d][^\d]{2,80}?)(?:[\s,.!?]+\1\b){4,}", re.IGNORECASE)
# Whisper learned from subtitles, and falls back on their last lines.
_CREDITS = re.compile(
    r"(thanks|thank you)( so much| very much)? for watching|like and subscribe|please subscribe"
    r"|subscribe to (my|the|our) channel|in the next video|subtitles by|amara org"
    r"|obrigad[oa] por assistir|legendas? (pela|por)|sottotitoli (creati|a cura|e revisione)"
    r"|grazie per (aver guardato|la visione)|subtítulos (realizados|por)|gracias por ver\b"
)
_COURTESIES = {"thank you", "thank you very much", "thanks", "bye", "bye bye"}
_COURTESIES |= {"obrigado", "obrigada", "tchau", "grazie", "ciao", "gracias", "adiós"}


def without_phantoms(text: str, *, faint: bool, hints: Sequence[str] = ()) -> str:
    """The words that the caller said, or nothing. `faint` means the voice itself was doubtful."""
    text = " ".join(_SOUND_LABEL.sub(_keep_digits, text[:MAX_CHARACTERS]).split())
    text = _LOOP.sub(_once_unless_digits, text)
    said = " ".join(words_of(text))
    credits = _CREDITS.search(said)
    if not said or said == "you" or (credits and len(said) - len(credits[0]) < _AROUND_CREDITS):
        return ""
    if len(hints) > 2 and " ".join(words_of(" ".join(hints[:3]))) in said:
        return ""
    if faint and (said in _COURTESIES or said in (" ".join(words_of(hint)) for hint in hints)):
        return ""
    return text


def first_of_repeats(text: str) -> str | None:
    """The start of a text that is nothing but that start, two to four times over."""
    parts = text.split()
    for size in range(1, len(parts) // 2 + 1):
        times, rest = divmod(len(parts), size)
        first = " ".join(parts[:size])
        if not rest and times <= 4 and words_of(first) * times == words_of(text):
            return first.rstrip(",")
    return None


def has_number(text: str) -> bool:
    return any(word[0].isdigit() or word in NUMBER_WORDS for word in words_of(text))


def _keep_digits(label: re.Match[str]) -> str:
    """The brackets of "(415) 555 0100" hold no label."""
    return label[0] if any(map(str.isdigit, label[0])) else " "


def _once_unless_digits(loop: re.Match[str]) -> str:
    return loop[0] if all(word in NUMBER_WORDS for word in words_of(loop[1])) else loop[1]
