"""Turns that lean on what came before them, and so go to the tool that was last used."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from gateway.delegation.actions import TurnFacts
from gateway.front.embedded.conversation import last_exchange, last_words, tools_used
from gateway.front.matcher.reader import PART_BAR, Reading
from gateway.front.matcher.scores import Label, Scorer
from holdless.language.cues import Cues
from holdless.language.details import Setting
from holdless.language.details.numbers import quantities
from holdless.language.turns import Act
from subagents.chat.types import Message
from subagents.grounding.choices import at_position
from subagents.grounding.leftovers import residue
from subagents.grounding.surroundings import GAP
from subagents.local.continuing import goes_ahead
from subagents.local.sightings import Scan

MAX_FOLLOW_UP_WORDS = 7
STILL_FITS = 0.2
"""How far behind another tool the one last used may score, and still keep a follow-up."""

_LONGEST_FRAGMENT = 200
_SPARE_WORDS = 2
_ANY_LENGTH = 99


@dataclass(frozen=True, slots=True)
class FollowUps:
    cues: Cues
    scorer: Scorer
    tools: Collection[str]
    documents: Collection[str]

    def tool_for(
        self, text: str, reading: Reading, facts: TurnFacts, messages: Sequence[Message]
    ) -> str | None:
        if len(reading.parts) > 1:
            return None
        used = [name for name in tools_used(messages) if name in self.tools]
        agent = next((name for name in used if name not in self.documents), None)
        # A result may end in an offer of its own: "Would you like one?".
        offers = last_words(messages).endswith("?") and not any(last_exchange(messages))
        agrees = facts.act is Act.YES and offers
        agrees = agrees or (goes_ahead(text, self.cues) and not reading.parts[0].guess.sure)
        if agent and not reading.refused and (agrees or self.is_fragment(text)):
            return agent
        adds_detail = facts.act is Act.OTHER and bool(facts.meant)
        tool = facts.meant[-1] if adds_detail else next(iter(used), None)
        if tool not in self.tools or tool is None or facts.act.bare or not reading.asks:
            return None
        return tool if self._leans_on(tool, text, reading, facts.act, adds_detail) else None

    def is_fragment(self, text: str) -> bool:
        """A day, a time, a number or a place in a list, with hardly a word besides."""
        if len(text) > _LONGEST_FRAGMENT:
            return False
        scan = Scan((), text, Setting(self.cues.language.code))
        spare = residue(scan.rest, self.cues)
        words = [each for each in spare if not each[0].isdigit()]
        has_value = scan.is_timed or words != spare or at_position(text, _ANY_LENGTH, self.cues)
        if not has_value or len(words) > _SPARE_WORDS:
            return False
        # "Are you open on Saturday?" is as short, but asks for something without its day too.
        guess = self.scorer.guess(" ".join(scan.rest.replace(GAP, "").split()))
        stands = guess.sure and guess.labels[0].kind != "talk" and guess.score >= PART_BAR
        return not words or not (stands or self.scorer.is_off_topic(text))

    def may_change(self, text: str) -> bool:
        """Whether it has a day, a time, a number or a word of changing, as a correction would."""
        text, language = text[-_LONGEST_FRAGMENT:], self.cues.language.code
        has_value = Scan((), text, Setting(language)).is_timed or quantities(text, language)
        return bool(has_value or self.cues.change.search(self.cues.words(text)))

    def asks_its_price(self, text: str) -> bool:
        """As "How much is it each?" does, which does not say of what."""
        rest, asks = self.cues.pricing.subn("", self.cues.words(text))
        is_bare = len(self.cues.language.subject(rest)) <= 1
        return is_bare and bool(asks and self.cues.pronoun.search(rest))

    def _leans_on(
        self, tool: str, text: str, reading: Reading, act: Act, adds_detail: bool
    ) -> bool:
        """As "and my savings?" and "no, the other one" do."""
        cues, part, words = self.cues, reading.parts[0], self.cues.words(text)
        short = len(cues.words(part.request).split()) <= MAX_FOLLOW_UP_WORDS
        points_back = (
            cues.pronoun.search(words) and not part.guess.sure and tool not in self.documents
        )
        leans = short and (
            cues.follow_up.search(words) or (points_back and cues.wish.search(words))
        )
        if not (adds_detail or act is Act.CORRECTION or leans):
            return False
        if part.guess.sure and part.guess.tool != tool:
            scores = self.scorer.scores(part.request)
            fits = max(scores.values()) - scores[Label("tool", tool)] < STILL_FITS
            if not (part.guess.tool and fits) or cues.whole_request.search(words):
                return False
        return not self.scorer.is_off_topic(part.request)
