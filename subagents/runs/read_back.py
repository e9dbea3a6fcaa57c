"""A tool call in words for the caller: its read-back, what has changed in it, and its name."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from holdless.language.conventions import conventions_for, either
from holdless.language.details import spoken
from subagents.catalog import FIELD
from subagents.runs.formats import formatted
from subagents.runs.steps import Intent
from subagents.runs.wording import spaced, title, wording_for

_EMPTY: tuple[Any, ...] = (None, "", [], {})
_SIGN = "[$€£¥₹%]"


class SpokenCall:
    """`words` are what the tool's `confirm` and `action` functions have returned."""

    def __init__(
        self, intent: Intent, arguments: Mapping[str, Any], words: Mapping[str, str], language: str
    ) -> None:
        self._intent = intent
        self._values = {**intent.defaults, **arguments}
        self._words = words
        self._language = language
        self._wording = wording_for(language)

    def read_back(self, changed: Sequence[str] = ()) -> str:
        """A question that holds every argument that the model gave, less the hidden ones."""
        if question := self._own("confirm"):
            key = "confirm"
        else:
            key = "action"
            question = self._wording.confirm.format(action=self._own(key) or self._named())
        details = self._details(besides=(*self._said_by(key), *changed)) if self._own(key) else ""
        sentences = [self._change(name) for name in changed if not self._is_secret(name)]
        sentences += [self._wording.details.format(details=details)] if details else []
        return " ".join([*sentences, question])

    def action(self) -> str:
        """The call as a noun phrase."""
        return self._own("action") or self._wording.request.format(tool=self._named())

    def _template(self, key: str) -> str:
        template = getattr(self._intent.rules, key)
        return template if isinstance(template, str) else ""

    def _own(self, key: str) -> str:
        return self._words.get(key) or self._filled(self._template(key))

    def _said_by(self, key: str) -> Collection[str]:
        """A function answers for the arguments that it takes."""
        fields = [field[1] for field in FIELD.finditer(self._template(key))]
        return self._intent.computed.get(key, fields)

    def _named(self) -> str:
        tool, details = spaced(self._intent.call.name), self._details()
        return self._wording.with_.format(tool=tool, details=details) if details else tool

    def _details(self, besides: Collection[str] = ()) -> str:
        return self._wording.listed(
            [
                f"{title(self._intent, name)} {self._for_the_ear(name)}"
                for name, value in self._intent.call.arguments.items()
                if name not in besides and name not in self._intent.hidden and value not in _EMPTY
            ]
        )

    def _change(self, name: str) -> str:
        wording, parameter = self._wording, title(self._intent, name)
        if self._values.get(name) in _EMPTY:
            return wording.removed.format(parameter=parameter)
        if name in self._intent.hidden and not self._place_of(name):
            return wording.changed.format(parameter=re.sub(r" (id|uuid|guid)s?$", "", parameter))
        value = self._filled(self._place_of(name)) or self._for_the_ear(name)
        return wording.now.format(parameter=parameter, value=value)

    def _place_of(self, name: str) -> str:
        """An argument's field in the author's wording, with its currency."""
        unit = rf"(?:{_SIGN}|{either(conventions_for(self._language).units)}\b)"
        field = rf"\{{{re.escape(name)}(?::[^{{}}]*)?\}}"
        place = rf"(?i)(?:[A-Z]{{0,2}}{_SIGN} ?)?{field}(?:\s?{unit})?"
        found = re.search(place, f"{self._template('confirm')}\n{self._template('action')}")
        return found[0] if found else ""

    def _filled(self, template: str) -> str:
        def fill(field: re.Match[str]) -> str:
            name, spec = field.groups()
            if self._is_secret(name):
                return ""
            return formatted(self._values.get(name), spec, self._language) or self._for_the_ear(
                name
            )

        return FIELD.sub(fill, template)

    def _is_secret(self, name: str) -> bool:
        return name in self._intent.details and self._intent.details[name].secret

    def _for_the_ear(self, name: str) -> str:
        value, detail = self._values.get(name), self._intent.details.get(name)
        # An amount's currency is the author's to give.
        if detail and detail.kind != "amount" and isinstance(value, str) and value:
            now = self._intent.now
            value = spoken(value, detail, self._language, now.date() if now else None)
        return self._plain(value)

    def _plain(self, value: Any) -> str:
        match value:
            case None:
                return ""
            case bool():
                return self._wording.yes if value else self._wording.no
            case float() if value.is_integer():
                return str(int(value))
            case list():
                return self._wording.listed([self._plain(item) for item in value])
            case dict():
                return ", ".join(f"{spaced(k)} {self._plain(v)}" for k, v in value.items())
        return " ".join(str(value).split())
