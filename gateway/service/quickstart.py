"""`AGENTS_QUICKSTART.md`: one service's agents, models, tools, policies and commands."""

import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from audio.settings import SttSettings, TtsSettings
from gateway.errors import GatewayError
from gateway.service.diagram import diagram, short_name
from gateway.service.document import yaml_files
from gateway.service.faults import Faults, redact
from gateway.service.types import Service
from subagents.catalog import Agent, AgentTarget, HttpTarget, McpUse, PythonTarget, Rules, Tool
from subagents.chat.settings import ModelSettings
from subagents.documents.types import DocumentsTarget
from subagents.durations import format_duration

QUICKSTART = "AGENTS_QUICKSTART.md"
_PHONE = (
    "To answer a number, give `transports.twilio`, `telnyx` or `plivo` the carrier's keys and a "
    "`public_url`. `serve` then prints the webhook for the carrier."
)


def write_quickstart(service: Service) -> Path:
    file, draft = service.folder / QUICKSTART, service.folder / f".{QUICKSTART}.part"
    try:
        draft.write_text(_Page(service).text(), encoding="utf-8")
        draft.replace(file)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise GatewayError(f"{file} cannot be written: {error.strerror}.") from None
    return file


class _Page:
    """It holds no address, header, key or instruction, and no value from the environment."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._agents = sorted(
            service.catalog.agents.values(),
            key=lambda agent: (agent.key != service.root, agent.key not in service.speakers),
        )

    def text(self) -> str:
        service = self._service
        blocks = [
            f"# {self._plain(service.name)}",
            self._plain(service.settings.description),
            "`holdless docs` writes this page from the service's files. Edit those instead.",
            *self._commands(),
            "## Agents",
            f"```mermaid\n{diagram(service)}\n```",
            self._table(("Agent", "Role", "Model", "Description"), map(self._agent, self._agents)),
            "## Models",
            self._table(("For", "Provider", "Model", "Fallbacks"), self._models()),
            "## Tools",
            self._table(("Agent", "Tool", "Answered by", "Rules", "Description"), self._tools()),
            *self._exports(),
            "## Policies",
            self._table(
                ("Agent", "Tool calls", "Failures in a row", "Time", "Step", "Tool", "Retries"),
                [self._policy(each) for each in self._agents if each.key not in service.speakers],
            ),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _commands(self) -> list[str]:
        service = self._service
        folder = _quote(str(service.folder))
        manners = service.speakers[service.root].manners.values()
        example = next((each.examples[0] for each in manners if each.examples), "Hello.")
        said = _quote(redact(example, service.secrets))
        commands = {
            "Find every fault in the files": f"holdless check {folder}",
            "See which tool a sentence goes to": f"echo {said} | holdless route {folder}",
            "Place a call": f"holdless call {folder} --say {said}",
            "Run the scripted conversations": f"holdless test {folder}",
            "Write this page again": f"holdless docs {folder}",
            "Answer calls, until Ctrl-C": f"holdless serve {folder}",
        }
        if not yaml_files(service.folder / "tests", Faults()):
            del commands["Run the scripted conversations"]
        lines = "\n".join(f"# {purpose}\n{command}" for purpose, command in commands.items())
        names = ", ".join(f"`{name}`" for name in service.variables)
        needed = f"First set these, in the environment or in `.env`: {names}." if names else ""
        return ["## Commands", needed, f"```sh\n{lines}\n```", _PHONE]

    def _agent(self, agent: Agent) -> list[str]:
        role = "takes transfers" if agent.key in self._service.speakers else "subagent"
        role = "answers calls" if agent.key == self._service.root else role
        return [self._name(agent.key), role, self._name(agent.model), agent.description]

    def _models(self) -> Iterable[list[str]]:
        speech = self._service.settings.speech
        entries: dict[str, ModelSettings | SttSettings | TtsSettings] = {
            **{self._name(key): each for key, each in self._service.catalog.models.items()},
            "speech to text": speech.stt,
            "text to speech": speech.tts,
        }
        for name, entry in entries.items():
            fallbacks = ", ".join(each.model or each.provider for each in entry.fallback)
            yield [name, entry.provider, entry.model or "its default", fallbacks]

    def _tools(self) -> Iterable[list[str]]:
        for agent in self._agents:
            name = self._name(agent.key)
            for tool in agent.tools.values():
                target, rules = self._target(tool), _rules(tool.rules)
                yield [name, _signature(tool), target, rules, tool.description]
            for use in agent.mcp:
                yield from ([name, *row] for row in self._mcp_tools(use))

    def _mcp_tools(self, use: McpUse) -> Iterable[list[str]]:
        server = f"MCP server {self._name(use.server.name)}"
        for name in use.only or use.rules:
            yield [name, server, _rules(use.rules.get(name, Rules())), ""]
        if use.only is None:
            yield ["all that it lists", server, "", ""]

    def _exports(self) -> list[str]:
        rows = [
            [reference, ", ".join(map(_signature, tools)) or "those of its MCP server"]
            for reference, tools in self._service.exports.items()
        ]
        return ["## Exports", self._table(("Use as", "Tools"), rows)] if rows else []

    def _target(self, tool: Tool) -> str:
        match tool.target:
            case AgentTarget(agent=key):
                return f"agent {self._name(key)}"
            case HttpTarget(method=method):
                return f"HTTP {method}"
            case DocumentsTarget():
                return "Documents"
            case PythonTarget():
                return "Python function"
        return "MCP server"

    def _policy(self, agent: Agent) -> list[str]:
        policy = agent.policy
        caps = map(str, (policy.max_tool_calls, policy.max_consecutive_failures))
        times = map(format_duration, (policy.time_budget, policy.step_timeout, policy.tool_timeout))
        return [self._name(agent.key), *caps, *times, str(policy.retries)]

    def _name(self, key: str) -> str:
        return short_name(key, self._service)

    def _table(self, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
        lines = [f"| {' | '.join(map(self._plain, row))} |" for row in rows]
        top = [f"| {' | '.join(heads)} |", "|" + "---|" * len(heads)]
        return "\n".join(top + lines) if lines else "None."

    def _plain(self, text: str) -> str:
        """Text that Markdown shows as it is."""
        one_line = " ".join(redact(text, self._service.secrets).split())
        return re.sub(r"([\\`*<>\[\]|])", r"\\\1", one_line)


def _quote(text: str) -> str:
    """For a shell. Double quotes are easier to read around an apostrophe."""
    return f'"{text}"' if re.fullmatch(r"[\w ,.?/-]*'[\w ,.?/'-]*", text) else shlex.quote(text)


def _signature(tool: Tool) -> str:
    required = tool.parameters.get("required", ())
    names = [name + ("" if name in required else "?") for name in tool.parameters["properties"]]
    return f"{tool.name}({', '.join(names)})"


def _rules(rules: Rules) -> str:
    flags = {
        "read-only": rules.read_only,
        "writes": rules.writes,
        "confirmed by the caller": rules.confirm,
        "idempotent": rules.idempotent,
        f"requires {' and '.join(rules.requires)}": rules.requires,
    }
    return ", ".join(name for name, applies in flags.items() if applies)
