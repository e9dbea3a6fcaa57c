"""A front with no chat model borrows one when its own tool call has to be made again."""

import contextlib

from subagents.catalog import Catalog
from subagents.chat.models import create_chat_model
from subagents.chat.settings import ModelSettings
from subagents.runs.inline import InlineEngine
from subagents.runs.settings import RunSettings
from tests.subagents.runs.bench import Bench, agent, asks, then
from tests.support.scripts import Call
from tests.support.strict import StrictStandIns


def double(number: int) -> str:
    """Double a number."""
    return f"That makes {2 * number}."


@contextlib.asynccontextmanager
async def front_with_no_model(*agents):
    async with contextlib.AsyncExitStack() as stack:
        stand_ins = await stack.enter_async_context(StrictStandIns())
        models = {}
        for name in (each.name for each in agents if each.name != "front"):
            stand_ins.chat.scripts[name] = then(Call("double", {"number": 2}))
            settings = ModelSettings(provider="openai", model=name, base_url=stand_ins.url)
            models[name] = create_chat_model(settings)
            stack.push_async_callback(models[name].aclose)
        catalog = Catalog({each.key: each for each in agents}, {})
        engine = InlineEngine(catalog, models, RunSettings())
        stack.push_async_callback(engine.aclose)
        await engine.start()
        yield Bench(engine, stand_ins.chat)


async def test_it_is_the_model_of_the_front_s_own_first_subagent():
    others = agent("archivist"), agent("clerk", asks("archivist"))
    async with front_with_no_model(*others, agent("front", double, asks("clerk"))) as shop:
        finished = await shop.finish("double", {"number": "a pair"})
        assert (finished.status, finished.text) == ("done", "That makes 4.")
        assert shop.prompts("clerk") and not shop.prompts("archivist")


async def test_with_no_model_to_borrow_the_job_fails_and_says_why():
    async with front_with_no_model(agent("front", double)) as shop:
        finished = await shop.finish("double", {"number": "a pair"})
        assert finished.status == "failed" and "no chat model" in finished.reason
