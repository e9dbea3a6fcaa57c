"""Objects that the tools of one call share, on both engines."""

import asyncio
import contextlib
import io
import itertools
import uuid
from datetime import timedelta
from typing import Annotated

import pytest

from subagents import PerCall, ToolContext, ToolError, tool
from subagents.catalog import Catalog
from subagents.errors import SubagentError
from subagents.runs.settings import RunSettings
from subagents.runs.temporal.worker import working
from subagents.runs.types import Answer, RunRequest, ToolEnded
from subagents.tools.python import describe
from subagents.tools.toolbox import Toolbox
from subagents.tools.types import Invocation
from tests.subagents.runs.bench import Job, agent, echo, open_bench
from tests.support.scripts import Call


class Diary:
    """Tools that share a call's offered slots."""

    def __init__(self):
        self.made, self.cleaned = [], asyncio.Queue()

        async def offered_slots(context: ToolContext):
            self.made.append(context.call_id)
            yield (slots := {})
            self.cleaned.put_nowait((context.call_id, slots))

        Offered = Annotated[dict, PerCall(offered_slots)]

        @tool(read_only=True)
        def offer(time: str, offered: Offered) -> str:
            offered[slot := f"s{len(offered)}"] = time
            return slot

        def read_back(slot: str, offered: Offered) -> str:
            return f"Book {offered[slot]}?"

        @tool(confirm=read_back)
        async def book(slot: str, offered: Offered) -> str:
            return f"Booked {offered.pop(slot)}."

        self.tools = offer, book


def start(shop, call_id, name, arguments, **fields):
    request = RunRequest(uuid.uuid4().hex, call_id, "shop/front", name, arguments, **fields)
    return Job(shop.engine, request)


async def offer(shop, call_id, time="noon"):
    return (await start(shop, call_id, "offer", {"time": time}).finished()).text


async def test_a_calls_jobs_share_an_object_until_the_last_of_them_has_ended(bench):
    diary, (one, two) = Diary(), (uuid.uuid4().hex, uuid.uuid4().hex)
    shop = await bench(agent("front", *diary.tools))
    assert list(shop.engine.tools("shop/front")[0].parameters["properties"]) == ["time"]
    assert [await offer(shop, one), await offer(shop, one, "ten")] == ["s0", "s1"]
    assert await offer(shop, two) == "s0"
    job = start(shop, one, "book", {"slot": "s1"}, outlives_call=True)
    assert (await job.asked()).question == "Book ten?"
    for call_id in (one, one, two):
        shop.engine.end_call(call_id)
    assert await diary.cleaned.get() == (two, {"s0": "noon"})
    job.run.answer(Answer("Yes.", approved=True))
    assert (await job.finished()).text == "Booked ten."
    assert await diary.cleaned.get() == (one, {"s0": "noon"})
    await shop.engine.aclose()
    assert diary.made == [one, two] and diary.cleaned.empty()


async def test_an_object_that_a_discarded_head_start_made_serves_the_call(bench):
    diary, call_id = Diary(), uuid.uuid4().hex
    agents = agent("clerk", *diary.tools)
    look = Call("offer", {"time": "noon"})
    shop = await bench(agents, clerk=lambda prompt: echo(prompt) if prompt.result else look)
    early = start(shop, call_id, "ask_clerk", {"request": "Slots?"}, tentative=True)
    await early.next(ToolEnded)
    early.run.cancel()
    await early.finished()
    job = start(shop, call_id, "ask_clerk", {"request": "Slots?"})
    assert (await job.finished()).text == "Result: s1"
    shop.engine.end_call(call_id)
    await diary.cleaned.get()
    assert diary.made == [call_id]


@contextlib.asynccontextmanager
async def workers_for(temporal, diary):
    front = agent("front", *diary.tools)
    runs = {"engine": "temporal", "address": temporal, "task_queue": uuid.uuid4().hex}
    catalog = Catalog({front.key: front}, {})
    async with open_bench((front,), {}, runs, worker=False) as shop:
        yield shop, lambda: working(catalog, {}, RunSettings(**runs), drain_seconds=0)


async def ready(shop):
    while shop.engine.problem():
        await asyncio.sleep(0.02)
        await shop.engine.start()


async def test_several_workers_keep_one_object_for_a_call(temporal):
    diary, call_id = Diary(), uuid.uuid4().hex
    async with workers_for(temporal, diary) as (shop, worker), worker(), worker(), worker():
        await ready(shop)
        slots = await asyncio.gather(*(offer(shop, call_id) for _ in range(12)))
        assert len(set(slots)) == 12 and diary.made == [call_id]
        shop.engine.end_call(call_id)
        assert len((await diary.cleaned.get())[1]) == 12


@pytest.mark.parametrize("takes_leave", [True, False])
async def test_a_call_whose_worker_has_gone_gets_new_objects(temporal, monkeypatch, takes_leave):
    async def say_nothing(handle):
        pass

    monkeypatch.setattr("subagents.runs.temporal.steps.HOME_TIMEOUT", timedelta(seconds=0.5))
    if not takes_leave:
        monkeypatch.setattr("subagents.runs.temporal.homes._end", say_nothing)
    diary, call_id = Diary(), uuid.uuid4().hex
    async with workers_for(temporal, diary) as (shop, worker):
        for _ in range(2):
            async with worker():
                await ready(shop)
                assert await offer(shop, call_id) == "s0"
            assert diary.cleaned.get_nowait() == (call_id, {"s0": "noon"})


async def test_a_worker_cleans_up_after_a_gateway_that_never_ends_the_call(temporal, monkeypatch):
    monkeypatch.setattr("subagents.runs.temporal.homes.IDLE_SECONDS", 0.2)
    diary, call_id = Diary(), uuid.uuid4().hex
    async with workers_for(temporal, diary) as (shop, worker), worker():
        await ready(shop)
        await offer(shop, call_id)
        assert await diary.cleaned.get() == (call_id, {"s0": "noon"})


@contextlib.asynccontextmanager
async def calling(function):
    clerk = agent("clerk", function)
    async with contextlib.aclosing(Toolbox(Catalog({clerk.key: clerk}, {}))) as toolbox:

        def call(timeout=60):
            invocation = Invocation(clerk.key, function.__name__, {}, timeout, False, call_id="c")
            return toolbox.call(invocation, print)

        yield toolbox, call


async def test_every_kind_of_maker_is_cleaned_up_in_reverse_order():
    log, shared = [], io.StringIO("kept")

    class Client:
        def __init__(self, context: ToolContext, retries=1):
            self.call = context.call_id

        async def aclose(self):
            log.append("class")

    def generator(client: Annotated[Client, PerCall(Client)]):
        yield client.call
        log.append("generator")

    @contextlib.contextmanager
    def manager():
        yield 1
        log.append("manager")

    @contextlib.asynccontextmanager
    async def grouped():
        async with asyncio.TaskGroup():
            yield 2
        log.append("grouped")

    async def coroutine():
        return shared

    def use(
        a: Annotated[str, PerCall(generator)],
        b: Annotated[int, PerCall(manager)],
        c: Annotated[int, PerCall(grouped)] | None,
        d: Annotated[io.StringIO, PerCall(coroutine)],
        e: Annotated[itertools.count, PerCall(itertools.count)],
        f=PerCall(dict),  # noqa: B008
    ):
        return [a, b, c, d.getvalue(), next(e), f]

    async with calling(use) as (_, call):
        await call()
        assert (await call()).text == '["c", 1, 2, "kept", 1, {}]'
        assert not log
    assert log == ["grouped", "manager", "generator", "class"] and not shared.closed


async def test_a_tool_whose_object_cannot_be_made_does_not_run_and_the_next_tries_again():
    faults, hang = [OSError("down"), ToolError("The diary is closed.")], asyncio.Event()

    async def diary():
        if faults:
            raise faults.pop(0)
        await hang.wait()
        return "diary"

    def use(it: Annotated[str, PerCall(diary)]):
        return it

    async with calling(use) as (_, call):
        crashed, refused, slow = await call(), await call(), await call(timeout=0.5)
        assert (crashed.kind, refused.kind, slow.kind) == (
            "not_reached",
            "tool_error",
            "not_reached",
        )
        assert crashed.cause.startswith("diary failed with OSError at runs/test_per_call.py:")
        hang.set()
        assert (await call()).text == "diary"


async def test_a_failing_or_endless_clean_up_keeps_no_other_from_running(monkeypatch, caplog):
    monkeypatch.setattr("subagents.tools.call_objects.CLEAN_UP_SECONDS", 0.05)
    cleaned = asyncio.Event()

    async def sound():
        yield
        cleaned.set()

    async def endless():
        yield
        await asyncio.Event().wait()

    async def failing():
        yield
        raise SystemExit

    def use(
        a: Annotated[None, PerCall(sound)],
        b: Annotated[None, PerCall(endless)],
        c: Annotated[None, PerCall(failing)],
    ):
        return "used"

    async with calling(use) as (toolbox, call):
        await call()
        toolbox.end_call("c")
        await cleaned.wait()
    assert "Cleaning up failing failed." in caplog.text
    assert "Gave up cleaning up endless" in caplog.text


async def test_clean_up_waits_for_a_write_that_the_run_stopped_waiting_for():
    log, began, release = [], asyncio.Event(), asyncio.Event()

    async def client():
        yield
        log.append("cleaned")

    @tool(writes=True)
    async def write(it: Annotated[None, PerCall(client)]):
        began.set()
        await release.wait()
        log.append("written")

    async with calling(write) as (toolbox, call):
        writing = asyncio.create_task(call())
        await began.wait()
        toolbox.end_call("c")
        for _ in range(20):
            await asyncio.sleep(0)
        release.set()
        await writing
    assert log == ["written", "cleaned"]


def test_a_maker_that_could_never_be_called_is_a_fault_of_the_tool():
    def client(url): ...

    def use(it: Annotated[None, PerCall(client)]): ...

    with pytest.raises(SubagentError, match="the parameter url of client needs a default"):
        describe(use)
    with pytest.raises(TypeError, match="uncalled, and not a dict"):
        PerCall({})
