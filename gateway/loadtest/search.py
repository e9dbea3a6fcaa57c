"""Finds the most calls that a gateway holds."""

from collections.abc import Awaitable, Callable

RESOLUTION = 0.1


async def most_calls(
    holds: Callable[[int], Awaitable[bool]], first: int, ceiling: int, tries: int = 12
) -> int:
    """Double from `first` until a run fails, then halve the gap until it is within a tenth.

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
        calls = (held + failed) // 2 if bounded else min(2 * held, ceiling)
    return held
