"""What a tool knows better than the caller does: an order's id, or the times that are free."""

from typing import Any

from holdless.language import details
from holdless.language.consent import Verdict, read_consent
from holdless.language.details import Detail, Setting
from subagents.chat.types import ToolSchema
from subagents.grounding.records import MOST_ALOUD, Record, described, narrowed, picked, records_in
from subagents.local.actions import action_of
from subagents.local.chooser import Chooser
from subagents.local.drafts import Draft
from subagents.local.filler import Filler
from subagents.local.parameters import KEYS, MOMENTS, Parameter, parameters_of
from subagents.local.steps import Returned
from subagents.runs.wording import spaced, wording_for


class Lookups:
    def __init__(self, chooser: Chooser, setting: Setting) -> None:
        self._chooser = chooser
        self._setting = setting
        self._results: dict[str, Returned] = {}
        self._heard: set[str] = set()
        """The tools whose latest result the caller has been told."""
        self._tried: list[tuple[str, dict[str, Any]]] = []

    def note(self, step: Returned, *, heard: bool) -> None:
        self._results.pop(step.tool, None)
        self._results[step.tool] = step
        self._heard = self._heard - {step.tool} | ({step.tool} if heard else set())

    def tried(self, tool: str, arguments: dict[str, Any]) -> None:
        self._tried.append((tool, dict(arguments)))

    async def source_for(self, draft: Draft, filler: Filler) -> Draft | None:
        """An untried look-up that lists the things of which the draft needs a key."""
        key = draft.missing
        tool = await self._source_of(draft, key) if key and not self.offer(key) else None
        if (
            tool is None
            or tool.name in self._results
            or any(tool.name == t for t, _ in self._tried)
        ):
            return None
        source = Draft(tool, heard=list(draft.heard), aside=True, silent=True)
        # The day that was said is the one to look at for an opening, but not for an old booking.
        offers = action_of(tool) == "openings"
        kinds = [each.kind for each in source.parameters if offers or each.kind not in MOMENTS]
        for text in reversed(draft.heard):
            source.adopt(filler.plain(tool, text).values, kinds=kinds)
        source.adopt(_ahead(draft), draft.tool, kinds)
        return source

    async def another_day(
        self, draft: Draft, key: Parameter, text: str, filler: Filler
    ) -> Draft | None:
        """The look-up of openings once more, if the words name a day that it was not for."""
        tool = await self._source_of(draft, key)
        if tool is None or action_of(tool) != "openings" or tool.name not in self._results:
            return None
        source = Draft(tool, dict(self._results[tool.name].arguments), aside=True, silent=True)
        days = {each.name for each in source.parameters if each.kind == "date"}
        told = filler.plain(tool, text).values
        if not source.update({name: value for name, value in told.items() if name in days}):
            return None
        draft.arguments.pop(key.name, None)
        draft.heard, draft.reopened = [text], ""
        del self._results[tool.name]
        return source

    def openings_for(self, draft: Draft) -> Draft | None:
        """An untried look-up of the free times, if a time is what the draft is about to ask for."""
        wanted = draft.missing
        if not wanted or wanted.kind != "time" or wanted.role == "origin" or draft.tool.read_only:
            return None
        if action_of(draft.tool) == "cancel" or wanted.name in draft.doubts:
            return None
        for tool in self._chooser.tools:
            source = Draft(tool, aside=True)
            dated = any(each.kind == "date" for each in source.parameters)
            if tool.read_only and dated and action_of(tool) == "openings":
                source.adopt(_ahead(draft), draft.tool)
                if not source.missing and (tool.name, source.arguments) not in self._tried:
                    return source
        return None

    async def _source_of(self, draft: Draft, key: Parameter) -> ToolSchema | None:
        """The look-up that lists the things that a key names."""
        thing, _, last = spaced(key.name).rpartition(" ")
        if last not in KEYS or not (thing or last == "id") or key.kind == "choice":
            return None
        # A caller who is asked for a number has it, and is not sent the long way round.
        is_known = last != "id"
        fit = [
            tool
            for tool in self._chooser.tools
            if tool.read_only and tool != draft.tool
            if not any(
                p.required and (is_known or p.kind == "reference") for p in parameters_of(tool)
            )
        ]
        named = [tool for tool in fit if tool.name in key.description]
        offers = [tool for tool in fit if action_of(tool) == "openings"]
        wants_an_opening = "slot" in key.words
        if named or (offers and wants_an_opening):
            return (named or offers)[0]
        unfit = {tool.name for tool in self._chooser.tools if tool not in fit or tool in offers}
        about = thing or spaced(draft.tool.name).partition(" ")[2]
        return await self._chooser.provider_of(about, besides=unfit)

    def forget(self, tool: ToolSchema) -> None:
        self._results.pop(tool.name, None)

    def fill(self, draft: Draft) -> None:
        """Give the draft its missing key, if what the caller has said singles out a record.

        A lone record is written to only if it is the caller's own, or they have just heard of it.
        """
        wanted = draft.missing
        result, records = self._records(wanted) if wanted else (None, [])
        if not (wanted and result) or draft.reopened == wanted.name:
            return
        besides = [value for value in draft.arguments.values() if isinstance(value, str)]
        is_offer = self._is_offer(result)
        for text in reversed(draft.heard):
            left = narrowed(records, text, self._setting, besides)
            if left is not None and len(left) == 1:
                draft.update({wanted.name: left[0].key})
                return
        is_theirs = not is_offer and (result.arguments or result.tool in self._heard)
        if len(records) == 1 and (draft.tool.read_only or is_theirs):
            draft.update({wanted.name: records[0].key})

    def pick(self, parameter: Parameter, text: str) -> Any:
        """The key of the record that a reply chooses, if it chooses one."""
        _, records = self._records(parameter)
        offer = self.offer(parameter)
        setting = Setting(self._setting.language, self._setting.now, offer)
        if record := picked(records, text, setting) if records else None:
            return record.key
        agrees = read_consent(text, offer, setting.language).verdict is Verdict.YES
        return records[0].key if len(records) == 1 and agrees else None

    def offer(self, parameter: Parameter) -> str:
        """The question that lists the records to choose among, if there are any."""
        wording = wording_for(self._setting.language)
        records = self._records(parameter)[1][:MOST_ALOUD]
        items = described([each.fields for each in records], self._setting.language)
        if not items:
            return ""
        found = wording.found.format(items=wording.listed(items, wording.or_))
        return f"{found} {wording.which_one if len(items) > 1 else wording.that_one}"

    def has_times(self, step: Returned) -> bool:
        return bool(
            details.find(step.text.replace("T", " "), Detail("time"), self._setting)
        ) or not (step.is_empty or step.is_sentence)

    def _is_offer(self, result: Returned) -> bool:
        tools = (tool for tool in self._chooser.tools if tool.name == result.tool)
        return any(action_of(tool) == "openings" for tool in tools)

    def _records(self, parameter: Parameter) -> tuple[Returned | None, list[Record]]:
        """Those of the latest result that has any for this key."""
        last = spaced(parameter.name).rpartition(" ")[2]
        if parameter.kind not in ("reference", "number", "digits") or last not in KEYS:
            return None, []
        for result in reversed(self._results.values()):
            # A bare `id` may be that of a slot or of a booking, and only the tool tells which.
            fits = self._is_offer(result) == ("slot" in parameter.words) or not any(
                "slot" in each.words for tool in self._chooser.tools for each in parameters_of(tool)
            )
            records = records_in(result.value, [parameter.name, last] if fits else [parameter.name])
            if records := [each for each in records if parameter.accepts(each.key)]:
                return result, records
        return None, []


def _ahead(draft: Draft) -> dict[str, Any]:
    """Less the day of what is being moved."""
    old = {each.name for each in draft.parameters if each.role == "origin" and each.kind == "date"}
    return {name: value for name, value in draft.arguments.items() if name not in old}
