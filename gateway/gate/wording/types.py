"""What a language tells the gate. Patterns are matched against folded text."""

import re
import unicodedata
from dataclasses import dataclass

Pattern = re.Pattern[str]

_CONTRACTIONS = tuple(
    (re.compile(short), long)
    for short, long in (
        (r"\bcan'?n?o?'?t\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\blet's\b", "let us"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"'ve\b", " have"),
        (r"'d\b", " would"),
        (r"'s(?= been\b| gone\b)", " has"),
        (r"\b(it|that|there|here|what|everything|who|how)'s\b", r"\1 is"),
        (r"'s(?= (?:still|on|not|now|being|all|\w+ed)\b)", " is"),
        (r"'s\b", ""),
        (r"'", " "),
    )
)


def fold(text: str) -> str:
    """Lower case, without accents or contractions. The verb `è` or `é` becomes `eh`."""
    text = text.casefold()
    if not text.isascii():
        text = re.sub(r"\b[èé]\b", "eh", unicodedata.normalize("NFC", text).replace("’", "'"))
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if "'" in text or "cannot" in text:
        for short, long in _CONTRACTIONS:
            text = short.sub(long, text)
    return text


def either(*lists: str) -> str:
    """Join lists of patterns, separated by `, ` or by lines. A `~` is a gap of up to four words."""
    items = (item.strip() for each in lists for item in re.split(r",\s|\n", each))
    joined = "|".join(item.rstrip(",") for item in items if item)
    return f"(?:{joined})".replace(" ~ ", r" (?:\w+ ){0,4}")


def phrases(*lists: str) -> Pattern:
    return re.compile(rf"\b{either(*lists)}\b")


@dataclass(frozen=True, slots=True)
class Wording:
    filler: frozenset[str]
    """Words that carry no claim."""
    negation: Pattern
    joint: Pattern
    """A conjunction that starts a new clause."""
    courtesy: Pattern
    """A whole clause that only acknowledges: "sure"."""
    presence: Pattern
    """A whole clause that says the line is alive: "I'm still here"."""
    promise: Pattern
    """The speaker is about to work, or asks for a moment."""
    condition: Pattern
    """What follows depends on the caller: "once you confirm"."""
    machinery: Pattern
    reasoning: Pattern
    waiting: Pattern
    """Announces a pending result whatever else the sentence says."""
    work: Pattern
    """A name for the job or for whoever does it: "the result", "our system"."""
    unfinished: Pattern
    """"In progress", "not yet", "shortly"."""
    done: Pattern
    """Reports an outcome with no need of a subject: "all set", "I have sent"."""
    status: Pattern
    """How something turned out: "went through", "has been blocked"."""
    assertion: Pattern
    """A clause that says how a particular thing stands."""
    pronoun: Pattern
    """A clause whose subject is whatever was last spoken of."""
    unasserted: Pattern
    """From here on a clause claims nothing: "whether", "sorry to hear"."""
    not_a_fact: Pattern
    """A known sentence that asks, wishes or forbids, and so supports no claim."""
