"""Spoken numbers as values: quantities, sums of money and dictated codes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal

from holdless.language.conventions import conventions_for, unaccented
from holdless.language.details.mentions import meant
from holdless.language.details.saying import said_amount
from holdless.language.details.types import Mention
from holdless.language.details.wording import pattern, which, without_idioms
from holdless.language.figures import Figure, figures_in
from holdless.language.figures.reading import InDigits
from holdless.language.figures.shapes import SPOKEN

_PIECE = r"(?:[0-9]+|{sounds_like}|{repeats})\b"
_GAP = r"(?:[\s,./()–-]|\b{between_digits}\b){1,8}"
_RUN = rf"(?<![\w$€£'])(?<![0-9][.,]){_PIECE}(?:{_GAP}{_PIECE})*(?![.,][0-9]| {{units}}\b)"


def quantities(text: str, language: str) -> list[Mention]:
    """The numbers in a text, less dates, times, ordinals and "ending in 4821"."""
    figures = figures_in(text, language, ("summed", *SPOKEN))
    return [each for figure in figures for each in _quantity(figure, text)]


def amounts(text: str, language: str, *, asked: bool) -> list[Mention]:
    """Sums of money, or failing those plain numbers. "Twelve fifty" has a doubt."""
    text, found = without_idioms(text, language), []
    for figure in figures_in(text, language, ("summed", *SPOKEN)):
        heard = InDigits(text[figure.start : figure.end], conventions_for(language)).text
        if pair := re.fullmatch(r"([1-9][0-9]{0,2}) ([0-9]{2})", heard):
            values = [_plain(Decimal(mark.join(pair.groups()))) for mark in (".", "")]
            doubt = which(values, [said_amount(each, language) for each in values], language)
            found.append(Mention(values[0], figure.start, figure.end, doubt=doubt))
        elif asked or figure.kind in ("money", "number"):
            found += _quantity(figure, text)
    if asked and not found:  # "One", which is elsewhere too often a pronoun.
        lone = re.fullmatch(r"\W*([0-9])\W*", InDigits(text, conventions_for(language)).text)
        return [Mention(int(lone[1]), 0, len(text))] if lone else []
    found = meant(found, text, language)
    return [each for each in found if each.money] or found


def codes(text: str, language: str) -> list[Mention]:
    """Digits dictated in any grouping, such as "2 4, 6-8" or "double 7 oh 1", as strings.

    A stretch that can be read in several ways has a mention for each, the likeliest first.
    """
    text = without_idioms(text, language)
    # "Nine hundred one two" is more often 90012 than 9012.
    apart = pattern(r"(?<=\w) (?={group_ends}\b)(\w+) (?!{and}\b)", language).sub(r" \1,", text)
    found = [each for words in dict.fromkeys((apart, text)) for each in _codes(words, language)]
    return sorted(dict.fromkeys(found), key=lambda each: each.start)


def fitting(
    text: str, language: str, value_of: Callable[[Mention], str | None], *, asked: bool
) -> list[Mention]:
    """The codes that have a value, such as those of the right length."""
    stretches: list[list[Mention]] = []
    for each in codes(text, language):
        if not stretches or each.start >= stretches[-1][0].end:
            stretches.append([])
        stretches[-1].append(each)
    if not asked:
        taken = [f for f in figures_in(text, language) if f.kind in ("date", "money", "count")]
        stretches = [
            readings
            for readings in stretches
            if not any(f.start < readings[0].end and readings[0].start < f.end for f in taken)
        ]
    likeliest = [next(filter(value_of, readings), readings[0]) for readings in stretches]
    kept = meant(likeliest, text, language)
    if asked and len(kept) > 1:  # The groups of one code may have words between them.
        whole = Mention("".join(each.value for each in kept), kept[0].start, kept[-1].end)
        if value_of(whole) and not value_of(kept[0]):
            kept = [whole]
    return [replace(each, value=value) for each in kept if (value := value_of(each))]


def digits(text: str, language: str, length: int | None, *, asked: bool) -> list[Mention]:
    def value_of(code: Mention) -> str | None:
        heard: str = code.value
        if length is None:
            return heard if asked or len(heard) > 2 else None
        is_repeated = heard == heard[:length] * 2 and text[code.start : code.end] != heard
        return heard[:length] if len(heard) == length or is_repeated else None

    return fitting(text, language, value_of, asked=asked)


def _quantity(figure: Figure, text: str) -> Iterator[Mention]:
    value = figure.value if figure.number is None else figure.number
    negative = text[figure.start - 1 : figure.start] == "-"
    if isinstance(value, Decimal) and figure.kind != "ordinal" and not negative:
        yield Mention(_plain(value), figure.start, figure.end, money=figure.kind == "money")


def _plain(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)


def _codes(text: str, language: str) -> Iterator[Mention]:
    conventions = conventions_for(language)
    alike, repeats = conventions.named("sounds_like"), conventions.named("repeats")
    heard = InDigits(text, conventions)
    plain = unaccented(heard.text)
    for run in pattern(_RUN, language).finditer(plain):
        pieces = list(pattern(rf"\b{_PIECE}", language).finditer(plain, *run.span()))
        words = [each[0].lower() for each in pieces]
        sure = [index for index, each in enumerate(words) if each not in alike]
        start, end = heard.places[run.start()], heard.places[run.end()]
        if not sure or not any(map(str.isdigit, words)) or text[start:end].lower() in alike:
            continue
        # With and without the words at either end that only sound like digits. "Oh seven" and
        # "double oh" are likely to count, and "oh, seven" and "for seven" are not.
        firsts, lasts = [sure[0], 0], [sure[-1] + 1, len(words)]
        if sure[0] and alike[words[0]] == 0:
            is_set_off = plain[pieces[0].end()] == "," and len(words[sure[0]]) > 1
            firsts = firsts if is_set_off else firsts[::-1]
        if words[sure[-1]] in repeats or alike.get(words[-1]) == 0:
            lasts.reverse()
        for first in firsts:
            for last in lasts:
                code = _joined(words[first:last], alike, repeats)
                yield Mention(code, start, end)
        if text[start:end].lower().split()[0] in alike and words[0].startswith("0"):
            yield Mention(_joined(words, alike, repeats)[1:], start, end)


def _joined(words: list[str], alike: dict[str, int], repeats: dict[str, int]) -> str:
    code, times = "", 1
    for word in words:
        if word not in repeats:
            heard = str(alike.get(word, word))
            code += heard[0] * (times - 1) + heard
        times = repeats.get(word, 1)
    return code
