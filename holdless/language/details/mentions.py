"""Which of several values the speaker ended up meaning."""

from collections.abc import Sequence

from holdless.language.conventions import unaccented
from holdless.language.details.types import Mention
from holdless.language.details.wording import has, pattern

_NEARBY = 48


def meant(mentions: Sequence[Mention], text: str, language: str) -> list[Mention]:
    """Less what was denied ("not fifty") or repaired ("fifty, no, sixty"), and less repeats."""
    kept: list[Mention] = []
    for mention in undenied(mentions, text, language):
        if kept and has("repair", text[kept[-1].end : mention.start], language):
            kept.clear()
        if all(mention.value != other.value for other in kept):
            kept.append(mention)
    return kept


def undenied(mentions: Sequence[Mention], text: str, language: str) -> list[Mention]:
    text = unaccented(text)
    before = pattern(r"\b(?:{denial}|{unable})(?: {links}| at)* \$?$", language)
    after = pattern(r"(?: one)? ?{unsuitable}\b", language)
    also = pattern(r" {or}(?: {links})* ", language)
    kept: list[Mention] = []
    denied_until = None
    for each in mentions:
        if (
            before.search(text, max(0, each.start - _NEARBY), each.start)
            or after.match(text, each.end)
            or (denied_until is not None and also.fullmatch(text, denied_until, each.start))
        ):
            denied_until = each.end
        else:
            kept.append(each)
    return kept
