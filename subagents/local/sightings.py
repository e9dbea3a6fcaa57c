"""The values that a sentence plainly holds, and which parameter each is for. No model is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from holdless.language import details
from holdless.language.clauses import split_clauses
from holdless.language.conventions import conventions_for
from holdless.language.cues import cues_for
from holdless.language.details import Detail, Mention, Setting, meant, undenied
from holdless.language.details.clock import part_of_day
from holdless.language.details.numbers import quantities
from holdless.language.numbers import with_digits
from holdless.language.text import related
from subagents.grounding import choices
from subagents.grounding.leftovers import residue
from subagents.grounding.references import addresses, references, streets
from subagents.grounding.surroundings import GAP, Surroundings, blanked, surroundings
from subagents.local.counts import Counts
from subagents.local.parameters import MOMENTS, NUMERIC, Parameter, are_rivals

_SECRET = re.compile(r"\[secret[^\]]*\]")
_FULL_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+\b(?!['’]| [A-Z])")
_IN_ORDER: tuple[details.Kind, ...] = (
    "email", "digits", "phone", "postcode", "birth_date", "name", "date", "time"
)  # fmt: skip
"""Each takes its words out of the sentence before the next looks."""
_ALWAYS = ("email", "birth_date", "name", "date", "time")
"""Taken out even if no parameter wants them, so that they are not read as something else."""
_MONEY = {"amount", "price", "cost", "budget", "value", "total"}
_CHILDREN = {"child", "pupil", "student"}
_NEAR = 4
_MOST_MENTIONS = 8
"""Of one kind, from the end. It bounds the work on a turn that is all figures."""

# Each step of a run goes over its earlier steps.
_find = lru_cache(maxsize=2048)(details.find)
_quantities = lru_cache(maxsize=512)(quantities)


@dataclass(frozen=True, slots=True)
class Sighting:
    mention: Mention
    marked: bool = False
    """The words around it say which parameter it is for: "to savings", "three nights"."""


class Scan:
    """`wording` describes the tool. `action` is given only if the text is a request for it."""

    def __init__(
        self,
        parameters: Sequence[Parameter],
        text: str,
        setting: Setting,
        action: str = "",
        wording: str = "",
    ) -> None:
        self.parameters = parameters
        self.setting = setting
        self.wording = wording
        self.text = blanked(text, [Mention(None, *each.span()) for each in _SECRET.finditer(text)])
        self.rest = self.text
        """The text less the details that were found, at its old length."""
        self.is_timed = False
        self._action = action
        self._cues = cues_for(setting.language)
        self._found: dict[str, list[Mention]] = {}
        if self._of("date") and not self._of("birth_date"):
            occasions = self._cues.occasion.finditer(self.rest)
            self.rest = blanked(self.rest, [Mention(None, *each.span()) for each in occasions])
        self._take("address", addresses(self.rest, self._cues) or self._streets())
        for kind in _IN_ORDER:
            self._take_details(kind)
        if self._of("reference"):
            self._take("reference", self._references())
        self._found |= {each.name: self._choices(each) for each in self._of("choice")}
        self._found |= {each.name: self._numbers(each) for each in self._of(*NUMERIC)}
        self._seen = {p.name: self._share(p) for p in parameters if self._found.get(p.name)}

    def seen(self, parameter: Parameter) -> list[Sighting]:
        return self._seen.get(parameter.name, [])

    def around(self, mention: Mention) -> Surroundings:
        return surroundings(mention, self.text, self._cues)

    def _of(self, *kinds: str) -> list[Parameter]:
        return [each for each in self.parameters if each.kind in kinds]

    def _take_details(self, kind: details.Kind) -> None:
        wanted = {each.detail for each in self._of(kind) if each.detail}
        if kind in _ALWAYS or (kind == "phone" and not self._of("reference", "digits")):
            wanted = wanted or {Detail(kind)}
        mentions = [each for detail in wanted for each in _find(self.rest, detail, self.setting)]
        if kind == "digits" and wanted and all(each.length for each in wanted):
            plain = self._without_sound_alikes()
            mentions = [m for each in wanted for m in _find(plain, each, self.setting)] or mentions
        if kind == "time" and not self._of(kind):  # "One night" is a length.
            mentions = [
                each for each in mentions if self.around(each).noun not in self._cues.measures
            ]
        if kind == "date" and not mentions and self._action in ("cancel", "report"):
            mentions = self._days_declined()
        if kind == "time" and self._of(kind) and not mentions:
            mentions = self._bare_hours()
        only_counts = all(each.is_a_count for each in self._of("reference", "digits", *NUMERIC))
        if kind == "postcode" and only_counts and not mentions:
            mentions = [each for detail in wanted for each in self._unannounced(detail)]
        if kind == "name" and self._of(kind) and not mentions:
            mentions = self._opening_name() or self._name_of_another()
        self.is_timed |= kind in MOMENTS and bool(mentions)
        self._take(kind, mentions)

    def _without_sound_alikes(self) -> str:
        """The "for" of "booking 48213 for two" is no digit. An "oh" is hardly anything else."""
        alike = conventions_for(self.setting.language).named("sounds_like")
        words = (each for each in re.finditer(r"\w+", self.rest) if alike.get(each[0].lower()))
        return blanked(self.rest, [Mention(None, *each.span()) for each in words])

    def _days_declined(self) -> list[Mention]:
        """In "I can't do Friday", that is the very day to cancel."""
        words = re.finditer(r"[\w'’]+", self.rest)
        denials = [Mention(None, *w.span()) for w in words if self._cues.language.negates(w[0])]
        return list(_find(blanked(self.rest, denials), Detail("date"), self.setting))

    def _bare_hours(self) -> list[Mention]:
        """As in "tomorrow around four". With no day, "about four" may be any of the numbers."""
        if self._of(*NUMERIC) and not self.is_timed:
            return []
        found = []
        for hour in _quantities(self.rest, self.setting.language)[-_MOST_MENTIONS:]:
            around, words = self.around(hour), self.rest[hour.start : hour.end]
            counts = self._cues.language.subject(around.noun) and self.rest[hour.end + 1] != GAP
            if counts or hour.money or self._cues.uncounted.fullmatch(around.noun):
                continue
            if self._cues.hourly.search(around.before):
                time = details.read_answer(words, Detail("time"), self.setting).value
                found += [replace(hour, value=time)] if time else []
        return found

    def _streets(self) -> list[Mention]:
        """Only for a tool that wants no house, and not a name such as "Jo Hill" that is given."""
        wanted = self._of("address")
        if not wanted or any("address" in each.words for each in wanted):
            return []
        people = {each.start for each in _find(self.rest, Detail("name"), self.setting)}
        return [each for each in streets(self.rest, self._cues) if each.start not in people]

    def _opening_name(self) -> list[Mention]:
        """A whole name straight after a greeting: "Hi, Jo Patel at number nine"."""
        clauses = split_clauses(self.text, self._cues)
        is_greeted = len(clauses) > 2 and not clauses[0].gist
        name = _FULL_NAME.match(clauses[1].text) if is_greeted else None
        start = self.rest.find(name[0]) if name else -1
        if name and start >= 0 and details.read_answer(name[0], Detail("name"), self.setting).value:
            return [Mention(name[0], start, start + len(name[0]))]
        return []

    def _name_of_another(self) -> list[Mention]:
        """A whole name that opens the words, if it can only be a child's: "Jo Patel is ill"."""
        if not (name := _FULL_NAME.match(self.rest)):
            return []
        mention = Mention(name[0], *name.span())
        is_theirs = any(self._is_spoken_of(each, mention) for each in self._of("name"))
        if not is_theirs or _find(name[0], Detail("date"), self.setting):
            return []
        tells = all(residue(word, self._cues) for word in name[0].split())
        reading = details.read_answer(name[0], Detail("name"), self.setting)
        return [mention] if tells and reading.value == name[0] else []

    def _is_spoken_of(self, parameter: Parameter, name: Mention) -> bool:
        """For a `child_name`: "the bill for Jo Patel" and "Jo Patel is ill", but not "Jo here"."""
        cues = self._cues
        if not parameter.words & _CHILDREN:
            return False
        before, after = cues.words(self.text[: name.start]), cues.words(self.text[name.end :])
        is_subject = not before and cues.third_person.match(after)
        return bool(is_subject or cues.on_behalf.search(before))

    def _unannounced(self, detail: Detail) -> list[Mention]:
        """Codes that have its shape, where no other parameter could take them."""
        codes = references(self.rest, self.setting.language)
        read = ((details.read_answer(each.value, detail, self.setting), each) for each in codes)
        return [replace(code, value=reading.value) for reading, code in read if reading.value]

    def _take(self, kind: str, mentions: Sequence[Mention]) -> None:
        for parameter in self._of(kind):
            self._found[parameter.name] = [
                each
                for each in mentions[-_MOST_MENTIONS:]
                if each.doubt or parameter.fitted(each.value) is not None
                if kind not in MOMENTS or self._is_asked_for(parameter, self.around(each), mentions)
            ]
        self.rest = blanked(self.rest, mentions)

    def _references(self) -> list[Mention]:
        """Bare digits must be called a reference if they could as well be a reading or a sum."""
        found = references(self.rest, self.setting.language)
        if all(each.is_a_count or not each.required for each in self._of(*NUMERIC)):
            return found
        return [
            code
            for code in found
            if not code.value.isdecimal()
            or any(self._is_marked(each, code) for each in self._of("reference"))
            or (len(_quantities(self.rest, self.setting.language)) > 1 and len(found) == 1)
        ]

    def _is_asked_for(
        self, parameter: Parameter, around: Surroundings, among: Sequence[Mention]
    ) -> bool:
        """A day or a time may only be part of a greeting, of a story or of what is to be moved."""
        cues = self._cues
        is_past = cues.recounts.search(cues.words(parameter.own_question))
        if is_past or self._action in ("cancel", "find") or not around.clause:
            return bool(around.clause)
        if self._action == "change":
            if len(among) == 1 and cues.in_its_place.search(around.clause):
                return parameter.role != "origin"
            is_old = bool(cues.existing.search(around.before)) or around.in_a_story
            is_old &= not (
                cues.in_exchange.search(around.before) or cues.change.fullmatch(around.noun)
            )
            return is_old == (parameter.role == "origin") or len(self._of(parameter.kind)) > 2
        # "I can't come tomorrow" is the point of a report, and "not till four" that of any request.
        is_the_point = self._action == "report" or cues.destination.search(around.before)
        return not around.in_a_story or bool(is_the_point and cues.language.negates(around.clause))

    def _choices(self, parameter: Parameter) -> list[Mention]:
        language = self.setting.language
        wordings = parameter.wordings(language)
        if any(re.search(r"\d", word) for words in wordings.values() for word in words):
            heard = with_digits(self.text, language)
            return meant(choices.named(heard, wordings), heard, language)
        text = blanked(self.text, _find(self.text, Detail("name"), self.setting))
        about = f"{self.wording} {parameter.title}"
        found = choices.named(text, wordings) or choices.hinted(text, wordings, self._cues, about)
        # What the caller can't do is the very thing to cancel.
        kept = undenied(found[-_MOST_MENTIONS:], text, language)
        kept = kept or (found[-_MOST_MENTIONS:] if self._action == "cancel" else [])
        found = [each for each in kept if self.around(each).clause and not self._greets(each)]
        if parameter.many or any(are_rivals(parameter, other) for other in self.parameters):
            return found
        return [each for each in found if not self.around(each).in_a_story] or found

    def _greets(self, mention: Mention) -> bool:
        """As "Morning!" does before a request."""
        word, rest = self.text[: mention.end], self.text[mention.end :]
        is_apart = rest[:1] in ",.!" and len(rest.split()) > _NEAR and mention.start == 0
        return is_apart and bool(part_of_day(word, self.setting.language))

    def _numbers(self, parameter: Parameter) -> list[Mention]:
        language, cues = self.setting.language, self._cues
        counts = Counts(parameter, self.parameters, self.rest, cues)
        if whole := counts.party() or counts.weeks():
            return [whole] if parameter.accepts(whole.value) else []
        found = list(_quantities(self.rest, language))[-_MOST_MENTIONS:]
        ones = counts.ones(found)[-_MOST_MENTIONS:]
        found += [each for each in ones if self._is_marked(parameter, each)]
        if not counts.is_a_measure:
            found = [
                each
                for each in found
                if self.around(each).noun not in cues.measures or self._is_marked(parameter, each)
            ]
        options = [m for each in self._of("choice") for m in self._found[each.name]]
        found = found or counts.implied([(each, self.around(each)) for each in ones], options)
        takes_money = parameter.kind == "amount" or parameter.schema.get("type") == "number"
        found = [
            each
            for each in undenied(sorted(found, key=lambda each: each.start), self.rest, language)
            if parameter.fitted(each.value) is not None
            if self._is_marked(parameter, each)
            or (self.around(each).noun not in cues.measures and (takes_money or not each.money))
        ]
        return [each for each in found if each.money] or found

    def _share(self, parameter: Parameter) -> list[Sighting]:
        """Its part of the mentions that its rivals could take too."""
        mentions, language = self._found[parameter.name], self.setting.language
        rivals = [other for other in self.parameters if are_rivals(parameter, other)]
        if marked := [each for each in mentions if self._is_marked(parameter, each)]:
            return [Sighting(each, marked=True) for each in meant(marked, self.text, language)]
        free = [m for m in mentions if not (m.end and any(self._is_marked(p, m) for p in rivals))]
        idle = [
            other
            for other in rivals
            if set(theirs := self._found.get(other.name, ())) & set(free)
            if not any(self._is_marked(other, each) for each in theirs)
        ]
        if idle and parameter.kind in MOMENTS:
            in_order = [each for each in self.parameters if each is parameter or each in idle]
            free = [each for one, each in zip(in_order, free, strict=False) if one is parameter]
        elif idle and parameter.kind not in (*NUMERIC, "name"):
            return []
        kept = meant(free, self.text, language)
        is_wanted_denied = self._action == "cancel" or (
            self._action == "report" and parameter.kind == "date"
        )
        return [Sighting(each) for each in kept or (free if is_wanted_denied else ())]

    def _end_told(self, before: str) -> str:
        """By the verb before a day: a usual one, or one that only its name or its question has."""
        cues, subject = self._cues, self._cues.language.subject
        near = subject(" ".join(before.split()[-_NEAR:]))
        own = {
            each.end: set(subject(f"{each.title} {each.own_question}")) - set(subject("day date"))
            for each in self.parameters
            if each.end
        }
        shared = own["origin"] & own["destination"]
        for stem in reversed(near):
            if told := [end for end, stems in own.items() if stem in stems - shared]:
                return told[0] if not cues.destination.search(before) else ""
        return (
            "destination"
            if cues.ends.search(before)
            else "origin" * bool(cues.begins.search(before))
        )

    def _is_marked(self, parameter: Parameter, mention: Mention) -> bool:
        """By a preposition ("from savings"), by a noun ("3 nights", "party of 6") or as money."""
        cues, subject, around = self._cues, self._cues.language.subject, self.around(mention)
        is_new = self._action == "change" and parameter.kind in MOMENTS
        role = parameter.role or ("destination" if is_new else "")
        preposition = cues.origin if role == "origin" else cues.destination
        if parameter.end and (end := self._end_told(around.before)):
            return end == parameter.end
        if role and parameter.kind not in NUMERIC and preposition.search(around.before):
            return True
        if parameter.words & {"days", "nights"} and not mention.end:
            return True  # It was given in weeks.
        if mention.money:
            return parameter.kind == "amount" or bool(_MONEY & parameter.words)
        theirs = subject(" ".join(each.title for each in self.parameters if each is not parameter))
        own, before = set(subject(parameter.title)).difference(theirs), around.before.split()
        if parameter.kind == "name":
            if self._is_spoken_of(parameter, mention):
                return True
            is_theirs = cues.somebody_else.search(" ".join(before[-_NEAR:]))
            return bool(is_theirs) and parameter.is_personal(self.parameters)
        if parameter.kind not in NUMERIC:
            near = subject(" ".join(before[-_NEAR:]))
            return parameter.kind != "choice" and bool(related(near, own))
        if noun := subject(around.noun):
            return bool(
                related(noun, own | set(subject(parameter.own_question)).difference(theirs))
            )
        # In "two guests for three", the guests have their number already.
        counted = any(map(str.isdigit, with_digits(" ".join(before[-3:]), self.setting.language)))
        return not counted and bool(related(subject(" ".join(before[-2:])), own))
