"""An agent's `use` entries as its tools, and as its manners if it speaks."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

from gateway.service.agent_schema import MannersEntry, UseEntry
from gateway.service.directory import Directory
from gateway.service.faults import Place, quoted, suggestion
from gateway.service.node import Node
from gateway.service.source import AgentSource
from gateway.service.tools import check_fields
from gateway.service.toolsets import Toolset, build_toolset
from gateway.service.types import PLAIN_TOOL_MANNERS, Manners
from subagents.catalog import AgentTarget, JsonSchema, McpUse, Rules, Tool
from subagents.documents.types import DocumentsTarget

_RESERVED = ("ask_caller", "report_progress", "end_call", "transfer_call", "transfer_to_agent")
BUILT_IN_TOOLS = (*_RESERVED, "cancel_job")
"""An agent's own tool may be named `cancel_job`, and then takes the built-in one's place."""
MANNERS_KEYS = tuple(MannersEntry.model_fields)

REQUEST: JsonSchema = {
    "type": "object",
    "properties": {"request": {"type": "string", "description": "What the caller wants."}},
    "required": ["request"],
}


@dataclass(slots=True)
class Uses:
    tools: dict[str, Tool] = field(default_factory=dict)
    mcp: list[McpUse] = field(default_factory=list)
    manners: dict[str, Manners] = field(default_factory=dict)
    places: dict[str, Node] = field(default_factory=dict)
    """The entry that brought each tool whose name is known, MCP tools among them."""
    mcp_places: list[Node] = field(default_factory=list)
    whole: bool = True
    """False when it may have tools whose names are not known."""
    unverified: list[tuple[str, Place]] = field(default_factory=list)
    """The tools that its instructions name and that only an MCP server can confirm."""
    variables: list[tuple[str, Place]] = field(default_factory=list)
    """The call variables that its instructions name."""


def resolve_uses(agent: AgentSource, directory: Directory, *, speaks: bool) -> Uses:
    resolver = _Resolver(agent, directory, speaks)
    for index, entry in enumerate(agent.file.use):
        resolver.add(entry, agent.node.at("use", index))
    return resolver.uses


def find_agent(name: str, user: AgentSource, where: Node) -> AgentSource | None:
    source = user.service
    local = name.removeprefix(f"{source.name}/")
    if "/" in local:
        advice = "Export a toolset from it, and use that as `toolset: SERVICE/AGENT/TOOLSET`."
        source.faults.add(where, "An agent of another service is not exported.", advice)
    elif local not in source.agent_files and not where.unset:
        others = source.agent_files.keys() - {user.name}
        advice = suggestion(local, others, f"Write agents/{local[:64]}.yaml.")
        source.faults.add(where, f"Unknown agent {quoted(local)}.", advice)
    return source.agents.get(local)


class _Resolver:
    def __init__(self, agent: AgentSource, directory: Directory, speaks: bool) -> None:
        self._agent = agent
        self._directory = directory
        self._speaks = speaks
        self._faults = agent.service.faults
        self.uses = Uses(
            whole=not {"use"} & agent.node.dropped and not agent.node.at("use").dropped
        )

    def add(self, entry: UseEntry, node: Node) -> None:
        if entry.agent and not entry.toolset:
            self._refuse(node, ("only", "manners"), "a toolset")
            self._add_agent(entry.agent, entry, node)
        elif entry.toolset and not entry.agent:
            self._refuse(node, ("name", "description"), "an agent")
            self._add_toolset(entry, node)
        else:
            self.uses.whole = False
            if not node.damaged:
                advice = "Start each entry with `- agent:` or `- toolset:`."
                self._faults.add(node, "An entry of `use` is one agent or one toolset.", advice)

    def _refuse(self, node: Node, keys: tuple[str, ...], owner: str) -> None:
        for child in filter(None, map(node.child, keys)):
            self._faults.add(child, f"{child.label} belongs to the use of {owner}.", "Remove it.")

    def _add_agent(self, written: str, entry: UseEntry, node: Node) -> None:
        name = entry.name or _tool_name(written)
        self.uses.whole &= not node.damaged
        self._claim(name, node.at("name"))
        if other := find_agent(written, self._agent, node.at("agent")):
            description = entry.description or other.file.description or f"Asks {other.name}."
            tool = Tool(name, description.strip(), REQUEST, AgentTarget(other.key))
            self._add_tool(tool, entry, node)

    def _add_toolset(self, entry: UseEntry, node: Node) -> None:
        toolset = self._toolset(entry, node.at("toolset"))
        self.uses.whole &= toolset.whole and not node.damaged
        if toolset.mcp:
            self._add_mcp(toolset.mcp, entry, node)
            return
        chosen = [name for name in toolset.tools if entry.only is None or name in entry.only]
        if toolset.whole:
            self._check_names(entry.only or [], list(toolset.tools), node.at("only"))
            self._check_names(list(entry.manners), chosen, node.at("manners"))
        for name in chosen:
            self._claim(name, node)
            self._add_tool(toolset.tools[name], entry, node)

    def _toolset(self, entry: UseEntry, where: Node) -> Toolset:
        assert entry.toolset is not None
        source = self._agent.service
        if not isinstance(entry.toolset, str):
            name = f"{self._agent.name}/{entry.toolset.name}-{where.keys[1]}"
            return build_toolset(source, name, entry.toolset, where)
        provider = self._directory.find(entry.toolset, source, where)
        return self._directory.toolset(provider) if provider else Toolset(whole=False)

    def _add_mcp(self, use: McpUse, entry: UseEntry, node: Node) -> None:
        rules = dict(use.rules)
        if entry.only is None:
            self.uses.whole = False
            if entry.given(*MANNERS_KEYS, "confirm", "requires"):
                problem = "These settings need the names of the MCP server's tools."
                self._faults.add(node, problem, "List them under `only`.")
        else:
            self._check_names(list(entry.manners), entry.only, node.at("manners"))
        for name in dict.fromkeys(entry.only or entry.manners):
            self._claim(name, node)
            self._set_manners(name, PLAIN_TOOL_MANNERS, entry)
            if entry.given("confirm", "requires", "timeout"):
                rules[name] = self._tightened(rules.get(name, Rules()), entry)
        only = None if entry.only is None else tuple(entry.only)
        self.uses.mcp.append(McpUse(use.server, only, rules))
        self.uses.mcp_places.append(node)

    def _add_tool(self, tool: Tool, entry: UseEntry, node: Node) -> None:
        self.uses.tools[tool.name] = replace(tool, rules=self._tightened(tool.rules, entry))
        if isinstance(entry.confirm, str):
            check_fields(entry.confirm, tool, node.at("confirm"), self._faults)
        self._set_manners(tool.name, _usual_manners(tool), entry)

    def _tightened(self, rules: Rules, entry: UseEntry) -> Rules:
        """A user may add guards to a tool, and cannot take its owner's away."""
        requires = tuple(dict.fromkeys((*rules.requires, *entry.requires)))
        timeout = {} if self._speaks else entry.given("timeout")
        return replace(rules, confirm=rules.confirm or entry.confirm, requires=requires, **timeout)

    def _set_manners(self, name: str, usual: Manners, entry: UseEntry) -> None:
        own = entry.manners.get(name, MannersEntry()).given(*MANNERS_KEYS)
        self.uses.manners[name] = replace(usual, **{**entry.given(*MANNERS_KEYS), **own})

    def _check_names(self, names: list[str], known: list[str], node: Node) -> None:
        for name in names:
            if name not in known:
                advice = suggestion(name, known)
                self._faults.add(node.at(name), f"Unknown tool {quoted(name)}.", advice)

    def _claim(self, name: str, where: Node) -> None:
        if name in _RESERVED:
            self._faults.add(where, f"{quoted(name)} is a built-in tool.", "Choose another name.")
        elif name in self.uses.places:
            self._faults.add(
                where,
                f"Duplicate tool name {quoted(name)}: line {self.uses.places[name].line} has it.",
                "Rename one, or leave one out with `only`.",
            )
        self.uses.places.setdefault(name, where)


def _usual_manners(tool: Tool) -> Manners:
    if isinstance(tool.target, DocumentsTarget):
        # A passage with no heading stands for itself.
        headings = (each.heading or each.sentences[0] for each in tool.target.passages)
        return replace(PLAIN_TOOL_MANNERS, examples=tuple(dict.fromkeys(headings)))
    if not isinstance(tool.target, AgentTarget):
        return PLAIN_TOOL_MANNERS
    return Manners() if tool.returns is None else Manners(deliver="summarize")


def _tool_name(agent: str) -> str:
    plain = unicodedata.normalize("NFKD", agent.rpartition("/")[2]).encode("ascii", "ignore")
    return re.sub(r"[^\w-]+", "_", plain.decode())[:64] or "agent"
