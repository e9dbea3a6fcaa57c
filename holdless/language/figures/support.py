"""Whether what is known gives a figure.

A known figure gives some facts, and a stated one needs any of some facts. A plain number can stand
for any kind, since JSON and callers leave the unit out. No other kind stands for another.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any

from holdless.language.conventions import Conventions, conventions_for
from holdless.language.figures.reading import Date, Figure, NamedDay, Time, figures_in
from holdless.language.figures.skimming import is_dense, likeliest_parts

Fact = tuple[Any, ...]

OLDEST, NEWEST = 4, 96
"""How many known texts count, from each end, so that a long call costs no more than a short one."""
_LONGEST_TEXT, _LONGEST_DATA = 16_000, 32_000
_ENDINGS = range(3, 12)
_DOLLAR_SIGN = ("peso", "real")


def unsupported(text: str, known: Sequence[str], tag: str) -> list[Figure]:
    """The figures in `text` that nothing in `known` gives, be it prose or JSON.

    The first known text may give today's date, from which "next Friday" is worked out. A named day
    and the number one are never reported.
    """
    stated = [
        figure
        for figure in figures_in(text, tag)
        if figure.kind != "day"
        and (figure.kind == "money" or 1 not in (figure.value, figure.number))
    ]
    if not stated or not known:
        return stated
    texts = [*known[:OLDEST], *known[OLDEST:][-NEWEST:]]
    conventions = conventions_for(tag)

    def given(facts: set[Fact]) -> bool:
        return any(
            not facts.isdisjoint(found)
            for each in reversed(texts)
            for found in _read(each, facts, tag, conventions)
        )

    def supported(figure: Figure) -> bool:
        if given(set(_needs(figure))):
            return True
        if isinstance(figure.value, Date):
            return given(set(_names(figure.value, _facts(texts[0], tag, conventions))))
        groups = figure.value.split() if isinstance(figure.value, str) else []
        listed = all(group.isdigit() and len(group) < 4 for group in groups) and len(groups) == 2
        return listed and all(given({("mentioned", int(group))}) for group in groups)

    return [figure for figure in stated if not supported(figure)]


def _read(text: str, wanted: set[Fact], tag: str, known: Conventions) -> Iterator[frozenset[Fact]]:
    if not is_dense(text := text[:_LONGEST_DATA]):
        yield _facts(text, tag, known)
        return
    yield _counts(text)
    for part in likeliest_parts(text, wanted):
        yield _facts(part, tag, known)


@lru_cache(maxsize=4096)
def _facts(text: str, tag: str, _: Conventions) -> frozenset[Fact]:
    """The conventions are in the cache's key because a service may bring its own."""
    text = text[:_LONGEST_TEXT]
    return _counts(text).union(*map(_gives, figures_in(text, tag)))


@lru_cache(maxsize=256)
def _counts(text: str) -> frozenset[Fact]:
    try:
        lengths = set(_lengths(json.loads(text)))
    except (ValueError, RecursionError):
        lengths = set()
    return frozenset((name, n) for n in lengths for name in ("count", "mentioned"))


def _gives(figure: Figure) -> Iterator[Fact]:
    if figure.number is not None:
        yield from ((name, figure.number) for name in ("count", "mentioned"))
        if figure.kind == "code" or figure.number != int(figure.number):
            yield "number", figure.number
    match figure.value:
        case Date(year, month, day):
            yield from (("date", year, month, day), ("date in any year", month, day))
            yield from (("date", year, month, None), ("day of month", day), ("year", year))
            yield from (("mentioned", day), ("mentioned", year))
        case Time(hour, minute, certain):
            yield from (("time", hour, minute, certain), ("clock face", hour % 12, minute))
            if not minute:
                yield from (("mentioned", hour), ("mentioned", hour % 12 or 12))
            elif figure.number is not None:
                yield "code", f"{hour}{minute:02}"
        case NamedDay(weekday, ahead):
            yield ("weekday", weekday) if weekday is not None else ("ahead", ahead)
        case str(code):
            yield from _endings(code.replace(" ", ""))
            for group in filter(str.isdigit, code.split()):
                yield from (*_endings(group), ("mentioned", Decimal(group)))
        case Decimal() as amount:
            for each in {amount, Decimal(int(amount)), Decimal(round(amount))}:
                yield from ((figure.kind, each), ("mentioned", each))
                yield "currency", each, _sign(figure)
            if figure.kind in ("number", "year", "count"):
                yield from _endings(str(amount))


def _needs(figure: Figure) -> Iterator[Fact]:
    if figure.number is not None:
        on_the_hour = isinstance(figure.value, Time) and not figure.value.minute
        yield "count" if on_the_hour else "mentioned", figure.number
    match figure.value:
        case Date(year, month, day):
            yield from (("date", year, month, day), ("date", None, month, day))
            yield from (("ordinal", day), ("number", day))
            if year is None:
                yield "date in any year", month, day
        case Time(hour, minute, certain):
            yield from (("time", hour, minute, True), ("time", hour % 12 or 12, minute, False))
            if not certain:
                yield "clock face", hour % 12, minute
            if not minute:
                yield from (("number", hour), ("number", hour % 12 or 12))
            elif figure.number is not None:
                yield "code", f"{hour}{minute:02}"
        case str(code):
            yield "code", code.replace(" ", "")
            yield "code", code.replace(" ", "")[-10:]  # With a country's prefix put before it.
        case Decimal() as amount:
            yield "number", amount
            if figure.kind == "money" and figure.currency:
                yield from (("currency", amount, _sign(figure)), ("year", amount))
            elif figure.kind in ("number", "year"):
                yield from (("mentioned", amount), ("code", str(amount)))
            else:
                yield figure.kind, amount
            if figure.kind == "ordinal":
                yield "day of month", amount
            elif figure.kind == "percent":
                yield "number", amount / 100


def _sign(figure: Figure) -> str:
    return "dollar" if figure.currency in _DOLLAR_SIGN else figure.currency


def _endings(code: str) -> Iterator[Fact]:
    lengths = _ENDINGS if len(code) > 4 else ()
    yield from (("code", code[-length:]) for length in (len(code), *lengths))


def _names(stated: Date, instructions: frozenset[Fact]) -> Iterator[Fact]:
    """What a caller may have called a date, if it falls in the two weeks from today."""
    for name, *today in instructions:
        if name == "date" and all(today):
            with suppress(ValueError):
                for ahead in range(-1, 15):
                    day = date(*today) + timedelta(ahead)
                    if stated == (stated.year and day.year, day.month, day.day):
                        yield from (("ahead", ahead), ("weekday", day.weekday()))


def _lengths(data: Any) -> Iterator[int]:
    """A model may count what a tool listed."""
    if isinstance(data, list):
        yield len(data)
    if isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _lengths(item)
