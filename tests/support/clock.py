"""A `time.monotonic` that leaves out the time for which an event loop was kept from running.

A test's caller, gateway and providers share one loop and live by real deadlines. On a busy machine
the process may stand still for a second, which they would take for a gap in the audio or a stalled
provider. By this clock, one round of the loop never takes more than `LONGEST_ROUND`.
"""

import asyncio
import contextlib
import time

BEAT_SECONDS, LONGEST_ROUND = 0.005, 0.01

real_time = time.monotonic
_beat = None
"""The real time of the loop's last round, and what the clock showed then."""


def monotonic():
    if (beat := _beat) is None:
        return real_time()
    return beat[1] + min(real_time() - beat[0], LONGEST_ROUND)


@contextlib.contextmanager
def without_stalls():
    """Follow the running loop. Afterwards the clock jumps forward to the real time."""
    global _beat
    loop = asyncio.get_running_loop()

    def beat():
        global _beat
        nonlocal timer
        shown = monotonic()
        _beat = real_time(), shown
        # Not `call_later`: after a stall just here, that would be a time which never comes.
        timer = loop.call_at(shown + BEAT_SECONDS, beat)

    timer = loop.call_soon(beat)
    try:
        yield
    finally:
        timer.cancel()
        _beat = None
