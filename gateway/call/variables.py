"""The variables that a call starts with, and those that follow the clock."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from gateway.delegation.events import ClockTurned
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from gateway.service.variables import trusted_variables
from holdless.clock import now, time_variables
from subagents.tools.threads import result_of

HOOK_SECONDS = 3.0


def call_variables(service: Service, info: CallInfo) -> dict[str, Any]:
    """Parameters may come from the caller, so they never fill a variable that a tool trusts."""
    trusted = trusted_variables(service.catalog)
    return {name: value for name, value in info.parameters.items() if name not in trusted} | {
        "call_id": info.id,
        "transport": info.transport,
        "caller": info.caller,
        "dialled": info.dialled,
        **time_variables(service.settings.timezone),
    }


async def hook_variables(service: Service, info: CallInfo) -> dict[str, Any]:
    """Run `on_call_start`. Whatever it raises, `TurnAway` included, is passed on."""
    hook = service.on_call_start
    if hook is None:
        return {}
    async with asyncio.timeout(HOOK_SECONDS):
        found = await result_of(partial(hook, info))
    if found is not None and not isinstance(found, Mapping):
        raise TypeError(f"on_call_start returned a {type(found).__name__}, not a dict or None")
    return dict(found or {})


async def follow_clock(
    timezone: str | None, start: Mapping[str, Any], feed: Callable[[ClockTurned], None]
) -> None:
    before = {name: start[name] for name in ("today", "now")}
    while True:
        await asyncio.sleep(60 - now(timezone).second)
        if (after := time_variables(timezone)) != before:
            feed(ClockTurned(before, after))
            before = after
