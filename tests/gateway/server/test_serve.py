"""`holdless serve` as an operator runs it."""

import asyncio
import contextlib
import json
import os
import signal
import socket
import sys
from pathlib import Path

import aiohttp
import psutil
import pytest
from click.testing import CliRunner

from gateway.cli.folders import service_folders
from gateway.cli.serve import command
from gateway.client.wires.base import CallRefused
from gateway.client.wires.twilio import TwilioWire
from gateway.errors import GatewayError
from gateway.server import shared
from tests.gateway.server.puppets import write_service
from tests.support.callers import PATIENCE, ScriptedCaller, until
from tests.support.line import environment, providers, write_desk
from tests.support.ports import free_port
from tests.support.scripts import GREETING, NEW_CARD, SMALL_TALK

START_SECONDS = 300


class Served:
    def __init__(self, process, folder, stand_ins, log):
        self.process, self.folder, self._stand_ins, self.log = process, folder, stand_ins, log
        self.callers = []

    async def call(self):
        self.callers.append(ScriptedCaller(TwilioWire(self.url), self._stand_ins))
        await self.callers[-1].dial()
        return self.callers[-1]

    async def shows(self, path, text):
        async with asyncio.timeout(START_SECONDS):
            while True:
                with contextlib.suppress(aiohttp.ClientError):
                    async with aiohttp.request("GET", self.url + path) as response:
                        if text in await response.text():
                            return
                await asyncio.sleep(0.1)

    async def logs(self, text):
        await until(lambda: text in self.log.read_text(), self.log.read_text)

    async def exit_code(self):
        return await asyncio.wait_for(self.process.wait(), PATIENCE)


@contextlib.asynccontextmanager
async def serve(tmp_path, *options, files=None):
    folder, log = write_desk(tmp_path, files, examples=False), tmp_path / "log"
    async with providers() as stand_ins:
        with log.open("w") as stderr:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "gateway", "serve", folder, "--port", "0", *options),
                env=os.environ | environment(stand_ins),
                stdout=asyncio.subprocess.PIPE,
                stderr=stderr,
                process_group=0,
            )
        served = Served(process, folder, stand_ins, log)
        try:
            first = await asyncio.wait_for(process.stdout.readline(), START_SECONDS)
            assert first.startswith(b"Listening on "), log.read_text()
            served.url = first.split()[-1].decode()
            await served.shows("/readyz", "ready")
            yield served
        finally:
            for caller in served.callers:
                await caller.hang_up()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.communicate()


@pytest.mark.real_time
async def test_a_call_lasts_through_two_reloads_and_a_drain_and_leaves_no_speech_in_the_log(
    tmp_path,
):
    async with serve(tmp_path, "--log-level", "debug") as served:
        caller, front = await served.call(), served.folder / "agents/front.yaml"
        await caller.hears(GREETING)
        original = front.read_text()

        front.write_text("use: [")
        served.process.send_signal(signal.SIGHUP)
        await served.logs("Kept the old version")
        await (await served.call()).hears(GREETING)
        front.write_text(original.replace(GREETING, "Good morning."))
        served.process.send_signal(signal.SIGHUP)
        await served.logs("Reloaded.")
        await (await served.call()).hears("Good morning.")

        served.process.terminate()
        await served.shows("/readyz", "Draining.")
        with pytest.raises(CallRefused, match="503"):
            await served.call()
        await caller.say("I lost card 4111 1111 1111 1111 today.", seconds=1)
        await caller.hears(NEW_CARD)
        for each in served.callers:
            await each.hang_up()
        assert await served.exit_code() == 0

    log = served.log.read_text()
    assert not any(words in log for words in ("4111 1", "I lost", NEW_CARD, "model-test-key"))
    assert any(json.loads(line).get("job") for line in log.splitlines())


@pytest.mark.real_time
async def test_workers_share_limits_and_metrics_and_a_dead_one_is_replaced(tmp_path):
    files = {"service.yaml": {"limits": {"max_calls": 6}}}
    async with serve(tmp_path, "--workers", "2", "--drain", "0.1s", files=files) as served:
        for _ in range(6):
            await (await served.call()).starts_hearing(GREETING)
        for _ in range(8):
            with pytest.raises(CallRefused):
                await served.call()
        await served.shows("/metrics", 'holdless_calls_active{service="desk"} 6.0')
        await served.shows(
            "/metrics", 'holdless_calls_total{service="desk",transport="twilio"} 6.0'
        )

        children = psutil.Process(served.process.pid).children()
        next(each for each in children if "spawn_main" in " ".join(each.cmdline())).kill()
        await served.logs("Replacing worker")
        for caller in served.callers:
            await caller.hang_up()
        await served.shows("/metrics", 'holdless_calls_active{service="desk"} 0.0')
        await served.shows("/metrics", "holdless_workers 2.0")
        caller = await served.call()
        await caller.hears(GREETING)
        await caller.say("When do you close?", seconds=0.4)
        await caller.hears(SMALL_TALK)

        served.process.terminate()
        await caller.is_hung_up_on()
        assert await served.exit_code() == 0


SLOW_START = """
import os, pathlib, time

gate = pathlib.Path(__file__).with_name("gate")
if gate.exists():
    gate.with_suffix(f".{os.getpid()}").touch()
while gate.exists():
    time.sleep(0.05)

def start(call): ...
"""


async def test_a_replacement_that_read_the_files_before_a_reload_is_started_again(tmp_path):
    files = {"service.yaml": {"on_call_start": "hooks.py:start"}, "hooks.py": SLOW_START}
    async with serve(tmp_path, "--workers", "2", files=files) as served:
        gate, front = served.folder / "gate", served.folder / "agents/front.yaml"
        gate.touch()
        children = psutil.Process(served.process.pid).children()
        next(each for each in children if "spawn_main" in " ".join(each.cmdline())).kill()
        [waiting] = await until(lambda: list(gate.parent.glob("gate.*")), patience=START_SECONDS)

        front.write_text(front.read_text().replace(GREETING, "Good morning."))
        served.process.send_signal(signal.SIGHUP)
        await until(lambda: not psutil.pid_exists(int(waiting.suffix[1:])))
        gate.unlink()
        await served.logs("Reloaded.")
        await served.shows("/metrics", "holdless_workers 2.0")
        for caller in [await served.call() for _ in range(8)]:
            await caller.hears("Good morning.")


@pytest.mark.real_time
async def test_workers_map_no_page_that_a_full_disk_could_deny_and_orphans_free_the_ports(tmp_path):
    options = ("--workers", "2", "--sip-port", str(sip_port := free_port()))
    async with serve(tmp_path, *options) as served:
        caller = await served.call()
        await caller.hears(GREETING)
        mapped = {
            Path(each.path)
            for child in psutil.Process(served.process.pid).children()
            for each in child.memory_maps()
            if shared.PREFIX in each.path
        }
        assert {file.name.partition("_")[0] for file in mapped} >= {"occupancy", "counter"}
        assert all(file.stat().st_blocks * 512 >= file.stat().st_size for file in mapped)

        served.process.kill()
        port = int(served.url.rpartition(":")[2])
        await until(lambda: is_free(port, socket.SOCK_STREAM))
        await until(lambda: is_free(sip_port) and is_free(sip_port + 1))
        await caller.say("When do you close?", seconds=0.4)
        await caller.hears(SMALL_TALK)


def is_free(port, kind=socket.SOCK_DGRAM):
    with socket.socket(type=kind) as probe, contextlib.suppress(OSError):
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, kind == socket.SOCK_STREAM)
        probe.bind(("127.0.0.1", port))
        return True
    return False


def test_the_folder_of_a_killed_gateway_is_removed_and_a_live_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "MEMORY", tmp_path)
    (abandoned := tmp_path / f"{shared.PREFIX}old").mkdir()
    with shared.shared_folder() as live:
        for folder in (live, abandoned):
            os.utime(folder, (0, 0))
        with shared.shared_folder() as new:
            assert set(tmp_path.iterdir()) == {live, new}


def test_workers_do_not_join_another_gateway_on_its_port(tmp_path, monkeypatch):
    monkeypatch.setattr("gateway.server.workers.configure_logging", lambda settings: None)
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        port = str(other.getsockname()[1])
        arguments = [str(write_service(tmp_path)), "--port", port, "--workers", "2"]
        with pytest.raises(GatewayError, match="already in use"):
            CliRunner().invoke(command, arguments, catch_exceptions=False)


def test_a_folder_of_services_stands_for_each_of_them_once(tmp_path):
    sales, help_desk = write_service(tmp_path, "sales"), write_service(tmp_path, "help")
    write_service(tmp_path, ".hidden")
    (tmp_path / "notes").mkdir()
    assert service_folders([tmp_path, sales]) == [help_desk, sales]
    assert service_folders([tmp_path / "notes"]) == [tmp_path / "notes"]
