"""python -m benchmarks.restart [--rate 2] [--seconds 90]

Calls arrive over Twilio's protocol while each replica in turn is drained and started again.
"""

import argparse
import asyncio
import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.load.rigs import ALL_ANSWERED, HERE, script
from gateway.client.target import Target
from gateway.loadtest import thresholds
from gateway.loadtest.generator import Load
from gateway.loadtest.launch import await_ready, free_port, holdless, running
from gateway.loadtest.report.wording import milliseconds
from gateway.loadtest.rig import Rig
from gateway.loadtest.staging import stage, stand_in_sections
from gateway.loadtest.standins.workload import Workload

AUTH_TOKEN, PUBLIC_URL = "rolling-restart", "https://desk.example"
START_SECONDS = 120
HEALTH_CHECK_SECONDS = 2
"""Long enough for HAProxy to notice a replica that has become ready."""


class Replica:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        self.port = free_port()

    async def start(self):
        command = holdless("serve", self._folder / "desk", "--port", self.port)
        state = {
            name: str(self._folder / name) for name in ("HOLDLESS_RECORDS", "HOLDLESS_PHRASE_CACHE")
        }
        self._log = self._folder / f"{self.port}.log"
        self._process = await self._stack.enter_async_context(running(command, self._log, state))
        if problem := await await_ready(f"http://127.0.0.1:{self.port}", START_SECONDS):
            sys.exit(f"A replica did not start: {problem}")
        await asyncio.sleep(HEALTH_CHECK_SECONDS)

    async def restart(self):
        before = self._log.read_text()
        live = before.count("Call started.") - before.count("Call ended.")
        self._process.terminate()
        code = await self._process.wait()
        print(f"A replica got SIGTERM with {live} calls up, and left with code {code}.")
        await self.start()


async def main(haproxy, rate, seconds):
    scenario, sounds = await script(turns=1)
    async with contextlib.AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        workload = Workload(scenario, sounds)
        await stack.enter_async_context(workload.stand_ins)
        twilio = {"twilio": {"auth_token": AUTH_TOKEN, "public_url": PUBLIC_URL}}
        sections = stand_in_sections(workload.stand_ins.url, ["deep"]) | {"transports": twilio}
        stage([HERE / "desk"], folder, sections)
        first, second = Replica(stack, folder), Replica(stack, folder)
        await asyncio.gather(first.start(), second.start())

        ports = {"LISTEN": free_port(), "FIRST": first.port, "SECOND": second.port}
        addresses = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
        command = [haproxy, "-db", "-f", str(Path(__file__).with_name("haproxy.cfg"))]
        await stack.enter_async_context(running(command, folder / "haproxy.log", addresses))
        await asyncio.sleep(HEALTH_CHECK_SECONDS)

        target = Target(f"http://{addresses['LISTEN']}", key=AUTH_TOKEN, public_url=PUBLIC_URL)
        rig = Rig(target, scenario, sounds, workload)
        load = asyncio.create_task(rig.run(Load(round(rate * seconds), rate=rate)))
        await asyncio.sleep(10)
        for replica in (first, second):
            await replica.restart()
        if load.done():
            sys.exit("The load ended before the restart did; raise --seconds.")
        return thresholds.check(await load, ALL_ANSWERED)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--rate", type=float, default=2, help="new calls a second")
    parser.add_argument("--seconds", type=float, default=90, help="how long calls keep arriving")
    options = parser.parse_args()
    haproxy = shutil.which("haproxy") or sys.exit("This benchmark needs haproxy on the PATH.")
    figures = asyncio.run(main(haproxy, options.rate, options.seconds))
    calls, turns = figures["calls"], figures["turns"]
    print(
        f"{calls['placed']} calls, at most {calls['most_at_once']} at once: "
        f"{calls['refused']} refused, {calls['dropped']} dropped, "
        f"{turns['failed']} of {turns['taken']} turns failed, "
        f"first sound p95 {milliseconds(figures['first_sound']['p95'])}."
    )
    for reason, count in calls["reasons"].items():
        print(f"{count}: {reason}")
    sys.exit(not figures["passed"])
