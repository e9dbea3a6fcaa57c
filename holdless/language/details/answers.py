"""Reads an answer, a sentence or a model's argument as a detail."""

import re
from typing import Any

from holdless.language.details import calendar, numbers
from holdless.language.details.mentions import meant
from holdless.language.details.types import Detail, Doubt, Mention, Reading, Setting
from holdless.language.numbers import with_digits


def read_answer(text: str, detail: Detail, setting: Setting) -> Reading:
    """The caller's reply to a question that asked for the detail."""
    if detail.kind in ("text", "name", "postcode"):
        return Reading(text.strip() or None)
    found = find(with_digits(text, setting.language, lone_one=True), detail, setting)
    return Reading(found[0].value) if found else Reading()


def find(text: str, detail: Detail, setting: Setting) -> list[Mention]:
    """The mentions in a sentence that was not asked for them, less those denied or corrected."""
    found: list[Mention] = []
    match detail.kind:
        case "digits" | "phone":
            found = numbers.codes(text, setting.language)
            found = [each for each in found if detail.length in (None, len(each.value))]
        case "amount":
            found = numbers.quantities(text, setting.language)
        case "date" | "birth_date":
            found = calendar.dates(text, setting.now.date(), setting.language)
        case "time":
            found = calendar.times(text, setting.language)
            found = [Mention(each.value[:5], each.start, each.end) for each in found]
        case "email":
            found = [Mention(m[0], *m.span()) for m in re.finditer(r"\S+@\S+\w", text)]
    return meant(found, text, setting.language)


def settle(text: str, doubt: Doubt, detail: Detail, setting: Setting) -> Reading:
    """The caller's reply to a doubt's question: one of its alternatives, or a fresh answer."""
    return read_answer(text, detail, setting)


def normalise(value: Any, detail: Detail, setting: Setting) -> Reading:
    """A value that a model passed to a tool. One that is canonical passes unchanged."""
    return read_answer(value, detail, setting) if isinstance(value, str) else Reading(value)


def is_complete(text: str, detail: Detail, language: str) -> bool:
    """False while the caller is part of the way through dictating the detail."""
    found = read_answer(text, Detail("digits"), Setting(language)).value
    return not (found and detail.length and len(found) < detail.length)


def spoken(value: Any, detail: Detail, language: str) -> str:
    """The value as a read-back gives it."""
    return str(value)


def hints(detail: Detail, language: str) -> tuple[str, ...]:
    """Words that a recogniser should expect in the answer."""
    return ()
