"""Asking a gateway to place a call, and waiting for the disposition."""

import asyncio
import json
from typing import Any

import aiohttp

from gateway.client.target import Target
from gateway.client.wires.base import Unreachable
from gateway.client.wires.http import refusal

POLL_SECONDS = 0.5
REQUEST_SECONDS = 30.0
ATTEMPTS = 3

Json = dict[str, Any]


async def place(target: Target, body: Json) -> Json:
    """`body` must have an idempotency key, since a request that gets no answer is sent again."""
    return await _request(target, "POST", "/v1/calls", body)


async def follow(target: Target, call: Json) -> Json:
    """The gateway gives every call a deadline."""
    while call["state"] in ("dialling", "live"):
        await asyncio.sleep(POLL_SECONDS)
        call = await _request(target, "GET", f"/v1/calls/{call['id']}/disposition", None)
    return call


async def _request(target: Target, method: str, path: str, body: Json | None) -> Json:
    for attempt in range(ATTEMPTS):
        await asyncio.sleep(attempt * POLL_SECONDS)
        try:
            async with aiohttp.request(
                method,
                target.url + path,
                json=body,
                headers={"Authorization": f"Bearer {target.key}"} if target.key else {},
                timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS),
                allow_redirects=False,
            ) as reply:
                data = await reply.read()
            if reply.status not in (200, 202):
                raise refusal(reply.status, data)
            call = dict(json.loads(data))
        except (aiohttp.ClientError, TimeoutError, ValueError, TypeError):
            continue
        if call.keys() >= {"id", "to", "state"}:
            return call
    raise Unreachable(f"No gateway answers at {target.url}.")
