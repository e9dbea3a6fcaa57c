"""The date and time that a conversation goes by. Deadlines and records keep the real ones."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

FIXED = "HOLDLESS_NOW"

# Not `strftime`, whose names follow the process's locale.
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def now(timezone: str | None = None) -> datetime:
    """In that zone, or else the machine's. Raises `ValueError` for a bad `HOLDLESS_NOW`."""
    zone = ZoneInfo(timezone) if timezone else None
    written = os.environ.get(FIXED, "").strip()
    try:
        moment = datetime.fromisoformat(written) if written else datetime.now(zone)
    except ValueError:
        raise ValueError(f"{FIXED} must be a time such as 2027-03-02T09:30.") from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(zone)


@contextmanager
def fixed(moment: datetime | str) -> Iterator[None]:
    """Stop the clock, for child processes too. With no offset, it reads so in every zone."""
    before = os.environ.get(FIXED)
    os.environ[FIXED] = str(moment)
    try:
        yield
    finally:
        del os.environ[FIXED]
        if before is not None:
            os.environ[FIXED] = before


def time_variables(timezone: str | None) -> dict[str, str]:
    moment = now(timezone)
    return {"today": moment.date().isoformat(), "now": moment.isoformat(timespec="minutes")}


def moment_in(variables: Mapping[str, object]) -> datetime | None:
    """The time that call variables give. A service may set either, and to anything."""
    moment = None
    with suppress(ValueError):
        moment = datetime.fromisoformat(str(variables.get("now")))
    with suppress(ValueError):
        day = date.fromisoformat(str(variables.get("today")))
        moment = datetime.combine(day, (moment or datetime.min).timetz())
    return moment


def date_sentence(moment: datetime | None) -> str:
    """For a model. It leaves out the hour, so that a cached prompt lasts all day."""
    return f"Today is {_WEEKDAYS[moment.weekday()]}, {moment.date()}." if moment else ""
