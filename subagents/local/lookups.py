"""Arguments that a tool knows better than the caller does, such as an order's id."""

from typing import Any

from subagents.chat.types import ToolSchema
from subagents.grounding.records import singled_out, values_in
from subagents.local.chooser import Chooser
from subagents.local.drafts import Draft
from subagents.local.parameters import Parameter, parameters_of
from subagents.runs.wording import spaced

_KEYS = ("id", "number", "reference", "code")


class Lookups:
    def __init__(self, chooser: Chooser) -> None:
        self._chooser = chooser
        self._results: dict[str, Any] = {}

    def note(self, tool: str, data: Any) -> None:
        self._results[tool] = data

    async def source_for(self, draft: Draft) -> ToolSchema | None:
        """An untried look-up that lists the things that the draft needs a key of."""
        wanted = draft.missing
        thing, _, key = spaced(wanted.name if wanted else "").rpartition(" ")
        if not thing or key not in _KEYS:
            return None
        unfit = [
            tool.name
            for tool in self._chooser.tools
            if not tool.read_only or any(each.required for each in parameters_of(tool))
        ]
        return await self._chooser.provider_of(thing, besides={*unfit, *self._results})

    def fill(self, draft: Draft, text: str) -> bool:
        """Give the draft the missing value if the caller's words single out its record.

        A lone record needs no words for a look-up, but is never written to on a guess.
        """
        wanted = draft.missing
        if wanted is None:
            return False
        values = self._values(wanted)
        lone = len(values) == 1 and draft.tool.read_only
        value = (
            next(iter(values))
            if lone
            else singled_out(values, text.lower(), self._chooser.language)
        )
        return value is not None and draft.update({wanted.name: value})

    def _values(self, parameter: Parameter) -> dict[Any, list[str]]:
        keys = [parameter.name, *(key for key in _KEYS if spaced(parameter.name).endswith(key))]
        values = values_in(list(self._results.values()), keys)
        return {value: names for value, names in values.items() if parameter.accepts(value)}
