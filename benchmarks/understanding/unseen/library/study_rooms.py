"""The study rooms of an invented library, kept in memory until the process ends."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from difflib import SequenceMatcher

from subagents import PersonName, ToolError, tool

FIRST_START, LAST_START = time(9), time(18)
SEATS = 8
_SUNDAY = 6
_ALIKE = 0.7
"""A name was heard over the phone, so it need only be near."""


@dataclass
class Booking:
    name: str
    day: date
    start: time


bookings: list[Booking] = []


def reset() -> None:
    today = date.today()
    bookings[:] = [
        Booking("Karen White", today + timedelta(1), time(14)),
        Booking("James Porter", today + timedelta(2), time(10)),
        Booking("Linda Green", today + timedelta(5), time(16)),
    ]


@tool(
    confirm="Shall I book a study room for {people} on {day} at {time}, under {name}?",
    action="the booking",
)
def book_room(day: date, time: time, people: int, name: PersonName) -> str:
    """Book a study room.

    "Can I reserve a meeting room?" "We need a space for our group."

    Args:
        day: Which day would you like the room?
        time: What time would you like to start?
        people: How many people will there be?
        name: What name should I put it under?
    """
    if day.weekday() == _SUNDAY:
        raise ToolError("The rooms are shut on Sundays. Which other day would you like?")
    if not FIRST_START <= time <= LAST_START:
        raise ToolError("Bookings start between nine and six. What other time would you like?")
    if any((booked.day, booked.start) == (day, time) for booked in bookings):
        raise ToolError("That slot is already taken. What other time would you like?")
    if not 1 <= people <= SEATS:
        raise ToolError(f"A room seats up to {SEATS}. How many people will there be?")
    bookings.append(Booking(name, day, time))
    return "The room is yours for two hours. Ask for the key at the front desk."


@tool(confirm="Shall I cancel the study room on {day}, under {name}?", action="the cancellation")
def cancel_room(name: PersonName, day: date) -> str:
    """Cancel a study room.

    "I don't need the room any more." "We can't come."

    Args:
        name: What name is the room under?
        day: Which day is it booked for?
    """
    for booked in bookings:
        likeness = SequenceMatcher(None, booked.name.casefold(), name.casefold()).ratio()
        if booked.day == day and likeness >= _ALIKE:
            bookings.remove(booked)
            return "The room is cancelled."
    raise ToolError("I see no such booking. Which day is it booked for?")


reset()
