"""A value at its place in a sentence, and which of several the speaker ended up meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_DENIED = re.compile(
    r"\b(?:not|isn't|wasn't|instead of|rather than|except|não|nao|non)"
    r"(?: (?:the|my|a|an|from|to|for|on|in|o|il|la|el))* \$?$"
)
_REPAIR = re.compile(
    r"\b(?:no|nope|sorry|actually|wait|i meant?|make (?:it|that)|or rather|scratch that|correction"
    r"|não|aliás|desculpe|anzi|scusi|perdón|digo)\b"
)


@dataclass(frozen=True, slots=True)
class Mention:
    value: Any
    start: int
    end: int
    money: bool = False


def language_of(tag: str) -> str:
    return re.split(r"[-_]", tag.lower())[0]


def meant(mentions: Sequence[Mention], text: str) -> list[Mention]:
    """Less what was denied ("not fifty") or repaired ("fifty, no, sixty"), and less repeats."""
    kept: list[Mention] = []
    for mention in undenied(mentions, text):
        if kept and _REPAIR.search(text[kept[-1].end : mention.start]):
            kept.clear()
        if all(mention.value != other.value for other in kept):
            kept.append(mention)
    return kept


def undenied(mentions: Sequence[Mention], text: str) -> list[Mention]:
    return [each for each in mentions if not _DENIED.search(text[: each.start])]
