"""Counts that no figure plainly gives: "just me", "a large one", "two adults and a child"."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from holdless.language.conventions import conventions_for
from holdless.language.cues import Cues
from holdless.language.details import Mention
from holdless.language.numbers import number_words, with_digits
from subagents.grounding.surroundings import Surroundings
from subagents.local.parameters import Parameter

# Parameters are named in English whatever the line speaks.
_OF_THE_THING_ITSELF = {"quantity", "qty", "count", "number", "how", "many"}


@dataclass(frozen=True, slots=True)
class Counts:
    """A count that stands at no one place in the text has a mention of no length."""

    parameter: Parameter
    among: Sequence[Parameter]
    text: str
    cues: Cues

    @property
    def is_a_measure(self) -> bool:
        return self.cues.measures.occur_in(self.cues.words(self.parameter.title).split())

    def party(self) -> Mention | None:
        """Three, for "two adults and one child", unless the tool counts those apart."""
        if self.is_a_measure or not self.parameter.is_a_count:
            return None
        cues = self.cues
        heard = cues.words(self._in_digits()).split()
        parts = {b: int(a) for a, b in pairwise(heard) if a.isdecimal() and b in cues.people}
        titles = cues.words(" ".join(each.title for each in self.among)).split()
        is_sum = len(parts) > 1 and not cues.people.occur_in(titles)
        return Mention(sum(parts.values()), 0, 0) if is_sum else None

    def weeks(self) -> Mention | None:
        """For a parameter that counts days."""
        if self.parameter.kind != "number" or not self.parameter.words & {"days", "nights"}:
            return None
        if not (weeks := self.cues.weeks_long.search(self._in_digits().lower())):
            return None
        return Mention(7 * (int(weeks["count"]) if weeks["count"].isdecimal() else 1), 0, 0)

    def ones(self, besides: Sequence[Mention]) -> list[Mention]:
        """Each lone "one", which is as often a pronoun as a number."""
        return [
            Mention(1, word.start, word.end)
            for word in number_words(self.text, conventions_for(self.cues.language.code))
            if word.digits == "1" and not word.ordinal
            if all(word.end <= each.start or each.end <= word.start for each in besides)
        ]

    def implied(
        self, ones: Sequence[tuple[Mention, Surroundings]], options: Sequence[Mention]
    ) -> list[Mention]:
        """For words with no figure. `options` are the tool's choices that they name."""
        cues, words = self.cues, self.cues.words(self.text)
        if self.parameter.kind != "number":
            return []
        if self.is_a_measure:
            return [Mention(1, 0, 0)] if self._has_article(words) else []
        for count, cue in ((2, cues.pair), (1, cues.alone)):
            if cue.search(words):
                return [Mention(count, 0, 0)]
        if not self.parameter.is_a_count:
            return []
        if self._has_article(words) or self._is_one_of(options):
            return [Mention(1, 0, 0)]
        # Of several counts, a bare "one" could be any.
        if sum(each.is_a_count for each in self.among) > 1 or cues.language.code != "en":
            return []
        return [
            one
            for one, around in ones
            if not (cues.pointing.search(around.before) or cues.uncounted.fullmatch(around.noun))
        ]

    def _has_article(self, words: str) -> bool:
        """As in "a bag of food", for `bags`."""
        subject = self.cues.language.subject
        nouns = " ".join(each["noun"] for each in self.cues.article.finditer(words))
        return not set(subject(nouns)).isdisjoint(subject(self.parameter.title)[-1:])

    def _is_one_of(self, options: Sequence[Mention]) -> bool:
        """ "A large pepperoni" gives a `quantity`, but "a double room" gives no `guests`."""
        if not self.parameter.words <= _OF_THE_THING_ITSELF:
            return False
        before = (self.cues.words(self.text[: each.start]).rpartition(" ")[2] for each in options)
        return any(self.cues.article.match(f"{word} thing") for word in before)

    def _in_digits(self) -> str:
        return with_digits(self.text, self.cues.language.code, lone_one=True)
