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
# At this weight a word must occur twice to be kept as one that a yes may hold.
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


def replies(data: Path, own: list[Labelled]) -> list[Labelled]:
    """SGD's replies to a read-back, each cut into its yes and what follows."""
    plain = {word for each in own if each.label == "yes" for word in ENGLISH.words(each.text)}
    found: Counter[tuple[str, str]] = Counter()
    for row in _rows(data / "dialogue-acts" / "sgd-caller.tsv"):
        text, acts = row["text"], row["acts"]
        further = _FURTHER.search(text, 2)
        if acts == "REQUEST":
            found[text, "further"] = 1
        elif row["agent_acts"] != "CONFIRM":
            if acts in ("INFORM", "INFORM,REQUEST_ALTS", "REQUEST_ALTS"):
                found[text, "other"] = 1
        elif acts == "AFFIRM" and "?" not in text:
            found[_masked(text, row["agent_text"], plain), "yes"] += 1
        elif acts == "AFFIRM,REQUEST" and further:
            found[text[further.start() :], "further"] = 1
        elif "INFORM" in acts:
            found[_masked(text, row["agent_text"], plain), "other"] = 1
            found[re.sub(r"^\w+[,.!] ", "", text), "other"] = 1
    return [Labelled(text, label, _WEIGHT * count**0.5) for (text, label), count in found.items()]


def _masked(text: str, read_back: str, plain: set[str]) -> str:
    """Only the read-back's values are masked, which SGD writes with a capital or a digit."""
    values = set(ENGLISH.subject(" ".join(re.findall(r"(?<=[a-z,:] )[A-Z\d]\w*", read_back))))
    words = ENGLISH.words(text)
    return " ".join(ECHO if w not in plain and ENGLISH.stem(w) in values else w for w in words)


def _acts(data: Path) -> Iterator[tuple[str, Act]]:
    for row in _rows(data / "dialogue-acts" / "sgd-caller.tsv"):
        if row["acts"] in _SGD_ACTS:
            yield row["text"], _SGD_ACTS[row["acts"]]
        elif row["acts"] == "AFFIRM" and re.match(r"(?i)y(es|eah|ep|up)\b", row["text"]):
            yield row["text"], Act.YES
        elif "GOODBYE" in row["acts"] and re.search(r"(?i)bye|\ball\b", row["text"]):
            yield row["text"], Act.FAREWELL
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
