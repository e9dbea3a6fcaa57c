"""Keep one child process a model, shared by all its users and started again if it dies."""

import asyncio
import importlib.util
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import psutil

from holdless.cores import usable_cores
from subagents.errors import SubagentError
from subagents.local.settings import LocalOptions

_MAX_THREADS = 8
_EXIT_SECONDS = 5.0
_CRASH_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class Loaded:
    socket: Path
    prompts: Path | None
    """The folder to which the server saves prompts that it has read."""


class ModelProcess:
    """llama.cpp's server, on a Unix socket in a folder that only this user can enter.

    It belongs to no event loop, so services on different loops can share it.
    """

    def __init__(self, model: str, options: LocalOptions) -> None:
        self._orders = {**options.model_dump(), "model": model}
        self._orders["threads"] = options.threads or _usable_cores()
        self._lock = threading.Lock()
        self._users: set[object] = set()
        self._child: _Child | None = None

    async def loaded(self, user: object) -> Loaded:
        """Wait until the model answers. `user` keeps it alive until `release`."""
        with self._lock:
            self._users.add(user)
            if self._child is None or self._child.ended.is_set():
                self._child = _Child(self._orders)
            child = self._child
        return await asyncio.wrap_future(child.loaded)

    async def notice_crash(self, loaded: Loaded) -> None:
        """Let a child that has dropped a connection end, so that the next try starts another."""
        child = self._child
        if child is not None and child.socket == loaded.socket:
            await asyncio.to_thread(child.ended.wait, _CRASH_SECONDS)

    async def release(self, user: object) -> None:
        with self._lock:
            self._users.discard(user)
            if self._users or self._child is None:
                return
            child, self._child = self._child, None
        await asyncio.to_thread(child.stop)


class _Child:
    def __init__(self, orders: dict[str, object]) -> None:
        if not all(importlib.util.find_spec(name) for name in ("xllamacpp", "gguf")):
            raise SubagentError(
                "A local chat model needs Holdless's `local` extra: "
                'run pip install ".[local]" in its folder, or name a hosted model under `models`.'
            )
        self.socket = Path(tempfile.mkdtemp(prefix="holdless-")) / "model.sock"
        self.ended = threading.Event()
        self.loaded: Future[Loaded] = Future()
        self.loaded.set_running_or_notify_cancel()  # One waiter's cancellation spares the others.
        self._orders = {**orders, "socket": str(self.socket)}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "subagents.local.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_environment(),
            bufsize=0,
        )
        threading.Thread(target=self._watch, name="local-model", daemon=True).start()

    def stop(self) -> None:
        self._process.kill()
        self.ended.wait(_EXIT_SECONDS)

    def _watch(self) -> None:
        with self._process as process:
            outcome = self._load(process)
            if isinstance(outcome, Loaded):
                self.loaded.set_result(outcome)
            else:
                process.kill()
            process.wait()
        shutil.rmtree(self.socket.parent, ignore_errors=True)
        self.ended.set()
        if not isinstance(outcome, Loaded):
            self.loaded.set_exception(SubagentError(outcome))

    def _load(self, process: subprocess.Popen[bytes]) -> Loaded | str:
        assert process.stdin and process.stdout
        try:
            process.stdin.write(json.dumps(self._orders).encode() + b"\n")
            answer = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            return f"The process for the model {self._orders['model']} ended while it was loading."
        if "error" in answer:
            return str(answer["error"])
        return Loaded(self.socket, answer["prompts"] and Path(answer["prompts"]))


_processes: dict[tuple[str, LocalOptions], ModelProcess] = {}


def shared_process(model: str, options: LocalOptions) -> ModelProcess:
    # These belong to a request, so entries that differ only there share the model.
    options = options.model_copy(update={"tool_calls": "auto", "reasoning": False})
    return _processes.setdefault((model, options), ModelProcess(model, options))


def _environment() -> dict[str, str]:
    # llama.cpp's threads wait for each other. Spinning for long wastes the core that the slowest
    # of them needs, whenever a call has taken the other.
    return {"GOMP_SPINCOUNT": "10000", **os.environ}


def _usable_cores() -> int:
    return min(math.ceil(usable_cores()), psutil.cpu_count() or 1, _MAX_THREADS)
