"""Cuts what a developer is shown of results and model requests to a size that records can hold."""

import re
from typing import Any

RESULT_CHARACTERS = 2000
_OPEN_NUMBER = re.compile(r"[\d\s.,/-]*")


def shortened(text: str, most: int = RESULT_CHARACTERS) -> str:
    """Never cut inside a number: what was left of a card's would no longer be known and masked."""
    if len(text) <= most:
        return text
    number = _OPEN_NUMBER.match(text[most - 1 :: -1])
    kept = most - (number.end() if number else 0)
    return f"{text[:kept]}… ({len(text) - kept} more characters)"


def with_texts_shortened(value: Any, most: int) -> Any:
    match value:
        case str():
            return shortened(value, most)
        case dict():
            return {name: with_texts_shortened(each, most) for name, each in value.items()}
        case list() | tuple():
            return [with_texts_shortened(each, most) for each in value]
    return value
