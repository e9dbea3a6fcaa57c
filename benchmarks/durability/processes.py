"""`holdless` commands as child processes."""

import asyncio
import contextlib
import os
import sys

from tests.support.line import environment


@contextlib.asynccontextmanager
async def holdless(stand_ins, *arguments, until):
    """The process, once it has printed a line that starts with `until`. Its lines are `.said`."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "gateway", *map(str, arguments), "--log-level", "error"),
        env=os.environ | environment(stand_ins),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        process.said = []
        while not any(line.startswith(until) for line in process.said):
            if not (line := await process.stdout.readline()):
                raise RuntimeError(f"holdless {arguments[0]} exited.")
            process.said.append(line.decode().strip())
        yield process
    finally:
        await kill(process)


def worker(stand_ins, folder):
    return holdless(stand_ins, "worker", folder, until="Working")


async def kill(process):
    with contextlib.suppress(ProcessLookupError):
        process.kill()
    await process.wait()
