"""What the caller's words do to a run: answer it, change it, turn it elsewhere or call it off."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from holdless.language import details
from holdless.language.clauses import replaces_the_task, split_clauses
from holdless.language.details.names import is_plainly_a_name
from holdless.language.details.wording import phrase
from holdless.language.numbers import with_digits
from holdless.language.turns import Act, read_turn
from subagents.chat.types import ToolSchema
from subagents.grounding.choices import guessed
from subagents.local.actions import action_of
from subagents.local.agenda import Agenda
from subagents.local.chooser import Chooser
from subagents.local.drafts import Draft
from subagents.local.established import LASTING, Established
from subagents.local.filler import Filler
from subagents.local.found import Found
from subagents.local.lookups import Lookups
from subagents.local.parameters import MOMENTS, Parameter, parameters_of
from subagents.local.requests import MAX_READ, Requests

_CALLING_OFF = (Act.STOP, Act.DISMISS, Act.CANCEL)
_BACKING_OUT = (*_CALLING_OFF, Act.NO, Act.WITHDRAWAL)
_ANOTHER_WAY = dict.fromkeys(("name", "email", "postcode", "reference"), "spell_it")
_ANOTHER_WAY |= dict.fromkeys(("digits", "phone"), "key_it")
"""What is suggested for a detail that has been missed twice."""
_AN_EXAMPLE = 0.8
"""Words this like a tool's own phrase ask for it, though none of them is telling: "all of it"."""
_A_HINT = 0.2
_A_PLAIN_HINT = 0.35
_A_FIGURE = 4
"""So few words around a number change an argument, whatever other tool has one of them."""
_A_SECRET = Parameter("secret", "secret", "", True, "other", False, {"not": {}})
"""Stands for an argument that the runtime asks for, and hides from every model."""


@dataclass(frozen=True, slots=True)
class Replies:
    agenda: Agenda
    chooser: Chooser
    filler: Filler
    known: Established
    lookups: Lookups
    requests: Requests

    async def answered(self, question: str, text: str, value: Any) -> None:
        """`value` is what the runtime read in the text, if anything."""
        agenda = self.agenda
        draft = agenda.drafts[0]
        goal, wanted = agenda.goal or draft, draft.missing or _A_SECRET
        filler = self._filler_after(f"{agenda.offered} {question}")
        if wanted.kind == "email":  # The runtime read it without what the call has shown.
            setting = replace(filler.setting, refused=draft.refused.get(wanted.name, ""))
            filler, value = replace(filler, setting=setting), None
        agenda.unsaid.clear()
        act = self._act(text)
        if wanted.kind == "text" and act not in _CALLING_OFF:
            if not draft.take(await filler.answer(draft.tool, text, wanted, draft.arguments)):
                agenda.miss(draft, agenda.wording.not_understood)
            return
        text = text[-MAX_READ:]
        # Any words would pass for a name, so a request is looked for first.
        is_open = wanted.kind in ("name", "phrase", "address")
        replaces = is_open and replaces_the_task(text, filler.cues)
        asks = act is Act.QUESTION or replaces or (is_open and act in (Act.REQUEST, Act.WITHDRAWAL))
        asks &= not (wanted.kind == "name" and is_plainly_a_name(text, filler.setting.language))
        if asks and await self._turn_to(goal, text, only_aside=not is_open, unexplained=replaces):
            return
        if several := self.requests.one_for_each(draft.tool, text):
            agenda.drafts[:1] = several
        elif not (
            self._settle(draft, wanted, text, filler)
            or await self._choose_record(draft, wanted, text)
            or (wanted.kind != "text" and await self._fill(draft, wanted, text, filler, value))
            or await self._turn_to(goal, text, unexplained=True)
        ):
            self._not_understood(draft, wanted, text)

    async def not_approved(self, draft: Draft, text: str) -> None:
        """Words that are neither a no nor a change get the read-back once more."""
        text = text[-MAX_READ:]
        figures = with_digits(text, self.filler.setting.language)
        is_a_figure = len(text.split()) <= _A_FIGURE and any(map(str.isdigit, figures))
        if (
            (is_a_figure and await self._revise(draft, text))
            or await self._turn_to(draft, text)
            or await self._revise(draft, text)
            or await self._turn_to(draft, text, unexplained=True)
        ):
            draft.read_again = False
        elif draft.read_again or self._backs_out(text) or self.filler.cues.language.negates(text):
            self.agenda.give_up(self.agenda.wording.not_done)
        else:
            draft.read_again = True

    async def corrected(self, text: str) -> None:
        """Words that came while the run was at work, or just after it."""
        agenda, text = self.agenda, text[-MAX_READ:]
        agenda.unsaid.clear()
        if not agenda.drafts:
            agenda.drafts = [agenda.done] if agenda.done else await self.requests.read(text)
        goal = agenda.goal
        if goal is None or await self._turn_to(goal, text) or await self._revise(goal, text):
            return
        told, before = self.filler.plain(goal.tool, text), dict(goal.arguments)
        goal.adopt(told.values)
        goal.heard.append(text)
        # After a no that was not understood, the old arguments must not be acted on.
        unclear = not (agenda.drafts[0].missing or told) and self.filler.cues.language.negates(text)
        if goal.arguments == before and (unclear or self._backs_out(text)):
            agenda.give_up(agenda.wording.not_done)

    def _filler_after(self, said: str) -> Filler:
        held = [(each.tool, each.arguments) for each in self.agenda.drafts]
        held += [(use.tool, use.step.arguments) for use in self.known.uses if use.tool]
        names = (
            str(arguments[each.name])
            for tool, arguments in held
            for each in parameters_of(tool)
            if each.kind == "name" and arguments.get(each.name)
        )
        setting = replace(self.filler.setting, said=said, names=tuple(names))
        return replace(self.filler, setting=setting)

    def _not_understood(self, draft: Draft, wanted: Parameter, text: str) -> None:
        agenda = self.agenda
        if self._backs_out(text):
            agenda.give_up(agenda.wording.not_done)
        elif (guess := self._guess(draft, wanted, text)) is not None:
            draft.update({wanted.name: guess})
        elif wanted is _A_SECRET:
            agenda.miss(draft)
        elif not self.filler.answers.asks_for_time(text):
            way = _ANOTHER_WAY.get(wanted.kind) if draft.misses else None
            advice = [phrase(way, self.filler.setting.language)] if way else []
            agenda.miss(draft, agenda.wording.not_understood, *advice)

    def _guess(self, draft: Draft, wanted: Parameter, text: str) -> Any:
        """A choice that is misheard twice would be misheard a third time."""
        may_guess = (
            draft.misses and draft.tool.confirms and not (wanted.many or self._act(text).bare)
        )
        return guessed(text, wanted.wordings(self.filler.setting.language)) if may_guess else None

    async def _fill(
        self, draft: Draft, wanted: Parameter, text: str, filler: Filler, value: Any
    ) -> bool:
        """The reply is read for the draft that asked, and for the one that it serves."""
        goal, changed = self.agenda.goal or draft, False
        if wanted is not _A_SECRET:
            found = await filler.answer(draft.tool, text, wanted, draft.arguments, value)
            changed = draft.take(found)
        if goal is not draft:
            found = await filler.answer(goal.tool, text, wanted, goal.arguments, value)
            if wanted.kind in MOMENTS and action_of(draft.tool) != "openings":
                found.values.pop(wanted.name, None)
            changed |= goal.take(found)
        if wanted.kind in MOMENTS:
            goal.heard.append(text)
        if changed and wanted.name != draft.reopened:
            draft.misses = 0
        return changed

    def _settle(self, draft: Draft, wanted: Parameter, text: str, filler: Filler) -> bool:
        if not (wanted.detail and (doubt := draft.doubts.pop(wanted.name, None))):
            return False
        reading, found = details.settle(text, doubt, wanted.detail, filler.setting), Found()
        found.put(wanted, wanted.fitted(reading.value), reading.doubt)
        return draft.take(found)

    async def _choose_record(self, draft: Draft, key: Parameter, text: str) -> bool:
        """A reply picks a record, or else has the look-up made again for another day."""
        if not self.lookups.offer(key):
            return False
        if source := await self.lookups.another_day(draft, key, text, self.filler):
            self.agenda.first(source)
            return True
        value = self.lookups.pick(key, text)
        return value is not None and draft.update({key.name: value})

    async def _revise(self, draft: Draft, text: str) -> bool:
        """Follow words that change the arguments, if they do."""
        if draft.update(draft.reversed_by(text, self.filler.cues)):
            return True
        filler = self._filler_after(self.agenda.offered)
        found = await filler.change(draft.tool, text, draft.arguments)
        changed = draft.take(found)
        for key in draft.parameters:
            if not changed or filler.scan(draft.tool, text).is_timed:
                changed |= await self._choose_record(draft, key, text)
        return changed

    async def _turn_to(
        self, draft: Draft, text: str, *, only_aside: bool = False, unexplained: bool = False
    ) -> bool:
        """Follow words that ask for another tool, if they do.

        A look-up is made on the way, unless it is wanted instead. Anything else takes the place of
        what was being done. Words that are `unexplained` as an answer or a change need less proof.
        """
        wanted = self._wanted_in(text)
        if len(self.chooser.tools) < 2 or not wanted:
            return False
        tool = await self._asked_for(draft, wanted)
        tool = tool or (await self._hinted_at(draft, text, wanted) if unexplained else None)
        if tool is None or (only_aside and not tool.read_only):
            return False
        serves = action_of(tool) == "openings" or not replaces_the_task(text, self.filler.cues)
        other = Draft(
            tool, heard=[text], aside=tool.read_only and not draft.tool.read_only and serves
        )
        other.take(await self.filler.request(tool, text))
        if other.aside and action_of(tool) == "openings":
            self._follow_day(draft, other, text)
        # The day that was to be cancelled is not the day to book.
        is_same_day = (action_of(draft.tool) == "cancel") == (action_of(tool) == "cancel")
        kinds = [each.kind for each in other.parameters if is_same_day or each.kind not in MOMENTS]
        other.adopt(draft.arguments, draft.tool, kinds)
        self.known.identify(other)
        if other.aside:
            self.agenda.first(other)
        else:
            self.agenda.replace(draft, other)
        return True

    async def _asked_for(self, draft: Draft, wanted: str) -> ToolSchema | None:
        if not self.chooser.points_elsewhere(wanted, draft.tool):
            likeness = await self.chooser.likeness(wanted)
            if max(likeness.values()) < _AN_EXAMPLE:
                return None
        choice = await self.chooser.choose(wanted)
        return choice.tool if choice.sure and choice.tool != draft.tool else None

    async def _hinted_at(self, draft: Draft, text: str, wanted: str) -> ToolSchema | None:
        """A question is for a look-up. A wish must replace the task, or bring a new value."""
        cues, others = self.filler.cues, [each for each in self.chooser.tools if each != draft.tool]
        clauses = [each.words for each in split_clauses(wanted, cues) if each.gist]
        bar = _A_HINT
        if any(map(cues.asking.match, clauses)) and not any(map(cues.wish.search, clauses)):
            fit = [each for each in others if each.read_only]
        elif any(map(cues.wish.search, clauses)) and replaces_the_task(text, cues):
            fit, bar = others, _A_PLAIN_HINT
        else:
            own = {each.kind for each in draft.parameters}
            fit = [each for each in others if self._kinds_given(each, wanted) - own]
        if not fit:
            return None
        choice = await self.chooser.choose(wanted)
        best = next(each for each in (choice.tool, *choice.others) if each != draft.tool)
        likeness = await self.chooser.likeness(wanted)
        return best if best in fit and likeness[best.name] >= bar else None

    def _kinds_given(self, tool: ToolSchema, text: str) -> set[str]:
        given = self.filler.plain(tool, text).values
        return {p.kind for p in parameters_of(tool) if p.name in given and p.kind not in LASTING}

    def _follow_day(self, draft: Draft, openings: Draft, text: str) -> None:
        """A caller who asks what is free on a day wants that day, and has yet to pick a time."""
        asked_about = Draft(draft.tool)
        asked_about.adopt(openings.arguments, openings.tool)
        draft.update(asked_about.arguments)
        draft.reopen([each.name for each in draft.parameters if each.kind == "time"][-1:])
        draft.take(self.filler.plain(draft.tool, text))

    def _backs_out(self, text: str) -> bool:
        cues = self.filler.cues
        words = cues.words(text)
        refuses = any(cue.search(words) for cue in (cues.neither, cues.refusal, cues.defers))
        last = [each.text for each in split_clauses(text, cues)[-1:]]
        parts = any(self._act(each) is Act.FAREWELL for each in last)
        return refuses or parts or self._act(text) in _BACKING_OUT

    def _wanted_in(self, text: str) -> str:
        """Without the clauses that only call something off, and what follows a "not"."""
        cues, kept = self.filler.cues, []
        for clause in split_clauses(text, cues):
            if self._act(clause.text).bare:
                continue
            for token, after in pairwise([*clause.text.split(), ""]):
                if cues.denial.search(cues.words(f"{token} {after}")):
                    break
                kept.append(token)
        return " ".join(kept)

    def _act(self, text: str) -> Act:
        return read_turn(text, self.filler.setting.language).act
