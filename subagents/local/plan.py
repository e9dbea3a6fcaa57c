"""A subagent's next move on a small model, worked out afresh from the run's steps.

The model is never asked to write a tool call. It picks the tool, values are found in the caller's
words, and whatever is not there is asked for.

With many tools, or a variable in the instructions, the model reads its prompt anew on each call,
which takes seconds.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from holdless.language.phrases import phrases_for
from subagents.chat.types import Brief
from subagents.local.actions import action_of
from subagents.local.agenda import Agenda
from subagents.local.chooser import Chooser
from subagents.local.drafts import Draft
from subagents.local.established import LASTING, Established
from subagents.local.filler import Filler
from subagents.local.lookups import Lookups
from subagents.local.parameters import PERSONAL, Parameter
from subagents.local.replies import Replies
from subagents.local.requests import Requests
from subagents.local.steps import Answered, Corrected, Refused, Returned, Step
from subagents.runs.steps import ASK_CALLER
from subagents.runs.wording import spaced, wording_for


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    preface: str = ""


class Plan:
    """`tell` puts a result into words."""

    def __init__(
        self,
        brief: Brief,
        chooser: Chooser,
        filler: Filler,
        tell: Callable[[Returned], Awaitable[str]],
    ) -> None:
        self._brief = brief
        self._chooser = chooser
        self._filler = filler
        self._tell = tell
        self._wording = wording_for(brief.language)
        self._agenda = agenda = Agenda(self._wording)
        self._known = known = Established(brief, chooser.tools, filler)
        self._lookups = lookups = Lookups(chooser, filler.setting)
        self._requests = Requests(brief, chooser, filler, known, lookups)
        self._replies = Replies(agenda, chooser, filler, known, lookups, self._requests)

    async def begin(self) -> None:
        written = [each for each in self._known.uses if each.wrote][-1:]
        for use in (*written, *self._known.since_a_write):
            if isinstance(use.step, Returned) and use.tool:
                self._lookups.note(use.step, heard=True)
        self._agenda.drafts = await self._requests.read(self._brief.request)
        await self._look_up()

    async def take(self, step: Step) -> None:
        match step:
            case Corrected():
                await self._replies.corrected(step.text)
            case Answered() if self._agenda.drafts:
                await self._answered(step.text, step.value)
            case Answered():
                self._agenda.drafts = await self._requests.clarified(step.text)
                self._agenda.unsaid = (
                    []
                    if self._agenda.drafts or self._requests.question
                    else [self._wording.not_done]
                )
            case Returned():
                await self._returned(self._made(step), step)
            case Refused():
                await self._refused(self._made(step), step)
        await self._look_up()

    def next_move(self, *, may_call: bool = True) -> Call | str:
        drafts, unsaid = self._agenda.drafts, " ".join(self._agenda.unsaid)
        if not drafts:
            if may_call and (question := self._requests.question):
                return Call(ASK_CALLER, {"question": question})
            return unsaid or phrases_for(self._brief.language).cannot_help[0]
        draft, wanted = drafts[0], drafts[0].missing
        if not may_call or (wanted and wanted.kind == "other"):
            return f"{unsaid} {self._wording.failed}".lstrip()
        if wanted is None:
            return Call(draft.tool.name, draft.arguments, unsaid)
        asking: dict[str, Any] = {"question": self._question(draft, wanted)}
        # A reply to a doubt or to a list of records is no plain value, so the runtime reads none.
        # Nor is one about a stay's first day, which may give its last day too.
        is_plain = wanted.name not in draft.doubts and wanted.end != "origin"
        if is_plain and not self._lookups.offer(wanted):
            asking["argument"] = f"{draft.tool.name}.{wanted.name}"
            asking |= {"expects": "text"} if wanted.kind == "text" else {}
        return Call(ASK_CALLER, asking)

    def _question(self, draft: Draft, wanted: Parameter) -> str:
        sentences = list(self._agenda.unsaid)
        if doubt := draft.doubts.get(wanted.name):
            sentences.append(doubt.question)
        elif not self._agenda.asks:
            sentences.append(self._lookups.offer(wanted) or wanted.question(self._wording))
        return " ".join(sentences)

    async def _answered(self, text: str, value: Any) -> None:
        draft = self._agenda.drafts[0]
        question = self._question(draft, draft.missing) if draft.missing else ""
        await self._replies.answered(question, text, value)

    def _made(self, step: Returned | Refused) -> Draft:
        """The draft of a call that was made, perhaps by the runtime or by another model."""
        agenda = self._agenda
        self._lookups.tried(step.tool, step.arguments)
        if not (agenda.drafts and agenda.drafts[0].tool.name == step.tool):
            tools = {tool.name: tool for tool in self._chooser.tools}
            agenda.first(Draft(tools.get(step.tool, self._chooser.tools[0]), aside=True))
        draft = agenda.drafts[0]
        draft.arguments = dict(step.arguments)
        unread = isinstance(step, Refused) and step.error in ("requires", "missing")
        if draft.tool.confirms and not unread:
            agenda.unsaid.clear()  # They came before its read-back.
        return draft

    async def _returned(self, draft: Draft, step: Returned) -> None:
        agenda = self._agenda
        agenda.drafts.pop(0)
        self._lookups.note(step, heard=not draft.silent)
        if not draft.aside:
            agenda.done = draft
            for later in agenda.drafts:
                later.adopt(step.arguments, kinds=LASTING)
        serves = draft.aside and draft.tool.read_only and bool(agenda.drafts)
        offers = action_of(draft.tool) == "openings"
        is_empty = not self._lookups.has_times(step) if offers else step.is_empty
        if not draft.silent or (serves and (is_empty or step.is_sentence)):
            agenda.unsaid.append(await self._tell(step))
            agenda.offered = agenda.unsaid[-1] if offers else agenda.offered
        if serves and is_empty and offers:
            self._another_day(draft)
        elif serves and is_empty and draft.silent and draft.arguments:
            agenda.give_up()

    def _another_day(self, source: Draft) -> None:
        """Nothing is free, so whichever draft holds the day asks for it again."""
        owner = self._agenda.drafts[0]
        if source.silent or not any(each.kind == "date" for each in owner.parameters):
            self._lookups.forget(source.tool)
            self._agenda.first(owner := source)
        days = [each for each in owner.parameters if each.kind == "date" and each.role != "origin"]
        owner.reopen([each.name for each in days[:1]])
        if days:
            self._agenda.miss(owner)
        else:
            self._agenda.give_up()

    async def _look_up(self) -> None:
        if not self._agenda.drafts:
            return
        draft = self._agenda.drafts[0]
        self._lookups.fill(draft)
        source = None if self._agenda.asks else self._lookups.openings_for(draft)
        if source := source or await self._lookups.source_for(draft, self._filler):
            self._known.identify(source)
            self._known.go_on(source, linked=action_of(source.tool) == "openings")
            self._agenda.first(source)

    async def _refused(self, draft: Draft, step: Refused) -> None:
        if step.error == "requires":
            await self._establish(draft, step)
        elif step.error == "missing":
            await self._answered(step.caller_said, step.value)
        elif step.error == "declined":
            await self._replies.not_approved(draft, step.caller_said)
        elif step.error == "tool_error":
            self._failed(draft, step.message)
        else:
            self._agenda.give_up(self._wording.failed)

    def _failed(self, draft: Draft, error: str) -> None:
        """An error that asks something has the arguments that it is about asked for again."""
        agenda = self._agenda
        offers = draft.aside and action_of(draft.tool) == "openings" and len(agenda.drafts) > 1
        if not (offers or (error.endswith("?") and draft.arguments)):
            agenda.give_up(error)
            return
        agenda.unsaid.append(error)
        agenda.offered = error
        if offers:
            self._another_day(agenda.drafts.pop(0))
            return
        required = [each.name for each in draft.parameters if each.required]
        draft.reopen(draft.blamed_by(error, self._filler) or required[-1:] or [*draft.arguments])
        agenda.miss(draft)

    async def _establish(self, draft: Draft, step: Refused) -> None:
        """Put first the tool that is most like what the runtime requires, such as `verified`."""
        tried = {*self._agenda.providers, draft.tool.name}
        best = await self._chooser.provider_of(spaced(" ".join(step.needs)), besides=tried)
        if best is None:
            self._agenda.give_up(self._wording.failed)
            return
        self._agenda.providers.add(best.name)
        provider = Draft(best, heard=list(draft.heard), aside=True, silent=True)
        told = self._filler.plain(best, " ".join(draft.heard)).values | draft.arguments
        provider.adopt(told, kinds=PERSONAL)
        self._known.identify(provider)
        self._agenda.first(provider)
