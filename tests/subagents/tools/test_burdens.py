"""What one tool does must not stall the other calls of its process."""

import asyncio
import itertools
import queue
import sys
import threading
from dataclasses import dataclass

import pytest
from pydantic import BaseModel, Field

from subagents import ToolContext
from subagents.tools import pacing
from subagents.tools.pausing import Pause, pausable
from subagents.tools.python import describe
from subagents.tools.sizes import surely_longer


def test_a_thread_that_computes_stops_when_asked_and_goes_on_when_let_go():
    pauses, stopped, go_on, counts = queue.Queue(), queue.Queue(), queue.Queue(), [0]

    def compute():
        with pausable():
            pauses.put(Pause(lambda: (stopped.put(counts[0]), go_on.get())))
            while counts[0] >= 0:
                counts[0] += 1

    (thread := threading.Thread(target=compute, daemon=True)).start()
    pause = pauses.get(timeout=60)
    pause.request()
    assert stopped.get(timeout=60) == counts[0]
    pause.request()
    go_on.put(None)
    assert stopped.get(timeout=60) == counts[0]
    counts[0] = -10
    go_on.put(None)
    thread.join(60)
    assert not thread.is_alive()


async def test_tools_that_compute_take_turns_share_their_module_and_all_end(workbench, monkeypatch):
    turns, ended, enough = [], [], threading.Event()
    take_turn, usual = pacing._ToolThread.take_turn, sys.getswitchinterval()

    def counted(thread):
        turns.append(thread)
        if len(set(turns)) == 3 and len(turns) > 20:
            enough.set()
        take_turn(thread)

    def compute(context: ToolContext) -> int:
        total = 0
        while not enough.is_set():
            total += 1
        ended.append(context.idempotency_key)
        return total

    monkeypatch.setattr(pacing._ToolThread, "take_turn", counted)
    bench = await workbench(describe(compute))
    outcomes = await asyncio.gather(*(bench.call("compute") for _ in range(3)))
    assert [each.kind for each in outcomes] == ["returned"] * 3 and ended == ["key-1"] * 3
    for pacer in (each for each in threading.enumerate() if each.name == "tool-pacer"):
        await asyncio.to_thread(pacer.join, 1)
        assert pacer.is_alive() or sys.getswitchinterval() >= usual


class Rows(list):
    read = 0

    def __iter__(self):
        for row in super().__iter__():
            Rows.read += 1
            yield row


@dataclass
class Page:
    rows: list


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"page": [Page(rows)]}])
async def test_a_huge_result_is_refused_unread(workbench, wrap):
    def export():
        return wrap(Rows([{"id": 1}] * 200_000))

    outcome = await (await workbench(describe(export))).call("export")
    assert (outcome.kind, Rows.read) == ("unusable", 0)
    assert "longer than 32000 characters" in outcome.text


async def test_a_generator_is_read_off_the_loop_and_not_for_ever(workbench):
    threads = set()

    def export():
        for row in itertools.count():
            threads.add(threading.current_thread())
            yield row

    assert (await (await workbench(describe(export))).call("export")).kind == "unusable"
    assert threads and threading.current_thread() not in threads


async def test_huge_variables_do_not_reach_the_call(workbench):
    def remember(context: ToolContext) -> str:
        context.variables["rows"] = Rows([{"id": 1}] * 200_000)
        return "Kept."

    outcome = await (await workbench(describe(remember))).call("remember")
    assert (outcome.kind, outcome.variables, Rows.read) == ("unusable", {}, 0)


async def test_a_write_whose_variables_are_not_json_is_still_known_to_have_acted(workbench):
    def log_in(context: ToolContext) -> str:
        context.variables["token"] = b"\xff\xfe"
        return "Logged in."

    outcome = await (await workbench(describe(log_in))).call("log_in")
    assert (outcome.kind, outcome.variables) == ("unusable", {})
    assert "not JSON" in outcome.text


async def test_a_tool_that_gets_no_thread_has_not_acted(workbench, monkeypatch):
    def pay() -> str:
        return "Paid."

    def refuse(thread):
        raise RuntimeError("can't start new thread")

    bench = await workbench(describe(pay))
    monkeypatch.setattr("subagents.tools.threads.MAX_THREADS_PER_FUNCTION", 1)
    with monkeypatch.context() as exhausted:
        exhausted.setattr(threading.Thread, "start", refuse)
        assert (await bench.call("pay")).kind == "not_reached"
    assert (await bench.call("pay")).kind == "returned"


def test_what_fits_is_never_taken_for_too_large():
    class Scan(BaseModel):
        name: str
        image: bytes = Field(exclude=True)

    (loop := []).append(loop)
    assert surely_longer(loop, 1000)
    assert not surely_longer(Scan(name="a", image=bytes(10_000)), len('{"name": "a"}'))
    assert not surely_longer([0] * 100, len(str([0] * 100)))
