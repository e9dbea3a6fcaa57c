"""Whole calls that give a secret, and a search of all that they leave behind."""

import contextlib
import json
import logging
import os
import re
import uuid
import wave
from pathlib import Path

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from temporalio.client import Client

from audio.sound import Sound
from subagents.chat.models import create_chat_model
from subagents.runs.temporal.worker import working
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import Call

TOOLS = '''
import logging
from typing import Annotated
from subagents import Digits, ToolContext, tool

@tool(read_only=True)
def balance(pin: Annotated[str, Digits(4, secret=True)], context: ToolContext) -> str:
    """Give the balance.

    Args:
        pin: What is your PIN?
    """
    logging.getLogger("bank").debug("Checking %s", pin)
    context.variables["checked"] = f"with {pin}"
    return f"{pin} is right." if int(pin) == 3 * 3251 else "That is wrong."
'''
SPELLINGS = re.compile(
    r"(?<![0-9a-f.-])9\W{0,2}7\W{0,2}5\W{0,2}3(?![0-9a-f])|nine\W+seven|ninety|fifty", re.IGNORECASE
)
RATE = 8000


def keypad_tones(keys):
    time = np.arange(RATE // 10) / RATE
    pairs = [divmod(int(key) - 1, 3) for key in keys]
    tones = [
        np.sin(2 * np.pi * (697, 770, 852)[row] * time)
        + np.sin(2 * np.pi * (1209, 1336, 1477)[column] * time)
        for row, column in pairs
    ]
    return Sound((np.concatenate(tones) * 6000).astype(np.int16), RATE)


def kept(name):
    return list(Path(os.environ["HOLDLESS_RECORDS"]).rglob(name))


def accounts(prompt):
    return Call("balance", {}) if prompt.result is None else prompt.result


@contextlib.asynccontextmanager
async def worker_for(service):
    models = {key: create_chat_model(each) for key, each in service.catalog.models.items()}
    async with contextlib.AsyncExitStack() as stack:
        for model in models.values():
            stack.push_async_callback(model.aclose)
        if service.settings.runs.engine == "temporal":
            await stack.enter_async_context(
                working(service.catalog, models, service.settings.runs, drain_seconds=0)
            )
        yield


@pytest.mark.parametrize("given", ["keys", "Yes of course, it is 9753.", "Nine seven five three."])
async def test_a_secret_reaches_its_tool_and_nothing_else(
    engine_settings, given, caplog, monkeypatch
):
    posted = {"/calls": b"", "/jobs": b"", "/v1/traces": b""}

    async def take(request):
        posted[request.path] += await request.read()
        return web.Response()

    app = web.Application()
    app.add_routes([web.post(path, take) for path in posted])
    for name in ("audio", "subagents", "gateway", "gateway.transcript", "bank"):
        caplog.set_level(logging.DEBUG, name)
    async with TestServer(app) as server:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", str(server.make_url("")))
        calls, jobs = ({"url": str(server.make_url(p)), "secret": "s"} for p in ("/calls", "/jobs"))
        files = {
            "tools.py": TOOLS,
            "service.yaml": {
                "toolsets": {"bank": {"python": "tools.py"}},
                "records": {"audio": True, "redact": False, "webhook": calls},
                "runs": engine_settings | {"webhook": jobs, "task_queue": uuid.uuid4().hex},
            },
            "agents/accounts.yaml": {"use": [{"toolset": "bank"}]},
            "agents/front.yaml": {"use": {0: {"on_hangup": "finish"}}},
        }
        async with desk(deep=accounts, files=files) as line, worker_for(line.service):
            caller = await line.call()
            await caller.say("What is my balance?", seconds=0.5)
            await caller.hears("What is your PIN?")
            if given == "keys":
                await caller.speak(keypad_tones("9753"))
                caller.press("9753#")
            else:
                await caller.say(given, seconds=0.5)
            await caller.hears("is right.")
            await until(lambda: posted["/jobs"])
            await caller.hang_up()
            await until(lambda: posted["/calls"])

    call = json.loads(posted["/calls"])["call"]
    [record], [recording] = (kept(f"{call['id']}.{end}") for end in ("jsonl", "wav"))
    left = {
        "record": record.read_text(),
        "logs": caplog.text,
        "models": json.dumps([each.body for each in line.front_prompts + line.deep_prompts]),
        "speech": str(caller.heard),
        **{path: body.decode(errors="replace") for path, body in posted.items()},
    }
    if engine_settings:
        client, job = await Client.connect(engine_settings["address"]), json.loads(posted["/jobs"])
        ids = (job["job"], f"{job['job']}#report")
        histories = [await client.get_workflow_handle(id).fetch_history() for id in ids]
        events = b"".join(event.SerializeToString() for each in histories for event in each.events)
        left["history"] = events.decode(errors="replace")
    for place, text in left.items():
        assert not SPELLINGS.search(text), place
        assert ("job ask_accounts" if place == "/v1/traces" else "secret pin") in text, place

    with wave.open(str(recording)) as file:
        voice = np.frombuffer(file.readframes(file.getnframes()), "<i2")[::2]
        asked = next(event["t"] for event in call["events"] if event["type"] == "question")
        before, after = np.split(np.abs(voice), [round(asked * file.getframerate())])
    assert after.max() < 100
    assert before.max() > 1000 or given == "keys"  # The seconds before a key are blanked too.
