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
        (r"\b(it|that|there|here|what|everything|nothing|who|how)'s\b", r"\1 is"),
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


class Patterns:
    """Compiles lists of expressions, separated by `, ` or by lines, that match whole words.

    An expression is a regular one in which no group captures, `<name>` stands for one of the word
    classes given here, and `~` is a gap of up to four words. A line that starts with `#` is a
    heading.
    """

    def __init__(self, **classes: str) -> None:
        self._classes = classes

    def __call__(self, expressions: str) -> Pattern:
        return re.compile(rf"\b{self._expand(expressions)}\b")

    def _expand(self, expressions: str) -> str:
        lines = re.sub(r"(?m)^\s*#.*", "", expressions)
        items = (item.strip() for item in re.split(r",\s|\n", lines))
        joined = re.sub(r"\((?!\?)", "(?:", "|".join(filter(None, items)))
        joined = joined.replace(" ~ ", r" (?:\w+ ){0,4}")
        return f"(?:{re.sub(r'<([a-z_]+)>', self._expand_class, joined)})"

    def _expand_class(self, name: re.Match[str]) -> str:
        return self._expand(self._classes[name[1]])


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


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
    yes_or_no: Pattern
    """A whole sentence that only answers yes or no."""
    promise: Pattern
    """The speaker is about to work, or asks for a moment."""
    condition: Pattern
    """What follows depends on the caller: "once you confirm"."""
    supposition: Pattern
    """Opens a sentence that is about a case, and not about what is: "if you see a charge"."""
    machinery: Pattern
    reasoning: Pattern
    waiting: Pattern
    """Announces a pending result whatever else the sentence says."""
    work: Pattern
    """A name for the job or for whoever does it: "the result", "our system"."""
    unfinished: Pattern
    """"In progress", "not yet", "shortly"."""
    delay: Pattern
    """Speaks of waiting or of work going on. It counts only while a job is open."""
    hint: Pattern
    """A word such as "still" or "slow". It counts beside `work`, or in a clause with no topic."""
    vague: Pattern
    """Words that give a clause no topic of its own: "seems", "anything", "quite"."""
    addressed: Pattern
    """A clause that is advice, an offer, a wish or a general truth, and so no report."""
    done: Pattern
    """Reports an outcome with no need of a subject: "all set", "I have sent"."""
    status: Pattern
    """How something turned out: "went through", "has been blocked"."""
    assertion: Pattern
    """A clause that says how a particular thing stands."""
    possession: Pattern
    """Opens a clause about something of the caller's: "your"."""
    pronoun: Pattern
    """A clause whose subject is whatever was last spoken of."""
    unasserted: Pattern
    """From here on a clause claims nothing: "whether", "sorry to hear"."""
    not_a_fact: Pattern
    """A known sentence that asks, wishes or forbids, and so supports no claim."""
