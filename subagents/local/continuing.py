"""Requests that go on from an earlier run: "10:30, then", "What about Friday?"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from holdless.language import details
from holdless.language.clauses import split_clauses
from holdless.language.consent import Verdict, read_consent
from holdless.language.cues import Cues
from holdless.language.details import Detail
from subagents.chat.types import ToolSchema
from subagents.grounding.leftovers import residue
from subagents.local.actions import action_of
from subagents.local.changes import announces
from subagents.local.chooser import Chooser
from subagents.local.drafts import Draft
from subagents.local.established import Earlier, Established
from subagents.local.filler import Filler
from subagents.local.lookups import Lookups
from subagents.local.parameters import Parameter, parameters_of
from subagents.local.steps import Refused, Returned
from subagents.runs.wording import spaced

_SPARE_WORDS = 2
"""Words of substance that a fragment may have besides its values: "Friday works for me"."""


@dataclass(frozen=True, slots=True)
class Continuing:
    chooser: Chooser
    filler: Filler
    known: Established
    lookups: Lookups

    async def draft(self, text: str) -> Draft | None:
        last = self.known.last
        if last is None or last.tool is None:
            return None
        offers = isinstance(last.step, Refused) or action_of(last.tool) == "openings"
        filler = self.filler.after(self.known.offer if offers else "")
        is_open = offers and isinstance(last.step, Returned)
        if is_open and (draft := await self._taken_up(text, last.tool, filler)):
            return draft
        if last.wrote:
            return await self._amended(text, last, last.tool)
        is_found = action_of(last.tool) == "find" and isinstance(last.step, Returned)
        again = await self._again(text, last, last.tool, filler)
        if not again and is_found and filler.scan(last.tool, text).is_timed:
            return await self._amended(text, last, last.tool)
        return again or await self._gone_ahead(text, last, last.tool)

    async def _gone_ahead(self, text: str, last: Earlier, asked: ToolSchema) -> Draft | None:
        """The one tool that books, if the caller agrees to what a look-up has priced or offered."""
        tools = [tool for tool in self.chooser.tools if action_of(tool) == "book"]
        is_told = isinstance(last.step, Returned) and action_of(asked) in ("price", "openings")
        if not (is_told and len(tools) == 1 and goes_ahead(text, self.filler.cues)):
            return None
        draft = Draft(tools[0], heard=[text])
        draft.take(await self.filler.request(tools[0], text))
        self.known.go_on(draft, linked=True)
        return draft

    async def _again(
        self, text: str, last: Earlier, tool: ToolSchema, filler: Filler
    ) -> Draft | None:
        """The same look-up with another value, or a call that was refused with a better one."""
        spare = residue(filler.scan(tool, text).rest, filler.cues, str(tool.parameters))
        if len(spare) > _SPARE_WORDS or self.chooser.points_elsewhere(text, tool):
            return None
        draft = Draft(tool, dict(last.step.arguments), [last.request, text])
        if isinstance(last.step, Refused) and last.step.error == "tool_error":
            draft.reopen(draft.blamed_by(last.step.message, filler))
        if self.chooser.names(text, tool) and not announces(text, filler.cues):
            return None
        if wanted := draft.missing:
            found = await filler.answer(tool, text, wanted, {})
        else:
            found = await filler.change(tool, text, draft.arguments)
        draft.take(found)
        return draft if found.values or found.doubts else None

    async def _taken_up(self, text: str, offer: ToolSchema, filler: Filler) -> Draft | None:
        """The write that an offer was for, if the caller picks from it or says yes to it."""
        tools = [tool for tool in self.chooser.tools if _opening_in(tool)]
        time = self._time_in(text, offer, filler)
        agrees = read_consent(text, "", filler.setting.language).verdict is Verdict.YES
        if not tools or not (time or agrees):
            return None
        best = await self.chooser.choose(text, by_matcher=True)
        if best.sure and best.tool not in (*tools, offer):
            return None
        tool = await self._meant_among(tools, text)
        opening, draft = _opening_in(tool), Draft(tool, heard=[text])
        assert opening is not None
        draft.take(await filler.request(tool, text))
        scan = filler.scan(tool, text)
        for each in (each for each in draft.parameters if each.kind == "number"):
            if not (scan.is_timed or any(seen.marked for seen in scan.seen(each))):
                draft.arguments.pop(each.name, None)  # The number was the time.
        if opening.kind == "time":
            draft.adopt({opening.name: time})
        elif not await self.lookups.another_day(draft, opening, text, filler):
            draft.adopt({opening.name: self.lookups.pick(opening, text)})
        self.known.go_on(draft, linked=True)
        return draft

    def _time_in(self, text: str, offer: ToolSchema, filler: Filler) -> str | None:
        """A bare number is a time unless the look-up counts it: "and for six people?"."""
        scan = filler.scan(offer, text)
        counts = any(seen.marked for each in scan.parameters for seen in scan.seen(each))
        plain = details.find(text, Detail("time"), filler.setting)
        if (counts or scan.is_timed) and not plain:
            return None
        time: str | None = details.read_answer(text, Detail("time"), filler.setting).value
        return time

    async def _meant_among(self, tools: Sequence[ToolSchema], text: str) -> ToolSchema:
        """A new booking, unless the caller has spoken of changing one, or has just found theirs."""
        among, earlier = replace(self.chooser, tools=tools), self.known.since_a_write
        for words in (text, *(each.request for each in reversed(earlier))):
            if named := [tool for tool in tools if among.names(words, tool)]:
                return named[0] if len(named) == 1 else (await among.choose(words)).tool
        found = any(
            each.tool and action_of(each.tool) == "find" and isinstance(each.step, Returned)
            for each in earlier
        )
        return next((tool for tool in tools if (action_of(tool) == "change") == found), tools[0])

    async def _amended(self, text: str, write: Earlier, made: ToolSchema) -> Draft | None:
        """A change to what has been booked goes to a tool that changes it. It never books anew."""
        tools = [tool for tool in self.chooser.tools if action_of(tool) == "change"]
        cues, rest = self.filler.cues, self.filler.scan(made, text).rest
        is_a_change = announces(text, cues) and action_of(made) in ("book", "change", "find")
        # The reason for a change may be told at any length.
        wishes = [each.text for each in split_clauses(rest, cues) if cues.change.search(each.words)]
        spare = residue(" ".join(wishes) or rest, cues, str(made.parameters))
        if not (tools and is_a_change) or len(spare) > _SPARE_WORDS:
            return None
        among = replace(self.chooser, tools=tools)
        tool = (await among.choose(f"{spaced(made.name)} {text}", by_matcher=True)).tool
        draft = Draft(tool, heard=[text])
        if not draft.take(self.filler.plain(tool, text)):
            new = [
                each for each in draft.parameters if each.kind == "time" and each.role != "origin"
            ]
            if not (new and draft.take(await self.filler.answer(tool, text, new[0], {}))):
                return None
        self.known.go_on(draft, linked=False)
        draft.adopt(write.step.arguments, made)
        return draft


def goes_ahead(text: str, cues: Cues) -> bool:
    """Whether the last thing that the caller says is to have it done."""
    clauses = [each for each in split_clauses(text, cues) if each.gist]
    return any(
        cues.go_ahead.search(each.words) and not cues.language.negates(each.text)
        for each in clauses[-2:]
    )


def _opening_in(tool: ToolSchema) -> Parameter | None:
    """The parameter by which a write takes one of the free times."""
    if tool.read_only or action_of(tool) == "cancel":
        return None
    timed = (each for each in parameters_of(tool) if each.kind == "time" or "slot" in each.words)
    return next((each for each in timed if each.role != "origin"), None)
