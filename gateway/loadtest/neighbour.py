"""Calls that behave badly, on a service of their own in the gateway under test."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from gateway.client.dialogue import Dialogue
from gateway.client.phone import Event, Phone
from gateway.errors import GatewayError
from gateway.loadtest.figures import Figures
from gateway.loadtest.scenario import BUILT_IN, Neighbour
from gateway.loadtest.staging import stage, stand_in_sections
from gateway.loadtest.standins.chat import Prompt
from gateway.loadtest.standins.server import StandIns
from gateway.loadtest.standins.steps import Call, Step
from gateway.loadtest.standins.workload import FRONT_MODEL

SERVICE = BUILT_IN / "bad_neighbour"
RAMBLING = "Yes. " * 6000
THINKING_SECONDS = 0.3
PAUSE_SECONDS = 0.5


@contextlib.asynccontextmanager
async def staged(into: Path) -> AsyncIterator[Path]:
    """A copy of the neighbour's service, on stand-ins of its own."""
    async with StandIns(keep=1) as stand_ins:
        stand_ins.chat.scripts = {FRONT_MODEL: _reply}
        sections = stand_in_sections(stand_ins.url, [])
        await asyncio.to_thread(stage, [SERVICE], into, sections)
        yield into / SERVICE.name


class Disturbance:
    """An async context manager, during which the neighbour's calls ask again and again."""

    def __init__(self, neighbour: Neighbour, url: str) -> None:
        self._figures: Figures = neighbour.model_dump() | {"burdens": 0}
        self._neighbour, self._url = neighbour, url

    async def __aenter__(self) -> Figures:
        """The figures are whole once the block has ended."""
        self._calls = [asyncio.create_task(self._call()) for _ in range(self._neighbour.calls)]
        return self._figures

    async def __aexit__(self, *exc_info: object) -> None:
        for call in self._calls:
            call.cancel()
        for outcome in await asyncio.gather(*self._calls, return_exceptions=True):
            if isinstance(outcome, GatewayError):
                raise GatewayError(f"A neighbour's call failed, so the run is void. {outcome}")
            if isinstance(outcome, Exception):
                raise outcome

    async def _call(self) -> None:
        async with Dialogue(
            Phone(self._url, SERVICE.name, text_only=True), self._count
        ) as dialogue:
            for number in itertools.count(1):
                if dialogue.ended:
                    return
                dialogue.type(f"Request {number} is for {self._neighbour.does}")
                await dialogue.await_answer()
                await asyncio.sleep(PAUSE_SECONDS)

    def _count(self, event: Event) -> None:
        rambles = event["type"] == "result" and event["sentence"] == 1
        if rambles or (event["type"] == "tool_started" and event["tool"] == self._neighbour.does):
            self._figures["burdens"] += 1


def _reply(prompt: Prompt) -> Iterator[Step]:
    yield THINKING_SECONDS
    if prompt.result is not None:
        yield "That is all."
    elif "ask_worker" in prompt.tools:
        yield Call("ask_worker", {"request": prompt.said})
    else:
        tools = (Call(name) for name in prompt.tools if name in prompt.said)
        yield next(tools, RAMBLING)
