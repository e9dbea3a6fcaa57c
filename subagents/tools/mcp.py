"""A connection to one MCP server, made again whenever it is found broken.

Its tools are listed at start-up, and its `idempotentHint` is not trusted. Only text and structured
content are passed on.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

import httpx2
from mcp import (
    Client,
    ConnectionClosedError,
    MCPError,
    SessionNotFoundError,
    StdioServerParameters,
    types,
)
from mcp.client.streamable_http import streamable_http_client

from holdless.web import excerpt, host_of
from subagents.catalog import McpServer, McpTarget, McpUse, Rules, Tool, plain_name
from subagents.errors import SubagentError
from subagents.tools.authoring import ToolContext
from subagents.tools.details import with_details
from subagents.tools.faults import NotReached, Rejected, ToolFault, too_large
from subagents.tools.mcp_sizes import ENCODING, TOO_LARGE, bound_body
from subagents.tools.read_backs import read_back_faults
from subagents.tools.schemas import simplified, without

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 30.0
IDEMPOTENCY_KEY = "holdless/idempotencyKey"
_MOST_PAGES = 50


class McpConnection:
    def __init__(self, server: McpServer) -> None:
        self.server = server
        self._listed: list[types.Tool] = []
        self._client: asyncio.Future[Client] | None = None
        self._holders: dict[asyncio.Future[Client], asyncio.Task[None]] = {}

    async def start(self) -> None:
        await asyncio.shield(self._connection())

    def tools(self, use: McpUse) -> list[Tool]:
        """The tools that an agent sees. Raises `SubagentError` if it names one that is absent."""
        listed: dict[str, types.Tool] = {}
        for tool in sorted(self._listed, key=lambda tool: tool.name != plain_name(tool.name)):
            name = plain_name(tool.name)
            while name in listed:
                name = plain_name(f"{name}_")
            listed[name] = tool
        for name in (*(use.only or ()), *use.rules):
            if name not in listed:
                raise SubagentError(
                    f"The MCP server {self.server.name} has no tool {name}, "
                    f"only {', '.join(listed) or 'none'}."
                )
        names = listed if use.only is None else use.only
        return [self._describe(name, listed[name], use.rules.get(name, Rules())) for name in names]

    async def call(self, tool: Tool, arguments: dict[str, Any], context: ToolContext) -> Any:
        async def report(progress: float, total: float | None, message: str | None) -> None:
            if message:
                context.progress(message)

        if not tool.rules.read_only:
            # A server that died while idle would otherwise leave this write in doubt.
            with suppress(ToolFault):
                async with self._using() as client:
                    await client.list_tools(cache_mode="bypass")
        assert isinstance(tool.target, McpTarget)
        meta: Any = {IDEMPOTENCY_KEY: context.idempotency_key}
        async with self._using() as client:
            result = await client.call_tool(tool.target.name, arguments, None, report, meta=meta)
        return self._value(result)

    async def aclose(self) -> None:
        holders = list(self._holders.values())
        for connection in list(self._holders):
            self._drop(connection)
        if holders:
            await asyncio.wait(holders, timeout=CONNECT_SECONDS)

    @asynccontextmanager
    async def _using(self) -> AsyncIterator[Client]:
        connection = self._connection()
        gone = f"The MCP server {self.server.name} went away."
        try:
            yield await asyncio.shield(connection)
        except SubagentError as error:
            raise NotReached(str(error)) from None
        except SessionNotFoundError:
            self._drop(connection)
            raise NotReached(gone) from None
        except ConnectionClosedError as error:
            if self.server.url is None:  # Over HTTP, the other calls have streams of their own.
                self._drop(connection)
            unsent = isinstance(error.__cause__, httpx2.ConnectError)
            raise (NotReached if unsent else ToolFault)(gone) from None
        except MCPError as error:
            if error.code == TOO_LARGE:
                raise too_large() from None
            refused = error.code in (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)
            raise (Rejected if refused else ToolFault)(self._quote(error.message)) from None

    def _connection(self) -> asyncio.Future[Client]:
        if self._client is None:
            connection = self._client = asyncio.get_running_loop().create_future()
            holder = self._holders[connection] = asyncio.create_task(self._hold(connection))
            holder.add_done_callback(lambda _: self._holders.pop(connection))
        return self._client

    def _drop(self, connection: asyncio.Future[Client]) -> None:
        if self._client is connection:
            self._client = None
            self._holders[connection].cancel()

    async def _hold(self, connection: asyncio.Future[Client]) -> None:
        """The SDK's client must be opened and closed by one task."""
        cause = "it was closed"
        try:
            async with asyncio.timeout(CONNECT_SECONDS) as deadline, self._open() as client:
                self._listed = await _list_tools(client)
                deadline.reschedule(None)
                connection.set_result(client)
                await asyncio.Event().wait()
        except Exception as error:
            cause = self._cause(error)
            logger.debug("The MCP server %s failed: %s", self.server.name, cause)
        finally:
            if self._client is connection:
                self._client = None
            if not connection.done():
                failure = f"The MCP server {self.server.name} cannot be used: {cause}."
                connection.set_exception(SubagentError(failure))
                connection.exception()

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[Client]:
        server = self.server
        async with AsyncExitStack() as stack:
            if server.url is None:
                program, *args = server.command
                transport: Any = StdioServerParameters(
                    command=program,
                    args=args,
                    env=dict(server.env),
                    cwd=server.cwd,
                    encoding=ENCODING,
                )
            else:
                timeout = httpx2.Timeout(CONNECT_SECONDS, read=None)
                http = httpx2.AsyncClient(
                    headers=dict(server.headers),
                    timeout=timeout,
                    event_hooks={"response": [bound_body]},
                )
                transport = streamable_http_client(
                    server.url,
                    http_client=await stack.enter_async_context(http),
                    keep_open_on_network_error=True,
                )
            yield await stack.enter_async_context(Client(transport, validate_tool_results=False))

    def _cause(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            return f"it did not answer in {CONNECT_SECONDS:g} s"
        if isinstance(error, OSError) and self.server.url is None:
            return f"{self.server.command[0]} cannot be started ({error.strerror})"
        if isinstance(error, ConnectionClosedError):
            url = self.server.url
            return "it exited" if url is None else f"{host_of(url)} cannot be reached"
        return self._quote(error.message) if isinstance(error, MCPError) else type(error).__name__

    def _describe(self, name: str, listed: types.Tool, rules: Rules) -> Tool:
        """A server's hints apply where the service declares nothing."""
        hints = listed.annotations or types.ToolAnnotations()
        if not (rules.writes or rules.confirm or rules.read_only):
            writes = hints.read_only_hint is False or bool(hints.destructive_hint)
            read_only = bool(hints.read_only_hint)
            rules = replace(rules, read_only=read_only, writes=writes and not read_only)
        try:
            schema = with_details(simplified(listed.input_schema), rules.details)
        except TypeError as error:
            raise SubagentError(
                f"The `details` of the MCP tool {name} do not fit: {error}."
            ) from None
        parameters = without(schema, rules.inject)
        description = listed.description or listed.name
        tool = Tool(name, description, parameters, McpTarget(self.server, listed.name), None, rules)
        for _, fault in read_back_faults(tool):
            raise SubagentError(fault)
        return tool

    def _value(self, result: types.CallToolResult) -> Any:
        text = "\n".join(p.text for p in result.content if isinstance(p, types.TextContent))
        if result.is_error:
            raise Rejected(self._quote(text) or "The tool failed.")
        structured = result.structured_content
        if isinstance(structured, dict) and structured.keys() == {"result"}:
            return structured["result"]  # How servers wrap a value that is not an object.
        return text if structured is None else structured

    def _quote(self, text: str) -> str:
        return excerpt(text, [*self.server.env.values(), *self.server.headers.values()])


async def _list_tools(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools
