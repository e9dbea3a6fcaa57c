"""Opening hours, which go by the clock on the wall."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SPAN = re.compile(r"([0-9]{1,2}):([0-5][0-9])\s*[-–]\s*([0-9]{1,2}):([0-5][0-9])")
_DAY = timedelta(days=1)


def weekdays(written: str) -> set[int]:
    """From `mon`, `mon-fri` or `mon, wed-fri`, with Monday as 0."""
    found: set[int] = set()
    for part in written.lower().split(","):
        ends = [_weekday(name.strip()) for name in re.split("[-–]", part, maxsplit=1)]
        found.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return found


def span(written: str) -> tuple[timedelta, timedelta]:
    """Its start and end, since midnight. An end before the start is on the next day."""
    if found := _SPAN.fullmatch(written.strip()):
        start, end = (timedelta(hours=int(found[i]), minutes=int(found[i + 1])) for i in (1, 3))
        if start < _DAY and end <= _DAY and start != end:
            return start, end if end > start else end + _DAY
    raise ValueError("must be two different times on the 24-hour clock, such as 9:00-17:30")


def next_open(
    hours: Mapping[str, Sequence[str]], closed: Collection[date], now: datetime
) -> datetime:
    """`now` if it is open, or else when it opens. With no hours, it is open all day."""
    week: list[list[tuple[timedelta, timedelta]]] = [[] for _ in _DAYS]
    for days, spans in (hours or {"mon-sun": ["0:00-24:00"]}).items():
        for weekday in weekdays(days):
            week[weekday] += map(span, spans)
    midnight = datetime.combine(now.date(), time(), now.tzinfo) - _DAY
    while True:
        for start, end in () if midnight.date() in closed else sorted(week[midnight.weekday()]):
            if now < midnight + end:
                return max(now, midnight + start)
        midnight += _DAY


def _weekday(name: str) -> int:
    for number, day in enumerate(_DAYS):
        if len(name) >= 3 and day.startswith(name):
            return number
    raise ValueError("must name days, such as mon-fri or sat, sun")


Days = Annotated[str, AfterValidator(lambda written: weekdays(written) and written)]
Span = Annotated[str, AfterValidator(lambda written: span(written) and written)]
Hours = dict[Days, Annotated[list[Span], Field(min_length=1)]]
