"""Masks the codes and card numbers of a conversation that no tool has declared secret.

A checksum is no guide, since a misheard card number is still most of a card number.
"""

import re
from collections import deque
from typing import Any

from holdless.language.dictated import Dictated, Span, dictated, recurrences, stated_figures
from holdless.language.dictation import digit_runs, is_money
from holdless.language.folders import CODES
from holdless.language.numbers import replaced
from holdless.language.secrecy import secrecy_for

MASK = "[redacted]"

CARD_DIGITS = 12
"""A run this long is masked anywhere."""
DICTATED_DIGITS = 7
"""A run this long is masked in the caller's words, where it may be half of a card number."""
GROUP_DIGITS = 3
"""A run this long is masked when it is all but the whole turn, or the talk is of a secret."""

_WORDS_AROUND_A_GROUP = 3
_TURNS_OF_A_DICTATION = 2
_NEARBY = 32
_LONGEST_WEIGHED = 2000
_MOST_WEIGHED = 20


def mask_card_numbers(text: str, language: str = "en") -> str:
    runs = [(start, end) for start, end, count in digit_runs(text) if count >= CARD_DIGITS]
    cards = runs[_MOST_WEIGHED:]
    for start, end in runs[:_MOST_WEIGHED]:  # Dates and sums side by side make a long run too.
        offset = max(0, start - _NEARBY)
        near = text[offset : end + _NEARBY]
        if len(near) <= _LONGEST_WEIGHED:
            near = _without(near, stated_figures(near, language))
        rest = digit_runs(near[start - offset : end - offset])
        cards += [(start + a, start + b) for a, b, count in rest if count >= CARD_DIGITS]
    return replaced(text, [(*span, MASK) for span in sorted(cards)])


class Masker:
    """Follows one conversation, and remembers each value that it masks.

    With `guesses`, it also masks a number that is merely long, or all that the caller said.
    """

    def __init__(self, language: str, *, guesses: bool = True) -> None:
        self._language = language
        self._guesses = guesses
        self._secrecy = secrecy_for(language)
        self._values: deque[str] = deque(maxlen=128)
        self._asked = ""
        self._groups = ""
        self._dictating = 0
        """For how many more turns a number is taken for the next group of a secret."""

    def agent_said(self, text: str) -> None:
        self._asked = f"{self._asked} {text}"[-200:]

    def keyed(self, text: str) -> None:
        asked, self._asked = self._asked, ""
        if self._speaks_of_a_secret(asked) or not self._asks_for_a_quantity(asked):
            for entry in re.split(r"[#*]", text):
                self._remember(entry)

    def caller_said(self, text: str) -> str:
        asked, self._asked = self._asked, ""
        head, tail = text[:_LONGEST_WEIGHED], text[_LONGEST_WEIGHED:]
        runs = [run for run in digit_runs(head) if run[2] >= GROUP_DIGITS]
        quantity = self._asks_for_a_quantity(asked) and not self._speaks_of_a_secret(asked)
        evident = self._speaks_of_a_secret(head) or self._speaks_of_a_secret(asked)
        evident = evident or (self._dictating > 0 and not quantity)
        spans = self._secret_spans(head, evident, quantity) if runs else []
        for start, end in spans:
            self._remember(head[start:end], joins=evident)
        announces = evident and self._secrecy.names_a_part(head) and not self._dictating
        goes_on = announces or (spans and evident)
        self._dictating = _TURNS_OF_A_DICTATION if goes_on else max(0, self._dictating - 1)
        self._groups = self._groups if self._dictating else ""
        long = [(a, b, MASK) for a, b, count in digit_runs(tail) if count >= GROUP_DIGITS]
        return replaced(head, [(*span, MASK) for span in spans]) + replaced(tail, long)

    def text(self, text: str) -> str:
        text = mask_card_numbers(text, self._language) if self._guesses else text
        found = recurrences(text, self._values, self._language)
        return replaced(text, [(start, end, MASK) for start, end, _ in found])

    def value(self, value: Any, name: str = "") -> Any:
        """Any JSON value. A number under a name such as `amount` is left alone."""
        if isinstance(value, dict):
            return {self.text(str(key)): self.value(each, str(key)) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(each, name) for each in value]
        if isinstance(value, float) and not value.is_integer():
            return value
        if value is None or isinstance(value, bool):
            return value
        text = str(int(value)) if isinstance(value, int | float) else str(value)
        masked = self.text(text)
        is_figure = len(text) < CARD_DIGITS and text.replace(".", "").isdecimal()
        if masked == text or (is_figure and self._secrecy.names_a_quantity(name)):
            return value if isinstance(value, int | float) else text
        return masked

    def _secret_spans(self, text: str, evident: bool, quantity: bool) -> list[Span]:
        secrecy, plain = self._secrecy, _without(text, stated_figures(text, self._language))
        is_code = bool(secrecy.code_names(text))
        runs = digit_runs(plain)
        others = re.findall(r"[^\W\d]+", _without(text, [run[:2] for run in runs]))
        is_bare = len(others) <= _WORDS_AROUND_A_GROUP and not quantity
        spans = []
        for start, end, count in runs:
            is_sum = is_money(text, start, end) or secrecy.is_spent(text, start)
            is_ending = secrecy.is_an_ending(text, start) and not (self._dictating or is_code)
            in_a_name = bool(re.match(r"\w", text[max(0, start - 1) : start])) and not is_code
            likely = evident or (is_bare and self._guesses)
            likely = likely and not (is_sum or is_ending or in_a_name)
            longest_kept = DICTATED_DIGITS if self._guesses and not is_sum else CARD_DIGITS
            if count >= (GROUP_DIGITS if likely else longest_kept):
                spans.append((start, end))
        return spans

    def _speaks_of_a_secret(self, text: str) -> bool:
        secrecy = self._secrecy
        return bool(
            secrecy.code_names(text) or secrecy.names_a_card(text) or secrecy.names_a_part(text)
        )

    def _asks_for_a_quantity(self, said: str) -> bool:
        question = re.split(r"(?<=[.!?])\s+", said.strip())[-1]
        return question.endswith("?") and self._secrecy.names_a_quantity(question)

    def _remember(self, said: str, *, joins: bool = False) -> None:
        """The language that makes the most digits of it is the one that it was said in."""
        tags = (self._language, *CODES) if re.search(r"[^\W\d]", said) else (self._language,)
        runs = max((dictated(said, tag) for tag in tags), key=_length)
        value = "".join(run.digits for run in runs)
        self._groups = (self._groups + value)[-64:] if joins else ""
        groups = [group.digits for run in runs for group in run.groups if len(group.digits) > 3]
        for each in {value, self._groups, *groups}:
            if GROUP_DIGITS <= len(each) <= 64 and each not in self._values:
                self._values.append(each)


def _length(runs: list[Dictated]) -> int:
    return sum(len(run.digits) for run in runs)


def _without(text: str, spans: list[Span]) -> str:
    """Each character keeps its place, and no run of digits crosses what was taken out."""
    return replaced(text, [(start, end, "|" * (end - start)) for start, end in spans])
