"""Makes plain Python tools that compute give way to the rest of the process.

Python runs one thread at a time. The event loop lets go of the interpreter at every read and
write, and then waits for a whole switch interval behind each thread that computes. So such threads
are held still, and run one at a time for a few milliseconds, when the process has nothing else to
do. A tool that mostly waits is left alone.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from subagents.tools.pausing import Pause, can_pause

LOOK_SECONDS = 0.01
FREE_SECONDS = 0.005
"""CPU time that a tool may use at once before it is paced. It earns this back by waiting."""
FREE_SHARE = 0.05
TURN_SECONDS = 0.003
SWITCH_SECONDS = 0.0005
REST_SECONDS = 0.0005
MOST_RESTS = 20
"""However busy the process is, the next turn comes after these, so that every tool ends."""


class _ToolThread:
    def __init__(self) -> None:
        self.may_run = threading.Event()
        self.may_run.set()
        self.ended = False
        """From then on it is never held, since it takes the pacer's lock."""
        self._pause = Pause(lambda: self.ended or self.may_run.wait())
        self._clock = time.pthread_getcpuclockid(threading.get_ident())
        self._used, self._looked = time.thread_time(), time.monotonic()
        self._debt = 0.0

    @property
    def computes(self) -> bool:
        return self._debt > FREE_SECONDS

    def account(self) -> float:
        """The CPU time used since the last look. Time spent held earns nothing back."""
        now, used = time.monotonic(), time.clock_gettime(self._clock)
        earned = 0 if self._pause.holding else (now - self._looked) * FREE_SHARE
        spent, self._used, self._looked = used - self._used, used, now
        self._debt = min(max(0.0, self._debt + spent - earned), 2 * FREE_SECONDS)
        return spent

    def hold(self) -> None:
        if self.may_run.is_set():
            self.may_run.clear()
            self._pause.request()

    def let_go(self) -> None:
        self._pause.withdraw()
        self.may_run.set()


class _Pacer:
    """A thread of its own, not the event loop, which may be waiting for a lock that a tool has."""

    def __init__(self) -> None:
        self.computed = 0.0
        self._lock = threading.RLock()
        self._threads: list[_ToolThread] = []
        self._pacing = False
        self._usual_switch: float | None = None

    def add(self, thread: _ToolThread) -> None:
        with self._lock:
            self._threads.append(thread)
            if not self._pacing:
                threading.Thread(target=self._pace, name="tool-pacer", daemon=True).start()
                self._pacing = True

    def remove(self, thread: _ToolThread) -> None:
        with self._lock:
            self._threads.remove(thread)
            thread.let_go()

    def _pace(self) -> None:
        while True:
            with self._lock:
                computing = self._hold_those_that_compute()
                self._switch_quickly(bool(self._threads))
                if not self._threads:
                    self._pacing = False
                    return
            if computing:
                self._rest(computing)
                self._give_turn(computing[0])
            else:
                time.sleep(LOOK_SECONDS)

    def _hold_those_that_compute(self) -> list[_ToolThread]:
        for thread in self._threads:
            self.computed += thread.account()
            if thread.computes:
                thread.hold()
            else:
                thread.let_go()
        return [thread for thread in self._threads if thread.computes]

    def _rest(self, held: list[_ToolThread]) -> None:
        """Wait until the other threads have caught up."""
        for _ in range(MOST_RESTS):
            began, others = time.monotonic(), self._others_seconds(held)
            time.sleep(REST_SECONDS)
            if self._others_seconds(held) - others < (time.monotonic() - began) / 3:
                return

    def _others_seconds(self, held: list[_ToolThread]) -> float:
        with self._lock:
            self.computed += sum(each.account() for each in held if each in self._threads)
        return time.process_time() - time.thread_time() - self.computed

    def _give_turn(self, thread: _ToolThread) -> None:
        with self._lock:
            if thread not in self._threads:
                return
            self._threads.remove(thread)
            self._threads.append(thread)
        thread.may_run.set()
        time.sleep(TURN_SECONDS)

    def _switch_quickly(self, quickly: bool) -> None:
        if quickly and self._usual_switch is None:
            self._usual_switch = sys.getswitchinterval()
            sys.setswitchinterval(min(SWITCH_SECONDS, self._usual_switch))
        elif not quickly and self._usual_switch is not None:
            sys.setswitchinterval(self._usual_switch)
            self._usual_switch = None


_pacer = _Pacer()


@contextmanager
def paced() -> Iterator[None]:
    """Pace the current thread for the length of the block."""
    if not (can_pause() and hasattr(time, "pthread_getcpuclockid")):
        yield
        return
    thread = _ToolThread()
    _pacer.add(thread)
    try:
        yield
    finally:
        thread.ended = True
        _pacer.remove(thread)


def computed_seconds() -> float:
    """The CPU time of all tools that were paced."""
    return _pacer.computed
