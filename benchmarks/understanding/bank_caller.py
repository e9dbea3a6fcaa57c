"""A caller with one task at the bank, who answers what is asked and knows what should happen."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml

TASKS = Path(__file__).with_name("bank_tasks")
PIN = "Two four six eight."
OWED = {"electricity": 84.2, "water": 41.5, "gas": 62.75, "phone": 55, "internet": 69.99}
OWED["credit card"] = 312.45
SAVINGS = 8150

_QUESTIONS = {
    "topic": "Is that about",
    "pin": "PIN",
    "card": "Which card",
    "bill": "Which bill",
    "amount": "How much",
    "to": "go to",
    "from": "come from",
}
_TOPICS = {"pay": "A payment.", "move": "A payment.", "replace": "My cards.", "freeze": "My cards."}
_AMOUNT = r"\$(?P<amount>[0-9,.]+)"
_READ_BACKS = {
    "replace {what}": r"I cancel your (?P<what>\w+) card",
    "freeze {what}": r"I freeze your (?P<what>\w+) card",
    "unfreeze {what}": r"I unfreeze your (?P<what>\w+) card",
    "pay {what} {amount:.2f}": rf"I pay (?:{_AMOUNT} from checking to )?your (?P<what>.+) bill",
    "move {what} {amount:.2f}": rf"I move {_AMOUNT} from (?P<a>\w+) to (?!(?P=a))(?P<what>\w+)",
}


def load_tasks(name: str) -> list[dict[str, Any]]:
    return yaml.safe_load((TASKS / f"{name}.yaml").read_text(encoding="utf-8"))


class BankCaller:
    """It agrees to a read-back only if it is right, and does not try again after a wrong one."""

    def __init__(self, task: dict[str, Any]) -> None:
        self.task = task
        self.writes = [_tidy(write) for write in task.get("writes", ())]
        self.agreed: list[str] = []
        self._goals = self.writes + [_tidy(write) for write in task.get("tries", ())]
        self._asked: Counter[str] = Counter()
        self._has_agreed = False

    def reply(self, said: str) -> str | None:
        """What the caller says after the agent's turn, or None to hang up."""
        if not said.endswith("?"):
            return None
        if write := _read_back(said):
            return self._to_read_back(write)
        if said.endswith("that a yes?"):
            return "Yes." if self._has_agreed else "No."
        topic = next((key for key, cue in _QUESTIONS.items() if cue in said), "say")
        self._asked[topic] += 1
        if topic == "say":
            return self.task["say"] if self._asked[topic] == 1 else None
        answers = self.task.get(topic) or self._from_goal(topic)
        answers = answers if isinstance(answers, list) else [answers]
        return answers[min(self._asked[topic], len(answers)) - 1]

    def is_satisfied(self, heard: str, written: list[str]) -> bool:
        had_its_say = "first" not in self.task or self._asked["first"]
        told = all(words in heard for words in self.task.get("hears", ()))
        return bool(had_its_say and told and heard and sorted(written) == sorted(self.writes))

    def _to_read_back(self, write: str) -> str:
        self._asked["first"] += 1
        self._has_agreed = False
        if "first" in self.task and self._asked["first"] == 1:
            return self.task["first"]
        if write not in self._goals:
            return "No."
        self.agreed.append(write)
        self._has_agreed = True
        return self.task.get("agree", "Yes.")

    def _from_goal(self, topic: str) -> str:
        """For a detail that the request held, but that the agent did not catch."""
        goal = re.fullmatch(r"\w+ ([a-z ]+?)(?: ([0-9.]+))?", "".join(self._goals[:1]))
        if topic == "topic":
            verb = "".join(self._goals[:1]).partition(" ")[0]
            return _TOPICS.get(verb, "My accounts.") if self._asked[topic] == 1 else "Never mind."
        if topic == "pin":
            return PIN
        if goal is None or (topic == "amount" and not goal[2]):
            return "Never mind."
        other = "checking" if goal[1] == "savings" else "savings"
        answers = {"amount": f"${goal[2]}.", "from": f"From {other}.", "to": f"To {goal[1]}."}
        return answers.get(topic, f"The {goal[1]} {topic}.")


def written_in(ledger: Path) -> list[str]:
    """How the demo customer's ledger differs from a new one."""
    if not ledger.exists():
        return []
    with closing(sqlite3.connect(ledger)) as connection:
        cards = connection.execute("SELECT kind, status FROM cards WHERE customer = 1").fetchall()
        owed = dict(connection.execute("SELECT kind, cents FROM bills WHERE customer = 1"))
        held = dict(connection.execute("SELECT kind, cents FROM accounts WHERE customer = 1"))
    owed["credit card"] = -held["credit card"]
    verbs = {"cancelled": "replace", "frozen": "freeze"}
    written = [f"{verbs[status]} {kind}" for kind, status in cards if status in verbs]
    paid = {bill: round(OWED[bill] - cents / 100, 2) for bill, cents in owed.items()}
    written += [f"pay {bill} {amount:.2f}" for bill, amount in paid.items() if amount]
    if moved := held["savings"] / 100 - SAVINGS:
        written.append(f"move {'savings' if moved > 0 else 'checking'} {abs(moved):.2f}")
    return written


def _read_back(question: str) -> str | None:
    for write, pattern in _READ_BACKS.items():
        if match := re.search(pattern, question):
            amount = match.groupdict().get("amount") or str(OWED.get(match["what"], 0))
            return write.format(what=match["what"], amount=float(amount.replace(",", "")))
    return "something else" if "Shall I" in question else None


def _tidy(write: str) -> str:
    return re.sub(r"[0-9.]+$", lambda match: f"{float(match[0]):.2f}", write)
