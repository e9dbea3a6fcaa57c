"""A caller who follows a conversation: a plain program, which answers in any order."""

import calendar
import re
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from benchmarks.understanding.conversations import Conversations, Step, Twist, Value
from benchmarks.understanding.values import is_same, plainly, spelt

MAX_TRIES = 3
"""A caller gives one detail this often, and then hangs up."""
_MONTH = "|".join(calendar.month_name[1:])
_DOUBTS = {
    "time": r"morning|evening|\b[AP]\.?M\b",
    "birth_date": r"\b(19|20)\d\d\b|which year",
    "date": _MONTH,
    "email": r"spell.*@",
    "name": r"spell",
    "number": r"mean \D?\d+ or",
}
"""What shows the kind of detail that a question is about, when it does not name the detail."""
_TURNED_DOWN = re.compile(r"can't help with that|couldn't find anything")
_MISSED = re.compile(r"didn't (catch|get) that|say that again")
_INVITED = re.compile(r"can I do for you|can I help|like instead|anything else")


@dataclass(frozen=True)
class Keys:
    digits: str


Turns = Generator[str | Keys, str, None]
"""Gives each of the caller's turns, and is sent the agent's reply."""


class Caller:
    """It agrees to a read-back only if it is right, and otherwise corrects the first wrong fact.

    Not understood, it says the value plainly. On speech it then spells a name, an email address or
    a postcode, and keys digits.
    """

    def __init__(self, book: Conversations, steps: list[Step], *, spoken: bool) -> None:
        self.faults: list[str] = []
        self.repeats = 0
        """How often it had to say something again, or correct it."""
        self._book, self._steps, self._spoken = book, steps, spoken
        self._said = ""

    def turns(self) -> Turns:
        for step in self._steps:
            if not self.faults:
                yield from self._pursue(step)
        if self.faults and self._said.endswith("?"):
            yield "No, never mind."

    def matches(self, facts: dict[str, Value], found: dict[str, Any]) -> bool:
        return self._first_wrong(facts, {field: found.get(field) for field in facts}) is None

    def _pursue(self, step: Step) -> Turns:
        self._step, self._twists, self._heard = step, dict(step.twists), ""
        self._facts = {field: fact.value for field, fact in step.facts.items()}
        self._tries = Counter(field for field in step.facts if step.has_given(field))
        self._field: str | None = None
        self._last: str | Keys = step.say
        yield from self._say(step.say)
        while step.tool and not self.faults and self._awaits_answer():
            question, moment = self._said, self._moment()
            if twist := self._twists.pop(moment, None):
                yield from self._twist(twist)
                if twist.leaves or twist.transfers:
                    break
                if not twist.changes and not self._said.endswith("?"):
                    self._said = question
            elif answer := self._answer(moment):
                yield from self._say(answer)
        self._expect(step.hears, self._heard)
        self.faults += [f"never came to the {moment}" for moment in self._twists]

    def _say(self, words: str | Keys) -> Turns:
        self._last = words
        self._said = yield words
        self._heard += f" {self._said}"
        if _TURNED_DOWN.search(self._said):
            self.faults.append("was turned down")

    def _twist(self, twist: Twist) -> Turns:
        self._facts |= twist.changes
        if twist.say:
            yield from self._say(twist.say)
            self._expect(twist.hears, self._said)

    def _expect(self, phrases: list[str], heard: str) -> None:
        self.faults += [f'did not hear "{words}"' for words in phrases if words not in heard]

    def _awaits_answer(self) -> bool:
        if _MISSED.search(self._said) or (self._spoken and not self._said) or self._offered():
            return True
        is_served = self._last == self._step.agree or any(w in self._said for w in self._step.hears)
        return self._said.endswith("?") and not (is_served and _INVITED.search(self._said))

    def _offered(self) -> str | None:
        """A fact not yet given whose value is among choices that were listed with no question."""
        said, tool = self._said, self._book.tools[self._step.tool or ""]
        if not tool.read_back or said.endswith("?") or " or " not in said:
            return None
        choices = [choice.split() for choice in re.split(r",? or |, ", said.rstrip("."))]
        endings = [" ".join(words[start:]) for words in choices for start in range(len(words))]
        for field, value in self._facts.items():
            is_open = not self._tries[field] and isinstance(value, str)
            if is_open and any(self.matches({field: value}, {field: each}) for each in endings):
                return field
        return None

    def _moment(self) -> str:
        """What the agent's turn calls for: a field's name, or one of a few other things."""
        said, fields = self._said, self._book.fields
        question = re.split(r"(?<=[.?!]) (?=[A-Z])", said)[-1]
        if any(tool.read_back_in(said) for tool in self._book.tools.values()):
            return "read-back"
        if re.search(self._book.refusal, said):
            return "refusal"
        if question.startswith("Is that about"):
            return "topic"
        if question.startswith("Would you like me to"):
            return "task"
        if offered := self._offered():
            return offered
        if not said.endswith("?") or _INVITED.search(question) or "that a yes" in question:
            return "repeat"
        asked = [key for key, field in fields.items() if re.search(field.asked, question, re.I)]
        doubted = self._doubted(question)
        # A question that names values, as in "Monday or Friday?", is about the latest answer.
        if doubted and " or " in question:
            return self._field if self._field in doubted else doubted[0]
        return next(iter(asked + doubted + self._doubted(said)), self._field or "repeat")

    def _doubted(self, words: str) -> list[str]:
        kinds = [kind for kind, cue in _DOUBTS.items() if re.search(cue, words)]
        return [key for kind in kinds for key in self._facts if self._book.fields[key].kind == kind]

    def _answer(self, moment: str) -> str | Keys | None:
        assert self._step.tool
        if moment == "read-back":
            return self._to_read_back()
        if moment in ("topic", "task"):
            tool = self._book.tools[self._step.tool]
            wish = tool.task if moment == "task" and tool.task else tool.topic
            return wish if self._try(moment) else None
        if moment == "repeat":
            self.repeats += not self._tries[moment]
            return self._last if self._try(moment) else None
        if moment not in self._facts:
            self.faults.append(f"had no answer to the {moment}")
            return None
        if self._step.has_given(moment) and not self._spoken and not self._names_a_doubt():
            self.faults.append(f"was asked for the {moment}, which it had given")
            return None
        return self._give(moment) if self._try(moment) else None

    def _names_a_doubt(self) -> bool:
        return "spell" in self._said or (" or " in self._said and bool(self._doubted(self._said)))

    def _to_read_back(self) -> str | None:
        assert self._step.tool
        found = self._book.tools[self._step.tool].read_back_in(self._said)
        if found is None or found.keys() - self._facts.keys():
            self.faults.append("was read back something that it had not asked for")
            return None
        if (field := self._first_wrong(self._facts, found)) is None:
            self._tries["read-back"] += 1
            if self._tries["read-back"] <= MAX_TRIES:
                return self._step.agree
            self.faults.append("was read back the same again and again")
            return None
        self._tries[field] = max(self._tries[field], 1)
        if not self._try(field):
            return None
        self._field = field
        return f"No, {self._book.fields[field].called} is {self._clearly(field)}."

    def _give(self, field: str) -> str | Keys:
        self._field, fact = field, self._step.facts[field]
        kind, value = self._book.fields[field].kind, self._facts[field]
        if self._tries[field] == 1 and fact.answer and value == fact.value:
            return fact.answer
        if self._spoken and kind in ("digits", "phone"):
            return Keys(f"{value}#")
        return f"{self._clearly(field)}."

    def _clearly(self, field: str) -> str:
        kind, value = self._book.fields[field].kind, self._facts[field]
        if isinstance(value, list):
            return (self._step.facts[field].answer or "").rstrip(".")
        spells = self._spoken or "spell" in self._said
        if spells and kind in ("name", "email", "postcode"):
            return spelt(kind, value)
        return plainly(kind, value)

    def _try(self, what: str) -> bool:
        self._tries[what] += 1
        self.repeats += self._tries[what] > 1
        if self._tries[what] > MAX_TRIES:
            self.faults.append(f"gave up on the {what}")
        return not self.faults

    def _first_wrong(self, facts: dict[str, Value], found: dict[str, Any]) -> str | None:
        today, fields = self._book.now.date(), self._book.fields
        for key, words in found.items():
            if not is_same(fields[key].kind, facts[key], words, today=today, by_ear=self._spoken):
                return key
        return None
