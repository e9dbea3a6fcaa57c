"""The public English corpora, with their labels put into the readers' terms."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from holdless.language import language_for
from holdless.language.consent import ECHO
from holdless.language.examples import Labelled
from holdless.language.turns import Act

ENGLISH = language_for("en")
# Less than the project's own examples, which hold the hard cases.
_WEIGHT = 0.3
_ASKS = (
    r"(what|whats|when|where|which|who|how|why|(is|are) (it|they|there|the|this)|does"
    r"|do (they|you|i)|(can|could|would|will) you (please )?(tell|give|let me know))\b"
)
_FURTHER = re.compile(
    rf"(?i)\b(and )?(also,? )?(please )?({_ASKS}|(can|could|may|will) (i|you)|(tell|give|get) me"
    r"|i( also)?( would|'d)?( also)? (need|want|like) (to know|the|their))\b"
)
_SGD_ACTS = {
    "REQUEST": Act.QUESTION,
    "AFFIRM,REQUEST": Act.QUESTION,
    "INFORM,NEGATE": Act.CORRECTION,
    "INFORM_INTENT": Act.REQUEST,
    "INFORM,INFORM_INTENT": Act.REQUEST,
    "INFORM_INTENT,SELECT": Act.REQUEST,
    "INFORM_INTENT,THANK_YOU": Act.REQUEST,
    "INFORM_INTENT,NEGATE_INTENT": Act.REQUEST,
    "INFORM": Act.OTHER,
    "THANK_YOU": Act.THANKS,
}
_SGD_ENDINGS = ("THANK_YOU", "GOODBYE,THANK_YOU", "NEGATE,THANK_YOU", "GOODBYE,NEGATE")
_CLINC_ACTS = {
    **dict.fromkeys(
        ("transfer", "pay_bill", "freeze_account", "order_checks", "pin_change", "new_card"),
        Act.REQUEST,
    ),
    "maybe": Act.OTHER,
    "repeat": Act.REPEAT,
    "thank_you": Act.THANKS,
    "goodbye": Act.FAREWELL,
    "no": Act.NO,
}
_NLUPP_BARE = {"affirm", "deny", "thank", "end_call", "repeat", "acknowledge", "greet"}
_NLUPP_ACTIONS = {"make_open_apply_setup_get_activate", "cancel_close_leave_freeze", "change"}


def turns(data: Path, own: list[Labelled]) -> list[Labelled]:
    """A turn counts as bare only in words that the project's own examples of that act have."""
    known = {(each.label, word) for each in own for word in ENGLISH.words(each.text)}
    found = {}
    for text, act in _acts(data):
        if act is not Act.CORRECTION and not act.bare and re.match(_ASKS, text, re.IGNORECASE):
            act = Act.QUESTION
        if not act.bare or all((act.value, word) in known for word in ENGLISH.words(text)):
            found[text] = Labelled(text, act.value, _WEIGHT / 2)
    return list(found.values())


def not_again(data: Path) -> list[Labelled]:
    """SGD's callers who ask for another choice, or a question, ask for nothing to be redone."""
    return [
        Labelled(row["text"], "other", _WEIGHT)
        for row in _rows(data / "dialogue-acts" / "sgd-caller.tsv")
        if "REQUEST" in row["acts"]
        and ENGLISH.listed("again", "words").occur_in(ENGLISH.words(row["text"]))
    ]


def replies(data: Path, own: list[Labelled]) -> list[Labelled]:
    """SGD's replies to a read-back. As above, they add no word to those that a yes may hold."""
    plain = {word for each in own if each.label == "yes" for word in ENGLISH.words(each.text)}
    found: Counter[tuple[str, str]] = Counter()
    for row in _rows(data / "dialogue-acts" / "sgd-caller.tsv"):
        text, acts, confirms = row["text"], row["acts"], row["agent_acts"] == "CONFIRM"
        further = _FURTHER.search(text, 0 if acts == "REQUEST" else 2)
        masked = _masked(text, row["agent_text"], plain)
        if acts in ("REQUEST", "AFFIRM,REQUEST") and further:
            found[text[further.start() :], "further"] = 1
        elif confirms and acts == "AFFIRM" and "?" not in text and plain.issuperset(masked):
            found[" ".join(masked), "yes"] += 1
        elif confirms and "INFORM" in acts:
            found[" ".join(masked), "other"] = 1
            found[re.sub(r"^\w+[,.!] ", "", text), "change"] = 1
        elif acts in ("INFORM", "INFORM,REQUEST_ALTS", "REQUEST_ALTS"):
            found[text, "change"] = 1
    return [Labelled(text, label, _WEIGHT * count**0.5) for (text, label), count in found.items()]


def _masked(text: str, read_back: str, plain: set[str]) -> list[str]:
    stems = set(ENGLISH.subject(read_back))
    return [ECHO if w not in plain and ENGLISH.stem(w) in stems else w for w in ENGLISH.words(text)]


def _acts(data: Path) -> Iterator[tuple[str, Act]]:
    for row in _rows(data / "dialogue-acts" / "sgd-caller.tsv"):
        ends = re.search(r"(?i)bye|(is|be|'s) all\b", row["text"])
        if ends and row["acts"] in _SGD_ENDINGS:
            yield row["text"], Act.FAREWELL
        elif row["acts"] in _SGD_ACTS:
            yield row["text"], _SGD_ACTS[row["acts"]]
        elif row["acts"] == "AFFIRM" and re.match(r"(?i)y(es|eah|ep|up)\b", row["text"]):
            yield row["text"], Act.YES
    for row in _rows(data / "clinc150" / "manifest.tsv"):
        if row["intent"] in _CLINC_ACTS:
            yield row["text"], _CLINC_ACTS[row["intent"]]
        elif row["domain"] != "meta" and re.match(_ASKS, row["text"]):
            if row["intent"] != "greeting":
                yield row["text"], Act.QUESTION
        elif row["intent"] in ("damaged_card", "report_lost_card", "card_declined"):
            yield row["text"], Act.OTHER
    for row in _rows(data / "dialogue-acts" / "nlupp.tsv"):
        intents = set(row["intents"].split(","))
        # Its yeses and noes are among the dialogues that the readers are measured on.
        if intents & _NLUPP_BARE:
            continue
        if "request_info" in intents:
            yield row["text"], Act.QUESTION
        else:
            yield row["text"], Act.REQUEST if intents & _NLUPP_ACTIONS else Act.OTHER


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
