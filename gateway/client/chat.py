"""A typed conversation on standard input."""

import asyncio
import contextlib
import sys
import threading

from gateway.client.dialogue import POLL_SECONDS, Dialogue


async def chat(dialogue: Dialogue) -> None:
    """At a terminal a line is sent at once, even during a job. From a pipe it waits its turn."""
    while not dialogue.ended and (line := await _next_line(dialogue)):
        if line.strip():
            dialogue.type(line.strip())
            if not sys.stdin.isatty():
                await dialogue.await_answer()
    await dialogue.await_answer()


async def _next_line(dialogue: Dialogue) -> str:
    """Empty at the end of the input or of the call."""
    lines: list[str] = []

    def read() -> None:
        # The unbuffered stream holds no lock that would hang the interpreter's exit.
        line = b""
        with contextlib.suppress(OSError), open(sys.stdin.fileno(), "rb", 0, closefd=False) as raw:
            line = raw.readline()
        lines.append(line.decode("utf-8-sig", "replace"))

    threading.Thread(target=read, daemon=True).start()
    while not lines and not dialogue.ended:  # noqa: ASYNC110
        await asyncio.sleep(POLL_SECONDS)
    return "".join(lines)
