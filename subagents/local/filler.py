"""Fill a tool's arguments from the caller's words, and from nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from holdless.language import language_for, words_of
from holdless.language.consent import Verdict, read_consent
from holdless.language.cues import Cues, cues_for
from holdless.language.numbers import with_digits
from holdless.language.text import related
from subagents.chat.types import ToolSchema
from subagents.grounding.mentions import Mention, meant, undenied
from subagents.local.oracle import Oracle
from subagents.local.parameters import Parameter, parameters_of
from subagents.runs.wording import spaced

_ORIGINS = {"from", "source", "origin", "start", "departure", "since"}
_DESTINATIONS = {"to", "destination", "target", "end", "arrival", "until"}
"""Words in a parameter's name that say which prepositions mark its value."""


@dataclass(frozen=True, slots=True)
class Filler:
    oracle: Oracle
    language: str

    async def fill(self, tool: ToolSchema, text: str, asked: str = "") -> dict[str, Any]:
        """The arguments that `text` gives. It may be the answer to the question for `asked`."""
        parameters = parameters_of(tool)
        values = {}
        for parameter in parameters:
            rivals = [other for other in parameters if are_rivals(parameter, other)]
            if parameter.kind in ("text", "boolean"):
                value = await self._read(parameter, text, asked)
            else:
                value = await self._find(parameter, rivals, text, asked)
            if value is not None:
                values[parameter.name] = [value] if _needs_list(parameter, value) else value
        return values

    def named_in(self, parameter: Parameter, text: str) -> list[Any]:
        heard = with_digits(text, self.language)
        return [
            mention.value
            for mention in meant(parameter.mentions(heard, self.language), heard, self.language)
        ]

    def is_grounded(self, parameter: Parameter, value: Any, sources: Sequence[str]) -> bool:
        if parameter.kind == "boolean" or passes_the_request(parameter):
            return True
        if isinstance(value, list):
            return all(self.is_grounded(parameter, item, sources) for item in value)
        heard = (with_digits(text, self.language, lone_one=True) for text in sources)
        if parameter.kind == "text":
            wanted = _letters(with_digits(value, self.language, lone_one=True))
            return any(wanted in _letters(text) for text in heard)
        found = (each for text in heard for each in parameter.mentions(text, self.language))
        return any(mention.value == value for mention in found)

    async def _find(
        self, parameter: Parameter, rivals: Sequence[Parameter], text: str, asked: str
    ) -> Any:
        is_asked = parameter.name == asked
        heard = with_digits(text, self.language, lone_one=is_asked or parameter.kind == "code")
        mentions = undenied(
            parameter.mentions(heard, self.language, asked=is_asked), heard, self.language
        )
        if rivals:
            cues = cues_for(self.language)
            marked = [each for each in mentions if _is_marked(parameter, each, heard, cues)]
            free = [m for m in mentions if not any(_is_marked(r, m, heard, cues) for r in rivals)]
            by_elimination = len(free) < len(mentions) and len(rivals) == 1
            if not (marked or is_asked or by_elimination):
                guessable = not asked and parameter.kind == "number"
                return await self._pick(parameter, text, free) if guessable else None
            mentions = marked or free
        mentions = meant(mentions, heard, self.language)
        mentions = [each for each in mentions if each.money] or mentions
        if parameter.many:
            return [each.value for each in mentions] or None
        if len(mentions) > 1:
            return await self._pick(parameter, text, mentions) if parameter.required else None
        return mentions[0].value if mentions else None

    async def _pick(self, parameter: Parameter, text: str, mentions: Sequence[Mention]) -> Any:
        values = {str(mention.value): mention.value for mention in mentions}
        if not values:
            return None
        said = with_digits(text, self.language)
        return values.get(await self.oracle.pick(said, _detail(parameter), list(values)) or "")

    async def _read(self, parameter: Parameter, text: str, asked: str) -> Any:
        if asked not in ("", parameter.name):
            return None
        if passes_the_request(parameter):
            return text
        if parameter.kind == "boolean":
            return await self._read_boolean(parameter, text, asked=bool(asked))
        words = text.strip(" .!?")
        if not (asked and len(words.split()) == 1):
            quoted = await self.oracle.quote(text, _detail(parameter))
            # "My order" names the thing without saying which.
            subject = language_for(self.language).subject
            about = set(subject(quoted or ""))
            if not quoted or (about and about <= set(subject(parameter.title))):
                return None
            words = quoted
        return words if words and parameter.accepts(words) else None

    async def _read_boolean(self, parameter: Parameter, text: str, *, asked: bool) -> bool | None:
        subject = language_for(self.language).subject
        verdict = read_consent(text, parameter.title, self.language).verdict
        if asked and verdict in (Verdict.YES, Verdict.NO):
            return verdict is Verdict.YES
        if not asked and not related(subject(text), subject(parameter.title)):
            return None
        answer = await self.oracle.pick(text, f"{parameter.title} (yes or no)", ["yes", "no"])
        return None if answer is None else answer == "yes"


def passes_the_request(parameter: Parameter) -> bool:
    """The one argument of an agent that is used as a tool."""
    return parameter.name == "request" and parameter.kind == "text"


def are_rivals(one: Parameter, other: Parameter) -> bool:
    """Whether the same words could fill either."""
    if one.name == other.name or one.kind != other.kind:
        return False
    return one.kind != "choice" or any(option in other.options for option in one.options)


def _is_marked(parameter: Parameter, mention: Mention, text: str, cues: Cues) -> bool:
    """By a preposition ("from savings"), by a noun ("3 nights") or as money."""
    name = set(spaced(parameter.name).split())
    for roles, preposition in ((_ORIGINS, cues.origin), (_DESTINATIONS, cues.destination)):
        if name & roles:
            return bool(preposition.search(cues.words(text[: mention.start])))
    if mention.money:
        return bool({"amount", "price", "cost", "budget"} & name)
    subject = cues.language.subject
    noun = "".join(text[mention.end :].split()[:1])
    return bool(related(subject(noun), subject(parameter.title)))


def _detail(parameter: Parameter) -> str:
    about = parameter.description.rstrip(".")[:80]
    return f"{parameter.title} ({about})" if about else parameter.title


def _needs_list(parameter: Parameter, value: object) -> bool:
    return parameter.many and not isinstance(value, list)


def _letters(text: str) -> str:
    return "".join(words_of(text))
