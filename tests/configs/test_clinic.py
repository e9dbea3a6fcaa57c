"""Typed calls to the bundled clinic, on the embedded front and a chat model with no opinions."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

import pytest
import time_machine

import configs
from benchmarks.understanding.calls import reset
from gateway.runtime import ServiceRuntime
from gateway.service.loader import load_service
from subagents.local import model
from subagents.local.settings import LocalOptions
from tests.configs.line import Line
from tests.subagents.local.desk import MuteLlama

CLINIC = Path(configs.__file__).with_name("clinic")
ANA = "Hello, this is Ana Ruiz, born 2 May 1980, can I book a cleaning on Friday"
BOOKED = "Shall I book a cleaning for Ana Ruiz, born May 2, 1980, on Friday, March 12 at {}?"


@pytest.fixture
async def line(monkeypatch):
    mute = model.LocalModel("mute", MuteLlama(), LocalOptions(tool_calls="planner"))
    monkeypatch.setattr(model, "create_local_model", lambda _: mute)
    with time_machine.travel(datetime(2027, 3, 9, 15, tzinfo=UTC)):
        runtime = ServiceRuntime(load_service(CLINIC), text_only=True)
        await runtime.start()
        reset(CLINIC)
        line = Line(runtime, "call", text_only=True)
        running = asyncio.create_task(line.call.run())
        await line.answer()
        yield line
        line.call.hang_up()
        await running
        await runtime.aclose()


async def test_one_sentence_is_booked_with_nothing_asked_twice(line):
    assert await line.says(f"{ANA} at 9?") == BOOKED.format("9:00 AM")
    assert await line.says("Yes.") == "You're booked for Friday, March 12 at 9:00 AM."


@pytest.mark.parametrize(
    ("answer", "time"),
    [
        ("10:30", "10:30 AM"),
        ("Nine o'clock", "9:00 AM"),
        ("Half past three", "3:30 PM"),
        ("The first one", "9:00 AM"),
    ],
)
async def test_a_time_is_taken_from_those_just_offered(line, answer, time):
    assert (await line.says(f"{ANA}?")).endswith("4:00 PM. What time would suit you?")
    assert await line.says(answer) == BOOKED.format(time)


async def test_a_time_picked_after_a_look_up_has_ended_goes_on_to_book(line):
    await line.says("What do you have free on Friday?", "I'd like 10:30 then.")
    assert await line.says("Ana Ruiz", "2 May 1980", "A cleaning") == BOOKED.format("10:30 AM")


@pytest.mark.parametrize(
    "message",
    [
        "Cancel my appointment on Friday at nine, and I'd like to talk to someone about my bill",
        "What time do you close on Friday?",
    ],
)
async def test_a_message_is_taken_whole_whatever_it_sounds_like(line, message):
    await line.says("I'd like to leave a message.", "Ana Ruiz", "415 555 0134")
    assert message.rstrip("?") in await line.says(message)


@pytest.mark.parametrize(
    "turns",
    [
        ["I'd like to book an appointment.", "Operator!"],
        [f"{ANA} at 9?", "No, let me talk to the receptionist."],
        ["Can I leave a message?", "Ana Ruiz", "415 555 0134", "Could I just speak to a person?"],
    ],
)
async def test_a_person_can_be_asked_for_at_any_question(line, turns):
    await line.says(*turns)
    assert line.count("transfer")


async def test_a_question_about_a_treatment_books_nothing(line):
    assert "$" in await line.says("How much is a filling?")


async def test_a_message_is_corrected_whole(line):
    await line.says("I'd like to leave a message.", "Ana Ruiz", "415 555 0134", "I'll be late.")
    assert ": I'll be early" in await line.says("No, the message is I'll be early.")


async def test_a_remark_gets_nothing_and_a_wordy_farewell_ends_the_call(line):
    await line.says("What do you have free on Friday?")
    await line.type("Wow. Okay.")
    assert await line.says("Lovely, thanks so much, you have a nice day now.") == "Goodbye."


async def test_an_address_that_is_missed_twice_is_spelled_and_then_corrected_in_part(line):
    assert "spell it" in await line.says("Please email me the forms.", "Jolly odd.", "Jolly odd.")
    assert "jo.li@example.com" in await line.says("J, O dot L, I, as example.com")
    assert "jo.lee@example.com" in await line.says("No, L-E-E.")
    assert "jo.lee@example.org" in await line.says("No, the email ends in dot org.")


async def test_a_name_that_is_misheard_the_same_way_again_is_asked_for(line):
    assert "name?" in await line.says(f"{ANA} at 9?", "No, the name is Ana Ruiz.")


@pytest.mark.parametrize("name", ["Is Margaret Hill.", "These are Novak, that's N-O-V-A-K."])
async def test_a_name_that_is_heard_like_a_question_is_still_the_answer(line, name):
    assert "date of birth" in await line.says("I'd like to book a cleaning.", name)
