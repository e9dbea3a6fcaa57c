"""Tools that would stall a gateway that let them."""

import time

from subagents import tool


@tool(read_only=True)
def arithmetic() -> int:
    """Compute in plain Python for eight seconds."""
    total, until = 0, time.monotonic() + 8
    while time.monotonic() < until:
        for number in range(100_000):
            total += number * number
    return total


@tool(read_only=True)
def rows() -> list[dict[str, int | str | float]]:
    """Return 200,000 rows."""
    return [{"id": row, "name": f"Customer {row}", "balance": row / 100} for row in range(200_000)]
