"""Which of several values the speaker ended up meaning."""

import re
from collections.abc import Sequence

from holdless.language.conventions import conventions_for, unaccented
from holdless.language.details.types import Mention


def meant(mentions: Sequence[Mention], text: str, language: str) -> list[Mention]:
    """Less what was denied ("not fifty") or repaired ("fifty, no, sixty"), and less repeats."""
    repair = rf"(?i)\b{conventions_for(language).any_of('repair')}\b"
    kept: list[Mention] = []
    for mention in undenied(mentions, text, language):
        if kept and re.search(repair, unaccented(text[kept[-1].end : mention.start])):
            kept.clear()
        if all(mention.value != other.value for other in kept):
            kept.append(mention)
    return kept


def undenied(mentions: Sequence[Mention], text: str, language: str) -> list[Mention]:
    any_of = conventions_for(language).any_of
    denial = rf"(?i)\b{any_of('denial')}(?: {any_of('links')})* \$?$"
    return [each for each in mentions if not re.search(denial, unaccented(text[: each.start]))]
