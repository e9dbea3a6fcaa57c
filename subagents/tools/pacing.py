"""Makes plain Python tools that compute give way to the rest of the process.

Python runs one thread at a time. The event loop lets go of the interpreter at every read and
write, and then waits for a whole switch interval behind each thread that computes. So such threads
are held still, and run one at a time for a few milliseconds, when the process has nothing else to
do. A tool that waits is left alone.

It needs Linux, and reaches neither a tool's own threads nor one long step in C. Such work belongs
in an MCP server or on a Temporal worker.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from subagents.tools.pausing import Pause, can_pause, pausable

LOOK_SECONDS = 0.01
FREE_SECONDS = 0.008
"""The CPU time that a tool may use before it is paced."""
IDLE_TURNS = 3
"""A tool that leaves this many turns in a row unused is waiting, and is free again."""
TURN_SECONDS = 0.003
SWITCH_SECONDS = 0.0005
REST_SECONDS = 0.0005
MOST_RESTS = 20
"""However busy the process is, the next turn comes after these, so that every tool ends."""


class _ToolThread:
    def __init__(self) -> None:
        self.ended = False
        """From then on it is never held, since it takes the pacer's lock."""
        self._may_run = threading.Event()
        self._may_run.set()
        self._pause = Pause(lambda: self.ended or self._may_run.wait())
        self._clock = time.pthread_getcpuclockid(threading.get_ident())
        self._used = self._free_at = self._turn_began = time.thread_time()
        self._idle_turns = 0

    @property
    def computes(self) -> bool:
        return self._used - self._free_at > FREE_SECONDS

    def account(self) -> float:
        """The CPU time used since the last look."""
        last, self._used = self._used, time.clock_gettime(self._clock)
        return self._used - last

    def hold(self) -> None:
        if self._may_run.is_set():
            self._may_run.clear()
            self._pause.request()

    def let_go(self) -> None:
        self._pause.withdraw()
        self._may_run.set()

    def take_turn(self) -> None:
        idle = self._used - self._turn_began < TURN_SECONDS / 10
        self._idle_turns = self._idle_turns + 1 if idle else 0
        if self._idle_turns >= IDLE_TURNS:
            self._free_at, self._idle_turns = self._used, 0
        self._turn_began = self._used
        self.let_go()


class _Pacer:
    """A thread of its own, not the event loop, which may be waiting for a lock that a tool has."""

    def __init__(self) -> None:
        self.computed = 0.0
        self._lock = threading.Lock()
        self._threads: list[_ToolThread] = []
        self._pacing = False

    def add(self, thread: _ToolThread) -> None:
        with self._lock:
            if not self._pacing:
                threading.Thread(target=self._pace, name="tool-pacer", daemon=True).start()
                self._pacing, self._usual_switch = True, sys.getswitchinterval()
                sys.setswitchinterval(min(SWITCH_SECONDS, self._usual_switch))
            self._threads.append(thread)

    def remove(self, thread: _ToolThread) -> None:
        with self._lock:
            self._threads.remove(thread)
            thread.let_go()

    def _pace(self) -> None:
        while True:
            with self._lock:
                if not self._threads:
                    self._pacing = False
                    sys.setswitchinterval(self._usual_switch)
                    return
                held = self._hold_those_that_compute()
            if held:
                self._rest(held)
                self._give_turn(held[0])
            time.sleep(TURN_SECONDS if held else LOOK_SECONDS)

    def _hold_those_that_compute(self) -> list[_ToolThread]:
        self.computed += sum(thread.account() for thread in self._threads)
        held = [thread for thread in self._threads if thread.computes]
        for thread in held:
            thread.hold()
        return held

    def _rest(self, held: list[_ToolThread]) -> None:
        """Wait until the other threads have caught up."""
        for _ in range(MOST_RESTS):
            began, others = time.monotonic(), self._others_seconds(held)
            time.sleep(REST_SECONDS)
            if self._others_seconds(held) - others < (time.monotonic() - began) / 3:
                return

    def _others_seconds(self, held: list[_ToolThread]) -> float:
        with self._lock:
            self.computed += sum(thread.account() for thread in held if not thread.ended)
        return time.process_time() - time.thread_time() - self.computed

    def _give_turn(self, thread: _ToolThread) -> None:
        with self._lock:
            if not thread.ended:
                self._threads.remove(thread)
                self._threads.append(thread)
                thread.take_turn()


_pacer = _Pacer()


@contextmanager
def paced() -> Iterator[None]:
    """Pace the current thread for the length of the block."""
    if not (can_pause() and hasattr(time, "pthread_getcpuclockid")):
        yield
        return
    thread = _ToolThread()
    with pausable():
        _pacer.add(thread)
        try:
            yield
        finally:
            thread.ended = True
            _pacer.remove(thread)


def computed_seconds() -> float:
    """The CPU time of all tools that were paced."""
    return _pacer.computed
