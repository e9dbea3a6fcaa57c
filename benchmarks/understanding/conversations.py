"""A file of calls to one service: how a caller knows its questions, and what each caller wants.

A conversation is a list of steps, each a request and the questions that follow it.

| Step's key | Meaning |
|---|---|
| `say` | The caller's request |
| `tool` | The tool that serves it. One with a `read_back` must run once, with exactly the facts |
| `facts` | Its arguments: `[value, the answer when asked]`, or a bare value that has been given |
| `given` | Facts that have been given although they have an answer, as free text must |
| `agree` | What the caller says to a read-back that is right |
| `twists` | Said once in place of the answer: by a field, at the `read-back` or at a `refusal` |
| `hears`, `transfers`, `ends` | Words that must be heard; the call must be handed over, or end |

The value of free text is the words that it must hold. Being asked for a fact that has been given
fails the conversation, except on speech, where it may have been misheard.
"""

import re
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, field_validator

Kind = Literal[
    "name", "birth_date", "date", "time", "phone", "digits", "email", "postcode", "number",
    "choice", "text",
]  # fmt: skip
Value = str | list[str]


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Field(_Data):
    kind: Kind
    called: str
    """How a caller names it in a correction."""
    asked: str
    """A pattern in the question that asks for it. The first field that matches is meant."""


class Tool(_Data):
    topic: str
    """The answer to "Is that about...?"."""
    task: str | None = None
    """The answer to "Would you like me to...?". By default the topic."""
    read_back: str | None = None

    def read_back_in(self, said: str) -> dict[str, str] | None:
        """The words in each field's place, whatever comes before the question."""
        if self.read_back is None:
            return None
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(self.read_back))
        match = re.search(f"{pattern}$", said, re.IGNORECASE)
        return match.groupdict() if match else None


class Fact(_Data):
    value: Value
    answer: str | None = None


class _Expecting(_Data):
    hears: list[str] = []
    transfers: bool = False


class Twist(_Expecting):
    say: str | None = None
    changes: dict[str, Value] = {}
    leaves: bool = False
    """The request is given up. With no `say`, the next step is said in its place."""


class Step(_Expecting):
    say: str
    tool: str | None = None
    facts: dict[str, Fact] = {}
    given: list[str] = []
    agree: str = "Yes."
    twists: dict[str, Twist] = {}
    ends: bool = False

    @field_validator("facts", mode="before")
    @classmethod
    def _from_pairs(cls, facts: dict[str, Any]) -> dict[str, Any]:
        pairs = {key: fact if isinstance(fact, list) else [fact] for key, fact in facts.items()}
        return {k: dict(zip(("value", "answer"), pair, strict=False)) for k, pair in pairs.items()}

    def has_given(self, field: str) -> bool:
        return field in self.given or self.facts[field].answer is None

    def final_facts(self) -> dict[str, Value]:
        facts = {field: fact.value for field, fact in self.facts.items()}
        for twist in self.twists.values():
            facts |= twist.changes
        return facts

    def is_given_up(self) -> bool:
        return any(twist.leaves or twist.transfers for twist in self.twists.values())


class Conversations(_Data):
    service: Path
    now: datetime
    """The calls are made at this time, whatever the day is."""
    refusal: str
    """A pattern in a tool's refusal that asks for another value."""
    fields: dict[str, Field]
    tools: dict[str, Tool]
    conversations: dict[str, list[Step]]

    @classmethod
    def load(cls, file: Path) -> Self:
        # Every scalar stays text, so that dates, times and leading zeros are as written.
        data = yaml.load(file.read_text(encoding="utf-8"), yaml.BaseLoader)
        return cls.model_validate(data | {"service": (file.parent / data["service"]).resolve()})

    def writes_of(self, steps: list[Step]) -> list[tuple[str, dict[str, Value]]]:
        return [
            (step.tool, step.final_facts())
            for step in steps
            if step.tool and self.tools[step.tool].read_back and not step.is_given_up()
        ]
