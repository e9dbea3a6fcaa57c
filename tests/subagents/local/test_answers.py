"""Whose an answer is, and what later runs keep, on tools that no bundled service has."""

import random
from datetime import date, time
from typing import Annotated, Literal

import pytest
from pydantic import Field

from subagents import ToolError, tool
from subagents.local.model import LocalModel
from subagents.local.settings import LocalOptions
from subagents.runs.types import Asked, Finished, Said
from tests.subagents.local.desk import MuteLlama, Talk, hotel

TUESDAY = {"today": "2027-03-09", "now": "2027-03-09T15:00:00+00:00"}
PHONE = "415 555 0134"


@tool(read_only=True)
def check_availability(day: date, party_size: int) -> list[dict]:
    """Find tables that are free."""
    times = () if day.weekday() == 0 else ("18:00", "19:30", "21:00")
    return [{"slot_id": f"s{day:%d}_{at[:2]}", "start": f"{day}T{at}:00"} for at in times]


@tool(confirm="Shall I book it for {name}?", hide="slot_id")
def reserve_table(slot_id: str, name: str) -> str:
    """Reserve a table."""
    return "It is booked. Your booking reference is RX482."


@tool(confirm="Shall I cancel {booking_reference}?")
def cancel_reservation(booking_reference: str) -> str:
    """Cancel a reservation."""
    return "It is cancelled."


@tool(read_only=True)
def get_price(job: Literal["oil_change", "brake_repair"]) -> str:
    """Say how much a job costs."""
    return "That is $120."


@tool(confirm="{job}, {day:%A} at {at:%H:%M}, {cars} cars, ${deposit:g}, {name}, {code}?")
def book_service(
    job: Literal["oil_change", "brake_repair"],
    day: date,
    at: time,
    cars: int,
    deposit: float,
    name: str,
    code: Annotated[str, Field(pattern=r"^[0-9]{4}$")],
) -> str:
    """Book a service."""
    if at.hour == 12:
        raise ToolError("We are at lunch then, but I have 1:30 PM or 3:00 PM. Which will it be?")
    return "You are booked in."


@tool(confirm="From {check_in:%d} to {check_out:%d}?")
def book_room(check_in: date, check_out: date) -> str:
    """Book a room."""
    return "The room is yours."


TABLES = (check_availability, reserve_table, cancel_reservation)
GARAGE = (get_price, book_service)
ANSWERS = {
    "job": "An oil change.",
    "day": "Friday.",
    "at": "Nine in the morning.",
    "cars": "Two.",
    "deposit": "Forty dollars.",
    "name": "Priya Shah.",
    "code": "Two four six eight.",
}
READ_BACK = "oil_change, Friday at 09:00, 2 cars, $40, Priya Shah, 2 4 6 8?"
WHOLE = "Priya Shah here, book an oil change for two cars on Friday at {}, with a $40 deposit."


class Caller:
    """Starts one job after another, as a call does."""

    def __init__(self, bench):
        self._bench, self._lines, self._earlier, self.talk = bench, [], [], None

    async def asks(self, request):
        if self.talk and (ended := self.talk.job.all(Finished)):
            self._earlier += ended[0].used
            self._lines.append(Said("agent", ended[0].text))
        self._lines.append(Said("caller", request))
        job = self._bench.start(
            arguments={"request": request},
            conversation=tuple(self._lines),
            earlier=tuple(self._earlier),
            variables=TUESDAY,
        )
        self.talk = Talk(job)
        return await self.talk.heard()

    async def says(self, *texts):
        return [await self.talk.say(text) for text in texts][-1]


@pytest.fixture
async def calls():
    benches = []

    async def calls(*tools):
        model = LocalModel("mute", MuteLlama(), LocalOptions(tool_calls="planner"))
        benches.append(await hotel(model, *tools))
        return Caller(benches[-1])

    yield calls
    for bench in benches:
        await bench.engine.aclose()


def stray(chance):
    """A value of any kind, with no word to say that it changes anything."""
    number = chance.choice([3, 7, 11, 25, 246, 1350, 97531])
    numbers = [f"{number}", f"It's {number}.", f"{number}, I think", " ".join(str(number))]
    others = ["Monday", "The 12th of April", "Half past three", "$15", "Brake repair", "Sam Friday"]
    return chance.choice(numbers + others)


@pytest.mark.parametrize("seed", range(12))
async def test_no_reply_to_one_question_changes_another_field_unannounced(calls, seed):
    chance, caller = random.Random(seed), await calls(book_service)
    heard, right = await caller.asks("Book a service."), dict(ANSWERS)
    disturbed = list(ANSWERS)[1 + seed % 6]
    for field in ANSWERS:
        if field == disturbed:
            heard = await caller.says(stray(chance))
        if f"the {field}" in heard or " or " in heard:
            heard = await caller.says(right[field])
    while not caller.talk.job.all(Asked)[-1].confirmation:
        heard = await caller.says(next(a for f, a in ANSWERS.items() if f"the {f}" in heard))
    await caller.says("Yes.")
    [(_, booked)] = caller.talk.calls
    given = ("oil_change", "2027-03-12", "09:00:00", 2, 40, "Priya Shah", "2468")
    before = list(ANSWERS)[: list(ANSWERS).index(disturbed)]
    assert [booked[field] for field in before] == list(given[: len(before)])


async def test_a_code_that_is_too_short_or_said_again_changes_no_number(calls):
    caller = await calls(*GARAGE)
    assert await caller.asks(WHOLE.format("9 am")) == "Could you tell me the code?"
    assert "the code?" in await caller.says("Sorry, 246")
    assert await caller.says("2468") == READ_BACK
    assert await caller.says("2468") == READ_BACK


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ("Make it 50.", "$40", "$50"),
        ("Actually, Thursday.", "Friday", "Thursday"),
        ("Sorry, it's three cars.", "2 cars", "3 cars"),
        ("Could we do the brakes instead?", "oil_change", "brake_repair"),
    ],
)
async def test_a_change_that_is_announced_is_taken_at_any_question(calls, change, old, new):
    caller = await calls(*GARAGE)
    await caller.asks(WHOLE.format("9 am"))
    assert await caller.says(change) == "Could you tell me the code?"
    assert (await caller.says("2468")).endswith(READ_BACK.replace(old, new))


@pytest.mark.parametrize(
    ("turns", "old", "new"),
    [
        (["Oh no, I'm working Friday. Monday, sorry."], "Friday", "Monday"),
        (["No, make it ten."], "09:00", "10:00"),
        (["No, it's Sharma."], "Shah", "Sharma"),
        (["No, my name is Dana Kim."], "Priya Shah", "Dana Kim"),
        (["No, the name is Priya Shah.", "Priya Shaw"], "Shah", "Shaw"),
        (["No, only thirty."], "$40", "$30"),
        (["No, the name is wrong.", "Dana Kim"], "Priya Shah", "Dana Kim"),
    ],
)
async def test_a_read_back_is_changed_in_one_argument(calls, turns, old, new):
    caller = await calls(*GARAGE)
    await caller.asks(WHOLE.format("9 am"))
    assert (await caller.says("2468", *turns)).endswith(READ_BACK.replace(old, new))


async def test_a_side_question_at_the_read_back_is_answered_before_it_is_read_again(calls):
    caller = await calls(*GARAGE)
    await caller.asks(WHOLE.format("9 am"))
    assert await caller.says("2468", "How much does it cost?") == f"That is $120. {READ_BACK}"


async def test_a_tools_question_about_one_argument_keeps_the_others(calls):
    caller = await calls(*GARAGE)
    await caller.asks(WHOLE.format("noon"))
    assert "lunch" in await caller.says("2468", "Yes.")
    assert (await caller.says("The first one.")).endswith(READ_BACK.replace("09:00", "13:30"))


@pytest.mark.parametrize("pick", ["The second one.", "Half past seven", "7:30, please"])
async def test_a_slot_is_picked_from_a_look_up_by_its_place_or_its_time(calls, pick):
    caller = await calls(*TABLES)
    offer = await caller.asks("I'd like to reserve a table for four on Friday.")
    assert "7:30 PM" in offer and "s12" not in offer
    await caller.says(pick, "Tom Hill", "Yes.")
    assert caller.talk.calls[-1] == ("reserve_table", {"slot_id": "s12_19", "name": "Tom Hill"})


async def test_a_day_with_nothing_free_is_asked_for_again(calls):
    caller = await calls(*TABLES)
    heard = await caller.asks("I'd like to reserve a table for four on Monday.")
    assert heard == "I found nothing for that. Could you tell me the day?"
    await caller.says("Friday at nine")
    assert caller.talk.calls[-1] == ("check_availability", {"day": "2027-03-12", "party_size": 4})


async def test_later_jobs_go_on_from_the_look_up_and_from_the_booking(calls):
    caller = await calls(*TABLES)
    await caller.asks("This is Tom Hill. Is anything available on Friday for six people?")
    await caller.asks("And Saturday?")
    assert await caller.asks("Nine o'clock, then.") == "Shall I book it for Tom Hill?"
    await caller.says("Yes.")
    assert caller.talk.calls == [("reserve_table", {"slot_id": "s13_21", "name": "Tom Hill"})]
    assert await caller.asks("Please cancel it.") == "Shall I cancel RX482?"


async def test_a_second_booking_keeps_the_name_and_nothing_else(calls):
    caller = await calls(*GARAGE)
    await caller.asks(WHOLE.format("9 am"))
    await caller.says("2468", "Yes.")
    assert "the day" in await caller.asks("I'd like to book a brake repair too.")
    assert "Priya Shah" in await caller.says("Monday at 10 am", "One", "$10")


async def test_a_faint_request_is_asked_about_before_anything_is_done(calls):
    caller = await calls(*TABLES)
    heard = await caller.asks("It's about dinner.")
    assert heard == "Would you like me to reserve a table, or cancel a reservation?"
    assert await caller.says("No, never mind.") == "All right, I haven't done that."


async def test_a_choice_that_is_misheard_twice_is_guessed_for_the_read_back(calls):
    caller = await calls(*GARAGE)
    await caller.asks("Book a service.")
    assert "didn't get that" in await caller.says("All strange.")
    assert await caller.says("All strange.") == "Could you tell me the day?"


async def test_a_day_in_a_story_is_not_the_day_that_is_wanted(calls):
    caller = await calls(*GARAGE)
    heard = await caller.asks("It started squeaking on Monday, so can I book a brake repair?")
    assert heard == "Could you tell me the day?"


async def test_a_stay_ends_after_its_nights_and_a_lone_day_changes_the_nearer_end(calls):
    caller = await calls(book_room)
    await caller.asks("Book a room from March 20th.")
    assert await caller.says("Three nights.") == "From 20 to 23?"
    assert (await caller.says("No, the 24th.")).endswith("From 20 to 24?")
