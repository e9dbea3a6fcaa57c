"""`${VAR}` and `${VAR:-default}`, from the environment and `.env` files."""

import io
import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from pathlib import Path

from dotenv.parser import parse_stream

from gateway.service.faults import Faults, Place
from gateway.service.node import Node
from gateway.service.text import read_text

_REFERENCE = re.compile(
    r"(?P<escaped>\$\$\{)"
    r"|\$\{(?P<name>[A-Za-z_]\w*)(?::-(?P<default>(?:[^{}]|\{[^{}]*\})*))?\}"
    r"|\$\{(?!\{)"
)


class Environment:
    """The process's variables come first. A `.env` file is never copied into them."""

    def __init__(self, process: Mapping[str, str], folders: Sequence[Path], faults: Faults) -> None:
        self._faults = faults
        self._values = ChainMap(dict(process))
        for file in (folder / ".env" for folder in folders):
            if file.is_file():
                self._read(file)

    def fill(self, root: Node) -> list[tuple[Node, str]]:
        """Expand every scalar, and return each that needs an unset variable with its name."""
        unset: list[tuple[Node, str]] = []
        for node in root.walk():
            if "${" not in node.text:
                continue
            missing: list[str] = []
            node.value = self.expand(node.text, missing)
            node.bare = node.bare and bool(node.value)
            node.unset = bool(missing)
            unset += [(node, name) for name in missing if name]
            if "" in missing:
                self._faults.add(
                    node,
                    f"{node.label} has a `${{` that is not a variable.",
                    "Write ${NAME} or ${NAME:-default}, or $${ for the characters themselves.",
                )
        return unset

    def expand(self, text: str, missing: list[str]) -> str:
        """An empty variable counts as unset. A value is never expanded again."""

        def value_of(found: re.Match[str]) -> str:
            if found["escaped"]:
                return "${"
            name = found["name"] or ""
            if name and found["default"] is None:
                self._faults.variables.add(name)
            if value := self._values.get(name, "").strip():
                self._faults.secrets[value] = name
                return value
            if found["default"] is not None:
                return self.expand(found["default"], missing)
            missing.append(name)
            return found[0]

        return _REFERENCE.sub(value_of, text)

    def _read(self, file: Path) -> None:
        values: dict[str, str] = {}
        self._values.maps.append(values)
        for binding in parse_stream(io.StringIO(read_text(file, self._faults) or "")):
            if binding.error:
                written = binding.original.string
                blank_lines = written[: len(written) - len(written.lstrip())].count("\n")
                place = Place(file, binding.original.line + blank_lines)
                self._faults.warn(place, "This line is not NAME=value, and is ignored.")
            elif binding.key and binding.value is not None:
                values[binding.key] = binding.value
