"""Removes from a transcript what recognisers write when nobody said it."""

import math
import re
from collections.abc import Sequence

from holdless.language import Words, words_of
from holdless.language.hearing import word_lists

MAX_CHARACTERS = 4000
_LETTERS_A_SECOND, _LETTERS_AT_ONCE = 20, 4  # Nobody speaks faster.

_SOUND_LABEL = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*\d]+\*|<[^>]*>|♪[^♪]*♪|[♪♫]")
_LOOP = re.compile(r"\b([^\W\d][^\d]{2,80}?)(?:[\s,.!?]+\1\b){4,}", re.IGNORECASE)


def without_phantoms(
    text: str,
    *,
    faint: bool,
    seconds: float = math.inf,
    hints: Sequence[str] = (),
    language: str | None = None,
) -> str:
    """The words that the caller said, or nothing. `faint` means the voice itself was doubtful.

    A transcript is erased only if all of it is a known phantom or recites the hints, and the voice
    was faint or its `seconds` too few to have said it.
    """

    def once_unless_digits(loop: re.Match[str]) -> str:
        return loop[0] if all(map(lists.is_number_anywhere, words_of(loop[1]))) else loop[1]

    lists = word_lists(language)
    text = " ".join(_SOUND_LABEL.sub(_keep_digits, text[:MAX_CHARACTERS]).split())
    text = _LOOP.sub(once_unless_digits, text)
    said = words_of(text)
    faint |= sum(map(len, said)) > _LETTERS_AT_ONCE + _LETTERS_A_SECOND * seconds
    if faint and (lists.is_phantom(text) or not Words(map(words_of, hints)).removed_from(said)):
        return ""
    return text if said else ""


def first_of_repeats(text: str) -> str | None:
    """The start of a text that is nothing but that start, two to four times over."""
    parts = text.split()
    for size in range(1, len(parts) // 2 + 1):
        times, rest = divmod(len(parts), size)
        first = " ".join(parts[:size])
        if not rest and times <= 4 and words_of(first) * times == words_of(text):
            return first.rstrip(",")
    return None


def has_number(text: str, language: str | None) -> bool:
    return any(map(word_lists(language).is_number_anywhere, words_of(text)))


def _keep_digits(label: re.Match[str]) -> str:
    """The brackets of "(415) 555 0100" hold no label."""
    return label[0] if any(map(str.isdigit, label[0])) else " "
