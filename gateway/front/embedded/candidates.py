"""Which tools a request may be for, and whether the caller must be asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gateway.front.matcher.reader import PART_BAR, Part
from gateway.front.matcher.scores import Label, Scorer
from holdless.language.cues import Cues
from subagents.catalog import AgentTarget, Tool
from subagents.documents.search import BAR, Search

WORTH_ASKING = 0.15
"""A caller who rang this line and says something faintly like a tool most likely wants it."""
WEAK = 0.38
WELL_AHEAD = 0.15
"""A match that is not sure is asked about if it is weak, or leads the next by less than this."""
STRONG = 0.5
"""A match below this gives way to a passage that fits a question better."""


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
        return any(each.fit(text) >= BAR for each in self.searches.values())

    def rank(self, part: Part, *, asks: bool) -> Ranking:
        """`asks` says that the request is worded as a question."""
        guess, text = part.guess, part.request
        near = [each.name for each in guess.labels if each.kind == "tool"]
        near = [name for name in near if name in self.tools]
        if guess.tool and not near:
            return Ranking([])
        acting = [name for name in near if name not in self.searches]
        fits = {name: each.fit(text) for name, each in self.searches.items()}
        bar = max([PART_BAR, *(fits.values() if asks and guess.score < STRONG else ())])
        if acting and guess.sure and guess.score >= bar:
            return Ranking(acting, settled=True)
        documents = sorted(fits, key=fits.__getitem__)[-1:]
        tools, ahead = self._likeliest(text)
        if documents and (fit := fits[documents[0]]) >= BAR:
            leads = bool(guess.score) and near[:1] == documents
            if not tools or leads or (asks and (not acting or fit >= guess.score)):
                return Ranking(documents, settled=True)
            if asks or not guess.sure:
                return Ranking([tools[0], *documents])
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

    def _is_for_nobody(self, text: str, nearest: str, *, asks: bool) -> bool:
        """A general question gets a plain no. Anything else is worth a question back."""
        is_near = self.scorer.scores(text).get(Label("tool", nearest), 0) >= WORTH_ASKING
        words = self.cues.words(text)
        only_tells = not (asks or self.cues.wish.search(words) or self.cues.asking.match(words))
        if (is_near and self.cues.own.search(words)) or (only_tells and self.cues.own.match(words)):
            return False
        return self.scorer.is_off_topic(text) or (asks and not is_near)

    def _likeliest(self, text: str) -> Ranking:
        """Among the tools that are not documents."""
        scores = self.scorer.scores(text)
        acting = [name for name in self.tools if name not in self.searches]
        own = {name: scores.get(Label("tool", name), 0.0) for name in acting}
        best = sorted(own, key=own.__getitem__, reverse=True)[:2]
        ahead = len(best) < 2 or own[best[0]] - own[best[1]] >= WELL_AHEAD
        return Ranking(best[:1] if ahead else best, settled=ahead)
