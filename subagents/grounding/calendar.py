"""Spoken English dates and times, as JSON Schema's `date` and `time` spell them."""

import re
from contextlib import suppress
from datetime import date, timedelta

from subagents.grounding.mentions import Mention

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"day after tomorrow": 2, "tomorrow": 1, "today": 0, "tonight": 0, "yesterday": -1}
_DAY = r"(?:first|second|[0-9]{1,2}(?:st|nd|rd|th)?)"
_MONTH = "|".join(_MONTHS)
_DATE = re.compile(
    rf"""\b(?:
        (?P<iso>[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}})
      | (?:(?:{"|".join(_WEEKDAYS)}),?\ (?:the\ )?)?
        (?:(?P<month>{_MONTH})\ (?:the\ )?(?P<day>{_DAY})
          | (?P<early_day>{_DAY})\ (?:of\ )?(?P<late_month>{_MONTH}))
        (?:,?\ (?P<year>[0-9]{{4}}))?
      | (?P<ahead>{"|".join(_DAYS_AHEAD)})
      | (?P<last>last\ )?(?P<weekday>{"|".join(_WEEKDAYS)})
    )\b""",
    re.VERBOSE,
)
_TIME = re.compile(
    r"""\b(?:(?P<noon>noon|midday)\b
      | (?P<hour>[01]?[0-9]|2[0-3])(?:[:.\ ](?P<minute>[0-5][0-9]))?(?:\ o'clock)?\ ?
        (?P<half>[ap]\.?m\b|in\ the\ (?:morning|afternoon|evening)|at\ night|tonight)
      | (?P<full_hour>0[0-9]|1[3-9]|2[0-3]):(?P<full_minute>[0-5][0-9]))""",
    re.VERBOSE,
)


def dates(text: str, today: date) -> list[Mention]:
    """A date without a year, or a weekday, is the next one."""
    found = []
    for match in _DATE.finditer(text):
        with suppress(ValueError):
            found.append(Mention(_date(match, today).isoformat(), *match.span()))
    return found


def times(text: str) -> list[Mention]:
    """Only times that say which half of the day they are in."""
    return [Mention(_time(match), *match.span()) for match in _TIME.finditer(text)]


def _date(match: re.Match[str], today: date) -> date:
    if match["iso"]:
        return date.fromisoformat(match["iso"])
    if match["ahead"]:
        return today + timedelta(_DAYS_AHEAD[match["ahead"]])
    if match["weekday"]:
        ahead = (_WEEKDAYS.index(match["weekday"]) - today.weekday()) % 7
        return today + timedelta(ahead - 7 if match["last"] else ahead or 7)
    month = _MONTHS.index(match["month"] or match["late_month"]) + 1
    spoken = match["day"] or match["early_day"]
    day = {"first": 1, "second": 2}.get(spoken) or int(spoken.rstrip("stndrh"))
    passed = (month, day) < (today.month, today.day)
    return date(int(match["year"] or today.year + passed), month, day)


def _time(match: re.Match[str]) -> str:
    if match["noon"]:
        return "12:00:00"
    if match["full_hour"]:
        return f"{match['full_hour']}:{match['full_minute']}:00"
    morning = match["half"].replace(".", "") in ("am", "in the morning")
    return f"{int(match['hour']) % 12 + (0 if morning else 12):02}:{match['minute'] or '00'}:00"
