"""Spoken dates and times, as JSON Schema's `date` and `time` spell them."""

from contextlib import suppress
from datetime import date, timedelta
from itertools import zip_longest

from holdless.language.details.types import Mention
from holdless.language.figures import Date, NamedDay, Time, figures_in

_WEEKDAY_TO_DATE = len(", the ")


def dates(text: str, today: date, language: str) -> list[Mention]:
    """A date without a year, or a weekday, is the next one."""
    figures, found = figures_in(text, language), []
    for figure, after in zip_longest(figures, figures[1:]):
        is_dated = after and after.kind == "date" and after.start - figure.end <= _WEEKDAY_TO_DATE
        with suppress(ValueError):
            match figure.value:
                case Date(year, month, int(day)):
                    meant = date(
                        year or today.year + ((month, day) < today.timetuple()[1:3]), month, day
                    )
                case NamedDay(int(weekday), last) if not is_dated:
                    ahead = (weekday - today.weekday()) % 7
                    meant = today + timedelta(ahead - 7 if last else ahead or 7)
                case NamedDay(None, int(ahead)):
                    meant = today + timedelta(ahead)
                case _:
                    continue
            found.append(Mention(meant.isoformat(), figure.start, figure.end))
    return found


def times(text: str, language: str) -> list[Mention]:
    """Only times that say which half of the day they are in."""
    return [
        Mention(f"{time.hour:02}:{time.minute:02}:00", figure.start, figure.end)
        for figure in figures_in(text, language)
        if isinstance(time := figure.value, Time) and time.certain
    ]
