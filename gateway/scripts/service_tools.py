"""What a service's files say of its tools, as far as a script needs to know."""

import re
from collections.abc import Iterator

from gateway.service.types import Service
from subagents.catalog import FIELD, HttpTarget, Rules, Tool
from subagents.runs.asking import details_of, properties_of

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
        details = [(each.name, details_of(each)) for each in self._all]
        served = (pair for use in self._servers for pair in use.rules.items())
        details += [(name, dict(rules.details)) for name, rules in served]
        return {
            argument
            for name, by_argument in details
            for argument, detail in by_argument.items()
            if detail.secret and tool in (None, name)
        }

    def questions(self) -> Iterator[tuple[str, str]]:
        """Each argument's name with its description, as it would be asked."""
        for tool in self._all:
            for name, schema in properties_of(tool).items():
                if text := _ASIDE.sub("", str(schema.get("description", ""))).strip():
                    yield name, text

    def is_read_back(self, sentence: str) -> bool:
        """Whether it has the wording of some tool's `confirm`."""
        wordings = (tool.rules.confirm for tool in self._all)
        return any(_fits(sentence, each) for each in wordings if isinstance(each, str))


def _writes(rules: Rules) -> bool:
    return rules.writes or (bool(rules.confirm) and not rules.read_only)


def _posts(tool: Tool) -> bool:
    target = tool.target
    changes = isinstance(target, HttpTarget) and target.method.upper() not in ("GET", "HEAD")
    return changes and not tool.rules.read_only


def _fits(sentence: str, wording: str) -> bool:
    pieces, position = FIELD.split(wording)[::3], 0
    for piece in pieces:
        if (position := sentence.find(piece, position)) < 0:
            return False
        position += len(piece)
    return any(character.isalpha() for piece in pieces for character in piece)
