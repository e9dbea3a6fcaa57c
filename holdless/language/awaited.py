"""What a call is waiting to hear."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from holdless.language.details.types import Detail, Kind
from holdless.language.folders import language_for
from holdless.language.hearing import word_lists
from holdless.language.numbers import with_digits
from holdless.language.options import Option
from holdless.language.turns import Act, read_turn

_LONGEST_QUESTION = 300
_MOST_DIGITS = 19
_NAMED_KINDS: tuple[Kind, ...] = ("email", "birth_date", "postcode", "phone")


@dataclass(frozen=True, slots=True)
class Awaited:
    question: str | None = None
    """The agent's last sentence, if it asks something."""
    detail: Detail | None = None
    """The kind of answer that a run's open question declares."""
    preamble: str = ""
    """What led up to the question, such as the choices on offer, or was said in place of one."""
    confirmation: bool = False
    """The question is a read-back, which names details without asking for them."""
    request: str | None = None
    """The caller's words so far, if they surely ask for a tool and could be acknowledged."""
    options: tuple[Option, ...] = ()
    """What the question offers. Hearing fills in this and the next."""
    read_backs: tuple[str, ...] = ()
    """Those that the caller has just refused, and the question if it is one."""

    def likely_detail(self, language: str) -> Detail | None:
        """The declared detail, or else the only one that the question names."""
        if self.detail or self.confirmation or not self.question:
            return self.detail
        return _named_in(self.question[-_LONGEST_QUESTION:], language)


@lru_cache(maxsize=256)
def asking_part(question: str, language: str) -> str:
    """Without the lead-in of "Now that I have your PIN, which bill is it?"."""
    sentences = re.split(r"(?<=[.!?])\s+", question.strip()[-_LONGEST_QUESTION:])
    sentence = next((each for each in reversed(sentences) if each.endswith("?")), sentences[-1])
    clause = re.split(r"[,;:—–]\s*", sentence)[-1].rstrip("? ")
    asks = read_turn(clause, language).act is Act.QUESTION
    return clause if asks and language_for(language).subject(clause) else sentence


@lru_cache(maxsize=256)
def _named_in(question: str, language: str) -> Detail | None:
    lists = word_lists(language)
    words = lists.words(question)
    kinds = [kind for kind in _NAMED_KINDS if getattr(lists, f"asks_for_{kind}").occur_in(words)]
    lengths = {
        int(count)
        for count, noun in pairwise(lists.words(with_digits(question, language)))
        if count.isdecimal() and noun in lists.digit_nouns and 1 < int(count) <= _MOST_DIGITS
    }
    if len(kinds) + len(lengths) > 1 and (len(lengths) != 1 or "email" in kinds):
        return None
    if lengths:
        # Of "your PIN or your 16-digit card number", the length of neither is sure.
        return Detail("digits", None if lists.alternatives.occur_in(words) else lengths.pop())
    if kinds:
        return Detail(kinds[0])
    wants_digits = lists.asks_for_digits.occur_in(words)
    return Detail("digits") if wants_digits and not lists.asks_for_address.occur_in(words) else None
