"""A tool's own copy of the call's variables, and what it changed there."""

import copy
from contextlib import suppress
from typing import Any

from holdless.plain import plain

_COMPARED_CHARACTERS = 1_000_000


class ToolVariables:
    """`on_call_start` may have given any object, even one that cannot be copied or compared."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self._before = variables
        self._given = {name: _copied(value) for name, value in variables.items()}
        self.own = dict(self._given)

    def changes(self, after: dict[str, Any]) -> dict[str, Any]:
        """One that was removed is None."""
        changed = {name: value for name, value in after.items() if self._differs(name, value)}
        return changed | dict.fromkeys(name for name in self._before if name not in after)

    def _differs(self, name: str, value: Any) -> bool:
        before = self._before.get(name)
        with suppress(Exception):
            if value is before or value == before:
                return False
        if value is not self._given.get(name):
            return True
        # NaN, or an object with no `__eq__`, is unequal to its own copy.
        return bool(plain(value, _COMPARED_CHARACTERS) != plain(before, _COMPARED_CHARACTERS))


def _copied(value: Any) -> Any:
    try:
        return copy.deepcopy(value)
    except Exception:
        return value
