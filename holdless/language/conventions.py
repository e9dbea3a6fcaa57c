"""How a language, in one region, writes figures and details, and how it says them."""

import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from holdless.language.folders import Language, language_for
from holdless.language.text import fold

SHARED = tomllib.loads(Path(__file__).with_name("shapes.toml").read_text("utf-8"))
_LATIN = {chr(code): fold(chr(code)) for code in range(0xC0, 0x250)}
_UNACCENTED = str.maketrans(
    {old: new.upper() if old.isupper() else new for old, new in _LATIN.items() if len(new) == 1}
    | {"’": "'"}
)


class Conventions:
    def __init__(self, language: Language, region: str) -> None:
        self.figures, self.speech, self.details = (
            table | table.get("regions", {}).get(region, {})
            for table in map(language.table, ("figures", "speech", "details"))
        )
        self.language, self.code, self.region = language, language.code, region
        self.currencies: dict[str, dict[str, str]] = self.figures.get("currencies", {})
        signs = SHARED["signs"] | self.figures.get("signs", {})
        self.signs = {fold(sign): name for name in signs for sign in entries(signs[name])}
        self.signs["$"] = self.figures.get("dollar_sign", "dollar")
        self.units, self.cents = (
            {
                fold(name): currency
                for currency, names in self.currencies.items()
                for name in entries(names.get(key, ""))
            }
            for key in ("unit", "cent")
        )
        self.months, self.weekdays = (
            {
                fold(name): index
                for index, names in enumerate(self.figures.get(key, ()), start)
                for name in entries(names)
            }
            for key, start in (("months", 1), ("weekdays", 0))
        )
        self.scales, self.minutes = self.named("scales"), self.named("minutes")
        self.days_ahead = self.named("days_ahead")

    def named(self, key: str) -> dict[str, Any]:
        """A table of `figures.toml`, by folded name."""
        return {fold(name): value for name, value in self.figures.get(key, {}).items()}

    def any_of(self, key: str) -> str:
        """A pattern for the entries of a list in `figures.toml`."""
        return _any_entry(self.figures.get(key, ""))

    def decimal(self, figure: str) -> Decimal | None:
        """None for a list or a version.

        Tools and models often write another language's marks, so those are read if ours do not fit.
        """
        ours = self.figures.get("decimal_mark", ".")
        for mark in (ours, ",.".replace(ours, "")):
            whole = rf"[1-9][0-9]{{0,2}}(?:[^0-9{mark}][0-9]{{3}})+|[0-9]+"
            if match := re.fullmatch(rf"({whole})(?:[{mark}]([0-9]+))?", figure):
                return Decimal(f"{re.sub('[^0-9]', '', match[1])}.{match[2] or ''}")
        return None


def conventions_for(tag: str) -> Conventions:
    return _conventions(language_for(tag), "".join(re.split("[-_]", tag)[1:][-1:]).upper())


_conventions = lru_cache(maxsize=64)(Conventions)


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[,\n]", listed) if entry.strip()]


def either(names: Iterable[str]) -> str:
    """A pattern that takes the longest of the names, and never matches if there are none."""
    longest_first = sorted(map(unaccented, names), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"


@lru_cache(maxsize=256)
def _any_entry(listed: str) -> str:
    return either(entries(listed))


def unaccented(text: str) -> str:
    """Unlike `fold`, this keeps the case, and each character at its place."""
    return text if text.isascii() else text.translate(_UNACCENTED)
