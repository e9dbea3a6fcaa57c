"""Runs the `holdless` command as a user would, while the test's own servers go on serving."""

import asyncio
import json
import os
import subprocess
import sys
from dataclasses import dataclass


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def events(self):
        return [json.loads(line) for line in self.out.splitlines()]


async def holdless(*arguments, env=None, stdin=""):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "gateway", *map(str, arguments)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, **(env or {})},
    )
    try:
        out, err = await process.communicate(stdin.encode())
    finally:
        if process.returncode is None:
            process.terminate()
            await process.wait()
    return Finished(process.returncode, out.decode(), err.decode())


def assert_one_sentence(finished, words):
    assert finished.code != 0
    assert finished.out == ""
    assert len(finished.err.splitlines()) == 1, finished.err
    assert words in finished.err
