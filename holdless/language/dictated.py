"""The value of dictated digits, however they are spelled, and where a known value comes back."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from holdless.language.conventions import Conventions, conventions_for, unaccented
from holdless.language.dictation import digit_runs
from holdless.language.figures import figures_in
from holdless.language.folders import CODES
from holdless.language.numbers import number_words
from holdless.language.text import fold

Span = tuple[int, int]

_PIECE = re.compile(r"(\d+)|[^\W\d_]+")
_NEARBY = 32
_LONGEST_FIGURE = 11
_MOST_WEIGHED = 8
_LOCAL_NUMBER = 7
_LONGEST_PREFIX = 3
_STATED = frozenset({"money", "date", "time", "percent", "count"})


class Group(NamedTuple):
    start: int
    end: int
    digits: str


@dataclass(frozen=True, slots=True)
class Dictated:
    """Numbers with only punctuation or fillers between them."""

    groups: tuple[Group, ...]

    @property
    def digits(self) -> str:
        return "".join(group.digits for group in self.groups)

    @property
    def span(self) -> Span:
        return self.groups[0].start, self.groups[-1].end


def dictated(
    text: str, tag: str, *, besides: Collection[Span] = (), loosely: bool = False
) -> list[Dictated]:
    """In order. `loosely` also takes the words that a recogniser writes for a digit, like "to"."""
    conventions = conventions_for(tag)
    sure, alike = _groups(text, conventions)
    runs: list[list[Group]] = []
    for group in sorted(sure + alike):
        if any(start < group.end and group.start < end for start, end in besides):
            continue
        if runs and _gap(conventions).fullmatch(unaccented(text[runs[-1][-1].end : group.start])):
            runs[-1].append(group)
        else:
            runs.append([group])
    doubtful = set(alike)
    trimmed = [run if loosely else _inner(run, doubtful) for run in runs]
    return [Dictated(tuple(_repeated(run))) for run in trimmed if set(run) - doubtful]


def stated_figures(text: str, tag: str) -> list[Span]:
    """The figures that say what they are: sums of money, dates, times and counts of things."""
    return [
        (figure.start, figure.end)
        for figure in figures_in(text, tag)
        if figure.kind in _STATED and figure.number is None
        if figure.kind != "money" or len(str(figure.value)) <= _LONGEST_FIGURE
    ]


def recurrences(text: str, values: Collection[str], tag: str) -> list[tuple[int, int, str]]:
    """Where any of the values is spelled, in any built-in language, unless as a stated figure."""
    found: list[tuple[int, int, str]] = []
    weighed = 0
    known, tags = frozenset(values), tuple(dict.fromkeys((tag, *CODES)))
    for index, (start, end, _) in enumerate(digit_runs(text) if values else ()):
        languages = tags if index < _MOST_WEIGHED else tags[:1]  # This bounds the work.
        for first, last, value in _spelled(text[start:end], known, languages):
            first, last, weighed = start + first, start + last, weighed + 1
            if weighed > _MOST_WEIGHED or not is_stated(text, (first, last), tag):
                found.append((first, last, value))
    return found


def is_stated(text: str, span: Span, tag: str) -> bool:
    offset = max(0, span[0] - _NEARBY)
    figures = stated_figures(text[offset : span[1] + _NEARBY], tag)
    return any(offset + start <= span[0] and span[1] <= offset + end for start, end in figures)


def _spelled(
    stretch: str, values: frozenset[str], tags: tuple[str, ...]
) -> list[tuple[int, int, str]]:
    in_words = any(character.isalpha() for character in stretch)
    longest, found = max(map(len, values)), list[tuple[int, int, str]]()
    by_ending = {each[-_LOCAL_NUMBER:]: each for each in values if len(each) >= _LOCAL_NUMBER}
    for language in tags if in_words else tags[:1]:
        runs = dictated(stretch, language, loosely=True)
        groups = [group for run in runs for group in run.groups]
        for index, first in enumerate(groups):
            digits, best = "", None
            for last in groups[index : index + longest + _LONGEST_PREFIX]:
                digits += last.digits
                if value := digits if digits in values else _redialled(digits, by_ending):
                    best = first.start, last.end, value
            if best:
                found.append(best)
    return _apart(sorted(found))


def _redialled(digits: str, by_ending: Mapping[str, str]) -> str:
    """The value that differs only by a country's code or a leading zero, as a phone number may."""
    value = by_ending.get(digits[-_LOCAL_NUMBER:], "")
    short, long = sorted((digits.lstrip("0"), value.lstrip("0")), key=len)
    return value if long.endswith(short) and len(long) - len(short) <= _LONGEST_PREFIX else ""


def _apart(found: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    kept: list[tuple[int, int, str]] = []
    for each in found:
        if not kept or kept[-1][1] <= each[0]:
            kept.append(each)
    return kept


def _groups(text: str, conventions: Conventions) -> tuple[list[Group], list[Group]]:
    """Those that are surely numbers, and those that only sound like one or repeat the next."""
    sure = [
        Group(each.start, each.end, re.sub(r"\D", "", each.digits))
        for each in (number_words(text, conventions) if re.search(r"[^\W\d_]", text) else ())
        if not each.ordinal
    ]
    taken = {place for group in sure for place in range(group.start, group.end)}
    alike, (sounds, repeats) = [], _sounds_and_repeats(conventions)
    for piece in _PIECE.finditer(text):
        if piece.start() in taken:
            continue
        if piece[1]:
            sure.append(Group(*piece.span(), "".join(str(int(digit)) for digit in piece[1])))
        elif (word := fold(piece[0])) in sounds:
            alike.append(Group(*piece.span(), str(sounds[word])))
        elif word in repeats:
            alike.append(Group(*piece.span(), "*" * (repeats[word] - 1)))
    return sure, alike


def _inner(run: list[Group], doubtful: set[Group]) -> list[Group]:
    """Without the "oh" before a number or the "for" after it."""
    start, end = 0, len(run)
    while start < end and run[start] in doubtful and "*" not in run[start].digits:
        start += 1
    while start < end and run[end - 1] in doubtful and run[end - 1].digits != "0":
        end -= 1
    return run[start:end]


def _repeated(run: list[Group]) -> Iterator[Group]:
    for group, following in zip(run, [*run[1:], None], strict=True):
        digit = following.digits[:1].strip("*") if following else ""
        yield group._replace(digits=group.digits.replace("*", digit))


@lru_cache(maxsize=64)
def _sounds_and_repeats(conventions: Conventions) -> tuple[dict[str, int], dict[str, int]]:
    return conventions.named("sounds_like"), conventions.named("repeats")


@lru_cache(maxsize=64)
def _gap(conventions: Conventions) -> re.Pattern[str]:
    words = conventions.any_of("between_digits")
    return re.compile(rf"(?:[\s.,:;_/…–—-]|\b{words}\b){{0,12}}", re.IGNORECASE)
