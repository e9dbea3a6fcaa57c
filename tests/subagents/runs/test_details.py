"""Typed details in arguments and questions, and read-backs, on both engines."""

import asyncio
import json
from datetime import date, time
from typing import Annotated

import pytest
from pydantic import Field

from holdless.language.details import Detail
from subagents import BirthDate, Digits, Email, Phone, ToolContext, ToolError, tool
from subagents.runs.formats import formatted
from subagents.runs.types import Answer, ToolEnded
from tests.subagents.runs.bench import agent, asks, echo, then
from tests.support.scripts import Call

YES = Answer("Yes.", approved=True)
MARCH = {"today": "2027-03-02", "now": "2027-03-02T09:30+00:00"}
AMBIGUOUS = {"born": "09/01/1948"}
SLOT = "ST_w6f0Qx81"


async def register(born: BirthDate, email: Email | None = None, day: str = "") -> str:
    """Register a patient.

    Args:
        born: When were you born?
    """
    return f"{born!r} {email} {day}"


async def test_a_model_is_told_the_date_and_a_hint_but_never_the_keyword(bench):
    shop = await bench(agent("clerk", register), clerk=then("Hello."))
    await shop.finish(variables=MARCH)
    prompt = shop.prompts()[-1]
    assert prompt.system.endswith("Today is Tuesday, 2027-03-02.")
    assert "x-detail" not in json.dumps(prompt.body)
    born = prompt.body["tools"][0]["function"]["parameters"]["properties"]["born"]
    assert born["description"] == "When were you born? A date of birth, YYYY-MM-DD."


async def test_declared_details_are_normalised_and_other_valid_values_are_not(bench):
    spoken = {"born": "2 May 1980", "email": "jo dot lee at example dot com", "day": "Friday"}
    shop = await bench(agent("clerk", register), clerk=then(Call("register", spoken), echo))
    finished = await shop.finish(variables=MARCH)
    assert finished.text == "Result: datetime.date(1980, 5, 2) jo.lee@example.com Friday"


@pytest.mark.parametrize("first", [AMBIGUOUS, {}])
async def test_an_ambiguous_value_gets_one_question_that_names_the_doubt(bench, first):
    script = then(Call("register", first), Call("register", AMBIGUOUS), echo)
    shop = await bench(agent("clerk", register), clerk=script)
    job = shop.start(variables=MARCH)
    if not first:
        assert (await job.asked()).question == "When were you born?"
        job.run.answer(Answer(AMBIGUOUS["born"]))
    asked = await job.asked()
    assert "January" in asked.question
    assert "September" in asked.question
    job.run.answer(Answer("January."))
    assert "datetime.date(1948, 1, 9)" in (await job.finished()).text


@pytest.mark.parametrize(
    ("hints", "detail", "reply", "value"),
    [
        ({"argument": "register.born"}, Detail("birth_date"), "3 May 1952", "1952-05-03"),
        ({"expects": "digits", "length": "3"}, Detail("digits", 3), "two four six", "246"),
        ({"expects": "colour", "argument": "paint"}, None, "Red.", None),
    ],
)
async def test_a_typed_question_reaches_the_call_from_any_depth(bench, hints, detail, reply, value):
    shop = await bench(
        agent("clerk", asks("nurse")),
        agent("nurse", register),
        clerk=then(Call("ask_nurse", {"request": "Help."}), "Done."),
        nurse=then(Call("ask_caller", {"question": "Which?", **hints}), "Done."),
    )
    job = shop.start(variables=MARCH)
    assert (await job.asked()).detail == detail
    job.run.answer(Answer(reply))
    await job.finished()
    told = json.dumps({"caller_said": reply, "value": value}) if value else reply
    assert shop.prompts("nurse")[-1].result == told


async def test_ids_and_hidden_arguments_run_unsaid(bench):
    @tool(confirm="Book {day:%A} at {start:%-I:%M %p}?", hide="room")
    async def book(day: date, start: time, slot_id: str, order_id: str, room: int) -> str:
        return f"{slot_id} {room}"

    first = {"day": "2027-03-02", "start": "15:30", "slot_id": SLOT, "order_id": "7", "room": 4}
    script = then(
        Call("book", first), Call("book", first | {"slot_id": "ST_2", "day": "2027-03-05"}), echo
    )
    shop = await bench(agent("clerk", book), clerk=script)
    job = shop.start(variables=MARCH)
    assert (await job.asked()).question == "Details: order id 7. Book Tuesday at 3:30 PM?"
    job.run.answer(Answer("No, on Friday."))
    assert (await job.asked()).question.startswith("The day is now Friday. The slot has changed. ")
    job.run.answer(YES)
    finished = await job.finished()
    assert finished.text == "Result: ST_2 4"
    assert "ST_" not in finished.writes[0].summary


async def test_functions_word_the_read_back_and_the_action(bench):
    def question(slot_id: str, context: ToolContext) -> str:
        return f"Book {context.variables['slots'][slot_id]}?"

    @tool(confirm=question, action=lambda day: f"the booking for {day:%A}")
    async def book(slot_id: str, day: date, code: Annotated[str, Digits()] = "") -> str:
        return "Booked."

    script = then(Call("book", {"slot_id": SLOT, "day": "2027-03-05"}), echo)
    shop = await bench(agent("clerk", book), clerk=script)
    job = shop.start(variables={"slots": {SLOT: "Dr Lee at nine"}})
    asked = (await job.asked()).question
    assert asked.startswith("Details: day ")
    assert asked.endswith(". Book Dr Lee at nine?")
    job.run.answer(YES)
    assert (await job.finished()).writes[0].summary == "The booking for Friday went through."


async def test_a_tool_whose_read_back_fails_is_neither_offered_nor_run(bench):
    async def question(slot_id: str):
        if slot_id == "taken":
            raise ToolError("That slot has gone.")
        if slot_id == "slow":
            await asyncio.Event().wait()
        return {"empty": None}[slot_id]

    @tool(confirm=question, timeout=0.2)
    async def book(slot_id: str) -> str:
        raise AssertionError

    calls = [Call("book", {"slot_id": each}) for each in ("taken", "slow", "empty", "unknown")]
    shop = await bench(agent("clerk", book, max_consecutive_failures=9), clerk=then(*calls, "No."))
    job = shop.start()
    assert not (await job.finished()).writes
    assert [each.outcome for each in job.all(ToolEnded)] == ["refused"] * 4
    assert job.all(ToolEnded)[0].detail == "That slot has gone."


@pytest.mark.parametrize(
    ("value", "spec", "language", "words"),
    [
        ("2027-03-02", "%A %-d %B", "en", "Tuesday 2 March"),
        ("2027-03-02", "%A, %-d. %B %Y", "de-AT", "Dienstag, 2. März 2027"),
        ("2027-03-02T00:05:00+01:00", "%a at %-I:%M %p", "en", "Tuesday at 12:05 AM"),
        ("00:05", "%-H h %M", "fr", "0 h 05"),
        ("0.25", ".0%", "en", "25%"),
        ("soon", "%A", "en", None),
    ],
)
def test_formats(value, spec, language, words):
    assert formatted(value, spec, language) == words


async def test_a_value_from_a_result_goes_back_as_it_came_and_a_count_is_no_code(bench):
    @tool(read_only=True)
    async def look_up() -> dict:
        return {"phone": "+1 (415) 555-0123"}

    @tool(confirm="Send {count} texts?", hide="phone")
    async def send(phone: Phone, count: Annotated[str, Field(pattern="^[0-9]+$")]) -> str:
        return phone

    sending = Call("send", {"phone": "+1 (415) 555-0123", "count": "150"})
    shop = await bench(agent("clerk", look_up, send), clerk=then(Call("look_up"), sending, echo))
    job = shop.start(variables=MARCH)
    assert (await job.asked()).question == "Send 150 texts?"
    job.run.answer(YES)
    assert (await job.finished()).text == "Result: +1 (415) 555-0123"
