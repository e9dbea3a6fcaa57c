"""Which of a call's arguments the caller is changing, and to what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import SequenceMatcher
from typing import Any

from holdless.language.clauses import after, split_clauses
from holdless.language.cues import Cues, cues_for
from holdless.language.details import Reading
from holdless.language.details.numbers import quantities
from holdless.language.numbers import with_digits
from holdless.language.text import related
from subagents.grounding.leftovers import residue
from subagents.local.answers import Answers
from subagents.local.found import Found
from subagents.local.parameters import CODES, MOMENTS, NUMERIC, Parameter, are_rivals
from subagents.local.sightings import Scan

_SPELLED = ("name", "phrase", "email", "address")
_DICTATED = ("name", "email", "postcode", "reference")
_LETTERS = re.compile(r"\b(?:[^\W\d_][-., ]+){2}[^\W\d_]\b")
_MISHEARD = 0.5
_SHORT_PHRASE = 2


def announces(text: str, cues: Cues) -> bool:
    """Whether the caller says that something is to be otherwise."""
    words = cues.words(text)
    return bool(cues.change.search(words) or cues.repair.search(words))


@dataclass(frozen=True, slots=True)
class Changes:
    answers: Answers
    scan: Scan
    held: Mapping[str, Any]

    @property
    def _cues(self) -> Cues:
        return cues_for(self.scan.setting.language)

    async def _read_again(self, parameter: Parameter, text: str) -> Reading:
        setting = replace(self.scan.setting, refused=str(self.held[parameter.name]))
        return await self.answers.read(parameter, text, setting)

    async def read(self) -> Found:
        """A bare number or code is no change unless the caller says that it is one."""
        scan, found = self.scan, Found()
        figures = self._cues.words(with_digits(scan.text, scan.setting.language, lone_one=True))
        announced = announces(scan.text, self._cues) or bool(self._cues.limits.search(figures))
        for parameter in scan.parameters:
            marked = any(each.marked for each in scan.seen(parameter))
            is_bare = parameter.kind in NUMERIC or (parameter.kind in CODES and not announced)
            is_whole = any(" " in str(each.mention.value) for each in scan.seen(parameter))
            if parameter.kind == "name" and parameter.name in self.held and not is_whole:
                continue  # It may be only the word that was misheard.
            if marked or not is_bare:
                found.put_seen(parameter, scan, besides=self.held.get(parameter.name))
            if parameter.name in found.values and (meant := self._meant(parameter)) != parameter:
                found.put(meant, found.values.pop(parameter.name))
            if (
                parameter.kind == "email"
                and parameter.name in found.values.keys() & self.held.keys()
            ):
                found.put(parameter, (await self._read_again(parameter, scan.text)).value)
        is_news = any(self.held.get(name) != value for name, value in found.values.items())
        names = [each for each in scan.parameters if each.kind == "name" and scan.seen(each)]
        is_dictated = any(p.kind in _DICTATED and p.name in self.held for p in scan.parameters)
        objects = is_dictated and self._cues.language.negates(scan.text)
        if is_news or found.doubts or not (announced or names or objects):
            return found
        if not (changed := await self.unmarked(at_a_question=False)):
            for parameter in names:
                changed.put_seen(parameter, scan)
        return changed

    async def unmarked(self, *, at_a_question: bool) -> Found:
        """ "Make it 50", "the name is wrong". At a question, a "sorry" may be about its answer."""
        found, cues, text = Found(), self._cues, self.scan.text
        filled = [each for each in self.scan.parameters if each.name in self.held]
        counted = [each for each in filled if each.kind in (*NUMERIC, "time")]
        if named := self._named(filled):
            reading = await self._corrected(named)
            # A correction that comes out the same was misheard again, so the value is asked for.
            objects = announces(text, cues) or (
                named.kind in _DICTATED and cues.language.negates(text)
            )
            if reading.value != self.held[named.name] or not objects:
                found.put(named, reading.value, reading.doubt)
            return found or Found(wrong=[named.name])
        if any(not stem[0].isdigit() for stem in residue(text, cues, self.scan.wording)):
            for parameter in (each for each in filled if each.kind in _SPELLED):
                if not (at_a_question or found):
                    found.put(parameter, await self._respelled(parameter))
            if not (at_a_question or found) and _LETTERS.search(text):
                spelled = [p for kind in ("email", "name") for p in filled if p.kind == kind]
                found.wrong = [each.name for each in spelled[:1]]
            if not (at_a_question or found):
                await self._nearest(found, counted, self._last_figure())
        elif not at_a_question or cues.change.search(cues.words(text)):
            await self._nearest(found, counted, text)
        return found

    def _meant(self, parameter: Parameter) -> Parameter:
        """A lone day that could be either end of a stay is the end that it is nearer to."""
        seen = self.scan.seen(parameter)
        rivals = [each for each in self.scan.parameters if are_rivals(parameter, each)]
        if parameter.kind not in MOMENTS or len(seen) != 1 or seen[0].marked:
            return parameter
        ends = [each for each in (parameter, *rivals) if each.name in self.held]
        if not ends or any(self.scan.seen(each) for each in rivals):
            return parameter
        return min(ends, key=lambda end: _distance(seen[0].mention.value, self.held[end.name]))

    def _named(self, parameters: Sequence[Parameter]) -> Parameter | None:
        subject = self._cues.language.subject
        said = subject(self.scan.text)

        def share(parameter: Parameter) -> tuple[bool, float]:
            title = subject(parameter.title)
            by_title = related(title, said)
            is_named = by_title or related(subject(parameter.also_called), said)
            return bool(is_named), len(by_title) / (len(title) or 1)

        best = max(parameters, key=share, default=None)
        return best if best and share(best)[0] else None

    async def _corrected(self, parameter: Parameter) -> Reading:
        """Words that name the parameter may go on to give its new value."""
        cues, text = self._cues, self.scan.text
        title = f"{parameter.title} {parameter.also_called}"
        if not residue(text, cues, title):
            return Reading()
        if parameter.kind not in (*_SPELLED, "text") or parameter.kind == "email":
            return await self._read_again(parameter, text)
        tokens, subject = text.split(), cues.language.subject
        naming = (at for at, each in enumerate(tokens) if related(subject(each), subject(title)))
        told = tokens[next(naming, 0) + 1 :]
        while told and not subject(told[0]) and told[0].islower():
            told.pop(0)
        if parameter.kind != "text" and (value := await self._respelled(parameter, " ".join(told))):
            return Reading(value)
        if not residue(" ".join(told), cues):
            return Reading()
        return await self._read_again(parameter, " ".join(told))

    async def _respelled(self, parameter: Parameter, text: str = "") -> Any:
        """A value said again because it was misheard, whole or one word of it."""
        cues, held = self._cues, self.held[parameter.name]
        clauses = split_clauses(text or self.scan.text, cues)
        kept = (each.gist for each in clauses if not cues.language.negates(each.words))
        told = " ".join(after(cues.change, " ".join(kept).split(), cues))
        value = (await self._read_again(parameter, told)).value
        if not isinstance(value, str) or not isinstance(held, str):
            return None
        words = held.split()
        if parameter.kind == "name" and len(words) > 1 and " " not in value:
            nearest = max(words, key=lambda word: _likeness(word, value))
            mended = " ".join(value if word == nearest else word for word in words)
            return mended if _likeness(nearest, value) >= _MISHEARD else None
        is_another = parameter.kind == "phrase" and len(value.split()) <= _SHORT_PHRASE
        is_alike = _likeness(held, value) >= _MISHEARD
        return value if is_another or is_alike or parameter.kind == "email" else None

    def _last_figure(self) -> str:
        """The clause that gives the number, where others give the reason for it."""
        cues, language = self._cues, self.scan.setting.language
        for clause in reversed(split_clauses(self.scan.text, cues)):
            figures = cues.words(with_digits(clause.text, language, lone_one=True))
            if quantities(clause.text, language) or cues.limits.search(figures):
                words = [each for each in residue(clause.text, cues) if each.isalpha()]
                is_plain = len(words) <= _SHORT_PHRASE and not cues.language.negates(clause.gist)
                return clause.text if is_plain else ""
        return ""

    async def _nearest(self, found: Found, parameters: Sequence[Parameter], text: str) -> None:
        """A bare number changes what it changes least: seven o'clock to eight, not two people."""
        options = []
        for parameter in (each for each in parameters if text and not each.many):
            value = (await self.answers.read(parameter, text, self.scan.setting)).value
            if value is not None:
                options.append((_distance(value, self.held[parameter.name]), parameter, value))
        if options:
            _, parameter, value = min(options, key=lambda option: option[0])
            found.put(parameter, value)


def _distance(one: Any, other: Any) -> float:
    """In days, hours or units."""

    def size(value: str) -> float:
        if value.count("-") == 2:
            return date.fromisoformat(value[:10]).toordinal()
        return float(value.partition(":")[0])

    try:
        return abs(size(str(one)) - size(str(other)))
    except ValueError:  # Another agent gave it, in a form of its own.
        return float("inf")


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower()[:100], other.lower()[:100]).ratio()
