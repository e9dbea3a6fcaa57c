"""One parameter's value in a reply. The model is asked only where no reader can tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from holdless.language import details
from holdless.language.clauses import after, split_clauses
from holdless.language.consent import Verdict, read_consent
from holdless.language.cues import Cues, cues_for
from holdless.language.details import Detail, Reading, Setting, meant
from holdless.language.details.clock import part_of_day
from holdless.language.details.names import is_plainly_a_name
from holdless.language.details.numbers import digits, quantities
from holdless.language.numbers import with_digits
from holdless.language.text import related
from holdless.language.turns import Act, likeliest_act, read_turn
from subagents.grounding import choices
from subagents.grounding.leftovers import proper_names, residue, unframed
from subagents.grounding.references import references
from subagents.grounding.surroundings import GAP
from subagents.local.embedding import Embedder, in_background
from subagents.local.kinds import one_of_the_kind
from subagents.local.oracle import Oracle
from subagents.local.parameters import Parameter
from subagents.local.sightings import Scan, Sighting

MAX_HEARD = 400
"""How many characters of a turn the model reads, from its end."""

_SHORT_ANSWER = 4
_SHORTEST_MESSAGE = 3
_SHORTEST_ACCOUNT = 2
_SHORTEST_DICTATED = 4
_MEANS_IT = 0.3
_AKIN = 0.28
_MOST_WEIGHED = 6
_CLEARLY_AHEAD = 0.08


@dataclass(frozen=True, slots=True)
class Answers:
    oracle: Oracle
    embedder: Embedder
    language: str

    @property
    def _cues(self) -> Cues:
        return cues_for(self.language)

    async def read(
        self, parameter: Parameter, text: str, setting: Setting, seen: Sequence[Sighting] = ()
    ) -> Reading:
        """The reply to the parameter's own question."""
        is_name = parameter.kind == "name" and is_plainly_a_name(text, self.language)
        if (
            parameter.kind in ("name", "phrase", "address")
            and not is_name
            and self.says_nothing(text)
        ):
            return Reading()
        if parameter.detail:
            reading = details.read_answer(text.replace(GAP, ","), parameter.detail, setting)
            return Reading(parameter.fitted(reading.value), reading.doubt)
        match parameter.kind:
            case "choice":
                hour = None if seen else _at_that_hour(parameter, text, setting)
                return Reading(hour or await self._choice(parameter, text, seen))
            case "number":
                if (dictated := _dictated(text, self.language)) and parameter.accepts(dictated):
                    return Reading(dictated)
                if parameter.is_a_count and self._cues.zero.match(self._cues.words(text)):
                    return Reading(parameter.fitted(0))
                heard = with_digits(text, self.language, lone_one=True)
                found = meant(quantities(heard, self.language), heard, self.language)
                values = [each.value for each in found if parameter.accepts(each.value)]
                return Reading(await self.pick(parameter, text, values, sure=True))
            case "boolean":
                return Reading(await self._yes_or_no(parameter, text))
            case "reference":
                codes = [each.value for each in references(text, self.language, asked=True)]
                return Reading(parameter.fitted(max(codes, key=len, default=None)))
            case "other":
                return Reading()
        words = unframed(text, self._cues)
        if parameter.is_a_proper_name and (names := proper_names(f", {words}", self._cues)):
            words = words if words.istitle() and "," not in words else names[0]
        if parameter.kind == "phrase" and len(words.split()) > _SHORT_ANSWER:
            words = await self._quote(parameter, text, "") or words
        return Reading(parameter.fitted(words or None))

    async def volunteered(self, parameter: Parameter, scan: Scan, about: str) -> Any:
        """A value that only its meaning shows, in a request whose other words are `about`."""
        cues, subject = self._cues, self._cues.language.subject
        if parameter.kind == "text":
            told = after(cues.relays, tokens := scan.text.split(), cues)
            is_whole = _SHORTEST_MESSAGE <= len(told) < len(tokens) and parameter.required
            return parameter.fitted(" ".join(told)) if is_whole else None
        clauses, title = split_clauses(scan.rest, cues), subject(parameter.title)
        if parameter.kind == "boolean":
            own = set(title) - set(subject(about)) or set(title)
            naming = [each for each in clauses if related(own, subject(each.words)) == own != set()]
            return not cues.language.negates(naming[-1].text) if naming else None
        # A place or a make has a capital. Without one, an optional value is more likely a guess.
        is_likely = parameter.required or bool(related(subject(scan.text), title))
        is_likely = is_likely or any(re.search(r"\s[A-Z][a-z]", each.gist) for each in clauses)
        if is_likely and parameter.is_a_proper_name and (name := self._lone_name(scan, about)):
            return parameter.fitted(name)
        if not (is_likely and residue(scan.rest, cues, about)):
            return None
        quoted = await self._quote(parameter, scan.text, about)
        if quoted and parameter.is_a_proper_name:
            quoted = next(iter(proper_names(f", {quoted}", cues, about)), quoted)
        return parameter.fitted(quoted) if quoted and quoted in scan.rest else None

    async def instance(self, parameter: Parameter, scan: Scan, about: str) -> str | None:
        """The name or rare word that is most akin to the title: "metformin", for `medication`.

        A common word is as likely only related, as "doctor" is, so it needs more.
        """
        cues, embedder, text = self._cues, self.embedder, scan.rest[-MAX_HEARD:]
        about = f"{about} {parameter.title}"

        def nearest() -> str | None:
            names = proper_names(text, cues, about)
            words = re.findall(r"(?<![\w'’-])[^\W\d_]{4,}(?![\w'’-])", text)
            rare = [
                w for w in words if w.islower() and embedder.is_rare(w) and residue(w, cues, about)
            ]
            title = embedder.embed(parameter.title)
            akin = {
                each: float(embedder.embed(each) @ title)
                for each in (*names, *rare)[:_MOST_WEIGHED]
            }
            best = max(akin, key=akin.__getitem__, default=None)
            if best and akin[best] >= _AKIN:
                return best
            if (
                parameter.is_a_proper_name
                or cues.language.code != "en"
                or cues.language.negates(text)
            ):
                return None
            return one_of_the_kind(parameter.title, text, about, cues, embedder)

        return await in_background(nearest)

    def _lone_name(self, scan: Scan, about: str) -> str | None:
        """One that no reader took, or that follows "for" and is no other argument's."""
        cues, text = self._cues, scan.text
        people = [each.value for each in details.find(text, Detail("name"), scan.setting)]
        names = proper_names(scan.rest, cues, about) or [
            name
            for name in proper_names(text, cues, about)
            if cues.naming.search(cues.words(text[: text.index(name)]))
            if name in people
        ]
        return names[0] if len(names) == 1 else None

    def account(self, scan: Scan, about: str) -> str | None:
        """What a request itself tells of a problem, so that the caller need not tell it twice."""
        cues, told = self._cues, list[str]()
        for clause in (each for each in split_clauses(scan.text, cues) if each.gist):
            tokens = clause.text.split()
            if not cues.wish.search(clause.words):
                is_introduction = cues.introduction.search(cues.words(clause.text))
                rest = scan.rest[(at := scan.text.find(tokens[0])) : at + len(clause.text)]
                if not is_introduction and residue(rest, cues, about):
                    told.append(clause.text if told else clause.gist)
            elif len(reason := after(cues.concerning, tokens, cues)) < len(tokens):
                told.append(" ".join(reason))
        text = " ".join(told).strip(" ,.")
        words = [each for each in residue(text, cues, about) if each.isalpha()]
        return text if len(words) >= _SHORTEST_ACCOUNT else None

    async def pick(
        self, parameter: Parameter, text: str, values: Sequence[Any], *, sure: bool = False
    ) -> Any:
        """If `sure`, a lone candidate needs no model."""
        if not values or (sure and len(values) == 1):
            return next(iter(values), None)
        by_text = {str(value): value for value in values}
        said = with_digits(text[-MAX_HEARD:], self.language)
        return by_text.get(await self.oracle.pick(said, _detail(parameter), list(by_text)) or "")

    def says_nothing(self, text: str) -> bool:
        """A question back, a "let me see" or an "I don't know" is no value."""
        cues, act = self._cues, read_turn(text, self.language).act
        if act.bare or act is Act.WITHDRAWAL or self.asks_for_time(text):
            return True
        if not residue(text, cues):
            return not text.strip(" .").istitle()  # Will and May are names.
        words = cues.words(text)
        asks = act is Act.QUESTION and cues.asking.match(words) and not cues.change.search(words)
        return bool(asks or cues.unsure.search(words))

    def asks_for_time(self, text: str) -> bool:
        """ "Hang on, let me look" does, and "Hang on, it's Ruiz" has its answer too."""
        clauses = [each for each in split_clauses(text, self._cues) if each.gist]
        waits = [likeliest_act(each.text, self.language) is Act.WAIT for each in clauses]
        has_value = any(re.search(r"\d|\s[A-Z][a-z]", each.text) for each in clauses)
        return any(waits) and (waits[-1] or (not has_value and len(clauses[-1].words.split()) > 3))

    async def _choice(self, parameter: Parameter, text: str, seen: Sequence[Sighting]) -> Any:
        cues, wordings = self._cues, parameter.wordings(self.language)
        if not seen and (place := choices.at_position(text, len(wordings), cues)):
            question = with_digits(parameter.own_question, self.language)
            aloud = [each.value for each in choices.named(question, wordings)]
            return (aloud if len(aloud) == len(wordings) else parameter.options)[place - 1]
        heard = with_digits(text, self.language, lone_one=True)
        named = meant(choices.named(heard, wordings, asked=True), heard, self.language)
        if values := [each.mention.value for each in seen] or [each.value for each in named]:
            return await self.pick(parameter, text, values, sure=True)
        words = [each for each in residue(text, cues, parameter.title) if each.isalpha()]
        if not words or self.says_nothing(text) or cues.language.negates(text):
            return None
        near = await in_background(lambda: self._near(unframed(text, cues), wordings))
        return await self.pick(parameter, text, near, sure=True)

    def _near(self, words: str, wordings: dict[Any, list[str]]) -> list[Any]:
        """The options that are nearest in meaning: `cleaning`, for "a scale and polish"."""
        heard = self.embedder.embed(words)
        scores = {
            value: float((self.embedder.embed_all(own) @ heard).max())
            for value, own in wordings.items()
        }
        bar = max(_MEANS_IT, max(scores.values()) - _CLEARLY_AHEAD)
        return [value for value, score in scores.items() if score >= bar]

    async def _yes_or_no(self, parameter: Parameter, text: str) -> bool | None:
        for clause in split_clauses(text, self._cues)[:2]:
            if self._cues.echo.fullmatch(clause.words):
                return not self._cues.language.negates(clause.text)
        for part in (text, *self._cues.words(text).split()[:1]):
            verdict = read_consent(part, parameter.title, self.language).verdict
            if verdict in (Verdict.YES, Verdict.NO):
                return verdict is Verdict.YES
        language = self._cues.language
        gives_up = language.listed("consent", "backing_out").occur_in(language.words(text))
        if self._cues.refusal.search(self._cues.words(text)) and not gives_up:
            return False
        if self.says_nothing(text) or not any(map(str.isalpha, residue(text, self._cues))):
            return None
        detail = f"{parameter.title} (yes or no)"
        answer = await self.oracle.pick(text[-MAX_HEARD:], detail, ["yes", "no"])
        return None if answer is None else answer == "yes"

    async def _quote(self, parameter: Parameter, text: str, about: str) -> str | None:
        """ "My order" names the thing without saying which."""
        quoted = await self.oracle.quote(text[-MAX_HEARD:].replace(GAP, ""), _detail(parameter))
        tells = quoted and residue(quoted, self._cues, f"{about} {parameter.title}")
        return unframed(quoted, self._cues) if quoted and tells else None


def _at_that_hour(parameter: Parameter, text: str, setting: Setting) -> Any:
    """Of options that are parts of the day, the one that "after two" or "before lunch" is in."""
    language = setting.language
    parts = {each: part_of_day(str(each), language) for each in parameter.options}
    if not any(parts.values()) or cues_for(language).language.negates(text):
        return None
    if hours := part_of_day(text, language):
        hour = hours[0]
    elif time := details.read_answer(text, Detail("time"), replace(setting, said="")).value:
        hour = int(time[:2])
    else:
        return None
    return next((each for each, own in parts.items() if own and hour in own), None)


def _dictated(text: str, language: str) -> int | None:
    """A number that is read out digit by digit, as a meter's is."""
    heard = with_digits(text, language, lone_one=True)
    runs = digits(text, language, None, asked=True)
    is_one_run = len(runs) == 1 and len(runs[0].value) >= _SHORTEST_DICTATED
    is_apart = len(re.findall(r"\d+", heard)) > 1 and not re.search(r"\d[.,]", heard[:-1])
    return int(runs[0].value) if is_one_run and is_apart else None


def _detail(parameter: Parameter) -> str:
    about = parameter.description.rstrip(".")[:80]
    return f"{parameter.title} ({about})" if about else parameter.title
