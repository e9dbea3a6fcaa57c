"""Kinds of request that a rental desk and a repairs line get, and a clinic does not."""
# ruff: noqa: F811

from datetime import date
from inspect import Parameter, Signature
from typing import Annotated, Literal

import pytest

from subagents import Digits, tool
from tests.subagents.local.test_answers import calls  # noqa: F401


@tool(confirm="{vehicle} for {driver_name}, {drop_off:%d} to {pickup:%d}?")
def reserve_vehicle(
    vehicle: Literal["car", "van"], drop_off: date, pickup: date, driver_name: str
) -> str:
    """Reserve a vehicle."""
    return "It is reserved. Your booking number is 51966."


@tool(confirm="Cancel {booking_number}?")
def cancel_reservation(booking_number: Annotated[str, Digits(5)]) -> str:
    """Cancel a reservation."""
    return "It is cancelled."


@tool(confirm="{trade}: {problem}?")
def report_repair(problem: str, trade: Literal["plumber", "electrician"]) -> str:
    """Report a repair."""
    return "It is reported."


def taking(name, kind):
    def record_it(**arguments):
        """Record it."""
        return "It is recorded."

    record_it.__annotations__ = {name: kind}
    record_it.__signature__ = Signature([Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind)])
    return tool(confirm=True)(record_it)


@pytest.mark.parametrize(
    ("answers", "days"),
    [
        (["The 19th.", "The same day."], "19 to 19"),
        (["The 19th.", "The day after."], "19 to 20"),
        (["The 19th.", "Monday."], "19 to 22"),
        (["The 19th, for three nights."], "19 to 22"),
        (["From the 19th to the 25th."], "19 to 25"),
    ],
)
async def test_the_last_day_is_counted_from_the_first(calls, answers, days):
    caller = await calls(reserve_vehicle)
    await caller.asks("Tom Reed here, I'd like to reserve a van.")
    assert await caller.says(*answers) == f"van for Tom Reed, {days}?"


async def test_digits_that_a_tool_gave_are_not_asked_for(calls):
    caller = await calls(reserve_vehicle, cancel_reservation)
    await caller.asks("Tom Reed here, reserve a van from the 19th to the 25th.")
    await caller.says("Yes.")
    assert await caller.asks("Please cancel my reservation.") == "Cancel 5 1 9 6 6?"


async def test_a_problem_that_was_told_is_not_asked_for(calls):
    caller = await calls(report_repair)
    heard = await caller.asks("I need a plumber for a repair. The toilet won't flush.")
    assert heard == "plumber: The toilet won't flush?"
    heard = await caller.says("No, the problem is that the tank leaks on the floor.")
    assert heard.endswith("tank leaks on the floor.?") or heard.endswith("tank leaks on the floor?")


@pytest.mark.parametrize(
    ("name", "kind", "answer", "value"),
    [
        ("period", Literal["morning", "afternoon"], "Before lunch.", "morning"),
        ("period", Literal["morning", "afternoon"], "After two.", "afternoon"),
        ("reading", int, "It says two zero four five seven.", 20457),
        ("bags", int, "A couple.", 2),
        ("job_reference", str, "B as in boy, seven seven, Q, two.", "B77Q2"),
        ("address", str, "Number 18 Queens Road", "18 Queens Road"),
        ("pet_name", str, "He's called Biscuit.", "Biscuit"),
        ("email", str, "ruth at hot mail dot com", "ruth@hotmail.com"),
        ("callback", bool, "I would, actually.", True),
        ("callback", bool, "There's no need for that.", False),
    ],
)
async def test_an_indirect_answer_gives_its_value(calls, name, kind, answer, value):
    caller = await calls(taking(name, kind))
    await caller.asks("Record it.")
    await caller.says(answer, "Yes.")
    assert caller.talk.calls == [("record_it", {name: value})]
