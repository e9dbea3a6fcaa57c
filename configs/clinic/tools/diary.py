"""An invented diary, kept in memory until the process ends. Put your booking system here."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from difflib import SequenceMatcher

SLOTS = (time(9), time(10, 30), time(11), time(14), time(15, 30), time(16))
_ALIKE = 0.75


@dataclass
class Appointment:
    name: str
    birth_date: date
    treatment: str
    day: date
    time: time


appointments: list[Appointment] = []


def reset() -> None:
    """Four patients, all booked in next week."""
    monday = date.today() + timedelta(7 - date.today().weekday())
    appointments[:] = [
        Appointment("Maria Lopez", date(1975, 6, 14), "cleaning", monday, time(9)),
        Appointment("David Chen", date(1988, 11, 2), "filling", monday, time(14)),
        Appointment("Susan Miller", date(1952, 5, 3), "check-up", monday + timedelta(2), time(11)),
        Appointment("Tom Baker", date(2001, 1, 23), "whitening", monday + timedelta(3), time(16)),
    ]


def free_on(day: date) -> list[time]:
    taken = {booked.time for booked in appointments if booked.day == day}
    return [slot for slot in SLOTS if slot not in taken]


def find(name: str, birth_date: date) -> Appointment | None:
    """The birth date must be exact. The name was heard over the phone, so it need only be near."""
    for booked in appointments:
        likeness = SequenceMatcher(None, booked.name.casefold(), name.casefold()).ratio()
        if booked.birth_date == birth_date and likeness >= _ALIKE:
            return booked
    return None


reset()
