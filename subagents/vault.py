"""A call's secret values, and the placeholders that stand for them everywhere else."""

import re
from collections.abc import Iterable, Mapping
from string import ascii_lowercase
from typing import Any

from holdless.language.dictated import recurrences
from holdless.language.numbers import replaced

UNUSABLE = "[secret]"
"""Stands for something that may be a secret and cannot be used, such as a PIN that is too short."""
UNFINISHED = "[secret, unfinished]"
PLACEHOLDER = re.compile(r"\[secret ([^\] ]+)(?: [a-z]+)?\]")
MAX_SECRETS = 100
_SMALLEST_TELLING = 10


class Vault:
    """Held in the gateway's memory. A placeholder has no figure, and says nothing of its value."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._unspent: dict[str, str] = {}

    def keep(self, name: str, value: str) -> str:
        """Gives the placeholder, which is the same whenever this value is given for this name."""
        name = re.sub(r"[\]\s]", "_", name)
        own = [each for each in self._values if name in placeholders_in(each)]
        placeholder = next((each for each in own if self._values[each] == value), None)
        if placeholder is None:
            if len(self._values) >= MAX_SECRETS:
                return UNUSABLE
            rounds, letter = divmod(len(own), len(ascii_lowercase))
            placeholder = f"[secret {name} {'z' * rounds}{ascii_lowercase[letter]}]"
            placeholder = placeholder if own else f"[secret {name}]"
        self._values[placeholder], self._unspent[name] = value, placeholder
        return placeholder

    def unspent(self) -> dict[str, str]:
        """By name, the placeholder of the latest value, unless a tool has had it."""
        return dict(self._unspent)

    def release(self, placeholders: Iterable[str]) -> dict[str, str]:
        """The values for a tool call, by placeholder."""
        values = {each: self._values[each] for each in placeholders if each in self._values}
        self._unspent = {name: each for name, each in self._unspent.items() if each not in values}
        return values

    def conceal(self, text: str, language: str) -> str:
        return concealed(text, self._values, language)


def placeholders_in(text: str) -> dict[str, str]:
    """By name, the last of each."""
    return {match[1]: match[0] for match in PLACEHOLDER.finditer(text)}


def concealed(text: str, values: Mapping[str, str], language: str) -> str:
    """The text with a placeholder wherever one of the values is, in any spelling."""
    codes = {value: placeholder for placeholder, value in values.items() if value.isdecimal()}
    found = recurrences(text, codes, language)
    text = replaced(text, [(start, end, codes[value]) for start, end, value in found])
    for placeholder, value in values.items():
        if value not in codes and (words := re.findall(r"[^\W_]+", value) or [value]):
            spelled = r"[\W_]{0,3}".join(map(re.escape, words))
            pattern = rf"(\[secret[^\]]*\])|(?<![^\W_]){spelled}(?![^\W_])"
            changes = [
                (*match.span(), placeholder)
                for match in re.finditer(pattern, text, re.IGNORECASE)
                if not match[1]
            ]
            text = replaced(text, changes)
    return text


def concealed_json(value: Any, values: Mapping[str, str], language: str) -> Any:
    match value:
        case str():
            return concealed(value, values, language)
        case dict():
            return {
                concealed_json(name, values, language): concealed_json(each, values, language)
                for name, each in value.items()
            }
        case list():
            return [concealed_json(each, values, language) for each in value]
        # A PIN such as 0000 must not hide each zero of a result.
        case int() | float() if value >= _SMALLEST_TELLING:
            equal = (each for each, v in values.items() if v.isdecimal() and int(v) == value)
            return next(equal, value)
    return value
