"""Finds the most calls that a gateway holds."""

import math
from collections.abc import Awaitable, Callable

RESOLUTION = 0.1
LONGEST_STRIDE = 2.0


async def most_calls(
    holds: Callable[[int], Awaitable[bool]],
    first: int,
    ceiling: int,
    tries: int = 12,
    stride: float = LONGEST_STRIDE,
) -> int:
    """Go up or down from `first` until the verdict changes, then halve the gap to within a tenth.

    `stride` is the first step's factor. A short one suits a good guess, and grows if that was off.
    Only a number that was tried and held is returned, or else 0.
    """
    held, failed, calls = 0, ceiling + 1, min(first, ceiling)
    for _ in range(tries):
        if await holds(calls):
            held = calls
        else:
            failed = calls
        bounded = failed <= ceiling
        if held == ceiling or (bounded and failed - held <= max(1, RESOLUTION * held)):
            break
        if held and bounded:
            calls = (held + failed) // 2
        else:
            calls = min(math.ceil(held * stride), ceiling) if held else max(1, int(failed / stride))
            stride = min(stride**2, LONGEST_STRIDE)
    return held
