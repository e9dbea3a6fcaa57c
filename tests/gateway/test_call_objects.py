"""Per-call objects of a service's own Python file, wherever its tools are run."""

import asyncio

import pytest

from gateway import Subagent, load_service
from tests.gateway.service.folders import holdless
from tests.support.callers import until
from tests.support.line import desk, environment, providers, write_desk
from tests.support.scripts import BALANCE, Call

LEDGER = """
from __future__ import annotations

from pathlib import Path
from typing import Annotated

from subagents import PerCall

LOG = Path(__file__).with_name("log")
LOG.touch()

def _note(line):
    with LOG.open("a") as log:
        print(line, file=log)

def open_ledger():
    _note("opened")
    yield (reads := [])
    _note(f"closed after {len(reads)}")

Ledger = Annotated[list, PerCall(open_ledger)]

def balance(ledger: Ledger) -> int:
    ledger.append(1)
    return 40
"""
FILES = {
    "ledger.py": LEDGER,
    "agents/accounts.yaml": {"use": [{"toolset": {"python": "ledger.py"}}]},
}


def reader(prompt):
    assert prompt.tools == ["balance", "ask_caller"]
    return BALANCE if prompt.result else Call("balance", {})


def log_in(folder):
    return (folder / "log").read_text().splitlines()


@pytest.mark.parametrize("on_hangup", ["cancel", "finish"])
async def test_they_last_through_a_calls_jobs_and_end_with_the_last(on_hangup):
    hung_up, jobs = asyncio.Event(), []

    async def second_waits(prompt):
        if not prompt.result:
            jobs.append(prompt)
        if len(jobs) == 2:
            await hung_up.wait()
        return reader(prompt)

    files = FILES | {"agents/front.yaml": {"use": {0: {"on_hangup": on_hangup}}}}
    async with desk(deep=second_waits, files=files, examples=False) as line:
        caller, folder = await line.call(), line.service.folder
        await caller.say("What is my balance?", seconds=0.4)
        await caller.hears(BALANCE)
        await caller.say("And the balance of my savings?", seconds=0.4)
        await until(lambda: len(jobs) == 2)
        await caller.hang_up()
        if on_hangup == "cancel":
            await line.gateway.switchboard.emptied()
        hung_up.set()
        await until(lambda: len(log_in(folder)) == 2)
        assert log_in(folder) == ["opened", f"closed after {1 if on_hangup == 'cancel' else 2}"]


async def test_each_request_to_a_subagent_is_a_call(tmp_path):
    async with providers(deep=reader) as stand_ins:
        folder = write_desk(tmp_path, FILES)
        async with Subagent(load_service(folder, environ=environment(stand_ins)), "accounts") as it:
            for count in (1, 2):
                await it.run("What is my balance?")
                await until(lambda lines=2 * count: len(log_in(folder)) == lines)
    assert log_in(folder) == ["opened", "closed after 1"] * 2


async def test_each_script_is_a_call_and_a_stand_in_makes_none(tmp_path, monkeypatch):
    turns = "turns: [{say: 'What is my balance?', hear: forty}]\n"
    scripts = {
        "tests/real.yaml": turns,
        "tests/stood_in.yaml": f"stand_ins: {{balance: {{result: 40}}}}\n{turns}",
    }
    folder = write_desk(tmp_path, FILES | scripts, examples=False)
    async with providers(deep=reader) as stand_ins:
        for name, value in environment(stand_ins).items():
            monkeypatch.setenv(name, value)
        ran = await asyncio.to_thread(holdless, "test", folder)
    assert "2 passed" in str(ran), ran
    assert log_in(folder) == ["opened", "closed after 1"]
