"""The tickets of an invented theatre. Nothing is stored, so every call meets the same bookings."""

from datetime import date
from typing import Annotated, Literal

from subagents import Digits, Email, PersonName, ToolError, tool

Show = Literal["Hamlet", "Cabaret", "Cinderella"]
Reference = Annotated[str, Digits(5)]

BOOKINGS = {
    "48213": "two orchestra seats for Hamlet on Friday, March 12",
    "70655": "four balcony seats for Cinderella on Saturday, March 13",
    "31907": "three orchestra seats for Cabaret on Thursday, March 18",
}


def _booking(booking_number: str) -> str:
    if booking_number not in BOOKINGS:
        raise ToolError("I have no such booking. What is your booking number?")
    return BOOKINGS[booking_number]


def _require_open(day: date) -> None:
    if day.weekday() == 0:
        raise ToolError("We are closed on Mondays. Which other day would you like?")


@tool(read_only=True)
def list_shows(day: date) -> str:
    """Tell you what is on. "What's playing?" "Are there seats left?"

    Args:
        day: Which day would you like to come?
    """
    _require_open(day)
    return f"On {day:%A, %B %-d} we have seats for Hamlet, Cabaret and Cinderella."


@tool(
    confirm="Shall I book {tickets} in the {section} for {show} on {day}, under {name}?",
    action="the booking",
)
def book_tickets(
    show: Show, day: date, tickets: int, section: Literal["orchestra", "balcony"], name: PersonName
) -> str:
    """Book tickets. "I'd like to buy seats." "We want to see a show."

    Args:
        show: Which show is it, Hamlet (Shakespeare), Cabaret (musical) or Cinderella (ballet)?
        day: Which day would you like to come?
        tickets: How many tickets would you like?
        section: Would you like the orchestra (stalls, downstairs) or the balcony (upstairs)?
        name: What name should I put them under?
    """
    _require_open(day)
    return "You're booked. You can pay when you collect the tickets."


@tool(read_only=True)
def find_booking(booking_number: Reference) -> str:
    """Look up your booking. "Which night are my tickets for?" "Where are my seats?"

    Args:
        booking_number: What is your five-digit booking number?
    """
    return f"You have {_booking(booking_number)}."


@tool(confirm="Shall I move booking {booking_number} to {day}?", action="the exchange")
def move_booking(booking_number: Reference, day: date) -> str:
    """Move your booking to another day. "I need to exchange my tickets."

    Args:
        booking_number: What is your five-digit booking number?
        day: Which day would you like to move it to?
    """
    _booking(booking_number)
    _require_open(day)
    return f"Your tickets are now for {day:%A, %B %-d}."


@tool(confirm="Shall I cancel and refund booking {booking_number}?", action="the refund")
def cancel_booking(booking_number: Reference) -> str:
    """Cancel your booking for a refund. "I want my money back." "We can't come."

    Args:
        booking_number: What is your five-digit booking number?
    """
    _booking(booking_number)
    return "It is cancelled, and the refund takes three days."


@tool(confirm="Shall I send booking {booking_number} to {email}?", action="the email")
def resend_tickets(booking_number: Reference, email: Email) -> str:
    """Send your tickets again by email. "I lost my tickets." "The email never came."

    Args:
        booking_number: What is your five-digit booking number?
        email: Which email address should they go to?
    """
    _booking(booking_number)
    return "Your tickets are on their way."
