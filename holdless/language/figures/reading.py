"""The figures in a text, in digits or in words, each with its kind."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from holdless.language.conventions import Conventions, conventions_for, unaccented
from holdless.language.figures.shapes import SPOKEN, WRITTEN, Kind, shapes
from holdless.language.numbers import number_words, replaced
from holdless.language.text import fold

_LIST_MARK = re.compile(r"(?m)^[ *]*[0-9]{1,2}[.)](?= +\S)")
_TAKEN = "\0"
_NEARBY = 24
_DAWN = 5
_FRACTIONS = {"quarter_past": 15, "half_past": 30, "quarter_to": -15}


class Date(NamedTuple):
    year: int | None
    month: int
    day: int | None


class Time(NamedTuple):
    hour: int
    minute: int
    certain: bool
    """Whether the half of the day is known. If not, `hour` is from 1 to 12."""


class NamedDay(NamedTuple):
    weekday: int | None
    """Monday is 0."""
    ahead: int | None
    """Tomorrow is 1. Beside a weekday, -1 is for the last one."""


Value = Decimal | Date | Time | NamedDay | str


@dataclass(frozen=True, slots=True)
class Figure:
    kind: Kind
    value: Value
    """A code is its letters and digits, with a space between groups. Amounts have no sign."""
    start: int
    end: int
    currency: str = ""
    number: Decimal | None = None
    """What it is if it is a plain number after all, as "at 5" may be."""
    parts: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """The named groups of its shape, folded."""


class InDigits:
    """A text with its number words as digits, and its ordinal words as digits before "º"."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        changes, position = [], 0
        self.places = list[int]()
        """For each place in `text`, that in the original."""
        self.doubtful = set[tuple[int, int]]()
        for words in number_words(text, conventions):
            digits = re.sub(r"\D+$", "º", words.digits) if words.ordinal else words.digits
            changes.append((words.start, words.end, digits))
            self.places += [*range(position, words.start), *[words.start] * len(digits)]
            position = words.end
            if words.doubtful:
                self.doubtful.add((words.start, words.end))
        self.places += range(position, len(text) + 1)
        self.text = replaced(text, changes)


def figures_in(text: str, tag: str, forms: tuple[str, ...] = SPOKEN) -> list[Figure]:
    """In order. "One moment" and "the second one" hold none."""
    conventions = conventions_for(tag)
    heard = InDigits(text, conventions)
    found = [figure for figure, _ in scan(heard.text, conventions, forms)]
    if heard.text != text:
        found = [replace(f, start=heard.places[f.start], end=heard.places[f.end]) for f in found]
    marks = {mark.end() - 1 for mark in _LIST_MARK.finditer(text)}
    return [
        figure
        for figure in found
        if figure.kind not in ("number", "ordinal")
        or not ((figure.start, figure.end) in heard.doubtful or figure.end in marks)
    ]


def scan(
    text: str, conventions: Conventions, forms: tuple[str, ...] = WRITTEN
) -> list[tuple[Figure, re.Match[str]]]:
    """The figures in digits, in order, each with the match of its shape."""
    text, found = unaccented(text), []
    for kind, shape in shapes(conventions, forms):
        if read := [(f, m) for m in shape.finditer(text) for f in _read(kind, m, conventions)]:
            found += read
            text = replaced(text, [(f.start, f.end, _TAKEN * (f.end - f.start)) for f, _ in read])
    return sorted(found, key=lambda each: each[0].start)


def _read(kind: Kind, match: re.Match[str], conventions: Conventions) -> Iterator[Figure]:
    parts = {name: fold(part) for name, part in match.groupdict().items() if part is not None}
    start = match.start("start" if "start" in parts else 0)
    written = match.string[start : match.end()]
    value: Value | None
    if kind == "date":
        value = _date(parts, conventions)
    elif kind == "time":
        value = _time(parts, match, conventions)
    elif kind == "day":
        ahead = -1 if "last" in parts else conventions.days_ahead.get(parts.get("ahead", ""))
        value = NamedDay(conventions.weekdays.get(parts.get("weekday", "")), ahead)
    elif kind == "code":
        value = " ".join(re.findall(r"[A-Z]+|[0-9]+", parts.get("digits", written).upper()))
    elif (value := conventions.decimal(parts.get("figure") or parts.get("year", "0"))) is not None:
        value += Decimal("0.5") if "and_a_half" in parts else 0
        value *= conventions.scales.get(parts.get("scale", ""), int(parts.get("times", 1)))
        value += Decimal(parts.get("cents", 0)) / 100
    elif kind == "number":  # A list or a version.
        for each in re.finditer("[0-9]+", written):
            yield Figure(kind, Decimal(each[0]), start + each.start(), start + each.end())
    if value is not None:
        currency = conventions.units.get(parts.get("unit", ""))
        currency = currency or conventions.signs.get(parts.get("sign", ""), "")
        digits = re.findall("[0-9]+", written)[:2] if "or_number" in parts else ()
        number = Decimal(".".join(digits)) if digits else None
        yield Figure(kind, value, start, match.end(), currency, number, parts)


def _date(parts: dict[str, str], conventions: Conventions) -> Date | None:
    month = conventions.months.get(parts["month"]) or int(parts["month"])
    day, year = (
        int(parts[name].replace(" ", "")) if name in parts else None for name in ("day", "year")
    )
    if not 1 <= month <= 12 or (day is not None and not 1 <= day <= 31):
        return None
    return Date(year + 2000 if year is not None and year < 100 else year, month, day)


def _time(parts: dict[str, str], match: re.Match[str], conventions: Conventions) -> Time:
    minutes = int(parts.get("minute", 0)) + conventions.minutes.get(parts.get("minutes", ""), 0)
    minutes += int(parts.get("after", 0)) - int(parts.get("before", 0))
    minutes += sum(_FRACTIONS.get(name, 0) for name in parts)
    if "hour" not in parts:
        hour, minute = divmod(minutes + (0 if "midnight" in parts else 12 * 60), 60)
        return Time(hour % 24, minute, True)
    written, half = parts["hour"], parts.get("half", "")
    hour = int(written)
    before = match.string[max(0, match.start() - _NEARBY) : match.start()]
    after = match.string[match.end() : match.end() + _NEARBY]
    beside = {
        "night": "a" if hour % 12 < _DAWN else "p",
        "morning": "p" if hour == 12 and minutes < 0 else "a",
        "evening": "p",
    }
    for key, letter in beside.items():
        words = rf"\b{conventions.any_of(key)}\b"
        if not half and (re.match(f" {words}", after, re.I) or re.search(f"(?i){words} $", before)):
            half = letter
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    certain = bool(half) or hour > 12 or written[0] == "0" or "seconds" in parts
    hour, minute = divmod(hour * 60 + minutes, 60)
    return Time(hour % 24 if certain else hour % 12 or 12, minute, certain)
