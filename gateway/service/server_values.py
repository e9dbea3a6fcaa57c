"""The addresses, phone numbers and keys in the server's sections of `service.yaml`."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, SecretStr


def _base_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with https:// or http://")
    if "?" in url or "#" in url or "@" in parts.netloc:
        raise ValueError("must have no query, fragment or user name")
    return parts.geturl().rstrip("/")


def _origin(url: str) -> str:
    if urlsplit(_base_url(url)).path:
        raise ValueError("must be an origin such as https://example.com, with no path")
    return _base_url(url).lower()


def _phone_number(number: object) -> str:
    text = re.sub(r"[\s().-]", "", str(number))
    if not re.fullmatch(r"\+?[0-9]{2,15}", text):
        raise ValueError("must be a phone number such as +15550100")
    return text


def _destination(target: object) -> str:
    if isinstance(target, str) and re.fullmatch(r"sips?:[^\s<>\"]+", target):
        return target
    try:
        return _phone_number(target)
    except ValueError:
        raise ValueError("must be a phone number such as +15550100, or a sip: address") from None


def _filled(secret: SecretStr) -> SecretStr:
    if not secret.get_secret_value().strip():
        raise ValueError("must not be empty")
    return SecretStr(secret.get_secret_value().strip())


def blank_as_none(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


def without_blanks(values: object) -> object:
    listed = [values] if isinstance(values, str) else values
    return [each for each in listed if blank_as_none(each)] if isinstance(listed, list) else listed


BaseUrl = Annotated[str, AfterValidator(_base_url)]
OptionalUrl = Annotated[BaseUrl | None, BeforeValidator(blank_as_none)]
Origin = Annotated[str, AfterValidator(_origin)]
PhoneNumber = Annotated[str, BeforeValidator(_phone_number)]
Destination = Annotated[str, BeforeValidator(_destination)]
"""A phone number or a SIP address."""
Secret = Annotated[SecretStr, AfterValidator(_filled)]
OptionalSecret = Annotated[Secret | None, BeforeValidator(blank_as_none)]
"""Blank means not configured, so that `${KEY:-}` closes a way in and never opens it."""
