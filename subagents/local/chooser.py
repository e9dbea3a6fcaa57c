"""Which tool the caller's words ask for, by the chat model's odds and the matcher's together."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from holdless.language import language_for
from holdless.language.numbers import with_digits
from holdless.language.text import related
from subagents.chat.types import Message, ToolSchema
from subagents.local.embedding import Embedder, in_background
from subagents.local.oracle import Oracle
from subagents.local.parameters import parameters_of
from subagents.runs.wording import spaced

MAX_TOOLS = 10
"""More than this are shortlisted by the matcher for each request, which is not cached."""

_OTHER = "other"
_MAX_DESCRIPTION = 160
_MAX_INSTRUCTIONS = 1200
_EXAMPLES_SHOWN = 2
_QUOTED = re.compile(r'"([^"]{1,120}[.?!])"')
"""A sentence in quotes in a tool's description is an example of what callers say."""
_LEAST_ODDS = 0.02
_LIKENESS_WEIGHT = 8.0
_ARGUMENT_WEIGHT = 0.7


@dataclass(frozen=True, slots=True)
class Choice:
    tool: ToolSchema
    odds: float
    likeness: float

    @property
    def plausible(self) -> bool:
        return self.likeness >= 0.4 or (self.likeness >= 0.2 and self.odds >= 0.25)

    @property
    def sure(self) -> bool:
        return self.likeness >= 0.6 or (self.likeness >= 0.3 and self.odds >= 0.4)


@dataclass(frozen=True, slots=True)
class Chooser:
    oracle: Oracle
    embedder: Embedder
    instructions: str
    tools: Sequence[ToolSchema]
    language: str = "en"

    async def choose(self, text: str) -> Choice:
        likeness = await self.likeness(text)
        nearest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:MAX_TOOLS]
        tools = [tool for tool in self.tools if tool.name in nearest]
        labels = [*(spaced(tool.name) for tool in tools), _OTHER]
        odds = await self.oracle.odds(self.prompt(tools, text), labels)
        choices = [
            Choice(tool, p, likeness[tool.name]) for tool, p in zip(tools, odds, strict=False)
        ]
        return max(choices, key=lambda choice: self._score(choice, text))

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
        """By tool: the cosine to its name, or to its nearest phrase or example."""

        def measure() -> dict[str, float]:
            heard = self.embedder.embed(text)
            return {
                tool.name: float((self.embedder.embed_all(_phrases(tool)) @ heard).max())
                for tool in self.tools
            }

        return await in_background(measure)

    def points_elsewhere(self, text: str, current: ToolSchema) -> bool:
        """Whether the words use some of another tool's own wording, as "lock it instead" does."""
        subject = language_for(self.language).subject
        said = [stem for stem in subject(text) if stem.isalpha()]
        own = subject(f"{_wording(current)} {current.parameters}")
        return bool(
            related(said, subject(" ".join(map(_wording, self.tools)))) - related(said, own)
        )

    def _score(self, choice: Choice, text: str) -> float:
        heard = with_digits(text, self.language)
        places = {
            mention.start
            for parameter in parameters_of(choice.tool)
            for mention in parameter.mentions(heard, self.language)
        }
        return (
            math.log(choice.odds + _LEAST_ODDS)
            + _LIKENESS_WEIGHT * choice.likeness
            + _ARGUMENT_WEIGHT * len(places)
        )

    def prompt(self, tools: Sequence[ToolSchema], text: str) -> list[Message]:
        """It is the same on every call up to the caller's words, so it has been read already."""
        menu = "\n".join(f"- {spaced(tool.name)}: {_summary(tool)}" for tool in tools)
        system = (
            f"{self.instructions.strip()[:_MAX_INSTRUCTIONS]}\n"
            f"Name the action that the caller asks for.\n{menu}\n- {_OTHER}: Anything else."
        )
        examples = [
            (said, spaced(tool.name))
            for turn in range(_EXAMPLES_SHOWN)
            for tool in tools
            for said in (_QUOTED.findall(tool.description) or [_summary(tool)])[turn : turn + 1]
        ]
        messages = [{"role": "system", "content": system}]
        for said, label in [*examples, ("I want to talk about something different.", _OTHER)]:
            messages += [{"role": "user", "content": said}, {"role": "assistant", "content": label}]
        return [*messages, {"role": "user", "content": text}]


def _summary(tool: ToolSchema) -> str:
    return _QUOTED.sub("", tool.description).strip()[:_MAX_DESCRIPTION]


def _phrases(tool: ToolSchema) -> list[str]:
    summary = _summary(tool)
    parts = [part for part in re.split(r"[:,;]|(?<=[.?!]) | or ", summary) if " " in part.strip()]
    return [spaced(tool.name), summary, *parts, *_QUOTED.findall(tool.description)]


def _wording(tool: ToolSchema) -> str:
    return f"{spaced(tool.name)} {tool.description}"
