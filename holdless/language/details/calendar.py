"""Dates and birth dates, as `1980-05-02`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from holdless.language.conventions import conventions_for, unaccented
from holdless.language.details import offers
from holdless.language.details.saying import said_date
from holdless.language.details.types import Doubt, Mention, Setting
from holdless.language.details.wording import pattern, phrase, which, without_idioms
from holdless.language.figures import Date, Figure, NamedDay, figures_in
from holdless.language.figures.shapes import SPOKEN

_TOLD = ("told", *SPOKEN)
_BORN = ("born", *_TOLD)
_WEEKDAY_TO_DATE = len(", the ")
_OLDEST = 120
_LONG_AGO = 10
"""Years. In a sentence, an older date is a birth date."""


def dates(text: str, setting: Setting, *, asked: bool) -> list[Mention]:
    """A weekday, or a date without a year, is one that was just offered, or else the next one."""
    forms = (*_TOLD, "asked_date") if asked else _TOLD
    figures = _figures(text, setting.language, forms)
    options = offered(setting) if figures or asked else []
    found = _dates(figures, options, setting)
    if not asked:
        recent = str(setting.now.year - _LONG_AGO)
        return [m for m in found if m.value > recent and not _is_of_birth(m, text, setting)]
    picked = offers.picks(text, [each.isoformat() for each in options], setting.language)
    # "The second" is the second option, unless the 2nd is on offer.
    places = [f for f in figures if f.kind == "day" and f.parts.keys() == {"day"}]
    is_open = len(places) == len(figures) and len(options) > 1
    if is_open and any(int(f.parts["day"]) == each.day for f in places for each in options):
        return found
    return (picked or found) if is_open or not figures else found


def offered(setting: Setting) -> list[date]:
    found = _dates(_figures(setting.said, setting.language, _TOLD), [], setting)
    listed = offers.last_list(found, setting.said, setting.language)
    return [date.fromisoformat(each.value) for each in listed]


def birth_dates(text: str, setting: Setting, *, asked: bool) -> list[Mention]:
    """Always in the past. One without a year has a doubt that asks for it."""
    today, language, found = setting.now.date(), setting.language, []
    is_awaited = asked or pattern(r"\b{birth}\b", language).search(unaccented(text))
    for figure in _figures(text, language, (*_BORN, "asked_birth") if is_awaited else _TOLD):
        if not isinstance(written := figure.value, Date) or written.day is None:
            continue
        mention = Mention(None, figure.start, figure.end)
        is_named = asked or _is_of_birth(mention, text, setting)
        if written.year is None:
            with suppress(ValueError):
                day = date(2000, written.month, written.day)
                question = phrase("year", language, date=said_date(day, language, year=False))
                doubt = Doubt((), question, so_far=said_date(day, language, year=False))
                found += [replace(mention, doubt=doubt)] * asked
            continue
        readings = []
        for month, number in _orders(figure, written, language):
            with suppress(ValueError):
                day = date(written.year, month, number)
                if day > today and len(figure.parts["year"]) == 2:
                    day = day.replace(year=day.year - 100)
                if (
                    day <= today
                    and (0 if is_named else _LONG_AGO) <= today.year - day.year < _OLDEST
                ):
                    readings.append(day)
        found += _mention(readings, figure, language, year=True)
    return found


def _figures(text: str, language: str, forms: tuple[str, ...]) -> list[Figure]:
    figures = figures_in(without_idioms(text, language), language, forms)
    return [each for each in figures if each.kind in ("date", "day")]


def _is_of_birth(mention: Mention, text: str, setting: Setting) -> bool:
    cue = pattern(r"\b{birth}\b\W*(?:[a-z']{1,5}\W+){0,3}$", setting.language)
    return bool(cue.search(unaccented(text), max(0, mention.start - 48), mention.start))


def _dates(figures: Sequence[Figure], options: Sequence[date], setting: Setting) -> list[Mention]:
    today, found, weekday = setting.now.date(), [], None
    for figure, after in zip(figures, [*figures[1:], None], strict=False):
        if (
            after
            and "weekday" in figure.parts
            and ("day" in after.parts or after.kind == "date")
            and after.start - figure.end <= _WEEKDAY_TO_DATE
        ):
            weekday = figure
            continue
        readings = _readings(figure, today, options, setting.language)
        if weekday and readings and isinstance(named := weekday.value, NamedDay):
            agreeing = [each for each in readings if each.weekday() == named.weekday]
            # "Tuesday the 17th", when that is a Wednesday, may mean either.
            off = ((named.weekday or 0) - readings[0].weekday() + 3) % 7 - 3
            with suppress(OverflowError):
                nearest = readings[0] + timedelta(off)
                readings = agreeing or [readings[0], nearest + timedelta(7 * (nearest < today))]
            figure = replace(figure, start=weekday.start)
        weekday = None
        found += _mention(readings, figure, setting.language, year=False)
    return found


def _readings(figure: Figure, today: date, options: Sequence[date], language: str) -> list[date]:
    if isinstance(named := figure.value, NamedDay):
        with suppress(ValueError):
            return [_named(named, figure.parts, today, options)]
    readings = []
    if isinstance(written := figure.value, Date) and written.day:
        for month, day in _orders(figure, written, language):
            with suppress(ValueError):
                year = written.year or today.year + ((month, day) < (today.month, today.day))
                readings.append(date(year, month, day))
    return [each for each in readings if each in options] or readings


def _orders(figure: Figure, written: Date, language: str) -> list[tuple[int, int]]:
    """Each month and day that it can be. Only a language's regions settle 09/01."""
    conventions, month, day = conventions_for(language), written.month, written.day or 0
    parts = figure.parts
    if "numeric" not in parts or day == month or day > 12:
        return [(month, day)]
    first, second = (day, month) if _is_day_first(figure) else (month, day)
    both = [(first, second), (second, first)]
    if conventions.details.get("order_varies") and not conventions.region:
        return both
    return [both[conventions.figures.get("day_first", True)]]


def _is_day_first(figure: Figure) -> bool:
    return list(figure.parts).index("day") < list(figure.parts).index("month")


def _named(named: NamedDay, parts: Mapping[str, str], today: date, options: Sequence[date]) -> date:
    def counted(name: str) -> int:
        return int(parts[name]) if parts.get(name, "").isdecimal() else name in parts

    if "day" in parts:
        return _of_month(int(parts["day"]), parts, today, options)
    if "month_end" in parts:
        return _month_on(today, 1 + counted("next_month")) - timedelta(1)
    later = timedelta(counted("in_days"), weeks=counted("in_weeks") + 2 * counted("fortnight"))
    if named.weekday is None:
        return today + timedelta(named.ahead or 0) + later
    ahead = named.weekday - today.weekday()
    if "next_week" in parts:
        return today + timedelta(ahead + 7)
    if named.ahead:
        return today + timedelta(ahead % 7 - 7)
    if parts.keys() <= {"weekday", "this"}:
        for each in options:
            if each.weekday() == named.weekday:
                return each
    # Nobody calls tomorrow "next Thursday", or today "Wednesday".
    is_too_near = ahead == 1 if "next" in parts and ahead else ahead == 0 and "this" not in parts
    return today + timedelta(ahead % 7 + 7 * (is_too_near and not later)) + later


def _of_month(day: int, parts: Mapping[str, str], today: date, options: Sequence[date]) -> date:
    if "next_month" in parts or "this_month" in parts:
        return _month_on(today, "next_month" in parts).replace(day=day)
    for each in options:
        if each.day == day:
            return each
    for months in range(3):
        with suppress(ValueError):
            if (coming := _month_on(today, months).replace(day=day)) >= today:
                return coming
    raise ValueError(day)


def _month_on(today: date, months: int) -> date:
    years, month = divmod(today.month - 1 + months, 12)
    return date(today.year + years, month + 1, 1)


def _mention(days: Sequence[date], figure: Figure, language: str, *, year: bool) -> list[Mention]:
    values = [each.isoformat() for each in days]
    said = [said_date(each, language, year=year, weekday=not year) for each in days]
    doubt = which(values, said, language) if len(days) > 1 else None
    return [Mention(value, figure.start, figure.end, doubt=doubt) for value in values[:1]]
