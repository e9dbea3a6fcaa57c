"""Tool calls that have not gone through yet, and what has changed from one to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from subagents.runs.fingerprint import same

MAX_ATTEMPTS = 16


@dataclass(frozen=True, slots=True)
class Attempt:
    tool: str
    arguments: dict[str, Any]
    replies: int = 0
    """How many replies the run had had when these values were first given."""
    changed: tuple[str, ...] = ()
    """The arguments whose change the caller has not yet been told of."""
    read_back: bool = False
    """The caller has heard this call, or one that it replaces."""
    failed: bool = False
    """The tool itself refused it."""


class Attempts:
    def __init__(self) -> None:
        self.open: tuple[Attempt, ...] = ()

    def begin(self, tool: str, arguments: Mapping[str, Any], replies: int) -> None:
        """Calls with no word from the caller between them stand side by side, as two requests."""
        attempt = Attempt(tool, dict(arguments), replies)
        earlier = closest([each for each in self.open if each.tool == tool], arguments)
        if earlier and (earlier.replies < replies or earlier.changed):
            had = earlier.arguments
            compared = {**had, **arguments} if earlier.read_back else had
            new = [name for name in compared if not same(had.get(name), arguments.get(name))]
            attempt = replace(
                attempt,
                replies=replies if new else earlier.replies,
                changed=tuple(dict.fromkeys((*earlier.changed, *new))),
                read_back=earlier.read_back,
            )
        else:
            earlier = None
        self.open = (*(each for each in self.open if each is not earlier), attempt)[-MAX_ATTEMPTS:]

    def latest(self, tool: str) -> Attempt:
        return next((each for each in reversed(self.open) if each.tool == tool), Attempt(tool, {}))

    def amend(self, tool: str, **facts: Any) -> None:
        latest = self.latest(tool)
        self.open = tuple(replace(each, **facts) if each is latest else each for each in self.open)

    def close(self, tool: str) -> None:
        self.open = tuple(each for each in self.open if each.tool != tool)


def closest(attempts: Sequence[Attempt], arguments: Mapping[str, Any]) -> Attempt | None:
    """The latest of those that have most in common with the arguments."""

    def shared(attempt: Attempt) -> int:
        return sum(same(value, attempt.arguments.get(name)) for name, value in arguments.items())

    return max(reversed(attempts), key=shared, default=None)
