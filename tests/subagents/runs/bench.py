"""An engine with agents on scripted models, and a run as its call sees it."""

import asyncio
import contextlib
import json
import uuid

from subagents.catalog import Agent, AgentTarget, Catalog, Instructions, Policy, Rules, Tool
from subagents.chat.models import create_chat_model
from subagents.chat.settings import ModelSettings
from subagents.runs.engines import create_engine
from subagents.runs.settings import RunSettings
from subagents.runs.temporal.worker import working
from subagents.runs.types import Asked, Finished, RunRequest
from subagents.tools.python import describe
from tests.support.strict import StrictStandIns

MODEL_KEY = "model-key-4417"
REQUEST = {"type": "object", "properties": {"request": {"type": "string"}}, "required": ["request"]}


def agent(name, *tools, language="en", mcp=(), **policy):
    """Its model has its name."""
    described = [tool if isinstance(tool, Tool) else describe(tool) for tool in tools]
    instructions = Instructions((f"You are {name}.",))
    by_name = {tool.name: tool for tool in described}
    return Agent("shop", name, name, instructions, name, by_name, mcp, Policy(**policy), language)


def asks(name, **rules):
    return Tool(f"ask_{name}", name, REQUEST, AgentTarget(f"shop/{name}"), rules=Rules(**rules))


def last_error(prompt):
    return json.loads(prompt.result)["error"]


def echo(prompt):
    return f"Result: {prompt.result}"


def then(*replies):
    """A script that gives these replies in turn, and then the last again. One may be a script."""
    remaining = list(replies)

    def script(prompt):
        reply = remaining.pop(0) if len(remaining) > 1 else remaining[0]
        return reply(prompt) if callable(reply) else reply

    return script


class Job:
    def __init__(self, engine, request, vault=None):
        self.id = request.id
        self.events = []
        self._queue = asyncio.Queue()
        self.run = engine.run(request, self._on_event, vault)

    def _on_event(self, event):
        self.events.append(event)
        self._queue.put_nowait(event)

    async def next(self, kind):
        async with asyncio.timeout(90):
            while not isinstance(event := await self._queue.get(), kind):
                assert not isinstance(event, Asked | Finished), event
        return event

    async def asked(self):
        return await self.next(Asked)

    async def finished(self):
        return await self.next(Finished)

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


class Bench:
    def __init__(self, engine, chat):
        self.engine, self.chat = engine, chat

    def start(self, tool="ask_clerk", arguments=None, vault=None, **fields):
        arguments = {"request": "Help me."} if arguments is None else arguments
        request = RunRequest(uuid.uuid4().hex, "call-1", "shop/front", tool, arguments, **fields)
        return Job(self.engine, request, vault)

    async def finish(self, *arguments, **fields):
        return await self.start(*arguments, **fields).finished()

    def prompts(self, model="clerk"):
        return self.chat.asked(model)


@contextlib.asynccontextmanager
async def open_bench(agents, scripts, runs, *, worker=True):
    """Without an agent named front, there is one that asks the clerk."""
    if not any(each.name == "front" for each in agents):
        agents = (agent("front", asks("clerk"), language=agents[0].language), *agents)
    settings = RunSettings(**{"task_queue": uuid.uuid4().hex, **runs})
    async with contextlib.AsyncExitStack() as stack:
        stand_ins = await stack.enter_async_context(StrictStandIns())
        stand_ins.chat.scripts = scripts
        server = {"provider": "openai", "base_url": stand_ins.url, "api_key": MODEL_KEY}
        entries = {each.name: ModelSettings(model=each.name, **server) for each in agents}
        catalog = Catalog({each.key: each for each in agents}, entries)
        models = {name: create_chat_model(entry) for name, entry in entries.items()}
        for model in models.values():
            stack.push_async_callback(model.aclose)
        if settings.engine == "temporal" and worker:
            await stack.enter_async_context(working(catalog, models, settings, drain_seconds=0))
        engine = create_engine(catalog, models, settings)
        stack.push_async_callback(engine.aclose)
        await engine.start()
        async with asyncio.timeout(60):
            while worker and engine.problem():
                await asyncio.sleep(0.02)
                await engine.start()
        yield Bench(engine, stand_ins.chat)
        assert not stand_ins.chat.refusals
        assert not stand_ins.chat.script_errors
