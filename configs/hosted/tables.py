"""The restaurant's tables. They are kept in memory: put your own system's calls here."""

from threading import Lock
from typing import Annotated, Literal, get_args

from pydantic import Field

from subagents import ToolError, tool

Day = Literal["Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
Time = Literal["6 pm", "7 pm", "8 pm", "9 pm"]
Guests = Annotated[int, Field(ge=1, le=8)]
SEATS = 20

_bookings: list[tuple[Day, Time, int, str]] = []
_lock = Lock()


@tool(read_only=True)
def free_times(day: Day, guests: Guests) -> list[str]:
    """List the times on a day at which a party can be seated."""
    return [time for time in get_args(Time) if _seated(day, time) + guests <= SEATS]


@tool(
    confirm="Shall I book a table for {guests} on {day} at {time}, in the name of {name}?",
    action="the booking for {day} at {time}",
)
def book_table(day: Day, time: Time, guests: Guests, name: str) -> str:
    """Book a table.

    Args:
        name: What name shall I put it under?
    """
    with _lock:
        if _seated(day, time) + guests > SEATS:
            raise ToolError(f"There is no room left on {day} at {time}.")
        _bookings.append((day, time, guests, name))
        return f"The table is booked, with the number {100 + len(_bookings)}."


def _seated(day: str, time: str) -> int:
    return sum(guests for *when, guests, _ in _bookings if when == [day, time])
