"""Follows a page's blocks, by the convention in `conftest.py`."""

import ast
import asyncio
import contextlib
import json
import os
import re
import signal
import tomllib
from pathlib import Path

import yaml
from pydantic import ValidationError

from gateway.cli.editors import FILES
from tests.docs.surroundings import PLACEHOLDER, Ports, environment

STOP_SECONDS = 20
LATE_OUTPUT_SECONDS = 300
_KEEP_STATE = """trap '{ export -p; printf "cd %q\\n" "$PWD"; } > "$SHELL_STATE"' EXIT"""


async def follow(page, scratch, closed_port):
    for name in ("home", "programs"):
        (scratch / name).mkdir()
    async with environment(page, scratch / "programs", closed_port) as variables:
        reader = _Reader(scratch, variables, Ports(page.text))
        try:
            for block in page.blocks:
                await reader.take(block)
        finally:
            await reader.stop_all()


class _Reader:
    def __init__(self, scratch, variables, ports):
        self._home, self._ports = scratch / "home", ports
        self._variables = variables | {"SHELL_STATE": str(scratch / "state.sh")}
        Path(self._variables["SHELL_STATE"]).touch()
        self._shells = []
        self._last = None

    async def take(self, block):
        if "title" in block.marks:
            self._write(block)
        elif "skip" in block.marks:
            self._last = None
        elif block.language == "sh":
            await (self._start if "background" in block.marks else self._run)(block)
        elif "expect" in block.marks:
            assert self._last, f"{block.where}: no sh block that is run comes before it."
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(LATE_OUTPUT_SECONDS):
                    await self._last.await_lines(block.text)
            self._require(block.where, block.text)
        elif parse := _PARSERS.get(block.language):
            try:
                parse(block.text)
            except (ValueError, SyntaxError, yaml.YAMLError) as error:
                raise AssertionError(f"{block.where}: {error}") from None

    async def stop_all(self):
        for shell in reversed(self._shells):
            await shell.stop()

    def _write(self, block):
        path = self._home / block.marks["title"]
        assert path.resolve().is_relative_to(self._home.resolve()), f"{block.where}: not relative."
        assert "append" not in block.marks or path.exists(), f"{block.where}: no file to add to."
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if "append" in block.marks else "w", encoding="utf-8") as file:
            file.write(self._ports.swapped(block.text))

    async def _run(self, block):
        *first, last = block.text.replace("\\\n", "").strip().split("\n")
        if "fails" in block.marks:
            last = f"if {last}\nthen echo 'It was to fail.'; exit 1; fi"
        shell = await self._open(block, "\n".join([_KEEP_STATE, *first, last]))
        code = await shell.finish()
        assert code == 0, f"{block.where} exited with {code}.\n{block.text}\n{shell.output}"

    async def _start(self, block):
        for earlier in self._shells:
            if all("holdless serve" in each.text for each in (earlier.block, block)):
                await earlier.stop()
        ready = block.marks["background"] or "Ready."
        shell = await self._open(block, block.text)
        await shell.await_lines(ready)
        self._require(block.where, ready)

    async def _open(self, block, commands):
        commands = self._ports.swapped(PLACEHOLDER.sub("", commands))
        process = await asyncio.create_subprocess_exec(
            *("bash", "-ec", f'. "$SHELL_STATE"; set -ao pipefail\n{commands}'),
            cwd=self._home,
            env=self._variables,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        self._last = _Shell(block, process, self._ports)
        self._shells.append(self._last)
        return self._last

    def _require(self, where, lines):
        missing = self._last.lacks(lines)
        assert not missing, f"{where}: {missing} not in the output:\n{self._last.output}"


class _Shell:
    """One block's commands, and all that they have printed."""

    def __init__(self, block, process, ports):
        self.block, self._process, self._ports = block, process, ports
        self._printed, self._grew, self._closed = b"", asyncio.Event(), False
        self._reading = asyncio.create_task(self._read())

    @property
    def output(self):
        return self._ports.restored(self._printed.decode(errors="replace"))

    def lacks(self, lines):
        output = " ".join(self.output.split())
        wanted = (" ".join(line.split()) for line in lines.splitlines())
        return [line for line in wanted if not _holds(output, line.split("…"))]

    async def await_lines(self, lines):
        while self.lacks(lines) and not self._closed:
            self._grew.clear()
            await self._grew.wait()

    async def finish(self):
        await asyncio.shield(self._reading)
        return await self._process.wait()

    async def stop(self):
        for number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, TimeoutError):
                if not self._closed:
                    os.killpg(self._process.pid, number)
                await asyncio.wait_for(self.finish(), STOP_SECONDS)

    async def _read(self):
        while chunk := await self._process.stdout.read(65536):
            self._printed += chunk
            self._grew.set()
        self._closed = True
        self._grew.set()


def _holds(output, pieces):
    return re.search(".*?".join(re.escape(piece.strip()) for piece in pieces), output)


def _json_values(text):
    """One value, or several in a row, as in a record."""
    while text := text.strip():
        text = text[json.JSONDecoder().raw_decode(text)[1] :]


def _yaml_fragment(text):
    """One that looks like part of a service's file may have only the keys of such a file."""
    for part in yaml.safe_load_all(text):
        keys = part.keys() if isinstance(part, dict) else {None}
        kinds = [kind for kind in FILES.values() if keys <= kind.model_fields.keys()]
        if kinds and all(unknown := [_unknown_keys(kind, part) for kind in kinds]):
            raise ValueError(f"unknown keys {unknown[0]}")


def _unknown_keys(kind, part):
    try:
        kind.model_validate(part)
    except ValidationError as error:
        places = [each["loc"] for each in error.errors() if each["type"] == "extra_forbidden"]
        # A plugin takes keys of its own.
        return [place for place in places if place[0] not in ("models", "speech")]
    return []


_PARSERS = {
    "yaml": _yaml_fragment,
    "python": ast.parse,
    "json": _json_values,
    "toml": tomllib.loads,
}
