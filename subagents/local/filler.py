"""Fill a tool's arguments from the caller's words, and from nothing else.

An answer belongs to its question: it may also fill what is still empty, and it changes an argument
only if the caller says so.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from holdless.language import words_of
from holdless.language.cues import Cues, cues_for
from holdless.language.details import Mention, Setting
from holdless.language.numbers import with_digits
from subagents.chat.types import ToolSchema
from subagents.grounding.leftovers import residue
from subagents.grounding.surroundings import blanked
from subagents.local.actions import action_of, wording_of
from subagents.local.answers import Answers
from subagents.local.changes import Changes, announces
from subagents.local.found import Found
from subagents.local.parameters import CODES, MOMENTS, NUMERIC, Parameter, are_rivals, parameters_of
from subagents.local.sightings import Scan, Sighting
from subagents.local.stays import end_of_stay, keep_in_order

_WORDY = ("text", "phrase", "boolean")
"""No reader finds these in a sentence."""
_DATES = ("date", "birth_date")


@dataclass(frozen=True, slots=True)
class Filler:
    answers: Answers
    setting: Setting

    @property
    def cues(self) -> Cues:
        return cues_for(self.setting.language)

    def after(self, said: str) -> "Filler":
        """For a reply to the agent's words, which may have offered days or times."""
        return replace(self, setting=replace(self.setting, said=said))

    def scan(self, tool: ToolSchema, text: str) -> Scan:
        return Scan(parameters_of(tool), text, self.setting, action_of(tool), wording_of(tool))

    def plain(self, tool: ToolSchema, text: str) -> Found:
        """What a request gives beyond doubt, with no model asked."""
        scan, found = self.scan(tool, text), Found()
        for parameter in scan.parameters:
            found.put_seen(parameter, scan)
        end_of_stay(found, scan, {})
        keep_in_order(found, scan, {})
        return found

    async def request(self, tool: ToolSchema, text: str) -> Found:
        """The arguments in words that no question asked for."""
        scan, found = self.scan(tool, text), self.plain(tool, text)
        for parameter in (each for each in scan.parameters if each.name not in found.values):
            taken = list(found.values.values())
            if parameter.is_request:
                found.put(parameter, text)
            elif parameter.kind in _WORDY:
                about = " ".join([scan.wording, *map(str, taken)])
                value = await self.answers.volunteered(parameter, scan, about)
                # It is a guess at where the account begins and ends, so it needs a read-back.
                if value is None and parameter.is_an_account and tool.confirms:
                    value = parameter.fitted(self.answers.account(scan, scan.wording))
                is_plain = parameter.kind == "phrase" and parameter.required and not parameter.role
                if value is None and is_plain and (tool.confirms or tool.read_only):
                    value = parameter.fitted(await self.answers.instance(parameter, scan, about))
                found.put(parameter, value)
            elif parameter.required and parameter.kind in ("choice", *NUMERIC):
                values = [each.mention.value for each in scan.seen(parameter)]
                spare = [each for each in values if each not in taken]
                found.put(parameter, await self.answers.pick(parameter, text, spare))
        return found

    async def answer(
        self,
        tool: ToolSchema,
        text: str,
        asked: Parameter,
        held: Mapping[str, Any],
        known: Any = None,
    ) -> Found:
        """The reply to the question for `asked`, whose value the runtime may have read already."""
        found = Found()
        if asked.kind == "text" or asked.is_request:
            found.put(asked, asked.fitted(text.strip()))
            return found
        others = [each for each in parameters_of(tool) if each.name != asked.name]
        own = parameters_of(tool) if asked in parameters_of(tool) else [*others, asked]
        scan = Scan(own, text, self.setting, wording=wording_of(tool))
        announced = announces(text, self.cues)
        changes = Changes(self.answers, scan, held)
        # "Make it 50" is no code, though 50 would pass for one.
        says_so = self.cues.change.search(self.cues.words(text)) and not scan.is_timed
        if asked.kind in CODES and says_so and (made := await changes.unmarked(at_a_question=True)):
            return made
        taken = self._others(found, scan, asked, held, announced=announced, answered=bool(known))
        if asked.name not in found.values:
            await self._own(found, scan, asked, taken, known, announced=announced)
        self._keep_apart(found, asked, scan)
        end_of_stay(found, scan, held)
        keep_in_order(found, scan, held)
        if found or not announced:
            return found
        return await changes.unmarked(at_a_question=True)

    async def change(self, tool: ToolSchema, text: str, held: Mapping[str, Any]) -> Found:
        """Words about a call that is complete, such as the reply to its read-back."""
        scan = Scan(parameters_of(tool), text, self.setting, wording=wording_of(tool))
        found = await Changes(self.answers, scan, held).read()
        keep_in_order(found, scan, held)
        return found

    def is_grounded(self, parameter: Parameter, value: Any, sources: Sequence[str]) -> bool:
        language = self.setting.language
        if parameter.kind == "boolean" or parameter.is_request:
            return True
        if isinstance(value, list):
            return all(self.is_grounded(parameter, item, sources) for item in value)
        if parameter.kind in (*_WORDY, "name", "address"):
            return any(_letters(value, language) in _letters(text, language) for text in sources)
        if parameter.kind in NUMERIC:
            sources = [with_digits(text, language, lone_one=True) for text in sources]
        scans = (Scan([parameter], text, self.setting, "find") for text in sources)
        seen = (each.mention for scan in scans for each in scan.seen(parameter))
        return any(parameter.fitted(each.value) == value for each in seen)

    def _others(
        self,
        found: Found,
        scan: Scan,
        asked: Parameter,
        held: Mapping[str, Any],
        *,
        announced: bool,
        answered: bool,
    ) -> list[Mention]:
        """Take what the reply gives besides its answer, and say where that stands."""
        own, taken = scan.seen(asked), []
        for other in (each for each in scan.parameters if each.name != asked.name):
            seen = scan.seen(other)
            may_change = announced or (own and {asked.kind, other.kind} == set(MOMENTS))
            if not seen or (other.name in held and not may_change):
                continue
            if all(_is_apart(other, each, asked, own, announced and not answered) for each in seen):
                found.put_seen(other, scan, besides=held.get(other.name))
                taken += [each.mention for each in seen if other.kind != "choice" or announced]
        end_of_stay(found, scan, held)
        return taken

    async def _own(
        self,
        found: Found,
        scan: Scan,
        asked: Parameter,
        taken: Sequence[Mention],
        known: Any,
        *,
        announced: bool,
    ) -> None:
        own, rest = scan.seen(asked), blanked(scan.text, taken)
        about = " ".join([scan.wording, *(each.title for each in scan.parameters)])
        if announced and found and not own and len(residue(rest, self.cues, about)) > 1:
            return  # The "seven" of "there are seven of us, so make it a van" is no time.
        if not taken and (value := asked.fitted(known)) is not None:
            found.put(asked, value)
        elif own and asked.many:
            found.put_seen(asked, scan)
        elif len(own) == 1 and asked.kind in ("choice", *NUMERIC):
            found.put(asked, asked.fitted(own[0].mention.value))
        elif taken and not own and not residue(rest, self.cues, about):
            return
        elif not (announced and found and asked.kind in ("name", "address", *_WORDY)):
            reading = await self.answers.read(asked, rest, self.setting, own)
            found.put(asked, reading.value, reading.doubt)

    def _keep_apart(self, found: Found, asked: Parameter, scan: Scan) -> None:
        """The "Lee" of "Jo Lee" is no choice of Dr Lee. A whole name answers for both its parts."""
        value = found.values.get(asked.name)
        if not isinstance(value, str) or asked.kind in ("choice", *MOMENTS):
            return
        for other in scan.parameters:
            words = (scan.text[each.mention.start : each.mention.end] for each in scan.seen(other))
            if other.kind == "choice" and set(words_of(" ".join(words))) & set(words_of(value)):
                found.values.pop(other.name, None)
            elif other.name_part and asked.name_part == "first" and " " in value:
                found.put(other, other.part_of(value))


def _is_apart(
    other: Parameter, seen: Sighting, asked: Parameter, own: Sequence[Sighting], changes: bool
) -> bool:
    """Whether a value cannot be an attempt, however poor, at the answer."""
    mention = seen.mention
    if seen.marked and not any(each.marked and each.mention == mention for each in own):
        return True
    if any(each.mention.start < mention.end and mention.start < each.mention.end for each in own):
        return False
    if own:
        return not are_rivals(other, asked) or other.kind in MOMENTS
    if are_rivals(other, asked) or other.kind in NUMERIC:
        return False
    if other.kind in CODES:
        return asked.kind in ("name", "choice", "address") and other.kind in ("phone", "postcode")
    alike = asked.kind in ("address", "email") or (asked.kind in _DATES and other.kind in _DATES)
    return changes or not alike


def _letters(text: str, language: str) -> str:
    return "".join(words_of(with_digits(text, language, lone_one=True)))
