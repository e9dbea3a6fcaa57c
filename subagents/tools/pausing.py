"""Has another thread stop at its next line of Python, at no cost to it until then.

This is how a debugger breaks into a running thread. A thread inside one long call of C code stops
only once that returns.
"""

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

_TOOL = 4
"""One of the ids of `sys.monitoring` that are not set aside for debuggers and profilers."""
_monitoring: Any = getattr(sys, "monitoring", None)
_requested: dict[int, "Pause"] = {}
_watched: set[CodeType] = set()
if hasattr(os, "register_at_fork"):  # Nobody in a child process would let its thread go on.
    os.register_at_fork(after_in_child=_requested.clear)


class Pause:
    """Made in the thread that is to stop, which runs `wait` once for each `request`."""

    def __init__(self, wait: Callable[[], object]) -> None:
        self.wait = wait
        self._thread = threading.get_ident()
        self._state = None if _monitoring else _c_api()[0]()

    def request(self) -> None:
        """The thread must be alive until this returns."""
        _requested[self._thread] = self
        if _monitoring:
            _watch(self._thread)
        else:
            _c_api()[1](self._state, _ON_TRACE, None)

    def withdraw(self) -> None:
        _requested.pop(self._thread, None)


def can_pause() -> bool:
    """Not a thread that is being debugged or measured."""
    return sys.implementation.name == "cpython" and sys.gettrace() is None and _is_set_up()


@cache
def _is_set_up() -> bool:
    if not _monitoring:
        return hasattr(ctypes.pythonapi, "_PyEval_SetTrace")
    if _monitoring.get_tool(_TOOL) not in (None, __name__):
        return False
    with contextlib.suppress(ValueError):
        _monitoring.use_tool_id(_TOOL, __name__)
    for event in _events():
        _monitoring.register_callback(_TOOL, event, _on_event)
    return True


def _events() -> tuple[int, ...]:
    return _monitoring.events.JUMP, _monitoring.events.PY_START, _monitoring.events.PY_RESUME


def _watch(thread: int) -> None:
    frame = sys._current_frames().get(thread)
    while frame:
        _watched.add(frame.f_code)
        _monitoring.set_local_events(_TOOL, frame.f_code, sum(_events()))
        frame = frame.f_back


def _on_event(*event: object) -> None:
    pause = _requested.pop(threading.get_ident(), None)
    while not _requested and _watched:
        with contextlib.suppress(KeyError):
            _monitoring.set_local_events(_TOOL, _watched.pop(), 0)
    if pause:
        pause.wait()


_TraceFunction = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p
)


def _on_trace(*event: object) -> int:
    sys.settrace(None)
    if pause := _requested.pop(threading.get_ident(), None):
        pause.wait()
    return 0


_ON_TRACE = _TraceFunction(_on_trace)


@cache
def _c_api() -> tuple[Callable[[], int], Callable[..., int]]:
    """Python 3.11 has no `sys.monitoring`, and only C can set another thread's trace function."""
    get_state = ctypes.PYFUNCTYPE(ctypes.c_void_p)
    set_trace = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, _TraceFunction, ctypes.c_void_p)
    api = ctypes.pythonapi
    return get_state(("PyThreadState_Get", api)), set_trace(("_PyEval_SetTrace", api))
