"""Offering free slots by id, and booking one of those that were offered."""

from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import Field

from subagents import Email, PerCall, ToolError, tool

from . import diary

Offered = Annotated[dict[str, datetime], PerCall(dict)]
"""When each slot starts that this call has been shown, by its id."""


@tool(read_only=True, inject={"now": "now"})
def free_slots(
    first_day: date,
    now: datetime,
    offered: Offered,
    days: Annotated[int, Field(ge=1, le=90)] = 1,
) -> dict[str, str] | str:
    """List the free slots, by id.

    Args:
        first_day: Which day would you like to come?
        days: How many days to look at. Choose this yourself.
    """
    found = {
        f"slot_{start:%y%m%d%H}": start
        for later in range(days)
        for start in diary.free_on(first_day + timedelta(later))
        if start > now.replace(tzinfo=None)
    }
    offered.update(found)
    return {slot_id: _spoken(start) for slot_id, start in found.items()} or "Nothing is free then."


def read_back(slot_id: str, offered: Offered) -> str:
    """It does not take `email`, so the runtime reads that out first."""
    return f"Shall I book your visit for {_spoken(_start(slot_id, offered))}?"


@tool(confirm=read_back, action="the booking of your visit", idempotent=True)
def book_slot(slot_id: str, email: Email, offered: Offered) -> str:
    """Book a slot that `free_slots` has listed.

    Args:
        email: What is your email address?
    """
    start = _start(slot_id, offered)
    if not diary.reserve(start, email):
        del offered[slot_id]
        raise ToolError("Somebody has just taken that time.")
    return f"Your visit is booked for {_spoken(start)}."


def _start(slot_id: str, offered: dict[str, datetime]) -> datetime:
    if slot_id not in offered:
        raise ToolError("That slot is not on offer. List the free slots first.")
    return offered[slot_id]


def _spoken(start: datetime) -> str:
    return f"{start:%A, %B} {start.day} at {start.hour % 12 or 12} {start:%p}"
