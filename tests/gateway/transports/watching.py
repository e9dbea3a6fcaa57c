# ruff: noqa: ASYNC110
"""What the operator can see of a test's calls."""

import asyncio
import json

import aiohttp

from tests.support.callers import PATIENCE, until


async def events_of_the_call(line, operator_key="none"):
    """The record of the latest call, once it has ended."""
    await all_seats_are_free(line)
    headers = {"Authorization": f"Bearer {operator_key}"}
    async with aiohttp.ClientSession(line.url, headers=headers) as http:
        while not (calls := (await (await http.get("/v1/calls")).json())["calls"]):
            await asyncio.sleep(0.05)
        lines = await (await http.get(f"/v1/calls/{calls[0]['id']}/events")).text()
    return [json.loads(each) for each in lines.splitlines() if each.strip()]


async def all_seats_are_free(line):
    async with asyncio.timeout(PATIENCE), aiohttp.ClientSession(line.url) as http:
        while 'calls_active{service="desk"} 0' not in await (await http.get("/metrics")).text():
            await asyncio.sleep(0.05)


async def front_was_told(line, text):
    await until(
        lambda: any(text in prompt.said for prompt in line.front_prompts),
        lambda: f"The front was told {[prompt.said for prompt in line.front_prompts]}.",
    )
