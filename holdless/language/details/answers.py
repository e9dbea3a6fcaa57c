"""Reads an answer, a sentence or a model's argument as a detail."""

import re
from dataclasses import replace
from typing import Any

from holdless.language.conventions import conventions_for, entries, unaccented
from holdless.language.details import calendar, clock, emails, names, numbers, phones, postcodes
from holdless.language.details.heard_emails import heard_emails
from holdless.language.details.mentions import meant
from holdless.language.details.offers import picks
from holdless.language.details.saying import spoken
from holdless.language.details.types import Detail, Doubt, Mention, Reading, Setting
from holdless.language.details.wording import has, pattern, which
from holdless.language.text import words_of

LONGEST = 600
"""Characters of a turn that are searched. Free text is taken whole."""

_CANONICAL = {
    "digits": r"[0-9]+",
    "amount": r"[0-9]+(?:\.[0-9]{1,2})?",
    "date": r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T.*)?",
    "birth_date": r"[0-9]{4}-[0-9]{2}-[0-9]{2}",
    "time": r"(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9].*)?",
    "email": emails.ADDRESS.pattern,
    "phone": r"\+[0-9]{7,15}",
}


def read_answer(text: str, detail: Detail, setting: Setting) -> Reading:
    """The caller's reply to a question that asked for the detail."""
    if detail.kind == "text":
        return _free_text(text, setting.language)
    found = _mentions(text, detail, setting, asked=True)
    if detail.kind == "name" or len(found) == 1:
        # Of "this is Ana, it's for my son Tom", the last.
        return _reading(found[-1]) if found else Reading()
    if len(found) not in (2, 3) or detail.secret or any(each.doubt for each in found):
        return Reading()
    values = [each.value for each in found]
    said = [spoken(value, detail, setting.language, setting.now.date()) for value in values]
    return Reading(doubt=which(values, said, setting.language))


def find(text: str, detail: Detail, setting: Setting) -> list[Mention]:
    """The mentions in a sentence that was not asked for them, less those denied or corrected."""
    return _mentions(text, detail, setting, asked=False)


def settle(text: str, doubt: Doubt, detail: Detail, setting: Setting) -> Reading:
    """The caller's reply to a doubt's question: one of its alternatives, or a fresh answer."""
    text, language = text[:LONGEST], setting.language
    fresh = read_answer(text, detail, replace(setting, said=doubt.question))
    if doubt.so_far:
        whole = read_answer(f"{doubt.so_far}, {_without_lead(text, language)}", detail, setting)
        if detail.kind == "name":
            return whole if whole.value != doubt.so_far or fresh.value else fresh
        return whole if fresh.value is None else fresh
    if fresh.value in doubt.alternatives:
        return fresh
    said = [spoken(each, detail, language, setting.now.date()) for each in doubt.alternatives]
    named = _singled_out(text, said, language)
    picked = meant(picks(text, doubt.alternatives, language), text, language)
    if len(picked) == 1 and fresh.value is None and not named:
        return Reading(picked[0].value)
    if len(named) == 1 and fresh.value is None:
        return Reading(doubt.alternatives[named[0].value])
    return fresh


def normalise(value: Any, detail: Detail, setting: Setting) -> Reading:
    """A value that a model passed to a tool. One that is canonical passes unchanged."""
    if detail.kind == "digits" and type(value) is int:
        return Reading(value if detail.length in (None, len(str(value))) else None)
    if not isinstance(value, str) or detail.kind == "text":
        return Reading(value)
    if len(value) > LONGEST:
        return Reading()
    if detail.kind == "name":  # Only a spelling is resolved: a model knows names better than we do.
        is_spelled = re.search(r"(?i)\b\w(?:[ ,.-]+\w\b){2}", value) or has(
            "spelling", value, setting.language
        )
        reading = read_answer(value, detail, setting) if is_spelled else Reading()
        return reading if reading != Reading() else Reading(value)
    if re.fullmatch(_CANONICAL.get(detail.kind, "(?!)"), value):
        is_misfit = detail.kind == "digits" and detail.length not in (None, len(value))
        return Reading(None if is_misfit else value)
    return read_answer(value, detail, setting)


def is_complete(text: str, detail: Detail, language: str) -> bool:
    """False while the caller is part of the way through dictating the detail."""
    text = text[-LONGEST:]
    if detail.kind == "name":
        return not names.is_half_spelled(text, language)
    if detail.kind in ("text", "amount", "date", "time"):
        return True
    if pattern(r"\b{repeats}\W*$", language).search(unaccented(text)):
        return False
    found = _mentions(text, detail, Setting(language), asked=True)
    match detail.kind:
        case "birth_date" if found:
            return found[-1].value is not None
        case "birth_date":
            return not has("months", text, language) and not _digits_in(text, language)
        case "email":
            is_open = found and found[-1].value.endswith(".co")
            return not is_open if found else not emails.is_begun(text, language)
        case "postcode":
            return bool(found) or not postcodes.is_begun(text, language)
        case "phone" if found:
            return phones.is_whole(found[-1].value, language)
    most = 15 if detail.kind == "phone" else detail.length or 0
    return bool(found) or not 0 < _digits_in(text, language) < most


def hints(detail: Detail, language: str) -> tuple[str, ...]:
    """Words that a recogniser should expect in the answer."""
    return tuple(entries(conventions_for(language).details.get("hints", {}).get(detail.kind, "")))


def _mentions(text: str, detail: Detail, setting: Setting, *, asked: bool) -> list[Mention]:
    if len(text) > LONGEST:  # Never the first half of a value.
        text = re.sub(r"[^.!?]*$", "", text[:LONGEST])
    text, language = re.sub(r"\s", " ", text), setting.language
    setting = replace(setting, said=setting.said[-LONGEST:])
    match detail.kind:
        case "digits":
            return numbers.digits(text, language, detail.length, asked=asked)
        case "amount":
            return numbers.amounts(text, language, asked=asked)
        case "phone":
            return phones.phones(text, language, asked=asked)
        case "name":
            return names.names(text, language, asked=asked, refused=setting.refused)
        case "date":
            found = calendar.dates(text, setting, asked=asked)
        case "birth_date":
            found = calendar.birth_dates(text, setting, asked=asked)
            found = [each for each in found if each.value] or found
        case "time":
            found = clock.times(text, setting, asked=asked)
        case "email":
            found = heard_emails(text, setting, asked=asked)
        case "postcode":
            found = postcodes.postcodes(text, language, asked=asked)
        case "text":
            cue = pattern(r"\b{text_cues}\b[,:]? (?=\w+\W+\w)", language).search(unaccented(text))
            return [Mention(text[cue.end() :].strip(), cue.end(), len(text))] if cue else []
    return meant(found, text, language)


def _reading(mention: Mention) -> Reading:
    return Reading(doubt=mention.doubt) if mention.doubt else Reading(mention.value)


def _free_text(text: str, language: str) -> Reading:
    is_empty = pattern(r"(?:\W*\b{hesitations}\b)*\W*", language).fullmatch(
        unaccented(text[:LONGEST])
    )
    return Reading(None if is_empty and len(text) <= LONGEST else text.strip())


def _digits_in(text: str, language: str) -> int:
    return sum(len(each.value) for each in numbers.digits(text, language, None, asked=True))


def _without_lead(text: str, language: str) -> str:
    lead = pattern(r"(?:\W*\b(?:{fillers}|{hesitations}|{introductions}|{links})\b)*\W*", language)
    return text[len(match[0]) :] if (match := lead.match(unaccented(text))) else text


def _singled_out(text: str, said: list[str], language: str) -> list[Mention]:
    """Mentions of a word, such as "January", that only one of the alternatives has."""
    owned = [{word for word in words_of(each) if len(word) > 2 and word.isalpha()} for each in said]
    plain = unaccented(text).lower()
    found = [
        Mention(owners[0], *word.span())
        for word in re.finditer(r"\w+", plain)
        if len(owners := [index for index, own in enumerate(owned) if word[0] in own]) == 1
    ]
    return meant(found, text, language)
