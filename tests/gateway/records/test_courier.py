import asyncio
import contextlib
import errno
import stat
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway.records import courier
from gateway.records.courier import Courier, Route, Undelivered
from gateway.records.outbox import Outbox, Parcel
from tests.support.callers import until

HOUR = 3600


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    for name in ("FIRST_PAUSE_SECONDS", "LONGEST_PAUSE_SECONDS", "LOOK_SECONDS"):
        monkeypatch.setattr(courier, name, 0.02)


class Backend:
    def __init__(self):
        self.taken, self.tried, self.results = [], [], Counter()
        self.refuses, self.wait, self.waiting = lambda parcel: False, None, None

    async def deliver(self, parcel):
        self.tried.append(parcel.id)
        await asyncio.sleep(0)
        if self.refuses(parcel):
            raise Undelivered("It is down.", self.wait)
        self.taken.append(parcel.id)

    def delivery(self, service, kind, result):
        self.results[result] += 1

    def backlog(self, service, kind, count, oldest_seconds):
        self.waiting = count


@contextlib.asynccontextmanager
async def running(outbox, backend):
    route = Route("desk", "webhook", backend.deliver, lambda: True, lambda: 72 * HOUR)
    with ThreadPoolExecutor(2) as disk:
        own = Courier(route, outbox, disk, backend)
        rounds = asyncio.create_task(own.run())
        try:
            yield own
        finally:
            rounds.cancel()
            await own.aclose(5)


def stocked(folder, count, hours_old=0.0, name="call"):
    outbox = Outbox(folder / "desk/outbox/webhook")
    for number in range(count):
        parcel = Parcel(f"{name}/{number}", time.time() - hours_old * HOUR + number / 100, b"{}")
        outbox.put(parcel, flush=False)
        parcel.release()
    return outbox


async def test_three_workers_share_a_backlog_of_hours_and_send_nothing_twice(tmp_path):
    outbox, backend = stocked(tmp_path, 300, hours_old=20), Backend()
    assert stat.S_IMODE(next(outbox.folder.iterdir()).stat().st_mode) == 0o600
    backend.refuses = lambda parcel: True
    async with running(outbox, backend), running(outbox, backend), running(outbox, backend):
        await until(lambda: len(backend.tried) > 100)
        backend.refuses = lambda parcel: False
        await until(lambda: backend.waiting == 0)
    assert sorted(backend.taken) == sorted(f"call/{number}" for number in range(300))


async def test_those_that_are_always_refused_hold_up_no_others(tmp_path):
    stocked(tmp_path, 40, hours_old=2, name="bad")
    outbox, backend = stocked(tmp_path, 5), Backend()
    backend.refuses = lambda parcel: parcel.id.startswith("bad")
    async with running(outbox, backend):
        await until(lambda: len(backend.taken) == 5)
    assert len(outbox.entries()) == 40


async def test_what_is_too_old_is_given_up_by_name(tmp_path, caplog):
    stocked(tmp_path, 40, hours_old=73, name="old")
    outbox, backend = stocked(tmp_path, 1), Backend()
    backend.refuses = lambda parcel: True
    async with running(outbox, backend):
        await until(lambda: backend.results["dropped"] == 40)
    assert [entry.id for entry in outbox.entries()] == ["call/0"]
    assert len({each.call for each in caplog.records if "given up" in each.message}) == 40


async def test_a_full_outbox_gives_up_its_oldest(tmp_path, monkeypatch):
    monkeypatch.setattr(courier, "MAX_PARCELS", 3)
    outbox, backend = stocked(tmp_path, 5), Backend()
    backend.refuses = lambda parcel: True
    async with running(outbox, backend):
        await until(lambda: backend.waiting == 3)
    assert [entry.id for entry in outbox.entries()] == ["call/2", "call/3", "call/4"]


async def test_a_receiver_that_asks_for_a_pause_gets_it(tmp_path):
    outbox, backend = stocked(tmp_path, 1), Backend()
    backend.refuses, backend.wait = lambda parcel: True, 300
    async with running(outbox, backend):
        await until(lambda: backend.tried)
    assert outbox.entries()[0].due > time.time() + 200


@pytest.mark.parametrize("first_back", ["backend", "disk"])
async def test_a_full_disk_during_an_outage_loses_nothing(tmp_path, monkeypatch, first_back):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    outbox, backend = stocked(tmp_path, 0), Backend()
    backend.refuses = lambda parcel: True
    with monkeypatch.context() as disk:
        disk.setattr("gateway.records.outbox.os.fsync", no_room)
        async with running(outbox, backend) as own:
            await own.add(Parcel("call", time.time(), b"{}"))
            await until(lambda: len(backend.tried) > 1 and backend.waiting == 1)
            assert (outbox.entries(), backend.results["unsaved"]) == ([], 1)
            if first_back == "disk":
                disk.undo()
                await until(outbox.entries)
            backend.refuses = lambda parcel: False
            await until(lambda: backend.waiting == 0 and backend.taken)
    assert backend.taken == ["call"]
    assert list(outbox.folder.iterdir()) == []
