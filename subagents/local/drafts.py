"""A tool call in the making."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from holdless.language.cues import Cues
from holdless.language.details import Doubt
from holdless.language.text import related
from subagents.chat.types import ToolSchema
from subagents.local.filler import Filler
from subagents.local.found import Found
from subagents.local.parameters import Parameter, are_rivals, parameters_of

_ALIKE = ("date", "time", "birth_date", "choice", "number")
"""Two tools that each take one of these mean the same by it, whatever they call it."""


@dataclass(slots=True, eq=False)
class Draft:
    tool: ToolSchema
    arguments: dict[str, Any] = field(default_factory=dict)
    heard: list[str] = field(default_factory=list)
    """The caller's words about it, which may pick a record that is looked up later."""
    doubts: dict[str, Doubt] = field(default_factory=dict)
    aside: bool = False
    """It serves the draft after it, as a verification or a look-up does."""
    silent: bool = False
    """Its result is not for the caller."""
    reopened: str = ""
    """The argument that is asked for next, because the tool or the caller found it wrong."""
    refused: dict[str, str] = field(default_factory=dict)
    """What each reopened argument was, of which a part may be right."""
    misses: int = 0
    read_again: bool = False

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return parameters_of(self.tool)

    @property
    def missing(self) -> Parameter | None:
        """The next to ask for. The times that are free depend on the day, so that comes first."""
        wanted = [
            each
            for each in self.parameters
            if each.name not in self.arguments
            if each.required or each.name in (self.reopened, *self.doubts)
        ]
        urgent = [each for each in wanted if each.name in (self.reopened, *self.doubts)]
        first = next(iter(urgent or wanted), None)
        days = (each for each in wanted if each.kind == "date")
        return next(days, first) if first and first.kind == "time" else first

    def take(self, found: Found) -> bool:
        """Whether anything changed."""
        own = {each.name for each in self.parameters}
        before = dict(self.arguments), dict(self.doubts)
        for name in own.intersection([*found.wrong, *found.doubts]):
            if name in self.arguments:
                self.refused[name] = str(self.arguments.pop(name))
        self.doubts |= {name: doubt for name, doubt in found.doubts.items() if name in own}
        self.reopened = next((name for name in found.wrong if name in own), self.reopened)
        self.update({name: value for name, value in found.values.items() if name in own})
        return (self.arguments, self.doubts) != before

    def update(self, values: Mapping[str, Any]) -> bool:
        """Whether anything changed. A value that moves to another parameter leaves its old one."""
        before = dict(self.arguments)
        for one, other in self._rivals():
            moved = one.name in values and values[one.name] == before.get(other.name)
            if moved and one.kind == "choice" and other.name not in values:
                self.arguments.pop(other.name)
                if one.name in before and other.accepts(before[one.name]):
                    self.arguments[other.name] = before[one.name]
        self.arguments |= values
        self.doubts = {name: each for name, each in self.doubts.items() if name not in values}
        return self.arguments != before

    def has(self, parameter: Parameter) -> bool:
        return parameter.name in (*self.arguments, *self.doubts)

    def reopen(self, names: Sequence[str]) -> None:
        self.take(Found(wrong=list(names)))

    def adopt(
        self,
        arguments: Mapping[str, Any],
        tool: ToolSchema | None = None,
        kinds: Sequence[str] | None = None,
    ) -> None:
        """Fill what is empty from another call's arguments: by name or, given `tool`, by kind."""
        own = {each.name for each in self.parameters}
        theirs = [
            p for p in (parameters_of(tool) if tool else ()) if p.name in arguments.keys() - own
        ]
        for parameter in self.parameters:
            if self.has(parameter) or (kinds is not None and parameter.kind not in kinds):
                continue
            akin = [each for each in theirs if each.kind == parameter.kind and each.kind in _ALIKE]
            peers = [p for p in self.parameters if p.kind == parameter.kind and p.role != "origin"]
            by_kind = arguments[akin[0].name] if len(akin) == 1 and peers == [parameter] else None
            value = arguments.get(parameter.name, by_kind)
            value = value if parameter.many and isinstance(value, list) else parameter.fitted(value)
            if value is not None and parameter.kind != "text":
                self.arguments[parameter.name] = value

    def reversed_by(self, text: str, cues: Cues) -> dict[str, Any]:
        """The arguments after "the other way round"."""
        pairs = self._rivals()
        if len(pairs) != 2 or not cues.reversal.search(cues.words(text)):
            return {}
        return {a.name: self.arguments[b.name] for a, b in pairs if b.name in self.arguments}

    def blamed_by(self, error: str, filler: Filler) -> list[str]:
        """The arguments that a tool's error is about: by its question, its words, or its values."""
        subject, given = (
            filler.cues.language.subject,
            [p for p in self.parameters if p.name in self.arguments],
        )
        if own := [p.name for p in given if p.own_question and error.endswith(p.own_question)]:
            return own[:1]
        question = error.replace("!", ".").rpartition(". ")[2]
        for words in (question, error):
            said = subject(words)
            named = [p for p in given if related(subject(p.also_called or p.title), said)]
            # "That date of birth" is not about the day.
            named = [p for p in named if p.kind != "date" or not related(subject("birth"), said)]
            if named:
                return [each.name for each in named]
        scan = filler.scan(self.tool, error)
        shown = [p for p in given if scan.seen(p) or str(self.arguments[p.name]) in error]
        timed = [p for p in shown if p.kind == "time"]
        return [each.name for each in timed or shown]

    def _rivals(self) -> list[tuple[Parameter, Parameter]]:
        parameters = self.parameters
        return [
            (one, other) for one in parameters for other in parameters if are_rivals(one, other)
        ]
