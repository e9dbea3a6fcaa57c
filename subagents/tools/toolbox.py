"""Every agent's tools, and one attempt at calling any of them."""

import asyncio
import importlib
import inspect
import itertools
import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from holdless.tasks import TaskSet
from holdless.web import WarmSession
from subagents.catalog import Catalog, HttpTarget, McpServer, McpTarget, PythonTarget, Tool
from subagents.documents.types import DocumentsTarget
from subagents.errors import SubagentError, ToolError
from subagents.tools import validation
from subagents.tools.authoring import ToolContext
from subagents.tools.call_objects import CallObjects
from subagents.tools.computed import wording_tool
from subagents.tools.crashes import crash_of
from subagents.tools.endpoints import call_endpoint
from subagents.tools.faults import (
    MAX_RESULT_CHARACTERS,
    NotReached,
    Rejected,
    ToolFault,
    UnusableResult,
    too_large,
)
from subagents.tools.functions import call_function, provider
from subagents.tools.python import takes_objects
from subagents.tools.sizes import surely_longer
from subagents.tools.types import Invocation, Outcome, OutcomeKind
from subagents.tools.variables import ToolVariables

if TYPE_CHECKING:
    from subagents.documents.library import Library
    from subagents.tools.mcp import McpConnection

logger = logging.getLogger(__name__)

MAX_PROGRESS_REPORTS = 50
MAX_VARIABLE_CHARACTERS = 64_000
_LONGEST_PROGRESS = 500
_CLOSE_SECONDS = 1.0
_SHARE_FOR_OBJECTS = 0.9
"""Of a tool's timeout. A write that never began must not be reported as unconfirmed."""
_KINDS: dict[type, OutcomeKind] = {
    NotReached: "not_reached",
    Rejected: "rejected",
    UnusableResult: "unusable",
}


class Toolbox:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._tools = {key: _with_implied_rules(a.tools) for key, a in catalog.agents.items()}
        self._connections: list[McpConnection] = []
        self._session = WarmSession()
        self._calls = TaskSet()
        self._library: Library | None = None
        self._objects = CallObjects()

    async def start(self) -> None:
        """Reach the MCP servers and learn their tools, or raise `SubagentError`."""
        agents = self.catalog.agents
        servers = [use.server for agent in agents.values() for use in agent.mcp]
        if servers:  # The SDK takes a second to import, and a reload has calls under way.
            await asyncio.to_thread(importlib.import_module, "subagents.tools.mcp")
        await asyncio.gather(*(self._connection(server).start() for server in servers))
        for key, agent in agents.items():
            tools = dict(agent.tools)
            for use in agent.mcp:
                for tool in self._connection(use.server).tools(use):
                    if tools.setdefault(tool.name, tool) is not tool:
                        raise SubagentError(
                            f"The agent {agent.name} has two tools named {tool.name}, "
                            f"one from the MCP server {use.server.name}."
                        )
            self._tools[key] = _with_implied_rules(tools)
        targets = (tool.target for agent in agents.values() for tool in agent.tools.values())
        if any(isinstance(target, DocumentsTarget) for target in targets):
            module = await asyncio.to_thread(importlib.import_module, "subagents.documents.library")
            self._library = await module.open_library(self.catalog)

    def tools(self, agent: str) -> Mapping[str, Tool]:
        return self._tools[agent]

    @property
    def has_objects(self) -> bool:
        """Call `start` first."""
        return any(takes_objects(tool) for tools in self._tools.values() for tool in tools.values())

    def needs_objects(self, invocation: Invocation) -> bool:
        tools = self._tools.get(invocation.agent, {})
        tool = tools.get(invocation.tool) or tools.get(invocation.tool.rpartition(".")[0])
        return tool is not None and takes_objects(tool)

    def end_call(self, call_id: str) -> None:
        """Clean up the call's objects, once the tools that use them have returned."""
        self._objects.end(call_id)

    async def call(self, invocation: Invocation, progress: Callable[[str], None]) -> Outcome:
        """Never raises. If cancelled, a tool that may write is left to end or time out."""
        loop = asyncio.get_running_loop()

        reports = itertools.count()
        waiting = True

        def report(text: str) -> None:
            sentence = str(text)[:_LONGEST_PROGRESS]
            if next(reports) < MAX_PROGRESS_REPORTS:
                with suppress(RuntimeError):  # A thread may outlive the loop.
                    loop.call_soon_threadsafe(lambda: progress(sentence) if waiting else None)

        tools = self._tools.get(invocation.agent, {})
        tool = tools.get(invocation.tool) or wording_tool(tools, invocation.tool)
        if tool is None:
            return Outcome("rejected", f"There is no tool named {invocation.tool}.")
        variables = ToolVariables(invocation.variables)
        context = ToolContext(
            variables.own,
            invocation.idempotency_key,
            invocation.call_id,
            self.catalog.agents[invocation.agent].language,
            report,
        )
        task = self._start(tool, invocation, context)
        expiry = loop.call_later(invocation.timeout, task.cancel)
        task.add_done_callback(lambda _: expiry.cancel())
        try:
            await asyncio.wait([task], timeout=invocation.timeout)
        finally:
            waiting = False
            if tool.rules.read_only:
                task.cancel()
        if not task.done() or task.cancelled():
            return Outcome("unknown", f"The tool did not answer in {invocation.timeout:g} s.")
        outcome = task.result()
        try:
            return replace(outcome, variables=_shareable(variables.changes(context.variables)))
        except UnusableResult as fault:
            ids = {"call": context.call_id, "tool": tool.name}
            logger.warning("The tool %s failed. %s", tool.name, fault, extra=ids)
            return Outcome("unusable", str(fault)) if outcome.kind == "returned" else outcome

    async def aclose(self) -> None:
        await self._calls.aclose(grace=0, unwind=_CLOSE_SECONDS)
        await self._objects.aclose()
        await asyncio.gather(self._session.aclose(), *(c.aclose() for c in self._connections))

    def _start(
        self, tool: Tool, invocation: Invocation, context: ToolContext
    ) -> asyncio.Task[Outcome]:
        attempt = self._attempt(tool, invocation.arguments, context)
        if not self.needs_objects(invocation):
            return self._calls.start(attempt)
        objects = self._objects.of(invocation.call_id)
        deadline = asyncio.get_running_loop().time() + _SHARE_FOR_OBJECTS * invocation.timeout
        token = provider.set(partial(objects.provide, context=context, deadline=deadline))
        task = self._calls.start(attempt)
        provider.reset(token)
        objects.keep_for(task)
        return task

    async def _attempt(
        self, tool: Tool, arguments: dict[str, Any], context: ToolContext
    ) -> Outcome:
        ids = {"call": context.call_id, "tool": tool.name}
        try:
            return _returned(await self._dispatch(tool, arguments, context), tool)
        except ToolError as error:
            return Outcome("tool_error", str(error)[:MAX_RESULT_CHARACTERS])
        except ToolFault as fault:
            if not isinstance(fault, Rejected):  # A refusal may quote the caller's data.
                logger.warning("The tool %s failed. %s", tool.name, fault, extra=ids)
            return Outcome(_KINDS.get(type(fault), "unknown"), str(fault), cause=fault.cause)
        except Exception as error:
            logger.exception("The tool %s raised an exception.", tool.name, extra=ids)
            told = f"The tool failed with {type(error).__name__}."
            cause = f"The tool failed with {crash_of(error, context.variables)}"
            return Outcome("unknown", told, cause=cause)

    async def _dispatch(self, tool: Tool, arguments: dict[str, Any], context: ToolContext) -> Any:
        if stand_in := self.catalog.stand_ins.get(tool.name):
            result = stand_in(arguments, context)
            return await result if inspect.isawaitable(result) else result
        match tool.target:
            case PythonTarget(function):
                return await call_function(function, arguments, context)
            case HttpTarget() as target:
                key = context.idempotency_key
                return await call_endpoint(self._session.get(), target, arguments, key)
            case McpTarget(server):
                return await self._connection(server).call(tool, arguments, context)
            case DocumentsTarget() as documents if self._library:
                return await self._library.answer(documents, arguments["request"], context.language)
        raise Rejected(f"{tool.name} is answered by an agent.")

    def _connection(self, server: McpServer) -> "McpConnection":
        from subagents.tools.mcp import McpConnection

        for connection in self._connections:
            if connection.server == server:
                return connection
        self._connections.append(McpConnection(server))
        return self._connections[-1]


def _with_implied_rules(tools: Mapping[str, Tool]) -> dict[str, Tool]:
    """A tool that needs confirming writes, and an endpoint's method says whether it does."""
    implied = {}
    for name, tool in tools.items():
        rules = tool.rules
        writes = rules.writes or (bool(rules.confirm) and not rules.read_only)
        read_only = rules.read_only and not writes
        if isinstance(tool.target, HttpTarget) and not (writes or read_only):
            read_only = tool.target.method.upper() in ("GET", "HEAD")
            writes = not read_only
        implied[name] = replace(tool, rules=replace(rules, writes=writes, read_only=read_only))
    return implied


def _shareable(variables: dict[str, Any]) -> dict[str, Any]:
    if surely_longer(variables, MAX_VARIABLE_CHARACTERS):
        raise UnusableResult(f"It set variables of more than {MAX_VARIABLE_CHARACTERS} characters.")
    try:
        return dict(to_jsonable_python(variables, fallback=str))
    except Exception:  # They are the service's own objects.
        raise UnusableResult("It set a variable that is not JSON.") from None


def _returned(result: Any, tool: Tool) -> Outcome:
    if surely_longer(result, MAX_RESULT_CHARACTERS):
        raise too_large()
    structured = not isinstance(result, str)
    text = json.dumps(result, ensure_ascii=False) if structured else result
    if len(text) > MAX_RESULT_CHARACTERS:
        raise too_large()
    if tool.returns is not None and (faults := validation.faults(result, tool.returns)):
        raise UnusableResult(f"Its result is not of the declared type: {'; '.join(faults)}.")
    if result is None or not text.strip():
        return Outcome("returned", json.dumps(_nothing_from(tool)), structured=True)
    return Outcome("returned", text.encode(errors="replace").decode(), structured)


def _nothing_from(tool: Tool) -> dict[str, Any]:
    """What it means that a tool returned None or an empty text."""
    declares_no_result = tool.returns is not None and tool.returns.get("type") == "null"
    if tool.rules.writes or (declares_no_result and not tool.rules.read_only):
        return {"done": True}
    if tool.rules.read_only:
        return {"found": False, "message": "Nothing was found."}
    return {"message": "It ran and returned nothing. If it is a lookup, nothing was found."}
