"""What the runtime itself says to the caller about tools. The texts are in `runs.toml`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from keyword import iskeyword
from typing import Any

from holdless.language.folders import built_in, language_for
from subagents.catalog import FIELD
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
    missing: str
    not_understood: str
    written: str
    unconfirmed: str
    noted: str
    found: str
    none_found: str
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
        titles = [_title(intent, name) for name in asked]
        return intent.question or self.missing.format(parameter=self.listed(titles))

    def read_back(self, intent: Intent, arguments: Mapping[str, Any]) -> str:
        """A question that holds every argument that the model gave."""
        template = intent.rules.confirm
        if isinstance(template, str):
            question = self._filled(template, intent, arguments)
        else:
            template = intent.rules.action or ""
            action = self._filled(template, intent, arguments) or self._named(intent)
            question = self.confirm.format(action=action)
        details = self._details(intent, besides=template) if template else ""
        return f"{self.details.format(details=details)} {question}" if details else question

    def action(self, intent: Intent, arguments: Mapping[str, Any]) -> str:
        """A tool call as a noun phrase."""
        if intent.rules.action:
            return self._filled(intent.rules.action, intent, arguments)
        return self.request.format(tool=self._named(intent))

    def summary(self, action: str, *, certain: bool) -> str:
        sentence = (self.written if certain else self.unconfirmed).format(action=action)
        return sentence[0].upper() + sentence[1:]

    def listed(self, items: Sequence[str], joint: str = "") -> str:
        if len(items) < 2:
            return "".join(items)
        return f"{', '.join(items[:-1])} {joint or self.and_} {items[-1]}"

    def _named(self, intent: Intent) -> str:
        tool, details = spaced(intent.call.name), self._details(intent)
        return self.with_.format(tool=tool, details=details) if details else tool

    def _details(self, intent: Intent, besides: str = "") -> str:
        named = {field[1] for field in FIELD.finditer(besides)}
        return self.listed(
            [
                f"{_title(intent, name)} {self._spoken(value)}"
                for name, value in intent.call.arguments.items()
                if name not in named and value not in (None, "", [], {})
            ]
        )

    def _filled(self, template: str, intent: Intent, arguments: Mapping[str, Any]) -> str:
        def fill(field: re.Match[str]) -> str:
            value = arguments.get(field[1], intent.defaults.get(field[1]))
            return _formatted(value, field[2]) or self._spoken(value)

        return FIELD.sub(fill, template)

    def _spoken(self, value: Any) -> str:
        match value:
            case None:
                return ""
            case bool():
                return self.yes if value else self.no
            case float() if value.is_integer():
                return str(int(value))
            case list():
                return self.listed([self._spoken(item) for item in value])
            case dict():
                return ", ".join(f"{spaced(k)} {self._spoken(v)}" for k, v in value.items())
        return " ".join(str(value).split())


def _formatted(value: Any, spec: str | None) -> str | None:
    """A `Decimal` argument may arrive as a string, and still takes a number's format."""
    if not spec or value is None:
        return None
    for convert in (lambda same: same, float):
        try:
            return format(convert(value), spec)
        except (ValueError, TypeError):
            continue
    return None


def _title(intent: Intent, name: str) -> str:
    return intent.titles.get(name) or spaced(name)


def spaced(name: str) -> str:
    """An identifier as words."""
    return re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()


def wording_for(language: str) -> Wording:
    """English stands in for a sentence that the language lacks."""
    texts = built_in("en").table("runs") | language_for(language).table("runs")
    return Wording(**{f"{key}_" if iskeyword(key) else key: text for key, text in texts.items()})
