"""A common word that is one of a kind: "roses", for `flowers`."""

import re

from holdless.language.cues import Cues
from subagents.grounding.leftovers import residue
from subagents.local.embedding import Embedder

# Parameters are named in English whatever the line speaks.
_ANY_THING = {"item", "product", "thing", "object", "article"}
_THINGS = ("furniture", "clothing", "appliance", "plant", "food", "tool", "object")
"""What stands for a title that is too general to be near any of its instances."""
_NO_THINGS = ("person", "place", "time", "request", "service")
_AKIN = 0.4
_LEAD = 0.2
_LEAD_OF_ANY_THING = 0.12
_MOST_WEIGHED = 8
_LONGEST = 3
_TOKEN = re.compile(r"[\w'’-]+|[^\w\s]")


def one_of_the_kind(
    title: str, text: str, about: str, cues: Cues, embedder: Embedder
) -> str | None:
    """It must be nearer to the title than to a person or a place, which are often only related.

    So is what is "the" or "my" something, as "the pharmacy" is to `medication`. This blocks.
    """
    tokens, is_general = _TOKEN.findall(text), title.rpartition(" ")[2].lower() in _ANY_THING
    kinds = embedder.embed_all(_THINGS if is_general else [title])
    others = embedder.embed_all(_NO_THINGS)

    def tells(at: int) -> bool:
        word = tokens[at] if 0 < at < len(tokens) else ""
        is_plain = word.isalpha() and word.islower() and not cues.recounts.fullmatch(word)
        return is_plain and bool(residue(word, cues, about))

    leads = {}
    for at in [each for each in range(len(tokens)) if tells(each)][:_MOST_WEIGHED]:
        if is_general or not cues.definite.fullmatch(tokens[at - 1].lower()):
            word = embedder.embed(tokens[at])
            if (akin := float((kinds @ word).max())) >= _AKIN:
                leads[at] = akin - float((others @ word).max())
    best = max(leads, key=leads.__getitem__, default=None)
    if best is None or leads[best] < (_LEAD_OF_ANY_THING if is_general else _LEAD):
        return None
    start, end = best, best + 1
    while tells(end) and end - start < _LONGEST:
        end += 1
    # Without an article before it, the word in front may be a verb: "do you sell compost?"
    if tells(start - 1) and cues.determiner.fullmatch(tokens[start - 2].lower()):
        start -= 1
    return " ".join(tokens[start:end])
