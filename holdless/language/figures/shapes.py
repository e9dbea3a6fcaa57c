"""The shapes that figures take in digits: those that all languages share, then a language's own."""

import re
from functools import lru_cache
from typing import Literal, get_args

from holdless.language.conventions import Conventions, either, unaccented

Kind = Literal[
    "date", "money", "time", "percent", "code", "year", "ordinal", "count", "number", "day"
]
"""A `count` says what it counts ("six days"). A `day` is named ("Friday", "tomorrow")."""

# Written shapes are put into words for a voice. Spoken ones read well as they are.
_WRITTEN = {
    "date": [
        r"\b{year}-{month_number}-{day}(?:(?P<then_time>T)(?=[0-9])|\b)",
        r"\b{first}[/.-]{second}[/.-]{year}",
        r"\b{second}[/.-]{first}[/.-]{year}",
        r"\b{first}/{second}/(?P<year>[0-9]{2})\b",
    ],
    "money": [r"{sign}\s?{sum}(?: {of}{unit}| {any_sign}(?! ?[0-9]))?", r"{amount}\s?{of}{sign}"],
    "time": [
        r"{hour}:{minute}(?P<seconds>:[0-5][0-9](?:\.[0-9]+)?(?:Z|[+-][01][0-9]:[03]0(?!:))?)?"
        r"{half}?",
        r"{hour}(?:\.{minute})?{half}",
    ],
    "percent": [r"{figure}\s?%"],
    "code": [
        r"(?:[*•x]{3,4}[ -]?){1,4}(?P<digits>[0-9]{2,6})\b",
        r"(?<![\w.,])(?:"
        r"(?P<plus>\+)[0-9]{1,3}(?:[ .-]?\(?[0-9]{1,5}\)?)(?:[ .-]?[0-9]{2,5}){1,4}"  # +1 555 555 0100
        r"|\([0-9]{2,4}\) ?[0-9]{3,5}[ -]?[0-9]{4}"  # (555) 555-0100
        r"|[0-9]{4}(?:[ -][0-9]{4,6}){2,3}"  # a card
        r"|[0-9]{1,5}(?:-[0-9]{2,5}){2,5}"  # 1-800-555-0100
        r"|[0-9]{3}[ .][0-9]{3}[ .][0-9]{4}"
        r"|0[0-9]{1,4}(?:[ .][0-9]{2,8}){1,4}"  # 020 7946 0000
        r"|[0-9]{3}-[0-9]{4}|[0-9]{5}-[0-9]{3,4}"
        r"|(?:[0-9]{7,64}|0[0-9]{1,64}){or_number}"
        r")(?![0-9]|[.,][0-9])",
        r"\b(?-i:[A-Z]{1,4}-?[0-9]{3,}|(?=[0-9]{0,9}[A-Z]{1,9}[0-9])[A-Z0-9]{5,20})\b",
    ],
    "ordinal": [r"\b{nth}\.?(?:º|(?P<feminine>ª))"],
    "number": [r"{figure}"],
}
_SPOKEN = {
    "money": [
        r"{sign} ?{amount},? {and}(?P<cents>[0-9]{1,2}) {cent}",
        r"(?:{any_sign} ?)?{amount} ?{of}(?:{unit}|{sign})"
        r"(?:,? {and}(?P<cents>[0-9]{1,2})(?: {cent}|(?=[.?!]?$)))?(?! ?[0-9]{3})",
        r"\b(?P<cents>[0-9]{1,2}) {cent}",
    ],
    "time": [r"{hour}(?:[:. ]{minute})?(?={part_of_day})", r"{hour} {minute}{half}"],
    "percent": [r"{amount} {percent}"],
    "code": [
        r"(?<![0-9.,])[0-9](?:(?:,? |-)[0-9]){2,}(?![0-9]|[.,][0-9])",
        r"\b[a-z][a-z_]*[0-9]\w*",
    ],
    "count": [r"{amount}(?=[ -]{measure})"],
    "number": [r"{amount}"],
    "day": [r"\b{weekday}"],
}
_BARE_TIME = r"(?<![0-9] ){hour} {minute}"
_ALONE = r"(?![ .,]?[0-9]|[a-z]){or_number}"
_GROUPS = r"(?<![0-9.,])(?!{figure}(?! ?[0-9]))[0-9]{1,4}(?: [0-9]{1,4})+(?![0-9]|[.,][0-9])"


@lru_cache(maxsize=64)
def shapes(conventions: Conventions, *, spoken: bool) -> list[tuple[Kind, re.Pattern[str]]]:
    """In the order in which they are tried. What one shape takes, the later ones do not see."""
    listed: list[tuple[Kind, str]] = []
    for kind in get_args(Kind):
        for name, shared in (("spoken", _SPOKEN), ("written", _WRITTEN))[not spoken :]:
            own = conventions.figures.get(name, {}).get(kind, ())
            common = shared.get(kind, ())
            # A whole phone number goes before the digits that follow "number".
            ordered = (*common, *own) if kind == "code" else (*own, *common)
            listed += [(kind, shape) for shape in ordered]
        if spoken and kind == "count":
            own = conventions.figures.get("spoken", {}).get("time_or_number", ())
            listed += [("time", shape + _ALONE) for shape in (_BARE_TIME, *own)]
            listed.append(("code", _GROUPS))
    parts = _parts(conventions)
    return [(kind, _compiled(shape, parts)) for kind, shape in listed]


def _compiled(shape: str, parts: dict[str, str]) -> re.Pattern[str]:
    shape = unaccented(shape).replace(r"\K", "(?P<start>)")
    return re.compile(
        re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{parts[name[1]]})", shape), re.IGNORECASE
    )


def _parts(conventions: Conventions) -> dict[str, str]:
    figures, any_of = conventions.figures, conventions.any_of
    day, month = r"(?P<day>[0-9]{1,2})(?![0-9])", r"(?P<month>[0-9]{1,2})"
    spaced = r"(?<![0-9])[1-9][0-9]{0,2}(?: [0-9]{3}){1,4}(?:,[0-9]+)?(?! ?[0-9])|"
    figure = (
        rf"(?P<figure>{spaced if figures.get('spaced_thousands') else ''}"
        r"[0-9]{1,18}(?:[.,\u00a0\u202f][0-9]{1,18}){0,5})"
    )
    sign = rf"(?<![a-z]){either(conventions.signs)}(?![a-z])"
    scale = either(conventions.scales)
    day_first = figures.get("day_first", True)
    return {
        "figure": figure,
        "amount": rf"{figure}(?:(?: ?(?=[a-z]{{2}})|(?=k))(?P<scale>{scale})\b)?",
        "sum": rf"{figure}(?:(?: (?=[a-z]{{2}}))?(?P<scale>{scale})\b)?",
        "sign": f"(?P<sign>{sign})",
        "any_sign": sign,
        "unit": rf"(?P<unit>{either(conventions.units)})\b",
        "cent": rf"{either(conventions.cents)}\b",
        "of": rf"(?:{any_of('of')} ?)?",
        "and": rf"(?:{any_of('and')} )?",
        "percent": rf"{any_of('percent')}\b",
        "measure": rf"{any_of('measures')}\b",
        "nth": "(?P<figure>[0-9]{1,6})",
        "digits": rf"(?P<digits>[0-9]{{3,64}})(?![0-9]|[.,][0-9]| {any_of('measures')}\b)",
        "year": r"(?P<year>(?:19|20)[0-9]{2})(?![0-9]|[.,][0-9])",
        "month": rf"(?P<month>{either(conventions.months)})(?![a-z])",
        "month_number": month,
        "day": day,
        "first": day if day_first else month,
        "second": month if day_first else day,
        "weekday": rf"(?P<weekday>{either(conventions.weekdays)})\b",
        "ahead": rf"(?P<ahead>{either(conventions.days_ahead)})\b",
        "hour": r"(?<![\w.,])(?<![0-9]:)(?P<hour>[01]?[0-9]|2[0-4])(?![0-9])",
        "minute": r"(?P<minute>[0-5][0-9])(?![0-9])",
        "minutes": f"(?P<minutes>{either(conventions.minutes)})",
        "half": figures.get("half", "(?:(?!))"),
        "part_of_day": rf" (?:{any_of('morning')}|{any_of('evening')})\b",
        "or_number": "(?P<or_number>)",
    }
