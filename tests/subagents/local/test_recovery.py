"""A planner in doubt asks, and after a wrong guess it keeps what the caller has given."""
# ruff: noqa: F811

from datetime import date
from typing import Annotated, Literal

import pytest

from subagents import Digits, PersonName, tool
from tests.subagents.local.test_answers import calls  # noqa: F401


@tool(confirm="Book {pet_name} for {day:%A}, under {surname}?")
def book_visit(surname: str, pet_name: str, day: date) -> str:
    """Book a visit."""
    return "It is booked."


@tool(confirm="Cancel the visit for {pet_name}?")
def cancel_visit(pet_name: str) -> str:
    """Cancel a visit."""
    return "It is cancelled."


@tool(read_only=True)
def lab_results(pet_name: str) -> str:
    """Give the results of a blood test."""
    return f"All is well with {pet_name}."


@tool(confirm="{guests} guests for {nights} nights?")
def reserve_room(guests: int, nights: int) -> str:
    """Reserve a room."""
    return "It is reserved."


@tool(confirm="Pay {amount:g}?")
def pay_bill(amount: float) -> str:
    """Pay a bill."""
    return "It is paid."


@tool(read_only=True)
def outage_status(zip_code: str) -> str:
    """Say when the power will be back."""
    return f"At four in {zip_code}."


@tool(confirm="Ring back about: {reason}?")
def request_callback(account: Annotated[str, Digits(4)], reason: str) -> str:
    """Have somebody ring back."""
    return "They will ring."


@tool(confirm="{name}, {places} in {lesson} on {day:%A}?")
def join_class(name: str, lesson: Literal["yoga", "spin"], day: date, places: int) -> str:
    """Sign up for a class."""
    return "You are on the list."


@tool(confirm="Drop {lesson}?")
def drop_class(lesson: Literal["yoga", "spin"]) -> str:
    """Give up a class."""
    return "You are off the list."


@tool(read_only=True)
def class_timetable() -> str:
    """When the classes run."""
    return "At seven."


@tool(confirm="Send {flowers}?")
def send_bouquet(flowers: str) -> str:
    """Send a bouquet."""
    return "Sent."


@tool(read_only=True)
def check_stock(item: str) -> str:
    """Check whether something is in stock."""
    return f"We have {item}."


@tool(confirm="Report {street}?")
def report_pothole(street: str) -> str:
    """Report a pothole."""
    return "It is reported."


@tool(confirm="Mark {child_name}?")
def report_absence(child_name: PersonName) -> str:
    """Report that a child is absent."""
    return "It is noted."


@tool(confirm="Refill {medication}?")
def refill(medication: str) -> str:
    """Refill a prescription."""
    return "It is ordered."


@tool(confirm="By {method}?")
def order_cake(method: Literal["collection", "delivery"]) -> str:
    """Order a cake."""
    return "It is ordered."


VET = (book_visit, cancel_visit, lab_results)


async def test_a_request_that_only_names_a_subject_is_asked_about(calls):
    caller = await calls(*VET)
    heard = await caller.asks("I'm calling about the visit.")
    assert heard.startswith("Would you like me to") and "book" in heard and "cancel" in heard
    assert await caller.says("Cancel the visit.", "Milo.") == "Cancel the visit for Milo?"


async def test_a_look_up_that_is_described_without_a_verb_is_offered_with_one(calls):
    caller = await calls(drop_class, class_timetable)
    assert "check the class timetable" in await caller.asks("It's about my class.")


async def test_what_is_booked_instead_is_of_the_kind_that_was_cancelled(calls):
    caller = await calls(join_class, drop_class)
    await caller.asks("Please drop my spin class.")
    await caller.says("Yes.")
    heard = await caller.asks("This is Jo Patel. Sign up for the class on Friday instead.")
    assert "places" in heard
    assert await caller.says("Two.") == "Jo Patel, 2 in spin on Friday?"


async def test_a_no_to_the_tasks_that_were_offered_gets_the_next(calls):
    caller = await calls(*VET)
    await caller.asks("I'm calling about the visit.")
    assert await caller.says("No.") == "Would you like me to give the results of a blood test?"
    assert await caller.says("No.") == "All right, I haven't done that."


async def test_a_look_up_that_is_wanted_instead_ends_the_write_and_keeps_its_details(calls):
    caller = await calls(*VET)
    assert await caller.asks("Please cancel Luna's visit.") == "Cancel the visit for Luna?"
    assert await caller.says("No, I wanted the blood test results.") == "All is well with Luna."
    assert caller.talk.calls == [("lab_results", {"pet_name": "Luna"})]


async def test_a_name_that_is_not_a_persons_lasts_for_the_call(calls):
    caller = await calls(*VET)
    assert await caller.asks("Give me the lab results for Bella.") == "All is well with Bella."
    heard = await caller.asks("Then book a visit on Friday, under Gupta.")
    assert heard == "Book Bella for Friday, under Gupta?"


@pytest.mark.parametrize(
    ("one", "request_", "heard"),
    [
        (reserve_room, "Reserve a room for two adults and one child, 4 nights.", "3 guests for 4"),
        (reserve_room, "Reserve a room for my wife and I for three nights.", "2 guests for 3"),
        (outage_status, "When will the power be back in 60622?", "At four in 60622."),
        (book_visit, "I was told to book a visit for Rex on Friday, under Lee.", "Rex for Friday"),
        (
            join_class,
            "Hi, Jo Patel at the mill, book a single place in yoga on Friday.",
            "Jo Patel, 1 in yoga",
        ),
        (drop_class, "I can't do spin, so please drop the class.", "Drop spin?"),
        (refill, "I need my amoxicillin refilled.", "Refill amoxicillin?"),
        (refill, "My doctor told me to get a refill.", "tell me the medication"),
        (refill, "I'm at the pharmacy and need a refill.", "tell me the medication"),
        (send_bouquet, "I'd like to send some roses to my mum.", "Send roses?"),
        (send_bouquet, "I'd like to send a bouquet to my wife.", "tell me the flowers"),
        (check_stock, "Do you sell compost?", "We have compost."),
        (check_stock, "I'm looking for a cactus.", "We have cactus."),
        (check_stock, "Can you check the stock in your shop?", "tell me the item"),
        (report_pothole, "I want to report a pothole on Mill Lane.", "Report Mill Lane?"),
        (report_pothole, "This is Jo Hill, I want to report a pothole.", "tell me the street"),
        (report_absence, "Leo Patel is absent from school.", "Mark Leo Patel?"),
        (report_absence, "Please report an absence for Ada Okafor.", "Mark Ada Okafor?"),
        (report_absence, "Good Morning, I must report an absence.", "tell me the child name"),
        (order_cake, "I'd like to order a cake and have it delivered.", "By delivery?"),
        (reserve_room, "Reserve a room for one night, just me.", "1 guests for 1 nights"),
        (request_callback, "Please ring back, account 4417. The meter is buzzing.", "is buzzing"),
    ],
)
async def test_only_what_a_request_leaves_out_is_asked_for(calls, one, request_, heard):
    assert heard in await (await calls(one)).asks(request_)


@pytest.mark.parametrize(
    "reply", ["Now, only 200.", "Sorry, I misread the letter, it's 200.", "That's steep. Just 200."]
)
async def test_a_number_with_a_word_of_changing_replaces_the_one_read_back(calls, reply):
    caller = await calls(pay_bill)
    assert await caller.asks("Pay 350 dollars on my bill.") == "Pay 350?"
    assert (await caller.says(reply)).endswith("Pay 200?")


async def test_a_farewell_at_a_read_back_ends_the_task(calls):
    caller = await calls(pay_bill)
    await caller.asks("Pay 350 dollars on my bill.")
    assert await caller.says("Someone is at the door. Bye.") == "All right, I haven't done that."
    assert not caller.talk.calls


async def test_a_hedge_is_no_part_of_a_value_and_a_result_of_one_word_is_spoken(calls):
    caller = await calls(send_bouquet)
    await caller.asks("I'd like to send a bouquet.")
    assert await caller.says("Lilies, I think.") == "Send Lilies?"
    assert await caller.says("Yes.") == "Sent."


@tool(read_only=True)
def delivery_progress() -> str:
    """Say where the van is."""
    return "It is on its way."


async def test_a_question_about_how_something_stands_starts_no_write(calls):
    caller = await calls(send_bouquet, delivery_progress)
    assert "say where the van is" in await caller.asks("Has my bouquet gone out yet?")


@tool(confirm="Pause it?")
def pause_plan() -> str:
    """Pause a plan, or suspend it."""
    return "It is paused."


@tool(confirm="Start it again?")
def unpause_plan() -> str:
    """Unpause a plan, or unsuspend it. "I am back, so start my plan again." """
    return "It runs."


@pytest.mark.parametrize(
    ("request_", "read_back"),
    [
        ("I am away again, so please suspend my plan.", "Pause it?"),
        ("Could you temporarily suspend the plan?", "Pause it?"),
        ("You had to suspend my plan, and I want to unpause it.", "Start it again?"),
    ],
)
async def test_a_tool_is_told_from_the_one_that_undoes_it(calls, request_, read_back):
    caller = await calls(pause_plan, unpause_plan)
    assert await caller.asks(request_) == read_back
