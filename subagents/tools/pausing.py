"""Has another thread stop in the Python code that it is running, as a debugger would.

A thread inside one long call of C code stops only once that returns. From Python 3.12 on, this
costs the thread nothing until it is asked to stop. Python 3.11 has no `sys.monitoring`, so there
the thread is traced all along, and its Python code runs more slowly.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import CodeType, FrameType
from typing import Any

_TOOL = 4
"""One of the ids of `sys.monitoring` that are not set aside for debuggers and profilers."""

_monitoring: Any = getattr(sys, "monitoring", None)
_requested: dict[int, "Pause"] = {}
_watched: set[CodeType] = set()


class Pause:
    """Stops the thread that made it, which runs `wait` once for each `request`."""

    def __init__(self, wait: Callable[[], object]) -> None:
        self.wait = wait
        self._thread = threading.get_ident()

    def request(self) -> None:
        """The thread must be inside `pausable`."""
        _requested[self._thread] = self
        frame = sys._current_frames().get(self._thread)
        while frame:
            if _monitoring:
                _watched.add(frame.f_code)
                _monitoring.set_local_events(_TOOL, frame.f_code, sum(_events()))
            elif frame.f_trace is None:
                frame.f_trace = _on_line
            frame = frame.f_back

    def withdraw(self) -> None:
        _requested.pop(self._thread, None)


def can_pause() -> bool:
    """Not a thread that is being debugged or measured."""
    is_free = sys.implementation.name == "cpython" and sys.gettrace() is None
    return is_free and (not _monitoring or _has_tool_id())


@contextmanager
def pausable() -> Iterator[None]:
    """The current thread heeds its `Pause` for the length of the block."""
    if not _monitoring:
        sys.settrace(_on_call)
    try:
        yield
    finally:
        _stop_tracing()


def _stop_tracing() -> None:
    if sys.gettrace() is _on_call:
        sys.settrace(None)


def _on_call(frame: FrameType, event: str, argument: object) -> None:
    """By returning None, it leaves the lines of the function that was called untraced."""
    if _requested:
        _wait_if_asked()


def _on_line(frame: FrameType, event: str, argument: object) -> None:
    frame.f_trace = None
    _wait_if_asked()


def _wait_if_asked() -> None:
    if pause := _requested.pop(threading.get_ident(), None):
        pause.wait()


@cache
def _has_tool_id() -> bool:
    if _monitoring.get_tool(_TOOL) not in (None, __name__):
        return False
    with suppress(ValueError):
        _monitoring.use_tool_id(_TOOL, __name__)
    for event in _events():
        _monitoring.register_callback(_TOOL, event, _on_event)
    return True


def _events() -> tuple[int, ...]:
    return _monitoring.events.JUMP, _monitoring.events.PY_START, _monitoring.events.PY_RESUME


def _on_event(*event: object) -> None:
    pause = _requested.pop(threading.get_ident(), None)
    while not _requested and _watched:
        with suppress(KeyError):
            _monitoring.set_local_events(_TOOL, _watched.pop(), 0)
    if pause:
        pause.wait()


if hasattr(os, "register_at_fork"):  # Nobody in a child process would let its thread go on.
    os.register_at_fork(after_in_child=_requested.clear)
    os.register_at_fork(after_in_child=_stop_tracing)
