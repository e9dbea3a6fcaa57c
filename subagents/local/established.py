"""What the call has settled before this run, so that the caller is not asked for it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from holdless.language import details
from holdless.language.clauses import replaces_the_task
from holdless.language.details import Detail
from holdless.language.text import related
from subagents.chat.types import Brief, ToolSchema
from subagents.grounding.leftovers import proper_names, unframed
from subagents.grounding.references import references
from subagents.local.actions import action_of
from subagents.local.drafts import Draft
from subagents.local.filler import Filler
from subagents.local.found import is_the_callers, name_for
from subagents.local.parameters import MOMENTS, PERSONAL, Parameter, parameters_of
from subagents.local.sightings import Scan
from subagents.local.steps import Refused, Returned, step_of
from subagents.runs.wording import spaced

LASTING = (*PERSONAL, "address", "reference", "digits")
"""The kinds of detail that hold for a whole call."""

_LINES = 24
_LONGEST_LINE = 600
_OFFER_STANDS = 3
"""For this many of the agent's turns: an aside may come between an offer and the pick."""
# Parameters are named in English whatever the line speaks.
_THE_CALLERS = frozenset(
    "name full your caller customer client patient guest member owner booking contact callback "  # noqa: SIM905
    "date of birth dob born birthdate birthday phone telephone mobile number email address "
    "postcode postal zip code driver passenger traveller traveler tenant resident holder".split()
)
_NAME_PARTS = frozenset(("first", "last", "surname", "given", "family"))


@dataclass(frozen=True, slots=True)
class Earlier:
    step: Returned | Refused
    request: str
    tool: ToolSchema | None
    """None if it is another agent's."""

    @property
    def wrote(self) -> bool:
        return isinstance(self.step, Returned) and bool(self.tool and not self.tool.read_only)


class Established:
    def __init__(self, brief: Brief, tools: Sequence[ToolSchema], filler: Filler) -> None:
        self._filler = filler
        self._cues = filler.cues
        self._lines = [(who, text[-_LONGEST_LINE:]) for who, text in brief.conversation[-_LINES:]]
        own = {tool.name: tool for tool in tools}
        steps = ((step_of(use.tool, use.arguments, use.result), use) for use in brief.earlier)
        # A call with no arguments that is no look-up only verified the caller.
        self.uses = [
            Earlier(step, use.request, own.get(use.tool))
            for step, use in steps
            if isinstance(step, Returned | Refused)
            if use.arguments or (use.tool in own and own[use.tool].read_only)
        ]

    @property
    def last(self) -> Earlier | None:
        """This agent's latest call."""
        return next((each for each in reversed(self.uses) if each.tool), None)

    @property
    def since_a_write(self) -> list[Earlier]:
        writes = (at for at, each in enumerate(self.uses) if each.wrote)
        return self.uses[max(writes, default=-1) + 1 :]

    @property
    def offer(self) -> str:
        """The agent's latest words that listed the most times."""
        told = [text for speaker, text in self._lines if speaker == "agent"][-_OFFER_STANDS:]
        setting = self._filler.setting
        counts = [min(len(details.find(text, Detail("time"), setting)), 3) for text in told]
        return max(zip(counts, range(len(told)), told, strict=True), default=(0, 0, ""))[2]

    def identify(self, draft: Draft) -> None:
        """Give a draft who the caller is, and the order or the booking that the call is about."""
        text, language = " ".join(draft.heard), self._filler.setting.language
        changed = spaced(draft.tool.name).split() if action_of(draft.tool) == "change" else []
        is_another = self._is_another_person(draft)
        for parameter in draft.parameters:
            lasts = parameter.kind in LASTING or parameter.is_a_proper_name
            if not lasts or parameter.many or draft.has(parameter):
                continue
            if parameter.role == "destination" or parameter.kind in changed:
                continue
            if parameter.kind not in PERSONAL and self._cues.another.search(self._cues.words(text)):
                continue
            is_the_same = is_the_callers(parameter, draft.parameters, text, language) or (
                parameter.kind not in PERSONAL
                and not self._cues.somebody_else.search(self._cues.words(text))
            )
            if is_the_same and not is_another:
                value = next(filter(None, self._values(parameter, draft)), None)
                draft.adopt({parameter.name: value})

    def go_on(self, draft: Draft, *, linked: bool) -> None:
        """Give a draft the values of an offer or, if the words are `linked`, of any look-up."""
        is_new = draft.tool.read_only or action_of(draft.tool) not in ("cancel", "change")
        for use in reversed(self.since_a_write):
            looked_up = action_of(use.tool) if use.tool else ""
            priced = looked_up == "price" and action_of(draft.tool) == "book"
            offered = priced or looked_up == "openings"
            if isinstance(use.step, Returned) and (
                linked or (offered and not draft.tool.read_only)
            ):
                theirs = parameters_of(use.tool) if use.tool else ()
                kept = (*LASTING, *(() if offered or is_new else MOMENTS))
                lasting = {each.name for each in (*theirs, *draft.parameters) if each.kind in kept}
                draft.adopt(
                    {k: v for k, v in use.step.arguments.items() if k not in lasting}, use.tool
                )
                told = self._filler.plain(draft.tool, use.request).values
                draft.adopt(told, kinds=("choice", "number") if is_new else ())
        self._just_asked_about(draft)
        self._booking_just_found(draft)
        said = " ".join(draft.heard)
        for last in self.uses[-1:]:
            if self._cues.same_day.search(self._cues.words(said)):
                draft.adopt(last.step.arguments, last.tool, ("date",))
            if (
                last.tool
                and action_of(last.tool) == "cancel"
                and replaces_the_task(said, self._cues)
            ):
                draft.adopt(last.step.arguments, last.tool, ("choice",))

    def _just_asked_about(self, draft: Draft) -> None:
        """A write that follows a look-up is for the same thing. Its read-back will tell."""
        last, action = self.last, action_of(draft.tool)
        if not (last and last.tool and last.tool.read_only and isinstance(last.step, Returned)):
            return
        is_another = self._cues.another.search(self._cues.words(" ".join(draft.heard)))
        if draft.tool.confirms and action != "change" and not is_another:
            draft.adopt(last.step.arguments, kinds=("choice", "number", "phrase", "date"))

    def _booking_just_found(self, draft: Draft) -> None:
        """The day and time of what is to be cancelled or moved, if a tool has just told them."""
        last, action = self.last, action_of(draft.tool)
        if not (last and last.tool and isinstance(last.step, Returned)):
            return
        if action_of(last.tool) not in ("find", "book", "change"):
            return
        for parameter in (each for each in draft.parameters if each.kind in MOMENTS):
            is_old = action == "cancel" or (action == "change" and parameter.role == "origin")
            is_old |= parameter.kind == "time" and any(
                self._cues.same_time.search(self._cues.words(text)) for text in draft.heard
            )
            if is_old and parameter.detail:
                found = details.find(last.step.text, parameter.detail, self._filler.setting)
                draft.adopt({parameter.name: found[0].value if len(found) == 1 else None})
        if action == "cancel" and last.wrote:
            draft.adopt(last.step.arguments, last.tool, MOMENTS)

    def _is_another_person(self, draft: Draft) -> bool:
        """Whether the draft has a name already, and the call has been about a different one."""
        names = [each.name for each in draft.parameters if each.kind == "name"]
        known = [(name, use.step.arguments.get(name)) for name in names for use in self.uses]
        return any(value and draft.arguments.get(name, value) != value for name, value in known)

    def _values(self, parameter: Parameter, draft: Draft) -> Iterator[Any]:
        """The likeliest first. One that this tool has just refused ends the search."""
        cues = self._cues
        is_callers = parameter.kind in PERSONAL and parameter.words <= _THE_CALLERS | _NAME_PARTS
        points_back = any(cues.pronoun.search(cues.words(text)) for text in draft.heard)
        for use in reversed(self.uses):
            step = use.step
            if isinstance(step, Refused) and (step.tool, step.error) == (
                draft.tool.name,
                "tool_error",
            ):
                refused = Draft(draft.tool, dict(step.arguments))
                if parameter.name in refused.blamed_by(step.message, self._filler):
                    return
            was_theirs = cues.somebody_else.search(cues.words(use.request))
            if was_theirs and parameter.is_personal(draft.parameters) and not points_back:
                continue
            yield parameter.fitted(step.arguments.get(parameter.name))
            for name, value in step.arguments.items() if is_callers else ():
                if _kind_of(name) == parameter.kind:
                    yield _as(parameter, draft, value)
            is_a_key = parameter.kind in ("reference", "digits")
            if is_a_key and isinstance(step, Returned) and step.is_sentence:
                yield self._reference_in(step.text, parameter)
        if is_callers and parameter.detail:
            yield from (_as(parameter, draft, each) for each in self._said(parameter, draft))
        elif parameter.own_question:
            yield from self._answered(parameter)

    def _answered(self, parameter: Parameter) -> Iterator[Any]:
        """The same question may have been asked for a task that was then put aside."""
        cues = self._cues
        for (_, before), (speaker, text) in reversed(list(pairwise(self._lines))):
            if speaker == "caller" and before.endswith(parameter.own_question):
                if parameter.is_a_proper_name:
                    names = proper_names(f", {unframed(text, cues)}", cues)
                    yield parameter.fitted(names[0]) if len(names) == 1 else None
                else:
                    seen = Scan([parameter], text, self._filler.setting).seen(parameter)
                    yield parameter.fitted(seen[0].mention.value) if len(seen) == 1 else None
                return

    def _reference_in(self, sentence: str, parameter: Parameter) -> Any:
        """As in "Your booking reference is AB123"."""
        subject, title = self._cues.language.subject, parameter.title
        codes = references(sentence, self._filler.setting.language)
        named = [c for c in codes if related(subject(sentence[: c.start])[-3:], subject(title))]
        if len(named) != 1:
            return None
        written = sentence[named[0].start : named[0].end]
        return parameter.fitted(named[0].value if " " in written else written)

    def _said(self, parameter: Parameter, draft: Draft) -> Iterator[Any]:
        """In an introduction, or in answer to this parameter's own question."""
        assert parameter.detail is not None
        setting, lines = self._filler.setting, self._lines
        for_another = [
            at
            for at, (speaker, text) in enumerate(lines)
            if speaker == "caller"
            and not is_the_callers(parameter, draft.parameters, text, setting.language)
        ]
        own = lines[: min(for_another, default=len(lines))]
        for (_, before), (speaker, text) in reversed(list(pairwise([("", ""), *own]))):
            if speaker != "caller":
                continue
            answers = parameter.own_question and before.endswith(parameter.own_question)
            if answers and not self._filler.answers.says_nothing(text):
                yield details.read_answer(text, parameter.detail, setting).value
            found = details.find(text, parameter.detail, setting)
            if len(found) == 1 and not found[0].doubt:
                yield found[0].value


def _kind_of(name: str) -> str | None:
    """Of another tool's argument, if it is a whole detail of the caller's own."""
    detail = details.detail_of(name, {"type": "string"})
    return detail.kind if detail and set(spaced(name).split()) <= _THE_CALLERS else None


def _as(parameter: Parameter, draft: Draft, value: Any) -> Any:
    if parameter.kind == "name" and isinstance(value, str):
        value = name_for(parameter, draft.parameters, value)
    return parameter.fitted(value)
