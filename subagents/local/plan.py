"""A subagent's next move on a small model, worked out afresh from the run's steps.

The model is never asked to write a tool call. It picks the tool, values are found in the caller's
words, and whatever is not there is asked for.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from holdless.language.clauses import split_clauses
from holdless.language.cues import cues_for
from holdless.language.phrases import phrases_for
from holdless.language.turns import Act, read_turn
from subagents.chat.types import Brief
from subagents.local.chooser import Chooser
from subagents.local.drafts import MAX_HEARD, Draft, one_for_each, read_request
from subagents.local.filler import Filler
from subagents.local.lookups import Lookups
from subagents.local.steps import Answered, Corrected, Refused, Returned, Step
from subagents.runs.steps import ASK_CALLER
from subagents.runs.wording import spaced, wording_for

_MAX_MISSES = 3
_BACKING_OUT = (Act.NO, Act.STOP, Act.DISMISS, Act.CANCEL, Act.WITHDRAWAL)


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Finish:
    sentences: list[str]
    data: list[Returned]
    """Results that still have to be put into words."""


class Plan:
    def __init__(self, brief: Brief, chooser: Chooser, filler: Filler) -> None:
        self._brief = brief
        self._chooser = chooser
        self._filler = filler
        self._wording = wording_for(brief.language)
        self._cues = cues_for(brief.language)
        self._drafts: list[Draft] = []
        self._done: Draft | None = None
        self._unsaid: list[str] = []
        self._data: list[Returned] = []
        self._lookups = Lookups(chooser)
        self._established: set[str] = set()

    async def begin(self) -> None:
        self._drafts = await read_request(self._brief, self._chooser, self._filler)
        await self._look_up()

    async def take(self, step: Step) -> None:
        match step:
            case Corrected():
                await self._corrected(step.text[-MAX_HEARD:])
            case Answered() if self._drafts:
                await self._answered(step.text[-MAX_HEARD:])
            case Returned():
                self._returned(self._made(step), step)
            case Refused():
                await self._refused(self._made(step), step)
        await self._look_up()

    def next_move(self, *, may_call: bool = True) -> Call | Finish:
        if not self._drafts:
            nothing = not (self._unsaid or self._data)
            cannot = [phrases_for(self._brief.language).cannot_help[0]]
            return Finish(cannot if nothing else self._unsaid, self._data)
        draft = self._drafts[0]
        wanted = draft.missing
        if not may_call or (wanted and wanted.kind == "other"):
            return Finish([*self._unsaid, self._wording.failed], self._data)
        if wanted is None:
            return Call(draft.tool.name, draft.arguments)
        sentences = list(self._unsaid)
        if not (sentences and sentences[-1].endswith("?")):
            sentences.append(wanted.question(self._wording))
        return Call(ASK_CALLER, {"question": " ".join(sentences)})

    def _made(self, step: Returned | Refused) -> Draft:
        """The draft of a call that was made, perhaps by the runtime or by another model."""
        if self._drafts and self._drafts[0].tool.name == step.tool:
            self._drafts[0].arguments = dict(step.arguments)
            return self._drafts[0]
        tools = {tool.name: tool for tool in self._chooser.tools}
        draft = Draft(
            tools.get(step.tool, self._chooser.tools[0]), dict(step.arguments), aside=True
        )
        self._drafts.insert(0, draft)
        return draft

    def _returned(self, draft: Draft, step: Returned) -> None:
        self._drafts.pop(0)
        if not draft.aside:
            self._done = draft
        self._lookups.note(step.tool, step.value)
        if draft.silent:
            return
        if step.is_sentence:
            self._unsaid.append(step.text.strip())
        else:
            self._data.append(step)

    async def _look_up(self) -> None:
        if not self._drafts:
            return
        self._lookups.fill(self._drafts[0], self._brief.request[-MAX_HEARD:])
        if source := await self._lookups.source_for(self._drafts[0]):
            self._drafts.insert(0, Draft(source, aside=True, silent=True))

    async def _refused(self, draft: Draft, step: Refused) -> None:
        if step.error == "requires":
            await self._establish(draft, step)
        elif step.error == "missing":
            await self._answered(step.caller_said[-MAX_HEARD:])
        elif step.error == "declined":
            await self._not_approved(draft, step.caller_said[-MAX_HEARD:])
        elif step.error == "tool_error" and step.message.endswith("?") and draft.arguments:
            draft.arguments.clear()
            self._miss(draft, step.message)
        else:
            self._give_up(step.message if step.error == "tool_error" else self._wording.failed)

    async def _not_approved(self, draft: Draft, text: str) -> None:
        """Words that are neither a no nor a change get the read-back once more."""
        if await self._revise(draft, text):
            draft.read_again = False
        elif draft.read_again or self._backs_out(text) or self._cues.language.negates(text):
            self._give_up(self._wording.not_done)
        else:
            draft.read_again = True

    async def _establish(self, draft: Draft, step: Refused) -> None:
        """Put first the tool that is most like what the runtime requires, such as `verified`."""
        tried = {*self._established, draft.tool.name}
        best = await self._chooser.provider_of(spaced(" ".join(step.needs)), besides=tried)
        if best is None:
            self._give_up(self._wording.failed)
            return
        self._established.add(best.name)
        self._drafts.insert(0, Draft(best, aside=True, silent=True))

    async def _answered(self, text: str) -> None:
        self._unsaid.clear()
        draft = self._drafts[0]
        wanted = draft.missing
        if several := one_for_each(draft.tool, text, self._filler):
            self._drafts[:1] = several
            return
        if self._lookups.fill(draft, text):
            return
        if draft.update(await self._filler.fill(draft.tool, text, wanted.name if wanted else "")):
            return
        if self._backs_out(text):
            self._give_up(self._wording.not_done)
        elif not await self._revise(self._goal() or draft, text):
            self._miss(draft, self._wording.not_understood)

    async def _corrected(self, text: str) -> None:
        self._unsaid.clear()
        if not self._drafts:
            self._data.clear()
            if self._done is None:
                choice = await self._chooser.choose(text)
                self._done = Draft(choice.tool) if choice.plausible else None
            self._drafts = [self._done] if self._done else []
        goal = self._goal()
        if goal is None or await self._revise(goal, text):
            return
        # After a no that was not understood, the old arguments must not be acted on.
        unclear = not (self._drafts[0].missing or await self._filler.fill(goal.tool, text))
        if self._backs_out(text) or (unclear and self._cues.language.negates(text)):
            self._give_up(self._wording.not_done)

    async def _revise(self, draft: Draft, text: str) -> bool:
        """Follow words that change the arguments or ask for another tool, if they do."""
        other = await self._another_tool(draft, text)
        if other is None:
            swapped = draft.reversed_by(text, self._cues)
            return draft.update(swapped | await self._filler.fill(draft.tool, text))
        # A look-up is made on the way, if a question remains that can carry its result.
        # Anything else takes the place of what was being done.
        other.aside = other.tool.read_only and self._drafts[0].missing is not None
        self._established -= {each.tool.name for each in self._drafts}
        self._drafts[: self._drafts.index(draft) + (not other.aside)] = [other]
        return True

    async def _another_tool(self, draft: Draft, text: str) -> Draft | None:
        wanted = self._wanted_in(text)
        if len(self._chooser.tools) < 2 or not self._chooser.points_elsewhere(wanted, draft.tool):
            return None
        choice = await self._chooser.choose(wanted)
        if choice.tool == draft.tool or not choice.sure:
            return None
        other = draft.carried_to(choice.tool)
        other.update(await self._filler.fill(choice.tool, text))
        return other

    def _backs_out(self, text: str) -> bool:
        words = self._cues.words(text)
        refuses = self._cues.neither.search(words) or self._cues.refusal.search(words)
        return bool(refuses) or read_turn(text, self._brief.language).act in _BACKING_OUT

    def _wanted_in(self, text: str) -> str:
        """Without the clauses that only call something off, and what follows a "not"."""
        kept = []
        for clause in split_clauses(text, self._cues):
            if read_turn(clause.text, self._brief.language).act.bare:
                continue
            for token, after in pairwise([*clause.text.split(), ""]):
                if self._cues.denial.search(self._cues.words(f"{token} {after}")):
                    break
                kept.append(token)
        return " ".join(kept)

    def _goal(self) -> Draft | None:
        return next((draft for draft in self._drafts if not draft.aside), None)

    def _miss(self, draft: Draft, sentence: str) -> None:
        draft.misses += 1
        if draft.misses < _MAX_MISSES:
            self._unsaid.append(sentence)
        else:
            self._give_up(self._wording.failed)

    def _give_up(self, sentence: str) -> None:
        """Drop the present draft, with any that it was serving."""
        while self._drafts and self._drafts.pop(0).aside:
            pass
        self._unsaid.append(sentence)
