"""Which tools a request may be for, and whether the caller must be asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gateway.front.matcher.reader import PART_BAR, Part
from gateway.front.matcher.scores import Label, Scorer
from holdless.language.clauses import only_inquires, split_clauses
from holdless.language.cues import Cues
from holdless.language.details import Setting
from holdless.language.details.numbers import quantities
from subagents.catalog import AgentTarget, Tool
from subagents.documents.search import BAR, Search
from subagents.grounding.references import references
from subagents.local.sightings import Scan

WORTH_ASKING = 0.15
"""A caller who rang this line and says something faintly like a tool most likely wants it."""
FAINT = 0.24
"""Below this for every tool, a passage that nearly answers a question will do."""
NEARLY = BAR - 0.04
WEAK = 0.38
WELL_AHEAD = 0.15
"""A match that is not sure is asked about if it is weak, or leads the next by less than this."""
STRONG = 0.5
"""A match below this gives way to a passage that fits a question better."""
BENEFIT = 0.15
"""How much nearer a general question must be to a tool's own questions than to a passage."""

_LONGEST_SCANNED = 200


class Ranking(NamedTuple):
    tools: list[str]
    """At most two, the likelier first."""
    settled: bool = False


@dataclass(frozen=True, slots=True)
class Candidates:
    """The documents get a request only if they answer it, or if nothing else could."""

    cues: Cues
    scorer: Scorer
    tools: Mapping[str, Tool]
    searches: Mapping[str, Search]

    def is_answered(self, text: str) -> bool:
        return any(each.fit(text, strict=True) >= BAR for each in self.searches.values())

    def rank(self, part: Part, *, asks: bool) -> Ranking:
        """`asks` says that the request is worded as a question."""
        guess, text = part.guess, part.request
        near = [each.name for each in guess.labels if each.kind == "tool"]
        near = [name for name in near if name in self.tools]
        if guess.tool and not near:
            return Ranking([])
        acting = [name for name in near if name not in self.searches]
        fits = {name: self._fit(text, each) for name, each in self.searches.items()}
        documents = sorted(fits, key=fits.__getitem__)[-1:]
        fit = max(fits.values(), default=0.0)
        if BAR <= fit < STRONG and not (asks or "?" in text) and self._has_a_value(text):
            fit = 0.0  # It gives the details of something to be done.
        if fit >= BAR and self._is_general(part, fit):
            return Ranking(documents, settled=True)
        bar = max(PART_BAR, fit if asks and guess.score < STRONG else 0)
        if acting and guess.sure and guess.score >= bar:
            return Ranking(acting, settled=True)
        tools, ahead = self.likeliest(text)
        if fit >= BAR:
            leads = bool(guess.score) and near[:1] == documents
            is_better = (not acting or fit >= guess.score) if asks else fit >= STRONG and not acting
            if not tools or leads or is_better:
                return Ranking(documents, settled=True)
        if acting and guess.score:
            # A subagent asks for itself if it is in doubt, but it cannot hand a request on.
            is_alone = len(self.tools) - len(self.searches) == 1
            is_agent = isinstance(self.tools[acting[0]].target, AgentTarget)
            if (is_alone or (ahead and guess.score >= WEAK)) if is_agent else guess.sure:
                return Ranking(acting[:1], settled=True)
            return Ranking(list(dict.fromkeys([*acting, *tools]))[:2])
        if not tools or self._is_for_nobody(text, tools[0], asks=asks):
            return Ranking(documents, settled=bool(documents))
        return Ranking(tools)

    def _fit(self, text: str, search: Search) -> float:
        """A near miss counts only where no tool has a claim to the words."""
        rival, fit = max(self._scores(text).values(), default=0), search.fit(text, strict=True)
        is_unclaimed = rival < FAINT or (fit > max(rival, NEARLY) and not self._has_a_value(text))
        return search.fit(text) if is_unclaimed else fit

    def _is_general(self, part: Part, fit: float) -> bool:
        """Whether it is a question about a tool's subject, which is none that the tool answers."""
        cues, text = self.cues, part.request
        if not only_inquires(text, cues):
            return False
        is_a_tools = part.guess.tool not in (None, *self.searches) and part.guess.score > fit
        if is_a_tools and (part.guess.score > fit + BENEFIT or self._has_a_value(text)):
            return False
        acting = [Label("tool", name) for name in self.tools if name not in self.searches]
        question = split_clauses(text, cues)[-1].words
        benefit = 0 if cues.possessive.search(question) else BENEFIT
        return fit + benefit >= self.scorer.as_an_inquiry(text, acting)

    def _has_a_value(self, text: str) -> bool:
        text, language = text[-_LONGEST_SCANNED:], self.cues.language.code
        return Scan((), text, Setting(language)).is_timed or bool(quantities(text, language))

    def _is_for_nobody(self, text: str, nearest: str, *, asks: bool) -> bool:
        """A general question gets a plain no. Anything else is worth a question back."""
        is_near = self.scorer.scores(text).get(Label("tool", nearest), 0) >= WORTH_ASKING
        words = self.cues.words(text)
        only_tells = not (asks or self.cues.wish.search(words) or self.cues.asking.match(words))
        if self.cues.asks_after.match(words) and not self.scorer.is_off_topic(text):
            return False
        if (is_near and self.cues.own.search(words)) or (only_tells and self.cues.own.match(words)):
            return False
        has_a_code = bool(references(text[-_LONGEST_SCANNED:], self.cues.language.code))
        return self.scorer.is_off_topic(text) or (asks and not (is_near or has_a_code))

    def likeliest(self, text: str) -> Ranking:
        """Among the tools that are not documents."""
        own = self._scores(text)
        best = sorted(own, key=own.__getitem__, reverse=True)[:2]
        ahead = len(best) < 2 or own[best[0]] - own[best[1]] >= WELL_AHEAD
        return Ranking(best[:1] if ahead else best, settled=ahead)

    def _scores(self, text: str) -> dict[str, float]:
        scores = self.scorer.scores(text)
        acting = (name for name in self.tools if name not in self.searches)
        return {name: scores.get(Label("tool", name), 0.0) for name in acting}
