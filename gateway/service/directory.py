"""Finds the toolset that a name means, in this service or in a sibling folder."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gateway.service.faults import Faults, ServiceError, listed, quoted, suggestion
from gateway.service.node import Node
from gateway.service.source import AgentSource, Needs, Source, service_file
from gateway.service.toolset_schema import ToolsetEntry
from gateway.service.toolsets import Toolset, build_toolset


@dataclass(frozen=True, slots=True)
class Provider:
    """A toolset's declaration: a service's, or the export of one of its agents."""

    source: Source
    agent: AgentSource | None
    name: str
    entry: ToolsetEntry
    node: Node

    @property
    def reference(self) -> str:
        return f"{self.agent.key if self.agent else self.source.name}/{self.name}"

    @property
    def exported(self) -> bool:
        return self.agent is not None or self.name in self.source.settings.export


class Directory:
    def __init__(self, home: Source, environ: Mapping[str, str]) -> None:
        self._home = home
        self._environ = environ
        self._faults = home.faults
        self._toolsets: dict[str, Toolset] = {}
        self.sources = {home.name: home}

    def toolset(self, provider: Provider) -> Toolset:
        if provider.reference not in self._toolsets:
            exporter = provider.agent.key if provider.agent else None
            self._toolsets[provider.reference] = build_toolset(
                provider.source, provider.name, provider.entry, provider.node, exporter
            )
        return self._toolsets[provider.reference]

    def find(self, written: str, user: Source, where: Node) -> Provider | None:
        parts = written.split("/")
        if where.unset:
            return None
        if len(parts) == 1:
            return self._find_bare(written, user, where)
        if len(parts) > 3 or not all(part.strip(".") for part in parts):
            advice = "Write NAME, SERVICE/TOOLSET or SERVICE/AGENT/TOOLSET."
            self._faults.add(where, f"{quoted(written)} does not name a toolset.", advice)
            return None
        if source := self._source(parts[0]):
            return self._find_in(source, written, user, where)
        advice = suggestion(parts[0], (self._home.name, *self._siblings()))
        problem = f"Unknown service {quoted(parts[0])}: other services are sibling folders."
        own = [each.reference for each in providers(user) if each.reference.endswith(written)]
        self._faults.add(where, problem, suggestion(written, own) or advice)
        return None

    def _find_in(self, source: Source, written: str, user: Source, where: Node) -> Provider | None:
        usable = {
            each.reference: each for each in providers(source) if each.exported or source is user
        }
        name = written.partition("/")[2]
        if written in usable:
            return usable[written]
        if name in source.settings.toolsets:
            advice = f"Add it to `export` in {source.node.file}."
            self._faults.add(where, f"{quoted(written)} is not exported.", advice)
        elif not _may_hide(source, name.rpartition("/")[2]):
            advice = suggestion(written, usable, f"{quoted(source.name)} exports nothing.")
            self._faults.add(where, f"Unknown toolset {quoted(written)}.", advice)
        return None

    def _find_bare(self, name: str, user: Source, where: Node) -> Provider | None:
        own = providers(user)
        found = [each for each in own if each.name == name]
        if len(found) == 1:
            return found[0]
        if not found and _may_hide(user, name):
            return None
        candidates = [each.reference for each in found] or self._exported_as(name, user)
        if len(candidates) == 1:
            return self.find(candidates[0], user, where)
        if candidates:
            advice = f"Write one of {listed(candidates)}."
            self._faults.add(where, f"The toolset name {quoted(name)} is ambiguous.", advice)
        else:
            advice = suggestion(name, (each.name for each in own), "Declare it under `toolsets`.")
            self._faults.add(where, f"Unknown toolset {quoted(name)}.", advice)
        return None

    def _exported_as(self, name: str, user: Source) -> list[str]:
        others = (each for each in self._all_exports if each.source.name != user.name)
        return [each.reference for each in others if each.name == name]

    @cached_property
    def _all_exports(self) -> list[Provider]:
        """Siblings are only read for this. Their faults are theirs, and no code of theirs runs."""
        found = []
        for sibling in self._siblings() | {self._home.name}:
            with suppress(ServiceError):
                found += providers(self.sources.get(sibling) or self._read(sibling, Faults()))
        return [each for each in found if each.exported]

    def _source(self, name: str) -> Source | None:
        if name not in self.sources and name in self._siblings():
            self.sources[name] = self._read(name, self._faults)
        return self.sources.get(name)

    def _read(self, name: str, faults: Faults) -> Source:
        needs = Needs.NOTHING if self._home.needs is Needs.NOTHING else Needs.TEXT
        return Source(
            self._parent / name, needs, self._environ, (self._home.folder, Path()), faults
        )

    @property
    def _parent(self) -> Path:
        folder = self._home.folder
        return folder.parent if folder.name == self._home.path.name else self._home.path.parent

    def _siblings(self) -> set[str]:
        try:
            return {folder.name for folder in self._parent.iterdir() if service_file(folder)}
        except OSError:
            return set()


def providers(source: Source) -> list[Provider]:
    found = [
        Provider(source, None, name, entry, source.node.at("toolsets", name))
        for name, entry in source.settings.toolsets.items()
    ]
    for agent in source.agents.values():
        found += [
            Provider(source, agent, name, entry, agent.node.at("export", name))
            for name, entry in agent.file.export.items()
        ]
    return found


def _may_hide(source: Source, name: str) -> bool:
    """Whether a fault that is already reported may be why the toolset is not found."""
    exports = [agent.node.at("export") for agent in source.agents.values()]
    return (
        source.declares("toolsets", name)
        or len(source.agents) < len(source.agent_files)
        or any(node.dropped & {name, "export"} for node in exports)
    )
