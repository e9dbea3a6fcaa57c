"""What only the Temporal engine has: histories, keys, outages and kills."""

import asyncio
import uuid

import aiohttp
import pytest
from temporalio.api.common.v1 import Payload
from temporalio.client import Client
from temporalio.worker import Replayer
from temporalio.workflow import wait_condition

from benchmarks.durability import kills
from subagents import tool
from subagents.catalog import Catalog
from subagents.errors import SubagentError
from subagents.runs.settings import RunSettings
from subagents.runs.temporal import engine, workflow
from subagents.runs.temporal.codec import EncryptionCodec
from subagents.runs.temporal.connection import Connection
from subagents.runs.temporal.run import TemporalRun
from subagents.runs.types import Answer
from tests.subagents.runs.bench import MODEL_KEY, agent, asks, echo, open_bench, then
from tests.subagents.runs.relay import Relay, mutual_tls
from tests.support.callers import until
from tests.support.commands import assert_one_sentence, holdless
from tests.support.line import desk, write_desk
from tests.support.ports import free_port
from tests.support.scripts import Call, after

OLD_KEY, NEW_KEY = "an old key of some length", "a new key of some length"


@tool(writes=True, confirm=True)
def order(item: str) -> str:
    return f"Ordered {item}."


def shop_on(address, *, worker=True, clerk=None, **runs):
    scripts = {
        "clerk": clerk or then(Call("ask_store", {"request": "Order it."}), echo),
        "store": then(Call("order", {"item": "marmalade"}), echo),
    }
    agents = (agent("clerk", asks("store")), agent("store", order))
    return open_bench(
        agents, scripts, {"engine": "temporal", "address": address, **runs}, worker=worker
    )


async def histories_of_an_order(address, **runs):
    async with shop_on(address, **runs) as shop:
        job = shop.start()
        await job.asked()
        job.run.answer(Answer("Yes.", approved=True))
        assert (await job.finished()).text.endswith("Ordered marmalade.")
    client = await Client.connect(address)
    return [await client.get_workflow_handle(id).fetch_history() for id in (job.id, f"{job.id}#1")]


def stored(histories):
    return b"".join(event.SerializeToString() for each in histories for event in each.events)


def steps_of(history):
    started = history.events[0].workflow_execution_started_event_attributes.workflow_type.name
    names = [e.activity_task_scheduled_event_attributes.activity_type.name for e in history.events]
    return [started, *filter(None, names)]


async def test_agents_are_workflows_whose_histories_replay_and_hold_no_secret(temporal):
    histories = await histories_of_an_order(temporal, api_key="temporal-key", tls=False)
    assert [steps_of(history) for history in histories] == [
        ["shop/clerk", "plan", "resume"],
        ["shop/store", "plan", "act", "resume"],
    ]
    assert b"marmalade" in stored(histories)
    for secret in (MODEL_KEY, "temporal-key", "You are clerk."):
        assert secret.encode() not in stored(histories)
    for history in histories:
        await Replayer(workflows=[workflow.RunWorkflow]).replay_workflow(history)


async def test_with_a_key_temporal_stores_nothing_that_was_said(temporal):
    histories = await histories_of_an_order(temporal, encryption_key=NEW_KEY)
    for said in (b"marmalade", b"Help me", b"Yes."):
        assert said not in stored(histories)


async def test_a_previous_key_still_decrypts():
    payloads = [Payload(data=b"marmalade")]
    sealed = await EncryptionCodec([OLD_KEY]).encode(payloads)
    assert await EncryptionCodec([NEW_KEY, OLD_KEY]).decode(sealed) == payloads
    with pytest.raises(SubagentError, match=r"another runs\.encryption_key"):
        await EncryptionCodec([NEW_KEY]).decode(sealed)


async def test_jobs_run_over_mutual_tls_and_a_wrong_name_is_explained(temporal, tmp_path):
    context, tls = mutual_tls(tmp_path)
    async with Relay(temporal, context) as relay:
        async with shop_on(relay.address, clerk=then("Here."), tls=tls) as shop:
            assert (await shop.finish()).text == "Here."
        settings = RunSettings(address=relay.address, tls=tls | {"server_name": "other.test"})
        with pytest.raises(SubagentError, match="failed the TLS handshake"):
            await Connection(settings, Catalog({}, {})).count_workers(30)


async def test_an_unknown_namespace_is_named(temporal):
    connection = Connection(RunSettings(address=temporal, namespace="absent"), Catalog({}, {}))
    with pytest.raises(SubagentError, match="has no namespace named absent"):
        await connection.count_workers(30)


async def test_with_temporal_unreachable_the_caller_gets_an_apology_and_readyz_says_why():
    runs = {"engine": "temporal", "address": f"127.0.0.1:{free_port()}"}
    async with desk(files={"service.yaml": {"runs": runs}}) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears("Sorry", "sorry")
        async with aiohttp.request("GET", f"{line.url}/readyz") as response:
            assert response.status == 503
            assert f"Temporal at {runs['address']} cannot be reached." in await response.text()


async def test_a_job_that_no_worker_took_fails_and_does_not_run_later(temporal):
    queue = uuid.uuid4().hex
    async with shop_on(temporal, task_queue=queue, worker=False) as unstaffed:
        await until(lambda: "No worker polls" in (unstaffed.engine.problem() or ""))
        job = unstaffed.start()
        finished = await job.finished()
        assert (finished.status, finished.writes) == ("failed", ())
    async with shop_on(temporal, task_queue=queue) as staffed:
        events = await (await Client.connect(temporal)).get_workflow_handle(job.id).result()
        assert (events[-1]["status"], staffed.prompts()) == ("cancelled", [])


@pytest.mark.parametrize("mended", [True, False])
async def test_a_job_rides_out_a_short_outage_and_owns_up_to_a_long_one(
    temporal, monkeypatch, mended
):
    release, queue = asyncio.Event(), uuid.uuid4().hex
    clerk = then(Call("ask_caller", {"question": "Now?"}), after(release, lambda prompt: "Here."))
    async with (
        Relay(temporal) as relay,
        shop_on(temporal, task_queue=queue, clerk=clerk),
        shop_on(relay.address, task_queue=queue, worker=False) as gateway,
    ):
        await until(lambda: not gateway.engine.problem())
        job = gateway.start()
        await job.asked()
        monkeypatch.setattr(engine, "OUTAGE_SECONDS", 600 if mended else 0)
        relay.cut()
        job.run.answer(Answer("Yes."))
        await until(gateway.engine.problem)
        relay.open = mended
        release.set()
        text = (await job.finished()).text
        assert text == "Here." if mended else "can't tell whether it was completed" in text


@pytest.mark.parametrize(("outlives_call", "status"), [(True, "done"), (False, "cancelled")])
async def test_a_job_waiting_on_a_gateway_that_died_ends_by_its_policy(
    temporal, monkeypatch, outlives_call, status
):
    poll, watch = TemporalRun._poll, workflow.RunWorkflow._watch_gateway

    async def poll_once_and_die(run, handle):
        await poll(run, handle)
        await asyncio.Event().wait()

    async def watch_once_asked(run):
        """The short lease must not run out on a machine that is slow to get that far."""
        await wait_condition(lambda: run._polls and any(e["event"] == "Asked" for e in run._events))
        await watch(run)

    monkeypatch.setattr(TemporalRun, "_poll", poll_once_and_die)
    monkeypatch.setattr(workflow.RunWorkflow, "_watch_gateway", watch_once_asked)
    monkeypatch.setattr(workflow, "LEASE_SECONDS", 1)
    async with shop_on(
        temporal, clerk=then(Call("ask_caller", {"question": "?"}), "Left.")
    ) as shop:
        job = shop.start(outlives_call=outlives_call)
        await until(shop.prompts)
        events = await (await Client.connect(temporal)).get_workflow_handle(job.id).result()
        assert events[-1]["status"] == status


async def test_a_worker_killed_in_mid_write_repeats_nothing_and_the_caller_is_told(temporal):
    tally = await kills.kill_workers(temporal, kills=1, seed=1, during="book")
    assert (tally["kills"], tally["lost"], tally["repeated write"]) == (1, 0, 0)


async def test_a_job_that_is_meant_to_finish_does_though_the_gateway_is_killed(temporal):
    event, effects = await kills.kill_gateway(temporal)
    assert (event["status"], event["text"], event["caller_gone"]) == ("done", kills.ANSWER, True)
    assert effects == {"charge": 1, "book": 1}


async def test_a_worker_for_a_service_that_needs_none_says_so(tmp_path):
    keys = {"MODEL_URL": f"http://127.0.0.1:{free_port()}/v1", "MODEL_KEY": "key"}
    ended = await holdless("worker", write_desk(tmp_path), env=keys)
    assert_one_sentence(ended, "needs no worker: its runs.engine is not temporal.")
