import contextlib

import pytest

from subagents.catalog import Catalog
from subagents.tools.toolbox import Toolbox
from subagents.tools.types import Invocation
from tests.subagents.runs.bench import agent


class Workbench:
    def __init__(self, toolbox):
        self.toolbox = toolbox
        self.progress = []

    @property
    def tools(self):
        return self.toolbox.tools("shop/clerk")

    async def call(self, tool, arguments=None, timeout=60):
        invocation = Invocation("shop/clerk", tool, arguments or {}, timeout, False, "key-1")
        return await self.toolbox.call(invocation, self.progress.append)


@pytest.fixture
async def workbench():
    async with contextlib.AsyncExitStack() as stack:

        async def opened(*tools, mcp=()):
            toolbox = Toolbox(Catalog({"shop/clerk": agent("clerk", *tools, mcp=mcp)}, {}))
            stack.push_async_callback(toolbox.aclose)
            await toolbox.start()
            return Workbench(toolbox)

        yield opened
