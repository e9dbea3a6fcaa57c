"""The tools of the job that gets killed. Each effect is a line in a file beside this one."""

import time
from pathlib import Path

from subagents import ToolContext, tool

EFFECTS = Path(__file__).with_name("effects.txt")
SECONDS = 0.3


def _apply(name: str, context: ToolContext, *, once_per_key: bool) -> None:
    time.sleep(SECONDS / 2)
    line = f"{context.call_id} {name} {context.idempotency_key}\n"
    with EFFECTS.open("a+") as effects:
        effects.seek(0)
        if not (once_per_key and line in effects.read()):
            effects.write(line)
    time.sleep(SECONDS / 2)


@tool(read_only=True)
def look() -> str:
    """Look the account up."""
    time.sleep(SECONDS)
    return "Found."


@tool(writes=True, idempotent=True, action="the charge")
def charge(context: ToolContext) -> str:
    """Charge the card, through a system that honours idempotency keys."""
    _apply("charge", context, once_per_key=True)
    return "Charged."


@tool(writes=True, action="the booking")
def book(context: ToolContext) -> str:
    """Book, through a system that would book again if asked again."""
    _apply("book", context, once_per_key=False)
    return "Booked."
