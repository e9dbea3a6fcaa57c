"""Stretches of dictated digits, in any built-in language, since a log line names none."""

import re
from functools import cache, lru_cache

from holdless.language.conventions import Conventions, conventions_for, either, unaccented
from holdless.language.folders import BUILT_IN
from holdless.language.numbers import number_words

_PIECE = re.compile(r"\d+|(?<![^\W\d_])[^\W\d_]{2,60}(?![^\W\d_])")


def digit_runs(text: str) -> list[tuple[int, int, int]]:
    """The start, end and number of digits of each stretch of numbers."""
    runs: list[tuple[int, int, int]] = []
    room = 0
    for piece in _PIECE.finditer(text):
        in_words = not piece[0].isdecimal()
        digits = _digits(piece[0].lower()) if in_words else piece[0]
        if not digits:
            continue
        start, count = piece.start(), len(digits)
        is_scale = in_words and digits.startswith("100")
        if runs and _gap().fullmatch(unaccented(text[runs[-1][1] : start])):
            start, _, earlier = runs.pop()
            count = earlier + (0 if in_words and count <= room else count - is_scale)
        elif is_scale:
            count = 1  # "Thanks a million" dictates nothing.
        # The "two" of "forty-two" adds no digit.
        room = 1 if in_words and len(digits) == 2 and digits[1] == "0" and digits != "10" else 0
        runs.append((start, piece.end(), count))
    return runs


def is_money(text: str, start: int, end: int) -> bool:
    """Whether a currency stands beside a stretch of numbers."""
    signed = text[:start].rstrip().endswith(("$", "€", "£"))
    return signed or bool(_currency().match(unaccented(text), end))


@lru_cache(maxsize=1 << 14)
def _digits(word: str) -> str:
    for conventions in _built_in():
        if times := conventions.named("repeats").get(word):
            return "1" * (int(times) - 1)
        for number in number_words(f"x {word} x", conventions):
            if not number.ordinal:
                return number.digits
    return ""


@cache
def _currency() -> re.Pattern[str]:
    names = {name for each in _built_in() for name in (*each.signs, *each.units, *each.cents)}
    return re.compile(rf"\s?{either(names)}(?!\w)", re.IGNORECASE)


@cache
def _gap() -> re.Pattern[str]:
    words = "|".join(each.any_of("between_digits") for each in _built_in())
    return re.compile(rf"(?:[\s.,;_/…–—-]|\b(?:{words})\b){{0,12}}", re.IGNORECASE)


def _built_in() -> list[Conventions]:
    return [conventions_for(each.name) for each in sorted(BUILT_IN.iterdir()) if each.is_dir()]
