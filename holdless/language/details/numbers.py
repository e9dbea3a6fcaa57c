"""Spoken numbers as values: quantities, sums of money and dictated codes."""

import re
from decimal import Decimal

from holdless.language.conventions import conventions_for, either, unaccented
from holdless.language.details.types import Mention
from holdless.language.figures import figures_in


def quantities(text: str, language: str) -> list[Mention]:
    """The numbers in a text, less dates, times, ordinals and "ending in 4821"."""
    found = []
    for figure in figures_in(text, language):
        value = figure.value if figure.number is None else figure.number
        negative = text[figure.start - 1 : figure.start] == "-"
        if isinstance(value, Decimal) and figure.kind != "ordinal" and not negative:
            plain = int(value) if value == int(value) else float(value)
            found.append(Mention(plain, figure.start, figure.end, money=figure.kind == "money"))
    return found


def codes(text: str, language: str) -> list[Mention]:
    """Digits dictated in any grouping, such as "2 4, 6-8" or "double 7 oh 1", as strings."""
    conventions = conventions_for(language)
    alike, repeats = conventions.named("sounds_like"), conventions.named("repeats")
    word, unit = rf"(?:[0-9]+|{either([*alike, *repeats])})\b", either(conventions.units)
    found = []
    for run in re.finditer(
        rf"(?<![\w$€£'.,]){word}(?:[ ,.-]+{word})*(?! {unit}\b)", unaccented(text)
    ):
        words = re.findall(r"\w+", run[0])
        if not any(map(str.isdigit, words)):
            continue
        # With and without the words at either end that only sound like digits.
        sure = [index for index, each in enumerate(words) if each not in alike]
        spans = [(first, last) for first in (sure[0], 0) for last in (sure[-1] + 1, len(words))]
        readings = (_joined(words[first:last], alike, repeats) for first, last in spans)
        found += [Mention(code, *run.span()) for code in dict.fromkeys(readings)]
    return found


def _joined(words: list[str], alike: dict[str, int], repeats: dict[str, int]) -> str:
    code, times = "", 1
    for word in words:
        if word not in repeats:
            digits = str(alike.get(word, word))
            code += digits[0] * (times - 1) + digits
        times = repeats.get(word, 1)
    return code
