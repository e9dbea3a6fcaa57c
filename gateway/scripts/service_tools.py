"""What a service's files say of its tools, as far as a script needs to know."""

import re
from collections.abc import Iterator

from gateway.service.types import Service
from subagents.catalog import HttpTarget, JsonSchema, Rules, Tool
from subagents.tools.details import declared

_ASIDE = re.compile(r"\s*\([^()]*\)")


class ServiceTools:
    def __init__(self, service: Service) -> None:
        agents = service.catalog.agents.values()
        self._all = [tool for agent in agents for tool in agent.tools.values()]
        self._servers = [use for agent in agents for use in agent.mcp]
        self.by_name = {tool.name: tool for tool in self._all}
        self.all_named = all(use.only is not None for use in self._servers)
        """An MCP server without `only` has tools that are known only once it is reached."""

    def arguments(self) -> dict[str, set[str] | None]:
        """By tool. None for an MCP tool."""
        found: dict[str, set[str] | None] = {}
        for tool in self._all:
            found[tool.name] = {*(found.get(tool.name) or ()), *tool.parameters["properties"]}
        return found | {name: None for use in self._servers for name in use.only or ()}

    def writing(self) -> set[str]:
        own = {tool.name for tool in self._all if _writes(tool.rules) or _posts(tool)}
        served = (pair for use in self._servers for pair in use.rules.items())
        return own | {name for name, rules in served if _writes(rules)}

    def secrets(self, tool: str | None = None) -> set[str]:
        """The names of the secret arguments of one tool, or of all."""
        details = [
            (each.name, {name: declared(schema) for name, schema in _properties(each).items()})
            for each in self._all
        ]
        served = (pair for use in self._servers for pair in use.rules.items())
        details += [(name, dict(rules.details)) for name, rules in served]
        return {
            argument
            for name, by_argument in details
            for argument, detail in by_argument.items()
            if detail and detail.secret and tool in (None, name)
        }

    def questions(self) -> Iterator[tuple[str, str]]:
        """Each argument's name with its description, as it would be asked."""
        for tool in self._all:
            for name, schema in _properties(tool).items():
                if text := _ASIDE.sub("", str(schema.get("description", ""))).strip():
                    yield name, text


def _writes(rules: Rules) -> bool:
    return rules.writes or (bool(rules.confirm) and not rules.read_only)


def _posts(tool: Tool) -> bool:
    target = tool.target
    changes = isinstance(target, HttpTarget) and target.method.upper() not in ("GET", "HEAD")
    return changes and not tool.rules.read_only


def _properties(tool: Tool) -> dict[str, JsonSchema]:
    properties = tool.parameters.get("properties", {})
    return {name: schema for name, schema in properties.items() if isinstance(schema, dict)}
