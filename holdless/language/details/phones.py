"""Phone numbers: in E.164 where the country is known, and else as their digits."""

from contextlib import suppress

import phonenumbers
from phonenumbers import PhoneNumberFormat, ValidationResult

from holdless.language.conventions import conventions_for, unaccented
from holdless.language.details.numbers import fitting
from holdless.language.details.types import Mention
from holdless.language.details.wording import pattern

_LENGTHS = range(7, 16)


def phones(text: str, language: str, *, asked: bool) -> list[Mention]:
    region, plain = conventions_for(language).region, unaccented(text)
    plus = pattern(r"(?:\+|\b{plus}\b)[ ,(]*$", language)

    def value_of(code: Mention) -> str | None:
        is_international = plus.search(plain, max(0, code.start - 12), code.start)
        return _number("+" * bool(is_international) + code.value, region)

    return fitting(text, language, value_of, asked=asked)


def is_whole(value: str, language: str) -> bool:
    """Whether more digits are unlikely: a country's plan allows short numbers that few have."""
    if not value.startswith("+"):
        return len(value) >= usual_length(value, language)
    number = phonenumbers.parse(value)
    region = phonenumbers.region_code_for_country_code(number.country_code or 0)
    mobile = phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
    usual = len(str(mobile.national_number)) if mobile else 0
    return phonenumbers.is_valid_number(number) or len(str(number.national_number)) >= usual


def usual_length(digits: str, language: str) -> int:
    """Of a number that begins so, in a country that is not known."""
    usual = conventions_for(language).details.get("phone_digits", {})
    return int(usual.get(digits[0], usual.get("other", 10)))


def _number(digits: str, region: str) -> str | None:
    if not digits.startswith("+") and region not in phonenumbers.SUPPORTED_REGIONS:
        return digits if len(digits) in _LENGTHS else None
    with suppress(phonenumbers.NumberParseException):
        number = phonenumbers.parse(digits, region or None)
        match phonenumbers.is_possible_number_with_reason(number):
            case ValidationResult.IS_POSSIBLE:
                return phonenumbers.format_number(number, PhoneNumberFormat.E164)
            case ValidationResult.IS_POSSIBLE_LOCAL_ONLY if len(digits) in _LENGTHS:
                return None if digits.startswith(("+", "0")) else digits
    return None
