import asyncio
import contextlib
import datetime
import sys
import threading
from decimal import Decimal
from json import loads
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from subagents import ToolContext, ToolError, tool
from subagents.errors import SubagentError
from subagents.tools.python import describe


class Address(BaseModel):
    title: str


@tool(writes=True, inject={"customer": "customer_id"})
def send(
    customer: str,
    to: Address,
    day: datetime.date,
    json: Annotated[Decimal, Field(title="value")],
    context: ToolContext,
    speed: Literal["slow", "fast"] = "slow",
) -> dict[str, datetime.date]:
    """Send a parcel.

    Args:
        day: When it leaves.
    """
    context.variables["sent"] = day
    context.progress("Packing.")
    return {f"{to.title} {json + 1} {context.idempotency_key}": day}


def test_a_schema_comes_from_hints_and_the_docstring():
    described = describe(send)
    properties = described.parameters["properties"]
    assert described.description == "Send a parcel."
    assert described.parameters["required"] == ["to", "day", "json"]
    assert properties["day"] == {
        "type": "string",
        "format": "date",
        "description": "When it leaves.",
    }
    assert properties["to"]["properties"] == {"title": {"type": "string"}}
    assert properties["json"]["title"] == "value"
    assert properties["speed"]["enum"] == ["slow", "fast"]


def starred(*names): ...


def unknown_hint(name: "Absent"): ...  # noqa: F821


def not_json(lock: threading.Thread): ...


@tool(inject={"who": "customer"})
def nothing_to_inject(): ...


@pytest.mark.parametrize("function", [starred, unknown_hint, not_json, nothing_to_inject])
def test_a_function_that_cannot_be_a_tool_gets_one_sentence(function):
    with pytest.raises(SubagentError, match=rf"^The function {function.__name__} [^\n]+\.$"):
        describe(function)


async def test_arguments_arrive_in_their_hinted_types(workbench):
    shop = await workbench(send)
    arguments = {"customer": 7, "to": {"title": "Dr"}, "day": "2030-01-02", "json": 0.1}
    outcome = await shop.call("send", arguments)
    assert outcome.text == '{"Dr 1.1 key-1": "2030-01-02"}'
    assert (outcome.variables, shop.progress) == ({"sent": "2030-01-02"}, ["Packing."])
    outcome = await shop.call("send", arguments | {"day": "soon"})
    assert outcome.kind == "rejected"
    assert "day: Input should be a valid date" in outcome.text


async def test_a_function_that_blocks_holds_up_nothing_else(workbench):
    release = threading.Event()

    def hang():
        release.wait()

    def quick():
        return "Here."

    shop = await workbench(hang, quick)
    hung = await asyncio.gather(*(shop.call("hang", timeout=0.05) for _ in range(40)))
    assert {outcome.kind for outcome in hung} == {"unknown"}
    assert (await shop.call("quick")).text == "Here."
    release.set()


async def test_a_coroutine_that_ignores_cancellation_still_times_out(workbench):
    release = asyncio.Event()

    async def stubborn():
        while not release.is_set():
            with contextlib.suppress(asyncio.CancelledError):
                await release.wait()

    shop = await workbench(stubborn)
    assert (await shop.call("stubborn", timeout=0.05)).kind == "unknown"
    release.set()


def leaks():
    raise RuntimeError("password=hunter2")


def exits():
    sys.exit(1)


def exhausts():
    next(iter(()))


def declines():
    raise ToolError("Out of stock.")


def floods():
    return "x" * 5_000_000


def mistypes() -> int:
    return "many"


def opaque():
    return object()


@pytest.mark.parametrize(
    ("function", "kind", "text"),
    [
        (leaks, "unknown", "The tool failed with RuntimeError."),
        (exits, "unknown", "The tool tried to exit."),
        (exhausts, "unknown", "The tool failed with RuntimeError."),
        (declines, "tool_error", "Out of stock."),
        (floods, "unusable", "Its result is longer than 32000 characters."),
        (mistypes, "unusable", "Its result is not of the declared type"),
        (opaque, "unusable", "Its result, of type object, is not JSON."),
    ],
)
async def test_a_function_that_misbehaves_fails_its_own_call(workbench, function, kind, text):
    outcome = await (await workbench(function)).call(function.__name__)
    assert (outcome.kind, outcome.text[: len(text)]) == (kind, text)


async def told_of(workbench, function):
    outcome = await (await workbench(function)).call(function.__name__)
    assert outcome.kind == "returned"
    return loads(outcome.text)


@pytest.mark.parametrize("nothing", [None, "", " \n"])
async def test_a_lookup_that_returns_nothing_has_found_nothing(workbench, nothing):
    @tool(read_only=True)
    def find_order() -> str | None:
        return nothing

    def undeclared():
        return nothing

    assert (await told_of(workbench, find_order))["found"] is False
    unsure = await told_of(workbench, undeclared)
    assert "done" not in unsure and "nothing was found" in unsure["message"]


async def test_an_action_that_returns_nothing_is_done(workbench):
    @tool(writes=True)
    def cancel_order():
        pass

    def ring_bell() -> None:
        pass

    assert await told_of(workbench, cancel_order) == {"done": True}
    assert await told_of(workbench, ring_bell) == {"done": True}
