"""Starts a gateway as a process of its own, so that its cost can be measured."""

import asyncio
import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psutil

from gateway.errors import GatewayError
from gateway.loadtest.resources import Meter

START_SECONDS = 1800.0
"""Long enough for a first download of the embedded models."""
COMPLAINT_SECONDS = 45.0
STOP_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class Launched:
    url: str
    meter: Meter
    records: Path

    def take_stage_times(self, apart_from: str = "") -> dict[str, list[float]]:
        """Read the timings in the calls' records, and delete those, to leave a clean slate."""
        stages = defaultdict(list)
        for file in self.records.rglob("*.jsonl"):
            if file.relative_to(self.records).parts[0] == apart_from:
                continue
            for line in file.read_text(encoding="utf-8").splitlines():
                with contextlib.suppress(ValueError):
                    if '"timing"' in line and (event := json.loads(line))["type"] == "timing":
                        stages[event["stage"]].append(event["seconds"])
            file.unlink()
        return dict(stages)


def free_port(kind: int = socket.SOCK_STREAM) -> int:
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def holdless(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "gateway", *map(str, arguments)]


@contextlib.asynccontextmanager
async def running(
    command: Sequence[str], log: Path, environment: Mapping[str, str]
) -> AsyncIterator[asyncio.subprocess.Process]:
    """A process that, with its children, does not outlive the block."""
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={**os.environ, **environment},
        )
    try:
        yield process
    finally:
        family = []
        with contextlib.suppress(psutil.Error, ProcessLookupError, TimeoutError):
            if process.returncode is None:
                family = [root := psutil.Process(process.pid), *root.children(recursive=True)]
                process.terminate()
                await asyncio.wait_for(process.wait(), STOP_SECONDS)
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        await process.wait()


@contextlib.asynccontextmanager
async def launch(
    command: Sequence[str], environment: Mapping[str, str] | None = None
) -> AsyncIterator[Launched]:
    """Run `command --port N` until it is ready, keeping its state in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="holdless-load-") as name:
        port, folder = free_port(), Path(name)
        url, log = f"http://127.0.0.1:{port}", folder / "log"
        private = ("HOLDLESS_RECORDS", "HOLDLESS_PHRASE_CACHE", "XDG_STATE_HOME", "XDG_DATA_HOME")
        state = {variable: str(folder / variable) for variable in private} | dict(environment or {})
        async with running([*command, "--port", str(port)], log, state) as process:
            problem = await await_ready(url, START_SECONDS, lambda: process.returncode is None)
            if process.returncode is not None:
                last_words = log.read_text(errors="replace").strip().splitlines()[-1:]
                raise GatewayError(f"The gateway did not start: {''.join(last_words)}")
            if problem:
                raise GatewayError(f"The gateway did not become ready: {problem}")
            yield Launched(url, Meter(process.pid), folder / "HOLDLESS_RECORDS")


async def await_ready(
    url: str, seconds: float, alive: Callable[[], bool] = lambda: True
) -> str | None:
    """Wait while nothing listens or `/readyz` answers 503, and return what is still wrong.

    Warming up may take all of `seconds`. Any other complaint is given less.
    """
    problem, deadline = "Nothing answers.", time.monotonic() + seconds
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as http:
        while alive() and time.monotonic() < deadline:
            with contextlib.suppress(aiohttp.ClientError, TimeoutError):
                async with http.get(f"{url}/readyz", allow_redirects=False) as response:
                    if response.status != 503:
                        return None
                    problem = " ".join((await response.text(errors="replace")).split())[:300]
                    if "warming" not in problem.lower():
                        deadline = min(deadline, time.monotonic() + COMPLAINT_SECONDS)
            await asyncio.sleep(0.2)
    return problem
