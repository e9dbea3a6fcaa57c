"""The courier's invented parcels and vans. Nothing is kept, so every call meets the same data."""

from datetime import date, time
from typing import Literal

from subagents import ToolError, tool

Size = Literal["small", "medium", "large"]

PARCELS = {
    "482913": "is out for delivery today",
    "730056": "is at the Leeds depot, because nobody was in",
    "115902": "was delivered yesterday",
    "268447": "left our hub this morning",
    "904371": "is at the Bristol depot, because nobody was in",
}
POUNDS = {"small": 4, "medium": 7, "large": 12}
VANS = (time(8), time(10), time(12), time(13, 30), time(17))
FULL_ON_MONDAYS = (time(8), time(12))


@tool(read_only=True)
def track_parcel(tracking_number: str) -> str:
    """Say where a parcel is.

    "Where is my parcel?" "Has my package been delivered?"

    Args:
        tracking_number: What is the six-digit tracking number?
    """
    return f"Your parcel {_status(tracking_number)}."


@tool(confirm="Shall I have parcel {tracking_number} delivered on {day}?")
def redeliver(tracking_number: str, day: date) -> str:
    """Have a parcel delivered on another day.

    "I missed my delivery." "Can you bring it another day?"

    Args:
        tracking_number: What is the six-digit tracking number?
        day: Which day should we deliver it?
    """
    _status(tracking_number)
    _require_open(day)
    return f"It will be with you on {_day(day)}."


@tool(confirm="For parcel {tracking_number}, shall I tell the driver: {instructions}?")
def instruct_driver(tracking_number: str, instructions: str) -> str:
    """Give the driver instructions for a delivery.

    "I want to leave a note for the driver." "Can you tell the driver something?"

    Args:
        tracking_number: What is the six-digit tracking number?
        instructions: What should I tell the driver?
    """
    _status(tracking_number)
    return "The driver has your note."


@tool(read_only=True)
def quote(size: Size, parcels: int) -> str:
    """Give the price of sending parcels.

    "How much is it to send a parcel?" "What do you charge?"

    Args:
        size: What size, small (envelope, shoebox), medium or large (big)?
        parcels: How many parcels are there?
    """
    return f"That comes to £{POUNDS[size] * parcels}."


@tool(read_only=True)
def collection_times(day: date) -> str:
    """List the times at which a van can collect on a day.

    "What times can you collect?" "When could you come on Monday?"

    Args:
        day: Which day should we collect?
    """
    return f"On {_day(day)} we can come at {_times(_vans(day))}."


@tool(
    confirm="Shall I book a collection from {name} at {postcode}, on {day} at {time},"
    " with a parcel count of {parcels}?"
)
def book_collection(name: str, postcode: str, parcels: int, day: date, time: time) -> str:
    """Book a van to collect parcels.

    "I'd like to send a parcel." "Can you pick up a package?"

    Args:
        name: What name is the collection in?
        postcode: What is the postcode?
        parcels: How many parcels are there?
        day: Which day should we collect?
        time: What time should the van come?
    """
    if time not in (vans := _vans(day)):
        raise ToolError(
            f"There is no van then. We can come at {_times(vans)}. What time should the van come?"
        )
    return f"The van is booked for {_day(day)}."


@tool(
    confirm="Shall I open a claim for £{value} on parcel {tracking_number}, and write to {email}?"
)
def claim_damage(tracking_number: str, value: int, email: str) -> str:
    """Open a claim for a damaged parcel.

    "My parcel arrived damaged." "I want compensation."

    Args:
        tracking_number: What is the six-digit tracking number?
        value: How much were the contents worth, in pounds?
        email: Which email address should we write to?
    """
    _status(tracking_number)
    return "Your claim is open, and we'll write within two days."


@tool(confirm="Shall I ask the depot to ring {name} on {phone}?")
def request_call(name: str, phone: str) -> str:
    """Ask the depot to call the customer back.

    "Could someone call me back?" "Please get the depot to ring me."

    Args:
        name: What is your name?
        phone: Which phone number should they ring?
    """
    return "The depot will ring you today."


def _status(tracking_number: str) -> str:
    if status := PARCELS.get("".join(filter(str.isdigit, tracking_number))):
        return status
    raise ToolError("I have no parcel with that number.")


def _require_open(day: date) -> None:
    if day <= date.today() or day.weekday() == 6:
        raise ToolError(f"There is no van on {_day(day)}. Which other day would do?")


def _vans(day: date) -> list[time]:
    _require_open(day)
    return [van for van in VANS if day.weekday() or van not in FULL_ON_MONDAYS]


def _day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def _times(vans: list[time]) -> str:
    *others, last = (f"{van:%I:%M %p}".removeprefix("0") for van in vans)
    return f"{', '.join(others)} or {last}"
