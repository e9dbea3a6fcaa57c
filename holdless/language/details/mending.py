"""A word as it was said and as it was spelled, each used to mend the other."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from holdless.language.conventions import SHARED
from holdless.language.details.spelling import likeness
from holdless.language.text import fold

_LONGEST = 64
_NEARLY = 0.65
_VOWEL = "[aeiouy]"


def divided(letters: str, words: Sequence[str]) -> list[str]:
    """One stretch of letters, cut where the words that it spells are."""
    if len(words) < 2 or not len(words) <= len(letters) <= _LONGEST:
        return [letters]
    first, rest = words[0], "".join(words[1:])

    def fit(cut: int) -> tuple[int, int]:
        halves = ((first, letters[:cut]), (rest, letters[cut:]))
        shared = sum(likeness(word, part) * len(word + part) for word, part in halves)
        return round(shared) + sum(fold(word) == part for word, part in halves) * 2, -sum(
            abs(len(word) - len(part)) for word, part in halves
        )

    cut = max(range(1, len(letters) - len(words) + 2), key=fit)
    return [letters[:cut], *divided(letters[cut:], words[1:])]


def mended(word: str, letters: str) -> str:
    """The letters stand, but for a recogniser's slips: one lost, doubled or taken for its like.

    A slip is mended only if that changes the sound, so that a read-back shows a wrong guess.
    """
    said, letters = fold(word)[:_LONGEST], fold(letters)
    if likeness(said, letters) < _NEARLY:
        return letters
    if len(letters) > 2 and not re.search(_VOWEL, letters) and re.search(_VOWEL, said):
        return said
    swaps = [{*pair} for pair in zip(said, letters, strict=False) if pair[0] != pair[1]]
    rhyme = all(swap <= set(SHARED["rhyming_letters"]) for swap in swaps)
    if len(said) == len(letters) and len(swaps) == 1 and rhyme and not sounds_alike(said, letters):
        return said
    spelled = letters
    for edit, start, end, first, last in reversed(
        SequenceMatcher(None, letters, said).get_opcodes()
    ):
        before, after = letters[:start], letters[end:]
        tried = before + said[first:last] + after
        is_slip = edit != "equal" and _is_slip(
            letters[start:end], said[first:last], before[-1:] + after[:1]
        )
        if is_slip and not sounds_alike(tried, letters):
            letters = tried
    return said if letters == said else spelled


def sounds_alike(one: str, other: str) -> bool:
    """Whether a listener might not tell the two apart. It errs towards yes."""
    return _sound(one) == _sound(other)


def _sound(word: str) -> str:
    word = fold(word)
    for letters, sound in SHARED["sounds"]:
        word = re.sub(letters, sound, word)
    return word


def _is_slip(written: str, said: str, neighbours: str) -> bool:
    if len(written) > 1 or len(said) > 1:
        return False
    if not written:
        return said.isalpha()
    alike = next((group for group in SHARED["alike_letters"] if written in group), "")
    return any(each in alike for each in said or neighbours)
