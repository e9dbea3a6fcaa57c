"""A hotel's tools on the real run loop, to show that nothing here is made for the bank."""

import datetime
from typing import Literal

from subagents import ToolError, tool
from subagents.catalog import Catalog
from subagents.runs.engines import create_engine
from subagents.runs.settings import RunSettings
from subagents.runs.types import Answer, Asked, Finished, ToolStarted
from tests.subagents.runs.bench import Bench, agent, asks


@tool(read_only=True)
def weather(city: str) -> dict:
    """Get the weather forecast for a city."""
    return {"city": city, "sky": "cloudy", "degrees": 17}


@tool(confirm=True)
def book_room(
    kind: Literal["single", "double", "suite"], arrival: datetime.date, nights: int, guests: int = 1
) -> str:
    """Book a room."""
    if nights > 20:
        raise ToolError("We take no stay of that length.")
    return f"Your {kind} is booked for {nights} nights."


@tool(read_only=True)
def list_orders() -> list[dict]:
    """List the guest's room service orders."""
    return [{"id": "A17", "item": "club sandwich"}, {"id": "B52", "item": "tomato soup"}]


@tool(writes=True)
def cancel_order(order_id: str) -> str:
    """Cancel a room service order."""
    return f"Order {order_id} is cancelled."


@tool(writes=True)
def wake_up_call(time: datetime.time, repeat_daily: bool = False) -> str:
    """Set a wake-up call."""
    return f"We will ring at {time:%H:%M}."


HOTEL = (weather, book_room, list_orders, cancel_order, wake_up_call)


async def hotel(model, *tools):
    agents = agent("front", asks("clerk")), agent("clerk", *(tools or HOTEL), step_timeout=170)
    return await bench_for(Catalog({each.key: each for each in agents}, {}), {"clerk": model})


async def bench_for(catalog, models):
    engine = create_engine(catalog, models, RunSettings())
    await engine.start()
    return Bench(engine, None)


class Talk:
    """One job, turn by turn. Each turn returns what the caller hears next."""

    def __init__(self, job):
        self.job = job

    @property
    def calls(self):
        return [(event.tool, event.arguments) for event in self.job.all(ToolStarted)]

    async def heard(self):
        event = await self.job.next(Asked | Finished)
        return event.question if isinstance(event, Asked) else event.text

    async def say(self, text):
        self.job.run.answer(Answer(text, approved=text == "Yes."))
        return await self.heard()

    async def correct(self, text):
        self.job.run.correct(text)
        return await self.heard()


class MuteLlama:
    """A chat model with no opinion on tools, which writes what it is told to."""

    def __init__(self):
        self.writes = []
        self.prompts = []

    async def start(self):
        pass

    async def aclose(self):
        pass

    async def read_ahead(self, messages):
        pass

    async def next_tokens(self, messages, tally):
        return {}

    async def write(self, messages, tally, **shape):
        self.prompts.append(messages)
        yield self.writes.pop(0) if self.writes else "not said"
