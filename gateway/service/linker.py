"""Follows every reference between agents, and builds the catalog and the speakers."""

from collections.abc import Callable, Iterable, Mapping

from gateway.service.agent_schema import PolicyEntry
from gateway.service.directory import Directory, providers
from gateway.service.documents import fitted_to
from gateway.service.faults import quoted, suggestion
from gateway.service.instructions import parse_instructions
from gateway.service.models import Models
from gateway.service.providers import is_embedded_front
from gateway.service.source import AgentSource, Source
from gateway.service.speakers import (
    build_speaker,
    find_root,
    find_transfers,
    warn_of_an_unused_prompt,
    warn_of_tools_without_examples,
)
from gateway.service.types import Speaker
from gateway.service.uses import MANNERS_KEYS, Uses, resolve_uses
from subagents.catalog import Agent, AgentTarget, Catalog, Policy, Tool
from subagents.chat.settings import ModelSettings

_SPEAKERS_KEYS = (
    "greeting",
    "notice",
    "acknowledge",
    "phrases",
    "backchannels",
    "replies",
    "guards",
    "guardrails",
    "on_turn",
    "on_sentence",
    "transfer_to",
)
_SPEAKERS_USE_KEYS = ("async", "manners", *(key for key in MANNERS_KEYS if key != "timeout"))


class Linker:
    def __init__(self, home: Source, environ: Mapping[str, str]) -> None:
        self._home = home
        self._faults = home.faults
        self.directory = Directory(home, environ)
        self._transfers = find_transfers(home)
        self.uses: dict[str, Uses] = {}
        root = find_root(home)
        self.root = root.key if root else ""
        self._speaking = reachable([self.root] if root else [], self._transfers.__getitem__)

    def link(self) -> tuple[Catalog, dict[str, Speaker]]:
        self._check_exports()
        for provider in providers(self._home):
            self.directory.toolset(provider)
        keys = reachable((agent.key for agent in self._home.agents.values()), self._helpers)
        working = {helper for key in keys for helper in self._helpers(key)}
        self._check_cycles(keys)
        self._warn_of_idle_parts(working)
        models = Models()
        agents = {}
        for key in keys:
            speaks, works = key in self._speaking, key in working
            model = models.choose(self._agent(key), speaks=speaks, works=works)
            agents[key] = self._build(self._agent(key), model, models.used[model])
            if speaks:
                is_root = key == self.root
                warn_of_an_unused_prompt(self._agent(key), models.used[model], is_root=is_root)
            if speaks and is_embedded_front(models.used[model]):
                warn_of_tools_without_examples(self._agent(key), self.uses[key])
        speakers = {
            key: build_speaker(self._agent(key), self.uses[key], self._transfers[key])
            for key in self._speaking
        }
        return Catalog(agents, models.used, timezone=self._home.settings.timezone), speakers

    def exports(self) -> dict[str, tuple[Tool, ...]]:
        exported = (each for each in providers(self._home) if each.exported)
        return {
            each.reference: tuple(self.directory.toolset(each).tools.values()) for each in exported
        }

    def _agent(self, key: str) -> AgentSource:
        service, _, name = key.partition("/")
        return self.directory.sources[service].agents[name]

    def _helpers(self, key: str) -> dict[str, str]:
        """The agents that answer this one's tools, each with such a tool's name."""
        if key not in self.uses:
            agent = self._agent(key)
            agent.service.require(agent.node.file)
            self.uses[key] = resolve_uses(agent, self.directory, speaks=key in self._speaking)
        return {
            tool.target.agent: tool.name
            for tool in self.uses[key].tools.values()
            if isinstance(tool.target, AgentTarget)
        }

    def _build(self, agent: AgentSource, model: str, settings: ModelSettings) -> Agent:
        uses, file = self.uses[agent.key], agent.file
        return Agent(
            service=agent.service.name,
            name=agent.name,
            description=file.description.strip(),
            instructions=parse_instructions(agent, uses),
            model=model,
            tools=fitted_to(agent, uses.tools, uses.manners, settings),
            mcp=tuple(uses.mcp),
            policy=Policy(**file.policy.given(*PolicyEntry.model_fields)),
            language=file.language or agent.service.settings.language,
        )

    def _check_exports(self) -> None:
        source = self._home
        for name in source.settings.export:
            if name not in source.settings.toolsets and not source.declares("toolsets", name):
                advice = suggestion(name, source.settings.toolsets, "Declare it under `toolsets`.")
                where = source.node.at("export", name)
                self._faults.add(where, f"Unknown toolset {quoted(name)}.", advice)

    def _check_cycles(self, keys: Iterable[str]) -> None:
        graph = {key: self._helpers(key) for key in keys}
        finished: set[str] = set()

        def visit(path: list[str]) -> None:
            for helper, tool in graph[path[-1]].items():
                if helper in path:
                    self._report_cycle(path[path.index(helper) :], tool)
                elif helper not in finished:
                    visit([*path, helper])
            finished.add(path[-1])

        for key in (*self._speaking, *graph):
            if key not in finished:
                visit([key])

    def _report_cycle(self, cycle: list[str], tool: str) -> None:
        names = [key.removeprefix(f"{self._home.name}/") for key in cycle]
        if len(names) == 1:
            problem = f"The agent {quoted(names[0])} uses itself as a tool, which is a cycle."
        else:
            problem = f"These agents use each other in a cycle: {' -> '.join([*names, names[0]])}."
        self._faults.add(self.uses[cycle[-1]].places[tool], problem, "Remove this use.")

    def _warn_of_idle_parts(self, working: set[str]) -> None:
        for agent in self._home.agents.values():
            used = agent.key in working or agent.key in self._speaking
            if used and not agent.node.value and not agent.node.dropped:
                self._faults.add(agent.node, "The file is empty.", "Give the agent `instructions`.")
            if agent.key in self._speaking:
                continue
            if not used and not agent.file.export:
                self._faults.warn(agent.node, f"Nothing uses the agent {quoted(agent.name)}.")
                continue
            idle = [agent.node.child(key) for key in _SPEAKERS_KEYS]
            for entry in agent.node.at("use").children() if agent.file.use else ():
                idle += [entry.child(key) for key in _SPEAKERS_USE_KEYS]
            for node in filter(None, idle):
                reason = f"{quoted(agent.name)} never speaks to the caller"
                self._faults.warn(node, f"{node.label} has no effect: {reason}.")


def with_helpers(catalog: Catalog, key: str) -> list[str]:
    """The keys of an agent and of all those that work for it."""

    def helpers(key: str) -> list[str]:
        targets = (tool.target for tool in catalog.agents[key].tools.values())
        return [target.agent for target in targets if isinstance(target, AgentTarget)]

    return reachable([key], helpers)


def reachable(starts: Iterable[str], following: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(starts)
    for key in found:
        found += [each for each in following(key) if each not in found]
    return found
