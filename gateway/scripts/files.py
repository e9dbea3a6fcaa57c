"""A service's scripts, read and checked against its tools."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gateway.scripts.schema import ScriptFile
from gateway.service.document import read_nodes, yaml_files
from gateway.service.faults import Faults, quoted, suggestion
from gateway.service.node import Node
from gateway.service.providers import existing_path
from gateway.service.types import Service
from gateway.service.validation import validate


@dataclass(frozen=True, slots=True)
class Script:
    name: str
    file: ScriptFile
    node: Node

    @property
    def has_recordings(self) -> bool:
        return any(turn.audio for turn in self.file.turns)

    def recording(self, written: str) -> Path | None:
        return existing_path(self.node.file.parent, written)


def read_scripts(folder: Path, faults: Faults) -> list[Script]:
    scripts = []
    for name, file in yaml_files(folder / "tests", faults).items():
        root = read_nodes(file, faults)
        if root and (found := validate(root, ScriptFile, faults)):
            scripts.append(Script(found.name or name, found, root))
            _check_turns(scripts[-1], faults)
    return scripts


def check_names(script: Script, service: Service, faults: Faults) -> None:
    """A misspelt name would make `not_tools` pass, or run the real tool and not its stand-in."""
    arguments, whole = _arguments_by_tool(service)
    for name, where in named_tools(script):
        if name not in arguments and whole:
            faults.add(where, f"Unknown tool {quoted(name)}.", suggestion(name, arguments))
    takers = [key.partition("/")[2] for key in service.speakers] + [*service.settings.transfers]
    for index, turn in enumerate(script.file.turns):
        node = script.node.at("turns", index)
        for tool, expected in turn.tools.items():
            known = arguments.get(tool)
            for name in expected.keys() - known if known is not None else ():
                problem = f"{quoted(tool)} has no argument {quoted(name)}."
                faults.add(node.at("tools", tool, name), problem, suggestion(name, known or ()))
        if turn.transfer and turn.transfer not in takers:
            problem = f"No call can be transferred to {quoted(turn.transfer)}."
            faults.add(node.at("transfer"), problem, suggestion(turn.transfer, takers))


def named_tools(script: Script) -> Iterator[tuple[str, Node]]:
    for name in script.file.stand_ins:
        yield name, script.node.at("stand_ins", name)
    for index, turn in enumerate(script.file.turns):
        for key, names in (("tools", list(turn.tools)), ("not_tools", turn.not_tools)):
            yield from ((name, script.node.at("turns", index, key, name)) for name in names)


def _check_turns(script: Script, faults: Faults) -> None:
    for index, turn in enumerate(script.file.turns):
        node = script.node.at("turns", index)
        if index and not turn.acts and not script.node.damaged:
            advice = "Only the first turn, the greeting, may go without."
            faults.add(node, "This turn has no `say`, `audio` or `press`.", advice)
        if turn.audio and not script.recording(turn.audio):
            advice = "A path starts at the script's folder."
            faults.add(node.at("audio"), f"There is no file {quoted(turn.audio)}.", advice)


def _arguments_by_tool(service: Service) -> tuple[dict[str, set[str] | None], bool]:
    """None for an MCP tool's arguments, and whether every tool's name is known."""
    arguments: dict[str, set[str] | None] = {}
    agents = service.catalog.agents.values()
    for tool in (tool for agent in agents for tool in agent.tools.values()):
        arguments[tool.name] = {*(arguments.get(tool.name) or ()), *tool.parameters["properties"]}
    servers = [use for agent in agents for use in agent.mcp]
    arguments |= {name: None for use in servers for name in use.only or ()}
    return arguments, all(use.only is not None for use in servers)
