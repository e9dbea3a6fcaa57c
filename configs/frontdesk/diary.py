"""The studio's diary, in local time. It is kept in memory: put your own calendar's calls here."""

from datetime import date, datetime, time
from threading import Lock

HOURS = (9, 11, 14, 16)

_visitors: dict[datetime, str] = {}
_lock = Lock()


def free_on(day: date) -> list[datetime]:
    starts = [datetime.combine(day, time(hour)) for hour in HOURS if day.weekday() < 5]
    return [start for start in starts if start not in _visitors]


def reserve(start: datetime, email: str) -> bool:
    """False if somebody else has that time."""
    with _lock:
        return _visitors.setdefault(start, email) == email
