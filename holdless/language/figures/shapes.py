"""The shapes that figures take in digits: a language's own, and those that all share."""

import re
from functools import lru_cache
from typing import Literal, cast

from holdless.language.conventions import SHARED, Conventions, either, entries, unaccented
from holdless.language.folders import built_in

Kind = Literal[
    "date", "money", "time", "percent", "code", "year", "ordinal", "count", "number", "day"
]
"""A `count` says what it counts ("six days"). A `day` is named ("Friday", "tomorrow")."""

WRITTEN = ("written",)
SPOKEN = ("spoken", *WRITTEN)

_UNSURE = {"time_or_number": "time", "groups": "code"}
_KINDS = _UNSURE | {"counted_day": "day"}
_ORDER = (
    *("date", "money", "time", "counted_day", "percent", "code", "year", "ordinal", "count"),
    *(*_UNSURE, "number", "day"),
)
_PART = re.compile(r"\{([a-z_]+)\}")


@lru_cache(maxsize=256)
def shapes(conventions: Conventions, forms: tuple[str, ...]) -> list[tuple[Kind, re.Pattern[str]]]:
    """In the order in which they are tried. What one shape takes, the later ones do not see.

    `forms` names tables of `figures.toml` and `details.toml`.
    """
    tables, found = conventions.figures | conventions.details, []
    for key in _ORDER:
        for form in forms:
            own, shared = tables.get(form, {}).get(key, []), SHARED.get(form, {}).get(key, [])
            # A whole phone number goes before the digits that follow "number".
            for shape in shared + own if key in ("code", *_UNSURE) else own + shared:
                found.append((cast(Kind, _KINDS.get(key, key)), compiled(shape, conventions)))
    return found


@lru_cache(maxsize=4096)
def compiled(shape: str, conventions: Conventions) -> re.Pattern[str]:
    """A pattern for unaccented text, with its `{parts}` filled in."""
    parts = _parts(conventions)

    def expanded(shape: str) -> str:
        if unknown := set(_PART.findall(shape)) - parts.keys():
            raise ValueError(f"The pattern {shape} has no part {min(unknown)}.")
        return _PART.sub(lambda name: f"(?:{expanded(parts[name[1]])})", shape)

    return re.compile(unaccented(expanded(shape)).replace(r"\K", "(?P<start>)"), re.IGNORECASE)


@lru_cache(maxsize=64)
def _parts(conventions: Conventions) -> dict[str, str]:
    figures = conventions.figures
    dated = ("{day}", "{month_number}")[:: 1 if figures.get("day_first", True) else -1]
    lists = ["of", "and", "percent", "measures", "morning", "evening", "night"]
    lists += ["denial", "links", "repair", "between_digits"]
    tables = ["signs", "units", "cents", "scales", "months", "weekdays", "days_ahead", "minutes"]
    parts: dict[str, str] = SHARED["parts"] | dict(zip(("first", "second"), dated, strict=True))
    parts |= {name: conventions.any_of(name) for name in lists}
    parts |= {name: either(getattr(conventions, name)) for name in tables}
    parts |= {name: either(conventions.named(name)) for name in ("sounds_like", "repeats")}
    parts |= {
        name: either(entries(conventions.details.get(name, "")))
        for name, sample in built_in("en").table("details").items()
        if isinstance(sample, str)
    }
    parts["half"] = figures.get("half", "(?!)")
    parts["spaced"] = "{spaced_thousands}" if figures.get("spaced_thousands") else "(?!)"
    return parts
