"""A run that has a head start changes nothing until it is adopted."""

from typing import Annotated

from gateway.loadtest.standins.steps import Call
from subagents import Digits, tool
from subagents.chat.types import Usage
from subagents.runs.types import Finished, ToolStarted
from tests.subagents.runs.bench import agent, asks, then


def clerk(calls):
    @tool(read_only=True)
    def look() -> str:
        """Look."""
        calls.append("look")
        return "Five."

    def undeclared() -> str:
        """Do something."""
        calls.append("undeclared")
        return "Done."

    return agent("clerk", look, undeclared)


async def planned_twice(job):
    for _ in range(2):
        await job.next(Usage)


async def test_it_looks_things_up_and_acts_only_when_adopted(bench):
    calls = []
    shop = await bench(clerk(calls), clerk=then(Call("look"), Call("undeclared"), "All done."))
    job = shop.start(tentative=True)
    await planned_twice(job)
    assert calls == ["look"]

    job.run.adopt()

    assert (await job.finished()).text == "All done."
    assert calls == ["look", "undeclared"]


async def test_discarded_it_has_run_nothing_else_at_any_depth(bench):
    calls = []
    outer = agent("manager", asks("clerk"))
    front = agent("front", asks("manager"))
    script = Call("ask_clerk", {"request": "Do it."})
    shop = await bench(front, outer, clerk(calls), manager=lambda _: script)
    job = shop.start("ask_manager", tentative=True)
    await job.next(Usage)

    job.run.cancel()

    assert (await job.finished()).status == "cancelled"
    assert not job.all(ToolStarted)


async def test_an_answer_that_is_ready_waits_to_be_adopted(bench):
    shop = await bench(agent("clerk"), clerk=lambda _: "Five.")
    job = shop.start(tentative=True)
    await job.next(Usage)
    assert not job.all(Finished)

    job.run.adopt()

    assert (await job.finished()).text == "Five."


async def test_discarded_it_has_spent_no_secret(bench):
    @tool(read_only=True)
    def verify(pin: Annotated[str, Digits(4, secret=True)]) -> str:
        return "Right."

    shop = await bench(agent("clerk", verify), clerk=then(Call("verify"), "Done."))
    job = shop.start(tentative=True, secrets={"pin": "[secret pin]"})
    await job.next(Usage)

    job.run.cancel()

    assert (await job.finished()).status == "cancelled"
    assert not job.all(ToolStarted)
