"""Kills a worker or the gateway in mid-job, and looks at what the caller and the ledger got."""

import asyncio
import contextlib
import random
import tempfile
import time
import uuid
from collections import Counter
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestServer

from benchmarks.durability.processes import holdless, kill, worker
from gateway.client.wires.twilio import TwilioWire
from tests.support.callers import ScriptedCaller, until
from tests.support.line import desk, providers, write_desk
from tests.support.scripts import Call

ANSWER = "Your trip is booked and paid."
UNCONFIRMED = "whether the booking went through"
REQUEST = "What is my balance?"
_PLANS = 6
_STEP_SECONDS = 0.8
_PLAN_SECONDS = 0.15
_PATIENCE = 120


class Job:
    """A lookup, an idempotent write, and then a nested agent with a write that is not."""

    def __init__(self):
        self.plans = 0
        self.answered = False

    async def reaches(self, plan):
        await until(lambda: self.plans >= plan, patience=_PATIENCE)

    def __call__(self, prompt):
        self.plans += 1
        yield _PLAN_SECONDS
        done = len(prompt.texts("tool"))
        if "book" in prompt.tools:
            yield "It is booked." if done else Call("book")
        elif done < 3:
            yield (Call("look"), Call("charge"), Call("ask_cards", {"request": "Book it."}))[done]
        else:
            self.answered = True
            yield ANSWER


def service_files(address, **runs):
    nested = {"agent": "cards", "name": "ask_cards"}
    return {
        "ledger.py": Path(__file__).with_name("ledger.py").read_text(),
        "service.yaml": {
            "toolsets": {"ledger": {"python": "ledger.py"}},
            "runs": {"engine": "temporal", "address": address, "task_queue": uuid.uuid4().hex}
            | runs,
        },
        "agents/front.yaml": {"use": {0: {"on_hangup": "finish"}}},
        "agents/accounts.yaml": {
            "use": [{"toolset": "ledger", "only": ["look", "charge"]}, nested]
        },
        "agents/cards.yaml": {"use": [{"toolset": "ledger", "only": ["book"]}]},
    }


def effects_in(folder):
    """How often each write took effect."""
    path = folder / "effects.txt"
    lines = path.read_text().splitlines() if path.exists() else []
    return Counter(line.split()[1] for line in lines)


async def kill_workers(address, kills, seed, during=None):
    """One call for each kill. The only worker dies, and another is started in its place.

    With `during`, it dies when that write has taken effect, and not at a random moment.
    """
    moments, tally = random.Random(seed), Counter()
    async with desk(files=service_files(address)) as line, contextlib.AsyncExitStack() as workers:
        folder = line.service.folder
        process = await workers.enter_async_context(worker(line.stand_ins, folder))
        await until(lambda: not line.gateway.switchboard.problems())
        while tally["kills"] < kills:
            job = line.chat.scripts["deep-model"] = Job()
            caller = await line.call()
            await caller.say(REQUEST)
            if during:
                await until(lambda: effects_in(folder)[during], patience=_PATIENCE)
            else:
                # By step and not by the clock, or a slow machine would spare the later steps.
                await job.reaches(moments.randint(1, _PLANS))
                await asyncio.sleep(moments.uniform(0, _STEP_SECONDS))
            in_mid_job = not job.answered
            killed_at = time.monotonic()
            if in_mid_job:
                await kill(process)
                process = await workers.enter_async_context(worker(line.stand_ins, folder))
            gap = time.monotonic() - killed_at
            verdict = await _verdict(caller, folder)
            if "lost" in verdict:
                print(f"No worker for {gap:.0f} s. Heard: {caller.heard}. Cut: {caller.cut}.")
            await caller.hang_up()
            if in_mid_job:
                tally.update(["kills", *verdict])
    return tally


async def _verdict(caller, folder):
    def outcomes():
        return [text for text in caller.heard if ANSWER in text or UNCONFIRMED in text]

    with contextlib.suppress(AssertionError):
        await until(outcomes, patience=_PATIENCE)
    await caller.hears_quiet()
    effects = effects_in(folder)
    (folder / "effects.txt").unlink(missing_ok=True)
    repeated = ["repeated write"] if max(effects.values(), default=0) > 1 else []
    if len(outcomes()) != 1 or not effects["charge"]:
        return ["lost", *repeated]
    if outcomes() == [ANSWER]:
        return ["answered" if effects["book"] else "lost", *repeated]
    return [f"unconfirmed, {'made' if effects['book'] else 'not made'}", *repeated]


async def kill_gateway(address):
    """The webhook's event, and the writes, of a job whose gateway died as it began."""
    events = asyncio.Queue()

    async def take(request):
        events.put_nowait(await request.json())
        return web.Response()

    app = web.Application()
    app.router.add_post("/", take)
    job = Job()
    async with contextlib.AsyncExitStack() as stack:
        receiver = await stack.enter_async_context(TestServer(app))
        stand_ins = await stack.enter_async_context(providers(deep=job))
        files = service_files(address, webhook={"url": str(receiver.make_url("/")), "secret": "s"})
        folder = write_desk(stack.enter_context(tempfile.TemporaryDirectory()), files)
        await stack.enter_async_context(worker(stand_ins, folder))
        serving = holdless(stand_ins, "serve", folder, "--port", 0, until="Ready")
        gateway = await stack.enter_async_context(serving)
        url = next(line for line in gateway.said if line.startswith("Listening")).split()[2]
        caller = ScriptedCaller(TwilioWire(url), stand_ins)
        await caller.dial()
        stack.push_async_callback(caller.hang_up)
        await caller.hears()
        await caller.say(REQUEST)
        await job.reaches(1)
        await kill(gateway)
        return await asyncio.wait_for(events.get(), _PATIENCE), effects_in(folder)
