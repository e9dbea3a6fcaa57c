"""A tool call in the making, and how a request is read into some."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from holdless.language.clauses import split_clauses
from holdless.language.cues import Cues, cues_for
from subagents.chat.types import Brief, ToolSchema
from subagents.local.chooser import Chooser
from subagents.local.filler import Filler, are_rivals
from subagents.local.parameters import Parameter, parameters_of
from subagents.local.steps import json_object
from subagents.runs.wording import spaced, wording_for

MAX_HEARD = 400
"""How many characters of a turn the model reads, from its end."""

_MAX_PARTS = 3


@dataclass(slots=True, eq=False)
class Draft:
    tool: ToolSchema
    arguments: dict[str, Any] = field(default_factory=dict)
    aside: bool = False
    """It serves the draft after it, as a verification or a look-up does."""
    silent: bool = False
    """Its result is not for the caller."""
    misses: int = 0
    read_again: bool = False

    @property
    def missing(self) -> Parameter | None:
        wanted = (each for each in parameters_of(self.tool) if each.required)
        return next((each for each in wanted if each.name not in self.arguments), None)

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
        return self.arguments != before

    def reversed_by(self, text: str, cues: Cues) -> dict[str, Any]:
        """The arguments after "the other way round"."""
        pairs = self._rivals()
        if len(pairs) != 2 or not cues.reversal.search(cues.words(text)):
            return {}
        return {a.name: self.arguments[b.name] for a, b in pairs if b.name in self.arguments}

    def carried_to(self, tool: ToolSchema) -> "Draft":
        kept = [each for each in parameters_of(tool) if each.name in self.arguments]
        values = {each.name: self.arguments[each.name] for each in kept}
        return Draft(tool, {p.name: values[p.name] for p in kept if p.accepts(values[p.name])})

    def _rivals(self) -> list[tuple[Parameter, Parameter]]:
        parameters = parameters_of(self.tool)
        return [
            (one, other) for one in parameters for other in parameters if are_rivals(one, other)
        ]


async def read_request(brief: Brief, chooser: Chooser, filler: Filler) -> list[Draft]:
    """One draft for each thing that is asked, less those that no tool can do."""
    words, brace, rest = brief.request.partition("{")
    if given := json_object(brace + rest):
        return [await _typed(words, given, chooser)]
    drafts: list[Draft] = []
    earlier = [text for _, text in brief.conversation if brief.request not in text][-2:]
    cues = cues_for(brief.language)
    for part in _parts(brief.request[-MAX_HEARD:], chooser.tools, cues):
        choice = await chooser.choose(part)
        if choice.plausible and (several := one_for_each(choice.tool, part, filler)):
            drafts += several
        elif choice.plausible:
            draft = Draft(choice.tool, await filler.fill(choice.tool, part))
            if cues.pronoun.search(cues.words(part)):
                _refer_back(draft, earlier, filler)
            if not (drafts and _repeats(draft, drafts[-1])):
                drafts.append(draft)
            else:
                drafts[-1].update(draft.arguments)
        earlier.append(part)
    for draft in drafts:
        _keep_grounded(draft, brief, filler)
    return drafts


def one_for_each(tool: ToolSchema, text: str, filler: Filler) -> list[Draft]:
    """For "debit and credit" or "both", if the tool needs just that one choice."""
    required = [each for each in parameters_of(tool) if each.required]
    if len(required) != 1 or (only := required[0]).kind != "choice" or only.many:
        return []
    values = filler.named_in(only, text)
    cues = cues_for(filler.language)
    both = cues.both.search(cues.words(text))
    if not values and len(only.options) == 2 and both:
        values = only.options
    together = len(values) > 1 and (both or wording_for(filler.language).and_ in text.split())
    return [Draft(tool, {only.name: value}) for value in values] if together else []


async def _typed(words: str, given: dict[str, Any], chooser: Chooser) -> Draft:
    """Another agent has already put the arguments in order."""
    only = len(chooser.tools) == 1
    tool = chooser.tools[0] if only else (await chooser.choose(words[:MAX_HEARD])).tool
    names = tool.parameters.get("properties", {})
    return Draft(tool, {name: value for name, value in given.items() if name in names})


def _parts(request: str, tools: Sequence[ToolSchema], cues: Cues) -> list[str]:
    """Split where a second request is joined to a first, but not a request to its reason."""
    verbs = {cues.words(spaced(tool.name)).partition(" ")[0] for tool in tools}

    def asks(words: list[str]) -> bool:
        return any(word in verbs or cues.asking.fullmatch(word) for word in words)

    parts, joined = [""], False
    for clause in split_clauses(request, cues):
        joined |= cues.words(clause.text).partition(" ")[0] in cues.joint
        starts = joined and asks(cues.politeness.sub("", clause.words).split()[:1])
        if starts and len(parts) < _MAX_PARTS and asks(cues.words(parts[-1]).split()):
            parts.append(clause.gist)
        else:
            parts[-1] = f"{parts[-1]} {clause.text}".lstrip()
        joined &= not clause.gist
    return parts


def _repeats(draft: Draft, other: Draft) -> bool:
    agree = all(
        other.arguments.get(name, value) == value for name, value in draft.arguments.items()
    )
    return draft.tool == other.tool and agree


def _refer_back(draft: Draft, earlier: Sequence[str], filler: Filler) -> None:
    """In "pay it", "it" is whichever choice was named last."""
    wanted = draft.missing
    if wanted is not None and wanted.kind == "choice":
        for line in reversed(earlier):
            if len(values := filler.named_in(wanted, line[-MAX_HEARD:])) == 1:
                draft.arguments[wanted.name] = values if wanted.many else values[0]
                return


def _keep_grounded(draft: Draft, brief: Brief, filler: Filler) -> None:
    """A front model may have worded the request, and put values of its own into it."""
    if not any(speaker == "caller" for speaker, _ in brief.conversation):
        return
    # An agent's statements pass on what tools returned. Its questions only list possibilities.
    sources = [
        text[-4 * MAX_HEARD :]
        for speaker, text in reversed(brief.conversation[-12:])
        if speaker == "caller" or not text.endswith("?")
    ]
    if any(brief.request in text for text in sources):
        return
    for parameter in parameters_of(draft.tool):
        value = draft.arguments.get(parameter.name)
        if value is not None and not filler.is_grounded(parameter, value, sources):
            del draft.arguments[parameter.name]
