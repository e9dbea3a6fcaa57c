"""How a request is read into drafts: which tools it asks for, and what is known for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from holdless.language.clauses import only_inquires, split_clauses
from holdless.language.consent import Verdict, read_consent
from holdless.language.cues import Cues
from holdless.language.turns import Act, read_turn
from subagents.chat.types import Brief, ToolSchema
from subagents.grounding.choices import at_position
from subagents.local.actions import task_of
from subagents.local.answers import MAX_HEARD
from subagents.local.chooser import Choice, Chooser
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
_MOST_OFFERED = 2
_MOST_QUESTIONS = 2


@dataclass(frozen=True, slots=True)
class _Unclear:
    """A request that the caller is asked about."""

    request: str
    offered: Sequence[ToolSchema]
    rest: Sequence[ToolSchema]
    """Offered next, if none of those is meant."""
    asked: int = 1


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
        self._unclear: _Unclear | None = None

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
        """What to ask if the request was only faintly like a tool, or as like another."""
        if self._unclear is None:
            return ""
        wording = wording_for(self._brief.language)
        tasks = [task_of(tool, self._brief.language) for tool in self._unclear.offered]
        return wording.which_task.format(tasks=f", {wording.or_} ".join(tasks))

    async def clarified(self, answer: str) -> list[Draft]:
        """The drafts that the answer to `question` leads to. With none, there may be another."""
        if (unclear := self._unclear) is None:
            return []
        answer, self._unclear = answer[-MAX_READ:], None
        act = read_turn(answer, self._brief.language).act
        if (tool := await self._picked(answer, act, unclear.offered)) is None:
            again = unclear.offered[:1] if act is Act.YES else unclear.rest[:_MOST_OFFERED]
            if again and unclear.asked < _MOST_QUESTIONS and act in (Act.YES, Act.NO, Act.OTHER):
                self._unclear = _Unclear(unclear.request, again, (), unclear.asked + 1)
            return []
        draft = await self._linked(tool, unclear.request, ())
        draft.take(self._filler.plain(tool, answer))
        self._known.identify(draft)
        return [draft]

    async def _picked(
        self, answer: str, act: Act, offered: Sequence[ToolSchema]
    ) -> ToolSchema | None:
        """By its place, by a yes if there is only one, or by its meaning."""
        place = at_position(answer, len(offered), self._cues)
        choice = None if act.bare else await self._chooser.choose(answer)
        if choice and choice.sure and not (place and choice.contested):
            return choice.tool
        if place or (len(offered) == 1 and self._agrees(answer)):
            return offered[(place or 1) - 1]
        if choice is None or self._cues.neither.search(self._cues.words(answer)):
            return None
        is_near = choice.plausible or (choice.possible and choice.tool in offered)
        return choice.tool if is_near else None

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
        parts = _parts(request, self._chooser.tools, self._cues)
        for part in parts:
            choice = await self._chooser.choose(part)
            wishes = [each.words for each in split_clauses(part, self._cues) if each.gist]
            if wishes and all(map(self._cues.inquiry.search, wishes)) and choice.tool.confirms:
                continue
            if not choice.plausible or (choice.contested and len(parts) == 1):
                self._unclear = self._doubt(part, choice) or self._unclear
            elif several := self.one_for_each(choice.tool, part):
                drafts += several
            else:
                draft = await self._linked(choice.tool, part, earlier)
                if drafts and _repeats(draft, drafts[-1]):
                    drafts[-1].update(draft.arguments)
                else:
                    drafts.append(draft)
            earlier.append(part)
        return drafts

    def _doubt(self, text: str, choice: Choice) -> _Unclear | None:
        """Only a question that is like no tool is turned down unasked."""
        asks = only_inquires(text, self._cues)
        said = [line for speaker, line in self._brief.conversation if speaker == "caller"]
        # The caller has since told the front that this is the topic.
        is_meant = any(text in line for line in said[:-1]) and text not in said[-1]
        if asks and not (choice.plausible or choice.possible or is_meant):
            return None
        tools = [choice.tool, *choice.others]
        return _Unclear(text, tools[:_MOST_OFFERED], tools[_MOST_OFFERED:])

    async def _linked(self, tool: ToolSchema, text: str, earlier: Sequence[str]) -> Draft:
        """With what the words take up from earlier in the call."""
        draft = await self.draft(tool, text)
        linked = bool(self._cues.pronoun.search(self._cues.words(text)))
        self._known.go_on(draft, linked=linked or self._agrees(text))
        if linked:
            self._refer_back(draft, earlier)
        return draft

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
        # A request that was clarified is made of several turns.
        said = " ".join(text for speaker, text in lines[-12:] if speaker == "caller")
        if any(request in text for text in (*sources, said)):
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
