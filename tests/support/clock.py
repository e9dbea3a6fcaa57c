"""A `time.monotonic` that leaves out the time for which an event loop was kept from running.

A test's caller, gateway and providers share one loop and live by real deadlines. On a busy machine
the process may stand still for a second, which they would take for a gap in the audio or a stalled
provider. By this clock, a round of the loop takes the wait that it asked for, and at most
`LONGEST_WORK` more.
"""

import contextlib
import selectors
import threading
import time
from unittest import mock

LONGEST_WAIT, LONGEST_WORK = 0.02, 0.008
OVERSLEEP = 0.002
"""The system rounds a wait up."""

real_time = time.monotonic
_stretch = None
"""The real time when the loop began to wait or to work, the time shown, and the most to add."""


def monotonic():
    if (stretch := _stretch) is None:
        return real_time()
    began, shown, most = stretch
    return shown + min(real_time() - began, most)


def _begin(most):
    global _stretch
    shown = monotonic()
    _stretch = real_time(), shown, most


@contextlib.contextmanager
def without_stalls():
    """Follow this thread's loop. Afterwards the clock jumps forward to the real time."""
    global _stretch
    select, owner = selectors.DefaultSelector.select, threading.get_ident()

    def followed(selector, timeout=None):
        if threading.get_ident() != owner:
            return select(selector, timeout)
        timeout = LONGEST_WAIT if timeout is None else min(timeout, LONGEST_WAIT)
        _begin(timeout + OVERSLEEP)
        try:
            return select(selector, timeout)
        finally:
            _begin(LONGEST_WORK)

    with mock.patch.object(selectors.DefaultSelector, "select", followed):
        _begin(LONGEST_WORK)
        try:
            yield
        finally:
            _stretch = None
