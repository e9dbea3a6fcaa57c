"""A `{field:format}` of a read-back: Python's formats, with dates in the agent's language."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from holdless.language.conventions import conventions_for, entries

_DIRECTIVE = re.compile(r"%(-?)([A-Za-z%])")


def formatted(value: Any, spec: str | None, language: str) -> str | None:
    """None if the value cannot take the format. A `Decimal` may arrive as a string."""
    if not spec or value is None:
        return None
    if isinstance(value, str) and _DIRECTIVE.search(spec):
        for kind in (datetime, time):
            with suppress(ValueError):
                moment = kind.fromisoformat(value)
                return _DIRECTIVE.sub(lambda found, m=moment: _part(m, found, language), spec)  # type: ignore[misc]
    for convert in (lambda same: same, float):
        with suppress(ValueError, TypeError):
            return format(convert(value), spec)
    return None


def _part(moment: datetime | time, directive: re.Match[str], language: str) -> str:
    """`strftime` would name things in the process's locale, and not every system has `%-d`."""
    unpadded, letter = directive.groups()
    figures = conventions_for(language).figures
    if isinstance(moment, date):
        # A voice says an abbreviation badly, so %a and %b are written out too.
        if letter in "Aa" and "weekdays" in figures:
            return entries(figures["weekdays"][moment.weekday()])[0]
        if letter in "Bb" and "months" in figures:
            return entries(figures["months"][moment.month - 1])[0]
    if letter == "p":
        return "AM" if moment.hour < 12 else "PM"
    text = moment.strftime(f"%{letter}").strip()
    return (text.lstrip("0") or "0") if unpadded else text
