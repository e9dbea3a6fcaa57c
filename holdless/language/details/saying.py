"""Values as a read-back gives them. Figures stay in digits, which every voice reads."""

import re
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Any

import phonenumbers
from phonenumbers import PhoneNumberFormat

from holdless.language.conventions import conventions_for, entries
from holdless.language.details.types import Detail
from holdless.language.details.wording import listed, phrase

_NEAR = timedelta(300)


def spoken(value: Any, detail: Detail, language: str, today: date | None = None) -> str:
    """A value that is not canonical stays as it is. A date in the coming months has no year."""
    written = str(value)
    with suppress(ValueError, phonenumbers.NumberParseException):
        match detail.kind:
            case "date":
                day = date.fromisoformat(written)
                is_near = timedelta(0) <= day - (today or date.today()) < _NEAR
                return said_date(day, language, year=not is_near, weekday=True)
            case "birth_date":
                return said_date(date.fromisoformat(written), language, year=True)
            case "time" if ":" in written:
                return _time(time.fromisoformat(written), language)
            case "amount":
                return said_amount(float(value), language)
            case "digits" if written.isdecimal():
                return _one_by_one(_grouped(written))
            case "phone" if re.fullmatch(r"\+?[0-9]+", written):
                return _phone(written, language)
            case "postcode":
                return _one_by_one(written.upper())
            case "email" if written.count("@") == 1:
                return _email(written, language)
    return written


def said_date(day: date, language: str, *, year: bool, weekday: bool = False) -> str:
    figures = conventions_for(language).figures
    if "months" not in figures or "weekdays" not in figures:
        figures = conventions_for("en").figures
    order = "date" if figures.get("day_first", True) else "date_month_first"
    words = phrase(order, language, day=day.day, month=entries(figures["months"][day.month - 1])[0])
    if year:
        words = phrase(f"{order}_and_year", language, date=words, year=day.year)
    name = entries(figures["weekdays"][day.weekday()])[0]
    return phrase("weekday", language, weekday=name, date=words) if weekday else words


def said_amount(amount: float, language: str) -> str:
    mark = conventions_for(language).figures.get("decimal_mark", ".")
    return f"{amount:.2f}".removesuffix(".00").replace(".", mark)


def _time(at: time, language: str) -> str:
    if halves := conventions_for(language).speech.get("halves"):
        return f"{at.hour % 12 or 12}:{at.minute:02} {halves[at.hour >= 12]}"
    return phrase("time", language, hour=at.hour, minute=f"{at.minute:02}")


def _phone(number: str, language: str) -> str:
    if not number.startswith("+"):
        return _one_by_one(_grouped(number))
    parsed = phonenumbers.parse(number)
    home = phonenumbers.country_code_for_region(conventions_for(language).region or "ZZ")
    if parsed.country_code == home:
        return _one_by_one(phonenumbers.format_number(parsed, PhoneNumberFormat.NATIONAL))
    written = phonenumbers.format_number(parsed, PhoneNumberFormat.INTERNATIONAL)
    return f"{conventions_for(language).speech.get('plus', '+')} {_one_by_one(written)}"


def _email(address: str, language: str) -> str:
    """The address, then its letters, less a domain that everybody can spell."""
    conventions = conventions_for(language)
    marks = conventions.speech.get("email", {})
    name, domain = address.split("@")
    host, _, ending = domain.partition(".")
    unfamiliar = name if host.lower() in listed(conventions, "providers") else f"{name}@{host}"
    pieces = re.findall(r"[^\W\d_]+|\d+|.", unfamiliar.upper())
    letters = ", ".join(
        marks.get(each, ("-" if each.isalpha() else " ").join(each)) for each in pieces
    )
    return phrase("spelled", language, value=address, letters=letters) if ending else address


def _grouped(digits: str) -> str:
    """In fours if it divides so, and else in threes before a last four."""
    if len(digits) <= 5:
        return digits
    size = 4 if len(digits) % 4 == 0 else 3
    return " ".join(
        re.findall(rf".{{4}}$|.{{1,{size}}}" if len(digits) % 3 == 1 else f".{{1,{size}}}", digits)
    )


def _one_by_one(groups: str) -> str:
    return ", ".join(" ".join(group) for group in re.findall(r"[^\W_]+", groups))
