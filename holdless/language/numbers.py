"""Numbers in words: the one reader, on text2num, and the one writer, on num2words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from num2words import num2words
from text_to_num import find_numbers

from holdless.language.conventions import Conventions, conventions_for, unaccented

_TOKEN = re.compile(r"[^\W\d_]+|\d+|(?<![^\W\d_])-|-(?![^\W\d_])|[^\w -]|_")
_LONGEST_WORD = 80
_LONGEST_NUMBER = 15


@dataclass(frozen=True, slots=True)
class NumberWords:
    digits: str
    """As the language writes it: `21`, `007`, `2.5`, `21st`."""
    start: int
    end: int
    ordinal: bool
    doubtful: bool
    """Whether it is more often an ordinary word, as in "that one" and "just a second"."""


def number_words(text: str, conventions: Conventions) -> list[NumberWords]:
    if not _is_read(conventions.code):
        return []
    plain = unaccented(text)
    misread = {
        start: word
        for pattern, word in _misreadings(conventions)
        for match in pattern.finditer(plain)
        for start in range(*match.span())
    }
    found = list(_TOKEN.finditer(text))
    words = [misread.get(each.start(), each[0].lower())[:_LONGEST_WORD] for each in found]
    for index, word in enumerate(words[1:], 1):
        if words[index - 1].isdigit() and unaccented(word) in conventions.scales:
            words[index] = ""  # The scale of "1.5 million" belongs to the digits.
    doubtful = conventions.figures.get("also_words", ())
    return [
        NumberWords(
            each.text,
            found[each.start].start(),
            found[each.end - 1].end(),
            each.is_ordinal,
            each.end - each.start == 1
            and (0 < each.value <= 1 + each.is_ordinal or words[each.start] in doubtful),
        )
        for each in find_numbers(list(map(_token, words)), conventions.code, 0)
    ]


def with_digits(text: str, tag: str, *, lone_one: bool = False) -> str:
    """Lower case, with number words as digits. "A new one" keeps its word unless `lone_one`."""
    text = " ".join(text.lower().replace("’", "'").split())
    found = number_words(text, conventions_for(tag))
    return replaced(text, [(n.start, n.end, n.digits) for n in found if lone_one or not n.doubtful])


def in_words(value: int, conventions: Conventions, form: str = "cardinal") -> str:
    """`form` is `cardinal`, `ordinal` or `year`."""
    if len(str(value)) > _LONGEST_NUMBER:
        return digit_by_digit(str(value), conventions)
    words = num2words(value, lang=conventions.speech["num2words"], to=form)
    return agreeing(str(words).replace(",", ""), form, conventions)


def digit_by_digit(digits: str, conventions: Conventions) -> str:
    return " ".join(in_words(int(digit), conventions) for digit in digits)


def agreeing(words: str, place: str, conventions: Conventions) -> str:
    """The words in the form that `speech.toml` gives them for a place, such as before a noun."""
    for pattern, form in conventions.speech.get("agreement", {}).get(place, ()):
        words = re.sub(pattern, form, words)
    return words


def replaced(text: str, changes: Sequence[tuple[int, int, str]]) -> str:
    """Each change is a start, an end and what goes there. They are in order."""
    pieces, position = [], 0
    for start, end, new in changes:
        pieces += [text[position:start], new]
        position = end
    return "".join(pieces) + text[position:]


class _Token:
    def __init__(self, word: str) -> None:
        self._word = word.encode(errors="replace").decode() if word.strip() else ";"

    def text(self) -> str:
        return self._word

    def nt_separated(self, previous: "_Token") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


_token = lru_cache(maxsize=1 << 14)(_Token)


@cache
def _is_read(code: str) -> bool:
    try:
        find_numbers([], code, 0)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=64)
def _misreadings(conventions: Conventions) -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(rf"\b(?:{unaccented(pattern)})\b", re.IGNORECASE), word)
        for pattern, word in conventions.figures.get("read_as", ())
    ]
