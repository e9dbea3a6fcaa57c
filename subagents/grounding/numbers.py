"""Spoken numbers as values: quantities, sums of money and dictated codes."""

import re
from decimal import Decimal

from text_to_num import alpha2digit

from subagents.grounding.mentions import Mention, language_of

_LANGUAGES = frozenset({"en", "pt", "it", "es", "fr", "de", "nl"})
_UNITS = r"(?:dollars?|bucks?|euros?|pounds?|reais|real|d[oó]lar(?:es)?|dollar[oi]|pesos?)\b"
_CENTS = r"(?:cents?|pence|centavos?|c[êé]ntimos?|centesim[oi])\b"
_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "k": 1000, "million": 10**6}
_FIGURE = r"[0-9]{1,15}(?:[.,][0-9]{1,3})*"
_NUMBER = re.compile(
    rf"""(?<![\w:/-])(?<![0-9][.,])(?P<symbol>[$€£]\ ?)?(?P<figure>{_FIGURE})
    (?:\ ?(?P<scale>{"|".join(_SCALES)})\b)?
    (?P<unit>\ ?(?:{_UNITS}|€))?
    (?:(?(unit)|(?(symbol)|(?!))),?\ (?:(?:and|e|con|y)\ )?
        (?P<cents>[0-9]{{1,2}})(?:\ {_CENTS}|(?=[.?!]?$)) | (?P<only_cents>\ {_CENTS}))?
    (?![\w:/]|[.,-][0-9]|\ ?[ap]\.?m\b)""",
    re.VERBOSE,
)
_NAMES_SOMETHING = re.compile(r"\b(?:end(?:s|ing)(?: in| with)?|number(?: is)?|pin(?: is)?) $")
_HOMOPHONES = {"oh": "0", "o": "0", "won": "1", "to": "2", "too": "2", "for": "4", "ate": "8"}
_REPEATS = {"double": 2, "triple": 3}


def with_digits(text: str, language: str, *, lone_one: bool = False) -> str:
    """Lower case, with number words as digits. "A new one" keeps its word unless `lone_one`."""
    text = " ".join(text.lower().replace("’", "'").split())
    language = language_of(language)
    if language not in _LANGUAGES:
        return text
    text = re.sub(rf"({_FIGURE}) ({'|'.join(_SCALES)})\b", r"\1\2", text)
    text = alpha2digit(text, language, 0 if lone_one else 2)
    return re.sub(rf"\b(?:one|a)(?= (?:{_UNITS}|{_CENTS}|grand\b))", "1", text)


def quantities(text: str, language: str) -> list[Mention]:
    """The numbers in text from `with_digits`, less ordinals, times and "ending in 4821"."""
    return [
        Mention(
            _value(match, language),
            *match.span(),
            money=any(match.group("symbol", "unit", "only_cents")),
        )
        for match in _NUMBER.finditer(text)
        if not _NAMES_SOMETHING.search(text[: match.start()])
    ]


def codes(text: str) -> list[Mention]:
    """Digits dictated in any grouping, such as "2 4, 6-8" or "double 7 oh 1", as strings."""
    word = rf"(?:[0-9]+|{'|'.join([*_HOMOPHONES, *_REPEATS])})\b"
    found = []
    for run in re.finditer(rf"(?<![\w$€£'.,]){word}(?:[ ,.-]+{word})*(?! {_UNITS})", text):
        words = re.findall(r"\w+", run[0])
        if any(each.isdigit() for each in words):
            found += [Mention(code, *run.span()) for code in _readings(words)]
    return found


def figures(text: str, language: str) -> set[Decimal]:
    """Every number in a text, for telling whether one text's figures come from another."""
    written = re.findall(_FIGURE, with_digits(text, language))
    return {_decimal(figure, language) for figure in written}


def _readings(words: list[str]) -> list[str]:
    """With and without the words at either end that only sound like digits."""
    digits = [index for index, word in enumerate(words) if word.isdigit() or word in _REPEATS]
    spans = [(first, last) for first in (digits[0], 0) for last in (digits[-1] + 1, len(words))]
    return list(dict.fromkeys(_joined(words[first:last]) for first, last in spans))


def _joined(words: list[str]) -> str:
    code, times = "", 1
    for word in words:
        if word not in _REPEATS:
            digits = _HOMOPHONES.get(word, word)
            code += digits[0] * (times - 1) + digits
        times = _REPEATS.get(word, 1)
    return code


def _value(match: re.Match[str], language: str) -> int | float:
    value = _decimal(match["figure"], language) * _SCALES.get(match["scale"], 1)
    value += Decimal(match["cents"] or 0) / 100
    if match["only_cents"]:
        value /= 100
    return int(value) if value == int(value) else float(value)


def _decimal(figure: str, language: str) -> Decimal:
    grouping = "," if language_of(language) == "en" else "."
    plain = re.sub(rf"[{grouping}](?=[0-9]{{3}})", "", figure).replace(",", ".")
    whole, _, fraction = plain.rpartition(".") if "." in plain else (plain, "", "")
    return Decimal(f"{whole.replace('.', '')}.{fraction or 0}")
