"""Which tool the caller's words ask for, by the chat model's odds and the matcher's together."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from holdless.language import language_for, words_of
from holdless.language.clauses import only_inquires, split_clauses
from holdless.language.cues import cues_for
from holdless.language.details import Detail, Setting, find
from holdless.language.text import related
from subagents.chat.types import Message, ToolSchema
from subagents.grounding.surroundings import GAP, blanked
from subagents.local.actions import (
    action_of,
    examples_of,
    phrases_of,
    summary_of,
    usual_requests,
    wording_of,
)
from subagents.local.answers import MAX_HEARD
from subagents.local.embedding import Embedder, in_background
from subagents.local.oracle import Oracle
from subagents.local.parameters import PERSONAL, parameters_of
from subagents.local.sightings import Scan
from subagents.runs.wording import spaced

MAX_TOOLS = 10
"""More than this are shortlisted by the matcher for each request, which is not cached."""

_OTHER = "other"
_MAX_INSTRUCTIONS = 1200
_EXAMPLES_SHOWN = 2
_LEAST_ODDS = 0.02
_LIKENESS_WEIGHT = 8.0
_ARGUMENT_WEIGHT = 0.7
_VERB_WEIGHT = 1.2
_WORD_WEIGHT = 0.7
_OPPOSITE_WEIGHT = 4.0
_LIKELY = 0.8
_MORE_THAN_EVEN = 0.6
_A_CHANCE = 0.2
_DECISIVE = 2.0
_CLEAR_LEAD = 1.5
_QUESTION_WEIGHT = 1.0
_PLAINLY_LIKE = 0.5
_LIKE_AN_EXAMPLE = 0.6
_AN_EXAMPLE = 0.8
_MOST_WISHES = 3
_CHANGING = " move reschedule rearrange rebook postpone swap exchange"
_TELLING = ("choice", "date", "digits", "reference", "email")
_INTRODUCES = 6
"""A clause of so few words besides a name or a birth date only gives that."""


@dataclass(frozen=True, slots=True)
class Choice:
    tool: ToolSchema
    odds: float
    likeness: float
    others: tuple[ToolSchema, ...] = ()
    """The rest, the likeliest first."""
    contested: bool = False
    """The next fits nearly as well, and a wrong guess costs the caller more than a question."""
    is_borne_out: bool = False
    """The words have its verb, or values that are plainly its own."""

    @property
    def plausible(self) -> bool:
        """A look-up that was not wanted costs less than the questions of a write."""
        least = 0.2 if self.tool.read_only else 0.3
        if self.is_borne_out and (self.likeness >= least or self.odds >= 0.25):
            return True
        return self.likeness >= 0.4 or (self.likeness >= least and self.odds >= 0.25)

    @property
    def possible(self) -> bool:
        """Worth a question."""
        return self.likeness + self.odds / 2 >= 0.3 and self.likeness >= 0.15

    @property
    def sure(self) -> bool:
        is_like = self.likeness >= 0.3 or (self.is_borne_out and self.odds >= 0.8)
        return self.likeness >= 0.6 or (is_like and self.odds >= 0.4)


@dataclass(frozen=True, slots=True)
class Chooser:
    oracle: Oracle
    embedder: Embedder
    instructions: str
    tools: Sequence[ToolSchema]
    setting: Setting

    @property
    def language(self) -> str:
        return self.setting.language

    async def choose(self, text: str, *, by_matcher: bool = False) -> Choice:
        """The model is slow, so it is asked only if the matcher leaves a doubt."""
        gist = self._gist(text)
        likeness = await self.likeness(gist)
        fit = {tool.name: self._fit(tool, likeness[tool.name], text) for tool in self.tools}
        best, *others = sorted(self.tools, key=lambda tool: fit[tool.name], reverse=True)
        ahead = all(fit[best.name] - fit[other.name] >= _DECISIVE for other in others)
        is_vague = bool(others) and self._only_names_a_subject(text)
        is_plain = ahead and likeness[best.name] >= _PLAINLY_LIKE
        if by_matcher or (is_plain and not self._rather(text, best, likeness[best.name])):
            odds_for = float(ahead and not by_matcher)
            return Choice(best, odds_for, likeness[best.name], tuple(others), is_vague)
        tools = [tool for tool in self.tools if tool in (best, *others[: MAX_TOOLS - 1])]
        labels = [*(spaced(tool.name) for tool in tools), _OTHER]
        odds = await self.oracle.odds(self.prompt(tools, gist[-MAX_HEARD:]), labels)
        choices = [
            Choice(tool, p, likeness[tool.name]) for tool, p in zip(tools, odds, strict=False)
        ]
        score = {c.tool.name: math.log(c.odds + _LEAST_ODDS) + fit[c.tool.name] for c in choices}
        first, *rest = sorted(choices, key=lambda each: score[each.tool.name], reverse=True)
        contested = is_vague or any(
            score[first.tool.name] - score[each.tool.name] < _lead_needed(first, each.tool, text)
            for each in rest
        )
        contested |= bool(rest) and self._is_a_guess(text, first)
        contested |= self._is_torn(text, first, rest)
        rather = self._rather(text, first.tool, first.likeness)
        rival = next((each for each in rest if each.tool in rather), None)
        if rival := rival or self._takes_more(text, first, rest):
            rest, contested = [rival, *(each for each in rest if each is not rival)], True
        is_borne_out = self._bears_out(text, first.tool) or (
            self.names(text, first.tool) and first.odds >= _LIKELY
        )
        ranked = tuple(each.tool for each in rest)
        return replace(first, others=ranked, contested=contested, is_borne_out=is_borne_out)

    async def provider_of(self, need: str, besides: Collection[str]) -> ToolSchema | None:
        """The nearest tool whose wording names what is needed, as "verify" does `verified`."""
        likeness = await self.likeness(need)
        subject = language_for(self.language).subject
        naming = [
            tool
            for tool in self.tools
            if tool.name not in besides and related(subject(need), subject(_wording(tool)))
        ]
        return max(naming, key=lambda tool: likeness[tool.name], default=None)

    async def likeness(self, text: str) -> dict[str, float]:
        """By tool: the cosine to its nearest phrase, of the words or of the wish within a story."""
        cues = cues_for(self.language)
        clauses = [each for each in split_clauses(text, cues) if each.gist]
        wishes = [
            each.gist
            for each in clauses
            if cues.wish.search(each.words) and cues.language.subject(each.words)
        ]

        among = self.tools if cues.definite.search(cues.words(text)) else ()

        def measure() -> dict[str, float]:
            heard = self.embedder.embed_all(
                [text, *(wishes[-_MOST_WISHES:] if len(clauses) > 1 else ())]
            )
            likeness = {}
            for tool in self.tools:
                phrases = self.embedder.embed_all(phrases_of(tool, self.language, among))
                whole, *parts = np.einsum("id,jd->ij", heard, phrases).max(axis=1).tolist()
                likeness[tool.name] = max(whole, (whole + 2 * max(parts, default=0)) / 3)
            return likeness

        return await in_background(measure)

    def names(self, text: str, tool: ToolSchema) -> bool:
        """Whether the words have this tool's verb: "book it" does, and "is it booked?" does not."""
        own = _verbs(tool).difference(*(_verbs(each) for each in self.tools if each != tool))
        return not own.isdisjoint(words_of(text))

    def points_elsewhere(self, text: str, current: ToolSchema) -> bool:
        """Whether the words use some of another tool's own wording, as "lock it instead" does."""
        cues = cues_for(self.language)
        subject = cues.language.subject
        rest = Scan((), text, self.setting).rest
        said = [stem for stem in subject(cues.change.sub(" ", cues.words(rest))) if stem.isalpha()]
        own = subject(f"{_wording(current)} {current.parameters}")
        usual = (
            " ".join(usual_requests(tool, self.language)) for tool in self.tools if tool != current
        )
        theirs = subject(" ".join([*map(_wording, self.tools), *usual]))
        return bool(related(said, theirs) - related(said, own))

    def _gist(self, text: str) -> str:
        """Less the greeting, and the clauses that only say who is calling."""
        cues = cues_for(self.language)
        people = [Detail(kind) for kind in ("name", "birth_date", "phone")]
        rest = blanked(text, [m for each in people for m in find(text, each, self.setting)])
        kept = [
            clause.gist
            for clause in split_clauses(rest, cues)
            if clause.gist
            and not (
                GAP in clause.text
                and len(clause.words.split()) <= _INTRODUCES
                and not cues.wish.search(clause.words)
            )
        ]
        return " ".join(kept) or text

    def _fit(self, tool: ToolSchema, likeness: float, text: str) -> float:
        scan = Scan(parameters_of(tool), text, self.setting, action_of(tool))
        told = [
            each for each in parameters_of(tool) if each.kind not in ("name", "birth_date", "phone")
        ]
        places = {s.mention.start for each in told for s in scan.seen(each)}
        return (
            _LIKENESS_WEIGHT * likeness
            + _ARGUMENT_WEIGHT * len(places)
            + _VERB_WEIGHT * self.names(text, tool)
            + _WORD_WEIGHT * self._has_its_word(text, tool)
            + _QUESTION_WEIGHT * (tool.read_only and self._only_inquires(text))
            - _OPPOSITE_WEIGHT * self._asks_the_opposite(text, tool)
        )

    def _asks_the_opposite(self, text: str, tool: ToolSchema) -> bool:
        """As "lock my card" does of a tool that unlocks. Neither model tells the two apart."""
        cues = cues_for(self.language)
        if not tool.name.startswith("un") or cues.language.negates(text):
            return False
        said = words_of(text)
        # With an object after it, the word is an order. In "lift the lock" it is not.
        orders = {verb for verb, after in pairwise(said) if cues.determiner.fullmatch(after)}
        undoing = {word for word in words_of(wording_of(tool)) if word.startswith("un")}
        return undoing.isdisjoint(said) and any(f"un{verb}" in undoing for verb in orders)

    def _is_a_guess(self, text: str, choice: Choice) -> bool:
        """A write that the words are only somewhat like, with neither its verb nor a value."""
        tool = choice.tool
        enough = _PLAINLY_LIKE if choice.odds >= _A_CHANCE else _AN_EXAMPLE
        if tool.read_only or choice.likeness >= enough or choice.odds >= _MORE_THAN_EVEN:
            return False
        scan = Scan(parameters_of(tool), text, self.setting, action_of(tool))
        told = any(scan.seen(each) for each in scan.parameters if each.kind not in PERSONAL)
        return not (told or self.names(text, tool) or self._has_its_word(text, tool))

    def _rather(self, text: str, tool: ToolSchema, likeness: float) -> list[ToolSchema]:
        """The tools that the form of the words calls for, if it does not suit the likeliest.

        The matcher hears a sentence's subject far better than what is wanted about it.
        """
        cues = cues_for(self.language)
        words, others = cues.words(text), [each for each in self.tools if each != tool]
        clauses = [each.words for each in split_clauses(text, cues) if each.gist]
        if not tool.read_only and clauses and all(map(cues.asks_after.match, clauses)):
            return [each for each in others if each.read_only]
        if likeness >= _AN_EXAMPLE or self.names(text, tool):
            return []
        if named := [each for each in others if self.names(text, each) and not tool.read_only]:
            return named
        if cues.refusal.search(words) and action_of(tool) not in ("cancel", "change"):
            return [each for each in others if action_of(each) == "cancel"]
        if tool.read_only:
            rest, requests = cues.requesting.subn("", words)
            wants_it_done = requests and not (
                cues.asking.search(rest) or cues.finding_out.search(rest)
            )
            return [each for each in others if wants_it_done and not each.read_only]
        inquires = only_inquires(text, cues) or bool(cues.unsure.search(words))
        inquires = inquires and not cues.wish.search(words)
        return [each for each in others if inquires and each.read_only]

    def _takes_more(self, text: str, first: Choice, rest: Sequence[Choice]) -> Choice | None:
        """A tool that has a use for a value in the words, for which the likeliest has none."""
        if first.likeness >= _LIKE_AN_EXAMPLE or self.names(text, first.tool):
            return None
        own = self._values(text, first.tool)
        return next((each for each in rest if self._values(text, each.tool) > own), None)

    def _values(self, text: str, tool: ToolSchema) -> set[int]:
        """Where the words have a value for it, of a kind that tells tools apart."""
        scan = Scan(parameters_of(tool), text, self.setting, action_of(tool))
        wanted = (each for each in scan.parameters if each.kind in _TELLING)
        return {seen.mention.start for each in wanted for seen in scan.seen(each)}

    def _is_torn(self, text: str, first: Choice, rest: Sequence[Choice]) -> bool:
        """The model thinks well of another tool too, and the words settle nothing."""
        if first.likeness > _LIKE_AN_EXAMPLE or self.names(text, first.tool):
            return False
        rivals = (each for each in rest if not self._asks_the_opposite(text, each.tool))
        return any(each.odds >= _A_CHANCE for each in rivals)

    def _only_names_a_subject(self, text: str) -> bool:
        """As "I'm calling about my booking" does, which could be for any tool."""
        cues = cues_for(self.language)
        words = cues.words(text)
        about = cues.vague.search(words)
        return about is not None and len(cues.language.subject(words[about.end() :])) <= 1

    def _only_inquires(self, text: str) -> bool:
        """As "When is my bill due?" does, which asks for nothing to be done."""
        cues = cues_for(self.language)
        clauses = [each.words for each in split_clauses(text, cues) if each.gist]
        inquires = [each for each in clauses if cues.asking.match(each)]
        wishes = (cue.search(each) for cue in (cues.wish, cues.requesting) for each in clauses)
        return bool(inquires) and not any(wishes)

    def _bears_out(self, text: str, tool: ToolSchema) -> bool:
        """One of its options is named, and another of its arguments is given too."""
        scan = Scan(parameters_of(tool), text, self.setting, action_of(tool))
        kinds = [each.kind for each in scan.parameters if scan.seen(each)]
        return "choice" in kinds and len(kinds) > 1

    def _has_its_word(self, text: str, tool: ToolSchema) -> bool:
        """One that no other tool's summary has. To the matcher, "lock" and "unlock" are alike."""
        subject = language_for(self.language).subject
        others = subject(" ".join(wording_of(each) for each in self.tools if each != tool))
        return not set(subject(wording_of(tool))).difference(others).isdisjoint(subject(text))

    def prompt(self, tools: Sequence[ToolSchema], text: str) -> list[Message]:
        """It is the same on every call up to the caller's words, so it has been read already."""
        menu = "\n".join(f"- {spaced(tool.name)}: {summary_of(tool)}" for tool in tools)
        system = (
            f"{self.instructions.strip()[:_MAX_INSTRUCTIONS]}\n"
            f"Name the action that the caller asks for.\n{menu}\n- {_OTHER}: Anything else."
        )
        examples = [
            (said, spaced(tool.name))
            for turn in range(_EXAMPLES_SHOWN)
            for tool in tools
            for said in (examples_of(tool) or [summary_of(tool)])[turn : turn + 1]
        ]
        messages = [{"role": "system", "content": system}]
        for said, label in [*examples, ("I want to talk about something different.", _OTHER)]:
            messages += [{"role": "user", "content": said}, {"role": "assistant", "content": label}]
        return [*messages, {"role": "user", "content": text}]


def _lead_needed(first: Choice, rival: ToolSchema, text: str) -> float:
    """Less if the words are plainly its own. Tools with one verb differ in what they read back."""
    said = _verbs(first.tool).intersection(words_of(text))
    if said & _verbs(rival):
        return 0
    return _CLEAR_LEAD / 3 if said or first.likeness >= _LIKE_AN_EXAMPLE else _CLEAR_LEAD


def _verbs(tool: ToolSchema) -> set[str]:
    """Those of a write. Callers do not say "get" or "list" to have something looked up."""
    words = f"{spaced(tool.name).partition(' ')[0]} {action_of(tool)}"
    words += _CHANGING if action_of(tool) == "change" else ""
    return set() if tool.read_only else set(words.split())


def _wording(tool: ToolSchema) -> str:
    return f"{spaced(tool.name)} {tool.description}"
