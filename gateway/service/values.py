"""The kinds of value that a service's files are made of."""

import re
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from gateway.service.faults import nearest

_TRUTHS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, hide_input_in_errors=True, defer_build=True
    )

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these fields that the file states, with lists as tuples."""
        values = {name: getattr(self, name) for name in names if name in self.model_fields_set}
        return {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in values.items()
        }


def _matching(pattern: str, demand: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(demand)
        return text

    return AfterValidator(check)


def _speech(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    if "{{" in text or "{@" in text:
        raise ValueError("is spoken as written. Variables work in `instructions` and `greeting`")
    return " ".join(text.split())


def _language(code: str) -> str:
    found = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z0-9]{2,8}))?", code.strip())
    if not found:
        raise ValueError("must be a language code such as en or pt-BR")
    return found[1].lower() + (f"-{found[2].upper()}" if found[2] else "")


def _timezone(name: str) -> str:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name.strip()).key
    known = available_timezones()
    if not known:
        raise ValueError("needs time zone data, which this machine lacks. Run pip install tzdata")
    by_city = {each.rpartition("/")[2]: each for each in sorted(known)}
    close = nearest(name.rpartition("/")[2].replace(" ", "_"), by_city, cutoff=0.8)
    example = by_city[close] if close else "Europe/London"
    raise ValueError(f"must be a time zone's name, such as {example}")


def _url(url: str) -> str:
    if not is_url(url, "http", "https"):
        raise ValueError("must be a URL that starts with https:// or http://")
    return url.strip()


def is_url(url: str, *schemes: str) -> bool:
    """Whether it is one, or may be once its unset variable has a value."""
    try:
        parts = urlsplit(url.strip())
        return "${" in url or (parts.scheme in schemes and bool(parts.hostname) and parts.port != 0)
    except ValueError:
        return False


def _no_truth(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a whole number")
    return value


def _truth_or_text(value: object) -> object:
    return _TRUTHS.get(value.lower(), value) if isinstance(value, str) else value


def _names_as_mapping(value: object) -> object:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return value
    if len(set(names)) < len(names):
        raise ValueError("has a duplicate name. Remove one")
    return {name: {} for name in names}


TOOL_NAME = r"[A-Za-z_][A-Za-z0-9_-]{0,63}"
ToolName = Annotated[
    str,
    _matching(TOOL_NAME, "must be at most 64 plain letters, digits, _ or -, as in ask_cards"),
]
Name = Annotated[str, _matching(r"[^/]+", "must not be empty or contain /")]
Speech = Annotated[str, AfterValidator(_speech)]
Language = Annotated[str, AfterValidator(_language)]
Timezone = Annotated[str, AfterValidator(_timezone)]
Url = Annotated[str, AfterValidator(_url)]
HeaderName = Annotated[str, _matching(r"[\w!#$%&'*+.^`|~-]+", "is not a header's name")]
HeaderValue = Annotated[str, _matching(r"[^\r\n]*", "must be on one line")]
Count = Annotated[int, Field(ge=0), BeforeValidator(_no_truth)]
Cap = Annotated[int, Field(ge=1), BeforeValidator(_no_truth)]
TruthOrText = BeforeValidator(_truth_or_text)
Confirmation = Annotated[bool | str, TruthOrText]
NamesAsMapping = BeforeValidator(_names_as_mapping)
"""Lets `[a, b]` stand for `{a: {}, b: {}}`."""
