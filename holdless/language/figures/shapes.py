"""The shapes that figures take in digits: a language's own, and those that all share."""

import re
from functools import lru_cache
from typing import Literal, cast, get_args

from holdless.language.conventions import SHARED, Conventions, either, unaccented

Kind = Literal[
    "date", "money", "time", "percent", "code", "year", "ordinal", "count", "number", "day"
]
"""A `count` says what it counts ("six days"). A `day` is named ("Friday", "tomorrow")."""

_UNSURE = {"time_or_number": "time", "groups": "code"}
_ORDER = (*get_args(Kind)[:-2], *_UNSURE, "number", "day")
_PART = re.compile(r"\{([a-z_]+)\}")


@lru_cache(maxsize=64)
def shapes(conventions: Conventions, *, spoken: bool) -> list[tuple[Kind, re.Pattern[str]]]:
    """In the order in which they are tried. What one shape takes, the later ones do not see."""
    figures = conventions.figures
    dated = ("{day}", "{month_number}")[:: 1 if figures.get("day_first", True) else -1]
    lists = ["of", "and", "percent", "measures", "morning", "evening"]
    tables = ["signs", "units", "cents", "scales", "months", "weekdays", "days_ahead", "minutes"]
    parts = SHARED["parts"] | dict(zip(("first", "second"), dated, strict=True))
    parts |= {name: conventions.any_of(name) for name in lists}
    parts |= {name: either(getattr(conventions, name)) for name in tables}
    parts["half"] = figures.get("half", "(?!)")
    parts["spaced"] = "{spaced_thousands}" if figures.get("spaced_thousands") else "(?!)"

    def expanded(shape: str) -> str:
        if unknown := set(_PART.findall(shape)) - parts.keys():
            raise ValueError(f"The pattern {shape} in figures.toml has no part {min(unknown)}.")
        return _PART.sub(lambda name: f"(?:{expanded(parts[name[1]])})", shape)

    compiled = []
    for key in _ORDER:
        for form in ("spoken", "written") if spoken else ("written",):
            own, shared = figures.get(form, {}).get(key, []), SHARED[form].get(key, [])
            # A whole phone number goes before the digits that follow "number".
            for shape in shared + own if key in ("code", *_UNSURE) else own + shared:
                pattern = unaccented(expanded(shape)).replace(r"\K", "(?P<start>)")
                compiled.append((cast(Kind, _UNSURE.get(key, key)), re.compile(pattern, re.I)))
    return compiled
