"""What the runtime itself says to the caller about tools. The texts are in `runs.toml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from keyword import iskeyword

from holdless.language.folders import built_in, language_for
from subagents.runs.steps import Intent


@dataclass(frozen=True, slots=True)
class Wording:
    and_: str
    or_: str
    yes: str
    no: str
    request: str
    with_: str
    confirm: str
    details: str
    now: str
    changed: str
    removed: str
    changing: str
    missing: str
    not_understood: str
    written: str
    unconfirmed: str
    found: str
    none_found: str
    which_task: str
    which_one: str
    that_one: str
    already: str
    not_done: str
    not_again: str
    stopped: str
    failed: str
    timed_out: str
    lost: str

    def question_for(self, intent: Intent) -> str:
        asked = [intent.wanted.argument] if intent.wanted.argument else intent.missing
        titles = [title(intent, name) for name in asked]
        return intent.question or self.missing.format(parameter=self.listed(titles))

    def summary(self, action: str, *, certain: bool) -> str:
        sentence = (self.written if certain else self.unconfirmed).format(action=action)
        return sentence[0].upper() + sentence[1:]

    def offers_tasks(self, said: str) -> bool:
        """Whether the words hold `which_task`. An acknowledgement may come before it."""
        opening = self.which_task.partition("{")[0]
        return bool(opening) and opening in said

    def listed(self, items: Sequence[str], joint: str = "") -> str:
        if len(items) < 2:
            return "".join(items)
        return f"{', '.join(items[:-1])} {joint or self.and_} {items[-1]}"


def title(intent: Intent, name: str) -> str:
    return intent.titles.get(name) or spaced(name)


def spaced(name: str) -> str:
    """An identifier as words."""
    return re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()


def wording_for(language: str) -> Wording:
    """English stands in for a sentence that the language lacks."""
    texts = built_in("en").table("runs") | language_for(language).table("runs")
    return Wording(**{f"{key}_" if iskeyword(key) else key: text for key, text in texts.items()})
