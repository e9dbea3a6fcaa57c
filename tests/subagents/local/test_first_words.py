"""What a request gives is not asked for, and a tool is not guessed at on thin evidence."""
# ruff: noqa: F811

from datetime import date, time
from typing import Annotated, Literal

import pytest

from subagents import Digits, Postcode, tool
from tests.subagents.local.test_answers import calls  # noqa: F401

Course = Literal["pottery", "guitar"]


@tool(confirm="{tickets} in the {section}?")
def book_seats(tickets: int, section: Literal["stalls", "balcony"]) -> str:
    """Book seats."""
    return "They are booked."


@tool(confirm="{quantity} {size}?")
def order_pizza(size: Literal["small", "large"], quantity: int) -> str:
    """Order pizza."""
    return "It is ordered."


@tool(confirm="{kind} for {guests}?")
def book_room(kind: Literal["single", "double"], guests: int) -> str:
    """Book a room."""
    return "It is booked."


@tool(confirm="{party_size} on {day:%A} at {at:%H:%M}?")
def reserve_table(party_size: int, day: date, at: time) -> str:
    """Reserve a table."""
    return "It is reserved."


@tool(confirm="At {at:%H:%M}?")
def late_pickup(at: time) -> str:
    """Say that you will be late."""
    return "It is noted."


@tool(confirm="To {day:%A}?")
def move_lesson(day: date) -> str:
    """Move your lesson."""
    return "It is moved."


@tool(confirm="{boxes} to {postcode}?")
def order_boxes(boxes: int, postcode: Postcode) -> str:
    """Order boxes."""
    return "They are ordered."


@tool(confirm="{member_number} for {months}?")
def freeze(member_number: Annotated[str, Digits(6)], months: int) -> str:
    """Freeze a membership."""
    return "It is frozen."


@tool(confirm="For {months}?")
def rent_unit(months: int) -> str:
    """Rent a storage unit."""
    return "It is yours."


@tool(confirm="{student_number} away on {day:%A}?")
def report_absence(student_number: Annotated[str, Digits(3)], day: date) -> str:
    """Tell the tutor that you will miss a class."""
    return "It is noted."


@tool(read_only=True)
def get_timetable(student_number: Annotated[str, Digits(3)]) -> str:
    """Give your timetable."""
    return "Your class is at seven."


@tool(read_only=True)
def places_left(course: Course) -> str:
    """Say how many places are left."""
    return "There are four."


@tool(confirm="Enrol on {course}?")
def enrol(course: Course) -> str:
    """Enrol on a course."""
    return "You are enrolled."


@tool(confirm="Open one?")
def open_claim() -> str:
    """Open a claim."""
    return "It is open."


@tool(read_only=True)
def claim_status() -> str:
    """Say how your claim stands."""
    return "It is approved."


@pytest.mark.parametrize(
    ("one", "request_", "heard"),
    [
        (book_seats, "Book one balcony seat, please.", "1 in the balcony?"),
        (book_seats, "Book seats for the late one, in the stalls.", "tell me the tickets"),
        (book_seats, "One more thing, book seats in the stalls.", "tell me the tickets"),
        (book_seats, "Book seats in the stalls, just me and my wife.", "2 in the stalls?"),
        (order_pizza, "I'd like to order a large pizza.", "1 large?"),
        (book_room, "I'd like to book a double room.", "tell me the guests"),
        (rent_unit, "I'd like to rent a unit for a month.", "For 1?"),
        (reserve_table, "Reserve a table for four on Friday around 1.", "4 on Friday at 13:00?"),
        (reserve_table, "Reserve a table on Friday for about six people.", "tell me the at"),
        (late_pickup, "I'll be late, I won't get there till four.", "At 16:00?"),
        (move_lesson, "Can I swap my lesson for Thursday?", "To Thursday?"),
        (move_lesson, "Can we move our lesson, on Sunday rather than Saturday?", "To Sunday?"),
        (move_lesson, "I need to move my lesson on Thursday.", "tell me the day"),
        (move_lesson, "Could I have my lesson on Monday instead?", "To Monday?"),
        (reserve_table, "It's my birthday on Friday, reserve a table for 6 at 7pm.", "on Friday"),
        (freeze, "Freeze 400512 for one month.", "5 1 2 for 1?"),
        (order_boxes, "Order fifteen boxes to 60622.", "15 to "),
        (report_absence, "I can't come tomorrow, tell the tutor. I'm number 417.", "Wednesday?"),
    ],
)
async def test_a_value_needs_no_figure_or_unit_to_be_heard(calls, one, request_, heard):
    assert heard in await (await calls(one)).asks(request_)


async def test_a_write_takes_up_what_was_just_looked_up(calls):
    caller = await calls(places_left, enrol)
    assert await caller.asks("How many places are left in pottery?") == "There are four."
    assert await caller.asks("I'd like to enrol.") == "Enrol on pottery?"


async def test_a_students_number_lasts_for_the_call(calls):
    caller = await calls(get_timetable, report_absence)
    await caller.asks("Give me the timetable for student 417.")
    assert await caller.asks("Tell the tutor I will miss Friday.") == "4 1 7 away on Friday?"


async def test_a_wish_to_have_something_done_gets_no_look_up(calls):
    caller = await calls(open_claim, claim_status)
    assert "open" in (await caller.asks("I need to put in a claim.")).lower()
    assert not caller.talk.calls


@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ("Sorry, just one, the others can't come.", "1 in the stalls?"),
        ("My sister is coming too, so four.", "4 in the stalls?"),
        ("Let me check with my wife first.", "All right, I haven't done that."),
    ],
)
async def test_a_reply_to_a_read_back_may_give_its_reason(calls, reply, heard):
    caller = await calls(book_seats)
    await caller.asks("Book three seats in the stalls.")
    assert (await caller.says(reply)).endswith(heard)
    assert not caller.talk.calls


async def test_none_is_a_count(calls):
    caller = await calls(book_room)
    await caller.asks("Book a double room.")
    assert await caller.says("None.") == "double for 0?"


@tool(confirm="Order one?")
def order_cake() -> str:
    """Order a cake."""
    return "It is ordered."


@tool(confirm="Cancel it?")
def cancel_order() -> str:
    """Cancel an order."""
    return "It is cancelled."


@tool(confirm="Change it?")
def change_collection() -> str:
    """Change the collection day."""
    return "It is changed."


@pytest.mark.parametrize(
    ("request_", "offered"),
    [("I no longer need the cake.", "cancel"), ("I have to rearrange my cake.", "change")],
)
async def test_naming_the_thing_that_was_ordered_orders_no_other(calls, request_, offered):
    caller = await calls(order_cake, cancel_order, change_collection)
    assert offered in (await caller.asks(request_)).lower()


async def test_a_caller_who_cannot_remember_is_offered_a_look_up(calls):
    caller = await calls(book_room, get_timetable)
    assert "timetable" in await caller.asks("I can't remember which room we are in.")
