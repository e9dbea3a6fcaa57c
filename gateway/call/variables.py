"""The variables that a call starts with."""

import asyncio
import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from subagents.tools.functions import on_own_thread

HOOK_SECONDS = 3.0


def call_variables(service: Service, info: CallInfo) -> dict[str, Any]:
    """Parameters may come from the caller, so they never fill a variable that a tool trusts."""
    trusted: set[str] = set()
    for agent in service.catalog.agents.values():
        mcp_rules = [rules for use in agent.mcp for rules in use.rules.values()]
        for rules in (*(tool.rules for tool in agent.tools.values()), *mcp_rules):
            trusted.update(rules.requires, rules.inject.values())
    return {name: value for name, value in info.parameters.items() if name not in trusted} | {
        "call_id": info.id,
        "transport": info.transport,
        "caller": info.caller,
        "dialled": info.dialled,
    }


async def hook_variables(service: Service, info: CallInfo) -> dict[str, Any]:
    """Run `on_call_start`. Whatever it raises, `TurnAway` included, is passed on."""
    hook = service.on_call_start
    if hook is None:
        return {}
    async with asyncio.timeout(HOOK_SECONDS):
        if inspect.iscoroutinefunction(hook):
            found = await hook(info)
        else:
            found = await on_own_thread(partial(hook, info))
    if found is not None and not isinstance(found, Mapping):
        raise TypeError(f"on_call_start returned a {type(found).__name__}, not a dict or None")
    return dict(found or {})
