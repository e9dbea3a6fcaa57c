"""An agent's instructions, with `{@TOOL: name}`, `{@AGENT: name}` and `{{variable}}` parsed."""

import itertools
import re
from pathlib import Path

from gateway.service.faults import Place, quoted, suggestion
from gateway.service.providers import existing_path
from gateway.service.source import AgentSource
from gateway.service.text import read_text
from gateway.service.uses import BUILT_IN_TOOLS, Uses
from subagents.catalog import AgentTarget, Instructions, Variable, plain_name

MAX_REFERENCES = 500

_MARK = re.compile(
    r"\\(?P<escaped>\{\{|\{@)"
    r"|\{@ ?(?P<kind>\w+) ?:(?P<name>[^{}]{1,200})\}"
    r"|\{\{\s{0,8}(?P<variable>[^\W\d][\w.-]{0,99})\s{0,8}\}\}"
    r"|\{@|\{\{"
)


def parse_instructions(agent: AgentSource, uses: Uses) -> Instructions:
    text, file = _text(agent)
    # Variables of the environment are filled in last, so that their values stay text.
    expand = agent.service.environment.expand if file is None else lambda part, missing: part
    parts: list[str | Variable] = []
    position = 0
    marks = list(itertools.islice(_MARK.finditer(text), MAX_REFERENCES + 1))
    if len(marks) > MAX_REFERENCES:
        problem = f"Instructions may have at most {MAX_REFERENCES} references and variables."
        agent.service.faults.add(agent.node.at("instructions"), problem)
        return Instructions()
    for mark in marks:
        parts.append(expand(text[position : mark.start()], []))
        position = mark.end()
        try:
            parts.append(_meaning(mark, agent, uses, file))
        except ValueError as error:
            agent.service.faults.add(_place(mark, agent, file), str(error))
    parts.append(expand(text[position:], []))
    return Instructions(tuple(part for part in parts if part))


def _text(agent: AgentSource) -> tuple[str, Path | None]:
    """The text as written, and its own file if it has one."""
    source, written = agent.service, agent.file.instructions
    node = agent.node.at("instructions")
    if isinstance(written, str):
        if re.fullmatch(r"\S+\.(md|txt)", written.strip()):
            advice = "To read a file, write `instructions: {file: PATH}`."
            source.faults.add(node, "These instructions are only a file's name.", advice)
        return node.written.strip() if written else "", None
    for folder in (source.folder, agent.node.file.parent):
        if file := existing_path(folder, written.file):
            return (read_text(file, source.faults) or "").rstrip(), file
    if not node.at("file").unset:
        advice = "A path starts at the service's folder."
        source.faults.add(node.at("file"), f"There is no file {quoted(written.file)}.", advice)
    return "", None


def _meaning(
    mark: re.Match[str], agent: AgentSource, uses: Uses, file: Path | None
) -> str | Variable:
    if mark["escaped"]:
        return mark["escaped"]
    if mark["variable"]:
        uses.variables.append((mark["variable"], _place(mark, agent, file)))
        return Variable(mark["variable"])
    kind, name = (mark["kind"] or "").upper(), (mark["name"] or "").strip()
    if kind == "TOOL":
        name = plain_name(name) if uses.mcp else name
        if name in uses.places or name in BUILT_IN_TOOLS:
            return name
        if uses.whole:
            advice = suggestion(name, uses.places, "Add it under `use`.")
            raise ValueError(f"This agent has no tool {quoted(name)}. {advice}")
        uses.unverified.append((name, _place(mark, agent, file)))
        return name
    if kind == "AGENT":
        return _agent_reference(name, agent, uses)
    raise ValueError(
        "This is not {@TOOL: name}, {@AGENT: name} or {{variable}}. "
        "To keep it as text, put a backslash before it."
    )


def _agent_reference(name: str, agent: AgentSource, uses: Uses) -> str:
    """The name by which the model reaches that agent: a transfer's target, or a tool."""
    reachable = {other: other for other in agent.file.transfer_to}
    for tool in uses.tools.values():
        if isinstance(tool.target, AgentTarget):
            reachable.setdefault(
                tool.target.agent.removeprefix(f"{agent.service.name}/"), tool.name
            )
    local = name.removeprefix(f"{agent.service.name}/")
    if local in reachable:
        return reachable[local]
    if local not in agent.service.agent_files:
        advice = suggestion(name, reachable or agent.service.agent_files)
        raise ValueError(f"Unknown agent {quoted(name)}. {advice}")
    if uses.whole and local in agent.service.agents and not agent.node.damaged:
        raise ValueError(
            f"This agent cannot reach {quoted(name)}. Add it under `use` or `transfer_to`."
        )
    return name


def _place(mark: re.Match[str], agent: AgentSource, file: Path | None) -> Place:
    if file:
        return Place(file, mark.string.count("\n", 0, mark.start()) + 1)
    node = agent.node.at("instructions")
    return Place(node.file, node.line_of(mark[0].split("\n")[0], mark.string[: mark.start()]))
