"""One service's folder, read and validated, with its references not yet followed."""

import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from gateway.service.agent_schema import AgentFile
from gateway.service.code import Code
from gateway.service.document import read_nodes, yaml_files
from gateway.service.environment import Environment
from gateway.service.faults import Faults, Place, quoted
from gateway.service.node import Key, Node
from gateway.service.providers import check_providers, expand_short_forms
from gateway.service.schema import ServiceFile
from gateway.service.validation import validate

MAX_AGENTS = 200

Settings = TypeVar("Settings", bound=BaseModel)

_SERVER_SECTIONS = ("transports", "access", "records", "limits", "transfers", "outbound")


class Needs(Enum):
    """What the service is loaded for. Each value is the sections whose variables may be unset."""

    SERVE = ()
    CALL = _SERVER_SECTIONS
    TEXT = (*_SERVER_SECTIONS, "speech")
    SCRIPTS = (*_SERVER_SECTIONS, "speech", "runs")
    SPOKEN_SCRIPTS = (*_SERVER_SECTIONS, "runs")
    NOTHING = None


@dataclass(frozen=True, slots=True, eq=False)
class AgentSource:
    service: "Source"
    name: str
    file: AgentFile
    node: Node

    @property
    def key(self) -> str:
        return f"{self.service.name}/{self.name}"


class Source:
    def __init__(
        self,
        folder: Path,
        needs: Needs,
        environ: Mapping[str, str],
        env_folders: Sequence[Path],
        faults: Faults,
    ) -> None:
        self.folder = folder
        self.path = Path(os.path.abspath(folder))  # noqa: PTH100
        self.name = unicodedata.normalize("NFC", self.path.name)
        self.needs = needs
        self.faults = faults
        self.environment = Environment(environ, (folder, *env_folders), faults)
        self.code = Code(folder, faults)
        self._unset: list[tuple[Node, str]] = []
        self.node = Node(service_file(folder, faults) or folder, 1, {})
        settings = self._read_settings()
        self.readable = settings is not None
        self.settings = settings or ServiceFile()
        self.agent_files = self._agent_files()
        read = (self._read_agent(name, file) for name, file in self.agent_files.items())
        self.agents = {agent.name: agent for agent in read if agent}

    def require(self, file: Path, *keys: Key) -> None:
        """Report the unset variables under `keys`, which is about to be used."""
        for node, name in self._unset:
            wanted = self.needs is not Needs.NOTHING or node.keys == ("root",)
            if wanted and node.file == file and node.keys[: len(keys)] == keys:
                self.faults.add_unset(node, name)

    def require_settings(self) -> None:
        for key in dict.fromkeys(
            node.keys[:1] for node, _ in self._unset if node.file == self.node.file
        ):
            if set(key).isdisjoint(self.needs.value or ()):
                self.require(self.node.file, *key)

    def declares(self, section: str, name: str) -> bool:
        """Whether a name may have been in `section` of `service.yaml`, before a fault hid it."""
        hidden = not self.readable or section in self.node.dropped
        return hidden or bool((node := self.node.child(section)) and name in node.dropped)

    def _read_settings(self) -> ServiceFile | None:
        root = read_nodes(self.node.file, self.faults)
        if root is None:
            return None
        self.node = root
        self._unset += self.environment.fill(root)
        self._drop_unset_entries(root)
        expand_short_forms(root, self.faults)
        if validate(root, ServiceFile, self.faults) is None:
            return None
        check_providers(root, self.path, self.faults)
        return _with_absolute_paths(ServiceFile.model_validate(root.data()), self.path)

    def _drop_unset_entries(self, root: Node) -> None:
        """A way in whose credential is unset must not open with `${NAME}` as that credential."""
        if self.needs is Needs.SERVE:
            return
        unused = [*_SERVER_SECTIONS, *{"runs"}.intersection(self.needs.value or ())]
        for section in filter(None, map(root.child, unused)):
            for entry in section.children():
                if any(node.unset for node in entry.walk()):
                    section.drop(entry)

    def _agent_files(self) -> dict[str, Path]:
        files = yaml_files(self.folder / "agents", self.faults)
        if len(files) > MAX_AGENTS:
            place = Place(self.folder / "agents")
            self.faults.add(place, f"A service may have at most {MAX_AGENTS} agents.")
            self.faults.raise_any()
        return files

    def _read_agent(self, name: str, file: Path) -> AgentSource | None:
        root = read_nodes(file, self.faults)
        if root is None:
            return None
        self._unset += self.environment.fill(root)
        agent = validate(root, AgentFile, self.faults)
        if agent and agent.name not in (None, name):
            self.faults.add(
                root.at("name"),
                f"An agent takes its name from its file, so this one is {quoted(name)}.",
                "Rename the file, or remove `name`.",
            )
        return AgentSource(self, name, agent, root) if agent else None


def service_file(folder: Path, faults: Faults | None = None) -> Path | None:
    found = [
        file
        for name in ("service.yaml", "service.yml", "service.YAML", "service.YML")
        if os.path.isfile(file := folder / name)  # noqa: PTH113
    ]
    others = [file for file in found if not file.samefile(found[0])]
    if others and faults is not None:
        faults.add(Place(others[0]), f"There is also {found[0].name}.", "Remove one of the two.")
    return found[0] if found else None


def _with_absolute_paths(settings: Settings, folder: Path) -> Settings:
    changes: dict[str, object] = {}
    for name, value in settings:
        if isinstance(value, Path):
            changes[name] = folder / os.path.expanduser(value)  # noqa: PTH111
        elif isinstance(value, BaseModel) and name in settings.model_fields_set:
            changes[name] = _with_absolute_paths(value, folder)
    return settings.model_copy(update=changes)
