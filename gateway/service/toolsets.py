"""A toolset's entry as its tools, or as an MCP server."""

import shlex
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from types import ModuleType

from pydantic import PydanticUserError

from gateway.service.code import public_functions
from gateway.service.documents import documents_tool
from gateway.service.faults import quoted
from gateway.service.node import Node
from gateway.service.providers import existing_path
from gateway.service.source import Needs, Source
from gateway.service.tools import RULE_KEYS, ToolBuilder
from gateway.service.toolset_schema import McpEntry, ToolEntry, ToolsetEntry
from subagents.catalog import McpServer, McpUse, Tool
from subagents.tools.authoring import declared_rules
from subagents.tools.per_call import PerCall, needs_of
from subagents.tools.python import signature_of


@dataclass(frozen=True, slots=True)
class Toolset:
    tools: dict[str, Tool] = field(default_factory=dict)
    mcp: McpUse | None = None
    whole: bool = True
    """False when a fault hid some of its tools, whose names are then not reported as unknown."""


def build_toolset(
    source: Source, name: str, entry: ToolsetEntry, node: Node, exporter: str | None = None
) -> Toolset:
    """`exporter` is the key of the agent that answers the tools which have no target."""
    source.require(node.file, *node.keys)
    if entry.documents:
        search = documents_tool(source, entry, node)
        return Toolset({search.name: search} if search else {}, whole=search is not None)
    if entry.mcp:
        return _mcp_toolset(source, name, entry, node)
    module = source.code.module(entry.python, node.at("python")) if entry.python else None
    entries = entry.tools
    if module and not entries and not node.damaged:
        public = public_functions(module)
        marked = [each for each in public if declared_rules(getattr(module, each))]
        entries = dict.fromkeys(marked or _without_makers(public, module), ToolEntry())
    if not entries and not node.damaged and (module or not entry.python):
        advice = "List its `tools`, or give it a `python` file with functions, or `mcp`."
        source.faults.add(node, f"The toolset {quoted(name)} has no tools.", advice)
    tools: dict[str, Tool | None] = {}
    for tool_name, tool in entries.items():
        where = node.at("tools", tool_name)
        builder = ToolBuilder(source, tool_name, tool, where)
        if builder.has_target:
            tools[tool_name] = builder.from_own_target()
        elif exporter and not entry.python:
            tools[tool_name] = builder.answered_by(exporter)
        elif module and (function := source.code.member(module, tool_name, where)):
            tools[tool_name] = builder.from_function(function)
        elif not entry.python and not node.damaged:
            advice = "Give it `python` or `http`, or give its toolset a `python` file."
            source.faults.add(where, f"The tool {quoted(tool_name)} has no target.", advice)
    built = {tool_name: tool for tool_name, tool in tools.items() if tool}
    return Toolset(built, whole=0 < len(built) == len(entries) and not node.damaged)


def _without_makers(names: list[str], module: ModuleType) -> list[str]:
    """A function that makes a per-call object is no tool."""
    functions = {name: getattr(module, name) for name in names}
    marks: list[PerCall] = []
    for function in functions.values():
        with suppress(NameError, TypeError, ValueError, PydanticUserError):  # Reported as a tool's.
            marks += signature_of(function).objects.values()
    for mark in marks:
        marks += needs_of(mark.make).objects.values()
    return [name for name, each in functions.items() if all(each is not m.make for m in marks)]


def _mcp_toolset(source: Source, name: str, entry: ToolsetEntry, node: Node) -> Toolset:
    assert entry.mcp is not None
    if entry.python:
        source.faults.add(node.at("python"), "A toolset has `python` or `mcp`.", "Make it two.")
    for tool_name, tool in entry.tools.items():
        for key in tool.model_fields_set.difference(RULE_KEYS):
            where = node.at("tools", tool_name, key)
            source.faults.add(where, f"An MCP tool takes no `{key}`.", "Its server declares it.")
    rules = {
        tool_name: ToolBuilder(source, tool_name, tool, node.at("tools", tool_name)).rules()
        for tool_name, tool in entry.tools.items()
    }
    server = _mcp_server(source, f"{source.name}/{name}", entry.mcp, node.at("mcp"))
    return Toolset(mcp=McpUse(server, rules=rules))


def _mcp_server(source: Source, name: str, entry: McpEntry, node: Node) -> McpServer:
    if bool(entry.command) == bool(entry.url):
        if not node.damaged:
            source.faults.add(node, "An MCP server needs a `command` or a `url`.", "Give it one.")
        return McpServer(name)
    if entry.url:
        return McpServer(name, url=entry.url, headers=entry.headers)
    cwd = existing_path(source.path, entry.cwd)
    if cwd is None and not node.at("cwd").unset:
        source.faults.add(node.at("cwd"), f"There is no folder {quoted(entry.cwd)}.")
    program, *arguments = _command(source, entry, node.at("command"))
    if program in ("python", "python3"):
        program = sys.executable
    elif "/" in program:
        program = str((cwd or source.path) / program)
    unset = any(each.unset for each in node.walk())
    if source.needs is not Needs.NOTHING and not unset and not shutil.which(program):
        advice = "Install it, or give its path."
        source.faults.add(node.at("command"), f"There is no program {quoted(program)}.", advice)
    return McpServer(name, (program, *arguments, *entry.args), entry.env, str(cwd))


def _command(source: Source, entry: McpEntry, where: Node) -> list[str]:
    if isinstance(entry.command, list):
        return entry.command
    try:
        return shlex.split(entry.command or "") or [""]
    except ValueError:
        source.faults.add(where, "`command` has an unclosed quote.", "Write it as a list.")
        return ["python"]
