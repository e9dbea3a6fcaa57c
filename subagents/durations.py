"""A length of time as settings spell it: `90`, `90s`, `2m`, `1h30m` or `500ms`."""

import math
import re
from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

_SECONDS_IN = {
    **dict.fromkeys(("ms", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hour", "hours"), 3600.0),
    **dict.fromkeys(("d", "day", "days"), 86400.0),
}
_NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)"
_PART = re.compile(rf"({_NUMBER}) ?([a-z]+) ?")
_LONGEST_TEXT = 64


def parse_duration(value: object) -> float:
    """Seconds, more than zero, or `ValueError`."""
    seconds = _seconds(str(value).strip().lower())
    if seconds is None or not math.isfinite(seconds):
        raise ValueError("must be a duration such as 90s, 2m or 1h30m")
    if seconds <= 0:
        raise ValueError("must be a duration longer than zero")
    return seconds


def format_duration(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= size and seconds % size == 0:
            return f"{seconds / size:g}{unit}"
    return f"{seconds:g}s"


def _seconds(text: str) -> float | None:
    if not text or len(text) > _LONGEST_TEXT:
        return None
    if re.fullmatch(f"-?{_NUMBER}", text):
        return float(text)
    parts = _PART.findall(text)
    if _PART.sub("", text) or any(unit not in _SECONDS_IN for _, unit in parts):
        return None
    return sum(float(number) * _SECONDS_IN[unit] for number, unit in parts)


Duration = Annotated[
    float,
    BeforeValidator(parse_duration),
    WithJsonSchema({"type": ["number", "string"], "examples": ["90s", "2m"]}),
]
"""Seconds, more than zero. Use `Duration | None` where a limit can be turned off."""
