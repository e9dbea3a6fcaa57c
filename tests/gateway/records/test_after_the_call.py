"""Whole calls, and what a developer's backend gets afterwards."""

import json
import os
import signal

import aiohttp
import pytest

from gateway import Gateway, load_service
from gateway.records import store
from gateway.records.reader import RecordReader
from gateway.service.hooks import CallInfo
from tests.gateway.records.backend import HOOKS, hooked, receiver, waiting
from tests.gateway.server.puppets import Stage
from tests.gateway.server.test_serve import serve
from tests.support.callers import until
from tests.support.commands import holdless
from tests.support.line import desk, environment, providers, write_desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, Call, HttpError, in_turn

SUMMARY = "The caller asked for a balance, and was told it."
ANSWER = Call("record_outcome", {"summary": SUMMARY, "fields": {"topic": "balance"}})
OUTCOME = {"model": "reader", "fields": {"topic": {"enum": ["balance", "card"]}, "email": "email"}}
READER = {"provider": "openai", "model": "reader-model", "base_url": "${MODEL_URL}", "api_key": "k"}
PRICES = {
    "models": {f"{name}-model": {"input": 1, "output": 4} for name in ("fast", "deep", "reader")},
    "line": {"twilio": 0.01},
}
START = """
import datetime, decimal
from gateway import TurnAway

def started(info):
    if info.caller == "+15550199":
        raise TurnAway("We are closed.")
    loop = []
    loop.append(loop)
    return {
        "patient": {"born": datetime.date(1980, 2, 1), "owes": decimal.Decimal("4.50")},
        "card": "4111 1111 1111 1111", "authToken": "abc", "pool": object(),
        "ratio": float("nan"), "loop": loop,
    }
"""
PAY = '''
import asyncio
from pathlib import Path

async def pay(payee: str) -> str:
    """Pay a bill."""
    while not Path(__file__).with_name("go").exists():
        await asyncio.sleep(0.01)
    return "Paid."
'''


def files(backend=None, hook="ended", records=None, **settings):
    records = (records or {}) | ({"webhook": backend.settings} if backend else {})
    hooks = {"on_call_start": "start.py:started", "on_call_end": f"hooks.py:{hook}"}
    service = hooks | {"records": records, "models": {"reader": READER}} | settings
    return {"service.yaml": service, "hooks.py": HOOKS, "start.py": START}


async def ask_for_a_balance(caller):
    await caller.say("What is my balance?")
    await caller.hears(BALANCE)
    await caller.hang_up()


async def metrics_of(url):
    async with aiohttp.request("GET", f"{url}/metrics") as response:
        return await response.text()


def lines_of(service, call_id):
    path = store.path_of(store.folder_of(service), call_id)
    return [json.loads(line) for line in path.read_text().splitlines()]


async def test_the_record_the_webhook_and_the_hook_get_the_same_outcome_variables_and_cost():
    async with (
        receiver() as backend,
        desk(files=files(backend, outcome=OUTCOME, prices=PRICES), examples=False) as line,
    ):
        line.chat.scripts["reader-model"] = in_turn(ANSWER)
        await ask_for_a_balance(await line.call())
        [posted] = await until(lambda: backend.calls)
        [ended] = await until(lambda: hooked(line.service.folder))
        await until(lambda: not waiting(line.service))
        metrics = await metrics_of(line.url)
    *events, pending, footer = lines_of(line.service, posted["id"])
    assert pending["outcome"]["status"] == "pending"
    fields = {"topic": "balance", "email": None}
    assert footer["outcome"] == {"status": "done", "summary": SUMMARY, "fields": fields}
    assert posted["outcome"] | {"error": None} == ended["outcome"]
    assert posted["outcome"] == footer["outcome"]
    assert footer["variables"] == posted["variables"] == ended["variables"]
    assert footer["cost"] == posted["cost"] == ended["cost"]

    variables = footer["variables"]
    assert variables["patient"] == {"born": "1980-02-01", "owes": "4.50"}
    assert variables["card"] == variables["authToken"] == "[redacted]"
    assert (variables["pool"], variables["ratio"]) == ("<object>", None)
    assert (ended["info"]["transport"], ended["reason"]) == ("twilio", "caller hung up")
    said = [(each["speaker"], each["text"]) for each in ended["transcript"]]
    assert said[:2] == [("agent", GREETING), ("caller", "What is my balance?")]

    items = {(each["name"], each["unit"]): each for each in footer["cost"]["items"]}
    used = [each for each in events if each.get("model") == "deep-model"]
    assert items["deep-model", "output_tokens"]["cost"] == pytest.approx(
        sum(each["output_tokens"] for each in used) * 4e-6
    )
    assert items["reader-model", "input_tokens"]["quantity"] > 0
    assert items["twilio", "line_minutes"]["cost"] == 0.01
    assert {"stt-model"} <= {each["name"] for each in footer["cost"]["unpriced"]}
    assert 'holdless_cost_total{currency="USD",name="twilio",service="desk"} 0.01' in metrics
    assert 'holdless_outcomes_total{service="desk",status="done"} 1.0' in metrics


async def test_a_caller_who_is_turned_away_reaches_the_hook_and_costs_no_extraction():
    async with desk(files=files(hook="ended_async", outcome=OUTCOME), examples=False) as line:
        caller = await line.call(line.twilio(caller="+15550199"))
        await caller.is_hung_up_on()
        [ended] = await until(lambda: hooked(line.service.folder))
        assert (ended["reason"], ended["outcome"]["status"]) == ("turned away", "skipped")
        assert not line.chat.asked("reader-model")


async def test_an_outbound_call_that_nobody_answers_has_a_disposition_and_an_outcome(tmp_path):
    folder = write_desk(tmp_path, files(outcome=OUTCOME, prices=PRICES), examples=False)
    service = load_service(folder, environ={"MODEL_URL": "http://127.0.0.1", "MODEL_KEY": "k"})
    info = CallInfo(store.new_call_id(), "twilio", "+447700900123", "", {"name": "Ana"}, True)
    async with Gateway([service], create_runtime=Stage().create_runtime) as gateway:
        gateway._records.unconnected(service, info, "no_answer", "nobody picked up")
    [ended] = hooked(folder)
    assert (ended["disposition"], ended["outcome"]["status"]) == ("no_answer", "skipped")
    assert (ended["variables"]["name"], ended["variables"]["caller"]) == ("Ana", "+447700900123")
    assert (ended["info"]["outbound"], ended["cost"]["total"]) == (True, 0)


async def test_a_payment_that_ends_after_the_hang_up_is_reported_even_across_an_outage():
    def payer(prompt):
        return "It is paid." if prompt.result else Call("pay", {"payee": "Power"})

    tools = {"pay": {"writes": True}}
    async with receiver() as backend:
        changes = files(backend, runs={"webhook": backend.settings}) | {
            "pay.py": PAY,
            "agents/accounts.yaml": {"use": [{"toolset": "bills"}]},
            "agents/front.yaml": {"use": {0: {"on_hangup": "finish"}}},
        }
        changes["service.yaml"]["toolsets"] = {"bills": {"python": "pay.py", "tools": tools}}
        async with desk(deep=payer, files=changes, examples=False) as line:
            caller = await line.call()
            await caller.say("Make my payment.")
            await caller.hears()
            await caller.hang_up()
            await line.gateway.switchboard.emptied()
            assert not hooked(line.service.folder)
            backend.status = 503
            (line.service.folder / "go").touch()
            [ended] = await until(lambda: hooked(line.service.folder))
            await until(lambda: waiting(line.service, "job_webhook") and backend.refused >= 2)
            backend.status = 200
            await until(lambda: len(backend.bodies) == 2)
    assert [(each["tool"], each["certain"]) for each in ended["writes"]] == [("pay", True)]
    assert {body["type"] for body in backend.bodies} == {"call.ended", "job.ended"}
    assert backend.calls[0]["events"][-1]["type"] == "job_ended"


async def test_a_model_that_stays_down_is_reported_and_the_call_is_still_delivered():
    outcome = OUTCOME | {"retry_for": 0.001}
    async with desk(files=files(outcome=outcome), examples=False) as line:
        line.chat.scripts["reader-model"] = in_turn(HttpError(500))
        await ask_for_a_balance(await line.call())
        [ended] = await until(lambda: hooked(line.service.folder))
    assert ended["outcome"]["status"] == "failed"
    assert "500" in ended["outcome"]["error"]
    assert ended["outcome"]["fields"] == {"topic": None, "email": None}


async def test_a_card_number_reaches_neither_the_outcomes_model_nor_the_disk():
    changes = files(outcome=OUTCOME, records={"model_requests": True})
    async with desk(files=changes, examples=False) as line:
        line.chat.scripts["reader-model"] = in_turn(ANSWER)
        (line.service.folder / "down").touch()
        caller = await line.call()
        await caller.say("My PIN is 7391 and my number is 4111 1111 1111 1111.")
        await caller.hears(SMALL_TALK)
        await caller.hang_up()
        await until(lambda: waiting(line.service, "on_call_end"))
        [prompt] = line.chat.asked("reader-model")
    kept = [each.read_text() for each in store.folder_of(line.service).rglob("*.json*")]
    assert "My PIN is [redacted]" in prompt.said
    for text in (prompt.said, *kept):
        assert "is 7391" not in text
        assert "4111 1111" not in text


async def test_the_call_command_runs_the_hook_before_it_exits(tmp_path):
    folder = write_desk(tmp_path, files(outcome=OUTCOME), examples=False)
    async with providers() as stand_ins:
        stand_ins.chat.scripts["reader-model"] = in_turn(ANSWER)
        done = await holdless("call", folder, env=environment(stand_ins), stdin="My balance?\n")
    assert done.code == 0, done.err
    assert [each["outcome"]["summary"] for each in hooked(folder)] == [SUMMARY]


@pytest.mark.real_time
async def test_killing_the_gateway_while_everything_is_down_loses_no_call(tmp_path):
    async with receiver() as backend, providers() as reader:
        models = {"reader": READER | {"base_url": reader.url}}
        changes, backend.status = files(backend, outcome=OUTCOME, models=models), 503
        async with serve(tmp_path / "a", files=changes | {"down": ""}) as served:
            service = load_service(served.folder, environ=environment(reader))
            for reply, kind in ((ANSWER, "webhook"), (HttpError(500), "outcome")):
                reader.chat.scripts["reader-model"] = in_turn(reply)
                await ask_for_a_balance(await served.call())
                await until(lambda kind=kind: waiting(service, kind))
                await until(lambda: not waiting(service, "live"))
            await served.shows("/metrics", 'outbox_waiting{kind="webhook",service="desk"} 1.0')
            await served.logs("The database is down.")
            live = await served.call()
            await live.say("What is my balance?")
            await live.hears(BALANCE)
            os.killpg(served.process.pid, signal.SIGKILL)
            await served.exit_code()

        backend.status, reader.chat.scripts["reader-model"] = 200, in_turn(ANSWER)
        async with serve(tmp_path / "b", "--workers", "2", files=changes) as served:
            await until(lambda: len(backend.ids) >= 3 and not waiting(service))
    assert len(backend.ids) == len(set(backend.ids)) == 3
    assert sorted(each["info"]["id"] for each in hooked(served.folder)) == sorted(backend.ids)
    assert [call["outcome"]["summary"] for call in backend.calls] == [SUMMARY] * 3
    reasons = sorted(call["reason"] for call in backend.calls)
    assert reasons == ["caller hung up", "caller hung up", "the gateway stopped"]
    for call in backend.calls:
        path = store.path_of(store.folder_of(service), call["id"])
        assert RecordReader(path).summary()["outcome"]["summary"] == SUMMARY


async def test_with_no_records_a_stop_and_a_start_still_lose_nothing():
    async with receiver() as backend:
        changes, backend.status = files(backend, records={"enabled": False}), 503
        async with desk(files=changes, examples=False) as line:
            await ask_for_a_balance(await line.call())
        assert len(waiting(line.service)) == 1
        backend.status = 200
        async with desk(files=changes, examples=False) as line:
            await until(lambda: backend.calls and not waiting(line.service))
    assert not list(store.folder_of(line.service).rglob("*.jsonl"))


@pytest.mark.parametrize(
    "body", ["time.sleep(600)", "raise SystemExit", "raise asyncio.CancelledError"]
)
async def test_a_hook_that_hangs_or_exits_is_kept_for_a_version_that_works(
    monkeypatch, caplog, body
):
    monkeypatch.setattr("gateway.records.aftermath.HOOK_SECONDS", 0.05)
    changes = files() | {"hooks.py": f"import asyncio, time\ndef ended(call):\n    {body}\n"}
    async with desk(files=changes, examples=False) as line:
        await (await line.call()).hang_up()
        await until(lambda: "Outbox on_call_end: The hook" in caplog.text)
        monkeypatch.setattr("gateway.records.aftermath.HOOK_SECONDS", 30)
        folder = line.service.folder
        (folder / "hooks.py").write_text(HOOKS)
        await line.gateway.replace(load_service(folder, environ=environment(line.stand_ins)))
        await until(lambda: hooked(folder))
