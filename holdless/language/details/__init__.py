"""The details that a line takes down, read from a caller's words."""

from holdless.language.details.answers import (
    find,
    hints,
    is_complete,
    normalise,
    read_answer,
    settle,
)
from holdless.language.details.mentions import meant, undenied
from holdless.language.details.saying import spoken
from holdless.language.details.schemas import KEYWORD, as_argument, detail_of
from holdless.language.details.types import Detail, Doubt, Kind, Mention, Reading, Setting

__all__ = [
    "KEYWORD",
    "Detail",
    "Doubt",
    "Kind",
    "Mention",
    "Reading",
    "Setting",
    "as_argument",
    "detail_of",
    "find",
    "hints",
    "is_complete",
    "meant",
    "normalise",
    "read_answer",
    "settle",
    "spoken",
    "undenied",
]
