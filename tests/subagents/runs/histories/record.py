"""Records the workflow histories that `test_deploys.py` replays.

Run it from a checkout of a release: `PYTHONPATH=. python path/to/record.py FOLDER`.
"""

import asyncio
import gzip
import json
import re
import sys
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestServer
from temporalio.client import Client

from benchmarks.durability.server import dev_server
from subagents import ToolContext, ToolError, tool
from subagents.runs.types import Answer, ToolStarted
from tests.subagents.runs.bench import agent, asks, echo, open_bench, then
from tests.support.callers import until
from tests.support.scripts import Call, HttpError

YES, NO = Answer("Yes.", approved=True), Answer("No.", declined=True)
ORDER = Call("order", {"item": "marmalade"})
DELEGATE = Call("ask_store", {"request": "Order it."})


@tool(writes=True, confirm=True)
def order(item: str) -> str:
    return f"Ordered {item}."


@tool(writes=True, requires="verified", confirm="Pay ${amount:.2f} on {day}?")
def pay(amount: float, day: str) -> str:
    return "Paid."


@tool(idempotent=True)
def verify(pin: str, context: ToolContext) -> str:
    if pin != "2468":
        raise ToolError("That is not it. What is your PIN?")
    context.progress("Nearly there.")
    context.variables["verified"] = True
    return "Verified."


@tool(read_only=True)
def find(item: str = "") -> None:
    return None


@tool(read_only=True)
async def wait() -> None:
    await asyncio.Event().wait()


@tool(writes=True)
def jam() -> None:
    raise OSError


def answers(*replies):
    async def steer(job):
        for reply in replies:
            await job.asked()
            if callable(reply):
                reply(job.run)
            else:
                job.run.answer(reply)

    return steer


def in_a_tool(act):
    async def steer(job):
        await job.next(ToolStarted)
        act(job.run)

    return steer


def correct(run):
    run.correct("Make it honey.")


def cancel(run):
    run.cancel()


def scenarios():
    """Each is the clerk's script, the caller's part, and how the job starts."""
    payment = Call("pay", {"amount": 5, "day": "2027-01-05"})
    pins = [Call("verify", given) for given in ({}, {"pin": "1357"}, {"pin": "2468"})]
    question = Call("ask_caller", {"question": "Which one?"})
    honey = Call("order", {"item": "honey"})
    return {
        "lookups": (then([Call("find", {}), Call("find", {"item": "tea"})], echo), answers(), {}),
        "question": (then(question, echo), answers(Answer("The red one.")), {}),
        "missing": (then(Call("order", {}), ORDER, echo), answers(Answer("Jam."), YES), {}),
        "verified": (then(payment, *pins, payment, echo), answers(Answer("1357"), YES), {}),
        "declined": (then(ORDER, ORDER), answers(NO), {}),
        "changed": (then(ORDER, honey, echo), answers(Answer("No, honey."), YES), {}),
        "corrected": (then(ORDER, honey, echo), answers(correct, YES), {}),
        "corrected-in-a-tool": (then(Call("wait", {}), "Honey."), in_a_tool(correct), {}),
        "cancelled": (then(question), answers(cancel), {}),
        "cancelled-in-a-tool": (then(Call("wait", {})), in_a_tool(cancel), {}),
        "unconfirmed": (then(Call("jam", {})), answers(), {}),
        "model-failed": (then(HttpError(400)), answers(), {}),
        "nested": (then(DELEGATE, echo), answers(YES), {}),
        "nested-cancelled": (then(DELEGATE), answers(cancel), {}),
        "relayed": (echo, answers(YES), {"tool": "order", "arguments": {"item": "tea"}}),
        "webhook": (then("Booked."), answers(), {"outlives_call": True}),
        "webhook-failing": (then("Booked."), answers(), {"outlives_call": True}),
        "hung-up": (then(ORDER, echo), answers(lambda run: run.detach()), {"outlives_call": True}),
    }


async def record(name, clerk, steer, start, address):
    posts = []

    async def take(request):
        posts.append(request)
        return web.Response(status=503 if name == "webhook-failing" else 204)

    app = web.Application()
    app.router.add_post("/", take)
    agents = (
        agent("front", asks("clerk"), order),
        agent("clerk", asks("store"), order, pay, verify, find, wait, jam),
        agent("store", order),
    )
    client = await Client.connect(address)
    async with TestServer(app) as server:
        webhook = {"url": str(server.make_url("/")), "secret": "secret"}
        runs = {"engine": "temporal", "address": address, "webhook": webhook}
        async with open_bench(agents, {"clerk": clerk, "store": then(ORDER, echo)}, runs) as shop:
            job = shop.start(**start)
            await steer(job)
            if name == "webhook-failing":
                await until(lambda: posts)
            else:
                await until(lambda: job.events)
                await client.get_workflow_handle(job.id).result()
    ids = [job.id, f"{job.id}#1"] if name.startswith("nested") else [job.id]
    return {id: scrubbed(await client.get_workflow_handle(id).fetch_history()) for id in ids}


def scrubbed(history):
    return json.loads(re.sub(r'"\d+@[^"]+"', '"worker"', history.to_json()))


async def main(address, folder):
    folder.mkdir(exist_ok=True)
    for name, scenario in scenarios().items():
        histories = json.dumps(await record(name, *scenario, address)).encode()
        (folder / f"{name}.json.gz").write_bytes(gzip.compress(histories, mtime=0))


if __name__ == "__main__":
    with dev_server() as address:
        asyncio.run(main(address, Path(sys.argv[1])))
