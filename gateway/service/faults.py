"""What is wrong with a service's files, and where."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gateway.errors import GatewayError

MOST_FAULTS_SHOWN = 100
_MOST_NAMES_LISTED = 12
_LONGEST_QUOTE = 80
_SHORTEST_SECRET = 4


class Located(Protocol):
    @property
    def file(self) -> Path: ...

    @property
    def line(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Place:
    file: Path
    line: int = 1


@dataclass(frozen=True, slots=True, order=True)
class Fault:
    file: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class ServiceError(GatewayError):
    """Every fault that was found, one a line."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = tuple(faults)
        lines = [str(fault) for fault in faults[:MOST_FAULTS_SHOWN]]
        if len(faults) > MOST_FAULTS_SHOWN:
            lines.append(f"There are {len(faults) - MOST_FAULTS_SHOWN} more faults.")
        super().__init__("\n".join(lines))


class Faults:
    """Gathers faults, so that all are reported at once, and keeps secrets out of them."""

    def __init__(self) -> None:
        self._faults: list[Fault] = []
        self._warnings: list[Fault] = []
        self.secrets: dict[str, str] = {}
        """The values that were read from the environment, each with its variable's name."""
        self.variables: set[str] = set()
        """The variables that were read without a default."""
        self._unset: set[str] = set()

    def __len__(self) -> int:
        return len(self._faults)

    def add(self, where: Located, *sentences: str) -> None:
        self._faults.append(Fault(where.file, where.line, " ".join(filter(None, sentences))))

    def add_unset(self, where: Located, name: str) -> None:
        """Only a variable's first use is reported."""
        if name not in self._unset:
            self._unset.add(name)
            self.add(
                where,
                f"The variable {name} is not set (or is empty):",
                f"set it in the environment or in .env, or write ${{{name}:-default}}.",
            )

    def warn(self, where: Located, message: str) -> None:
        self._warnings.append(Fault(where.file, where.line, f"Warning: {message}"))

    def warnings(self) -> tuple[Fault, ...]:
        return self._presentable(self._warnings)

    def raise_any(self) -> None:
        if self._faults:
            raise ServiceError(self._presentable(self._faults))

    def _presentable(self, faults: list[Fault]) -> tuple[Fault, ...]:
        return tuple(
            Fault(fault.file, fault.line, printable(redact(fault.message, self.secrets)))
            for fault in sorted(set(faults))
        )


def redact(text: str, secrets: Mapping[str, str]) -> str:
    """The text with each value from the environment turned back into its `${NAME}`."""
    values = [value for value in secrets if len(value) >= _SHORTEST_SECRET and value in text]
    if not values:
        return text
    pattern = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    return re.sub(pattern, lambda found: f"${{{secrets[found[0]]}}}", text)


def quoted(name: object) -> str:
    text = str(name)
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else "with that long name"


def listed(names: Iterable[str]) -> str:
    ordered = sorted(set(names))
    more = ", and more" if len(ordered) > _MOST_NAMES_LISTED else ""
    return ", ".join(map(quoted, ordered[:_MOST_NAMES_LISTED])) + more


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {each.casefold(): each for each in known}
    close = difflib.get_close_matches(name[:_LONGEST_QUOTE].casefold(), by_folded, 1, cutoff)
    return by_folded[close[0]] if close else None


def suggestion(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """The nearest known name, or else all of them, or else `otherwise`."""
    names = list(known)
    if close := nearest(name, names):
        return f"Did you mean {quoted(close)}?"
    return f"Choose from {listed(names)}." if names else otherwise


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
