"""How a request is read into drafts: which tools it asks for, and what is known for them."""

from collections.abc import Sequence
from typing import Any

from holdless.language.clauses import split_clauses
from holdless.language.consent import Verdict, read_consent
from holdless.language.cues import Cues
from holdless.language.turns import read_turn
from subagents.chat.types import Brief, ToolSchema
from subagents.grounding.choices import at_position
from subagents.local.actions import task_of
from subagents.local.answers import MAX_HEARD
from subagents.local.chooser import Chooser
from subagents.local.continuing import Continuing
from subagents.local.drafts import Draft
from subagents.local.established import Established
from subagents.local.filler import Filler
from subagents.local.lookups import Lookups
from subagents.local.parameters import parameters_of
from subagents.local.steps import json_object
from subagents.runs.wording import spaced, wording_for

MAX_READ = 1200
"""How many characters of a turn are searched for values, from its end."""

_MAX_PARTS = 3


class Requests:
    def __init__(
        self, brief: Brief, chooser: Chooser, filler: Filler, known: Established, lookups: Lookups
    ) -> None:
        self._brief = brief
        self._chooser = chooser
        self._known = known
        self._filler = filler
        self._cues = filler.cues
        self._continuing = Continuing(chooser, filler, known, lookups)
        self._unclear: tuple[str, list[ToolSchema]] | None = None

    async def read(self, request: str) -> list[Draft]:
        """One draft for each thing that is asked, less those that no tool can do."""
        self._unclear = None
        words, brace, rest = request.partition("{")
        if given := json_object(brace + rest):
            return [await self._typed(words, given)]
        draft = await self._continuing.draft(request := request[-MAX_READ:])
        drafts = [draft] if draft else await self._fresh(request)
        for draft in drafts:
            self._known.identify(draft)
        self._unclear = None if drafts else self._unclear
        return drafts

    @property
    def question(self) -> str:
        """What to ask if the request was only faintly like a tool or two."""
        if self._unclear is None:
            return ""
        wording = wording_for(self._brief.language)
        tasks = [task_of(tool) for tool in self._unclear[1]]
        return wording.which_task.format(tasks=f", {wording.or_} ".join(tasks))

    async def clarified(self, answer: str) -> list[Draft]:
        """The drafts that the answer to `question` leads to. It is asked only once."""
        if self._unclear is None:
            return []
        (request, tools), answer = self._unclear, answer[-MAX_READ:]
        place = at_position(answer, len(tools), self._cues) or self._agrees(answer)
        tool = tools[place - 1] if place else None
        if tool is None and not read_turn(answer, self._brief.language).act.bare:
            choice = await self._chooser.choose(answer)
            tool = choice.tool if choice.sure or choice.tool in tools else None
        self._unclear = None
        if tool is None:
            return []
        draft = await self.draft(tool, request)
        draft.take(self._filler.plain(tool, answer))
        self._known.identify(draft)
        return [draft]

    async def draft(self, tool: ToolSchema, text: str) -> Draft:
        draft = Draft(tool, heard=[text])
        draft.take(await self._filler.request(tool, text))
        self._keep_grounded(draft, text)
        return draft

    def one_for_each(self, tool: ToolSchema, text: str) -> list[Draft]:
        """For "debit and credit" or "both", if the tool needs just that one choice."""
        required = [each for each in parameters_of(tool) if each.required]
        if len(required) != 1 or (only := required[0]).kind != "choice" or only.many:
            return []
        values = [each.mention.value for each in self._filler.scan(tool, text).seen(only)]
        both = self._cues.both.search(self._cues.words(text))
        if not values and len(only.options) == 2 and both:
            values = only.options
        joined = both or wording_for(self._brief.language).and_ in text.split()
        return (
            [Draft(tool, {only.name: value}) for value in values]
            if len(values) > 1 and joined
            else []
        )

    async def _fresh(self, request: str) -> list[Draft]:
        drafts: list[Draft] = []
        earlier = [text for _, text in self._brief.conversation if request not in text][-2:]
        for part in _parts(request, self._chooser.tools, self._cues):
            choice = await self._chooser.choose(part)
            wishes = [each.words for each in split_clauses(part, self._cues) if each.gist]
            if wishes and all(map(self._cues.inquiry.search, wishes)) and choice.tool.confirms:
                continue
            if choice.plausible and (several := self.one_for_each(choice.tool, part)):
                drafts += several
            elif choice.plausible:
                draft = await self.draft(choice.tool, part)
                linked = bool(self._cues.pronoun.search(self._cues.words(part)))
                self._known.go_on(draft, linked=linked or self._agrees(part))
                if linked:
                    self._refer_back(draft, earlier)
                if drafts and _repeats(draft, drafts[-1]):
                    drafts[-1].update(draft.arguments)
                else:
                    drafts.append(draft)
            elif choice.possible:
                self._unclear = part, [choice.tool, *filter(None, [choice.rival])]
            earlier.append(part)
        return drafts

    def _agrees(self, text: str) -> bool:
        opening = split_clauses(text, self._cues)[:1]
        return any(
            read_consent(each.text, "", self._brief.language).verdict is Verdict.YES
            for each in opening
        )

    async def _typed(self, words: str, given: dict[str, Any]) -> Draft:
        """Another agent has already put the arguments in order."""
        tools = self._chooser.tools
        tool = tools[0] if len(tools) == 1 else (await self._chooser.choose(words[:MAX_HEARD])).tool
        names = tool.parameters.get("properties", {})
        return Draft(tool, {name: value for name, value in given.items() if name in names})

    def _refer_back(self, draft: Draft, earlier: Sequence[str]) -> None:
        """In "pay it", "it" is whichever choice was named last."""
        wanted = draft.missing
        if wanted is not None and wanted.kind == "choice":
            for line in reversed(earlier):
                seen = self._filler.scan(draft.tool, line[-MAX_HEARD:]).seen(wanted)
                if len(values := [each.mention.value for each in seen]) == 1:
                    draft.arguments[wanted.name] = values if wanted.many else values[0]
                    return

    def _keep_grounded(self, draft: Draft, request: str) -> None:
        """A front model may have worded the request, and put values of its own into it."""
        lines = self._brief.conversation
        if request not in self._brief.request or not any(
            speaker == "caller" for speaker, _ in lines
        ):
            return
        # An agent's statements pass on what tools returned. Its questions only list possibilities.
        sources = [
            text[-MAX_READ:]
            for speaker, text in reversed(lines[-12:])
            if speaker == "caller" or not text.endswith("?")
        ]
        if any(request in text for text in sources):
            return
        for parameter in draft.parameters:
            value = draft.arguments.get(parameter.name)
            if value is not None and not self._filler.is_grounded(parameter, value, sources):
                del draft.arguments[parameter.name]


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
