"""Cuts what a developer is shown of results and model requests to a size that records can hold."""

from typing import Any

from holdless.plain import start_of

RESULT_CHARACTERS = 2000


def shortened(text: str, most: int = RESULT_CHARACTERS) -> str:
    kept = start_of(text, most)
    return text if kept == text else f"{kept}… ({len(text) - len(kept)} more characters)"


def with_texts_shortened(value: Any, most: int) -> Any:
    match value:
        case str():
            return shortened(value, most)
        case dict():
            return {name: with_texts_shortened(each, most) for name, each in value.items()}
        case list() | tuple():
            return [with_texts_shortened(each, most) for each in value]
    return value
