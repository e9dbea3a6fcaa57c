"""The options that the agent has just listed, and the words that pick one of them."""

import re
from collections.abc import Sequence
from typing import Any

from holdless.language.conventions import conventions_for, either, entries, unaccented
from holdless.language.details.types import Mention
from holdless.language.details.wording import has, pattern, without_idioms

_LONGEST_GAP = 48


def last_list(mentions: Sequence[Mention], said: str, language: str) -> list[Mention]:
    """In "9:00 is taken, but I have 10:30 or 11:00", the last two."""
    lists: list[list[Mention]] = []
    for each in mentions:
        gap = said[lists[-1][-1].end : each.start] if lists else "!"
        ends = re.search(r"[!?]|\w\w\. ", gap) or has("contrast", gap, language)
        if ends or len(gap) > _LONGEST_GAP:
            lists.append([])
        if all(each.value != other.value for other in lists[-1]):
            lists[-1].append(each)
    several = [each for each in lists if len(each) > 1]
    return (several or lists or [[]])[-1]


def picks(text: str, options: Sequence[Any], language: str) -> list[Mention]:
    """Each "the first one" or "the later one", with the option that it names."""
    if not options:
        return []
    named = dict(zip(("first", "second", "third", "fourth", "fifth"), options, strict=False))
    named |= {"last": options[-1], "lowest": min(options), "highest": max(options)}
    if len(options) % 2:
        named["middle" if len(options) > 1 else "only"] = options[len(options) // 2]
    plain = unaccented(without_idioms(text, language))
    found = [
        Mention(named[place], *match.span())
        for place, words in conventions_for(language).details.get("places", {}).items()
        if place in named
        for match in pattern(rf"\b{either(entries(words))}\b", language).finditer(plain)
    ]
    return sorted(found, key=lambda each: each.start)
