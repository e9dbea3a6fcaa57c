"""What some words gave for a tool's arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from holdless.language.cues import cues_for
from holdless.language.details import Doubt
from subagents.local.parameters import NUMERIC, Parameter, are_rivals
from subagents.local.sightings import Scan

# Parameters are named in English whatever the line speaks.
_OTHER_PEOPLE = {"recipient", "child", "new"}
_USUALLY_THE_CALLER = {"passenger", "driver", "traveller", "traveler", "student"}


@dataclass(slots=True)
class Found:
    values: dict[str, Any] = field(default_factory=dict)
    doubts: dict[str, Doubt] = field(default_factory=dict)
    wrong: list[str] = field(default_factory=list)
    """The arguments that are to be changed, though nobody has said to what."""

    def __bool__(self) -> bool:
        return bool(self.values or self.doubts or self.wrong)

    def put(self, parameter: Parameter, value: Any, doubt: Doubt | None = None) -> None:
        if doubt:
            self.doubts[parameter.name] = doubt
        elif value is not None:
            listed = parameter.many and not isinstance(value, list)
            self.values[parameter.name] = [value] if listed else value

    def put_seen(self, parameter: Parameter, scan: Scan, besides: Any = None) -> None:
        """Its one value in the text, if it has just one that is not `besides`."""
        seen = scan.seen(parameter)
        if parameter.many:
            self.put(parameter, [parameter.fitted(each.mention.value) for each in seen] or None)
            return
        seen = [each for each in seen if parameter.fitted(each.mention.value) != besides] or seen
        if len(seen) != 1:
            return
        mention, marked = seen[0].mention, seen[0].marked
        rivals = [other for other in scan.parameters if are_rivals(parameter, other)]
        contested = any(each.mention == mention for other in rivals for each in scan.seen(other))
        if parameter.kind != "name":
            if not (parameter.kind in NUMERIC and contested):
                self.put(parameter, parameter.fitted(mention.value), mention.doubt)
        elif marked or is_the_callers(parameter, scan.parameters, scan.text, scan.setting.language):
            name = name_for(parameter, scan.parameters, mention.value)
            if name is None and parameter.name_part == "last":
                cues, end = cues_for(scan.setting.language), scan.text.rfind(mention.value)
                name = mention.value if cues.surname.search(cues.words(scan.text[:end])) else None
            self.put(parameter, name)


def is_the_callers(
    parameter: Parameter, parameters: Sequence[Parameter], text: str, language: str
) -> bool:
    """Whether it takes the caller's own detail, in a request with these words."""
    cues = cues_for(language)
    may_be_another = parameter.is_personal(parameters) or parameter.words & _USUALLY_THE_CALLER
    if may_be_another and cues.somebody_else.search(cues.words(text)):
        return False
    return parameter.words.isdisjoint(_OTHER_PEOPLE)


def name_for(parameter: Parameter, parameters: Sequence[Parameter], name: str) -> str | None:
    """A first name alone will not do where a person has to be told from others."""
    whole = "full" in f"{parameter.name} {parameter.description}".lower()
    if " " not in name and not parameter.name_part and (whole or parameter.is_personal(parameters)):
        return None
    return parameter.part_of(name) or None
