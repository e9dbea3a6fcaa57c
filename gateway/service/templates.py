"""Speech with variables in it: `Hello {{name}}`, or with a default, `Hello {{name|there}}`."""

import html
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator

MOST_SPOKEN = 300
"""Characters of one value."""
GOOD_DAY = "good_day"
"""Always set: "Good morning" or the like, by the service's clock and the speaker's phrases."""

_VARIABLE = re.compile(r"\{\{ ?([^\W\d][\w.-]{0,99}) ?(?:\|([^{}]*))?\}\}")
_MARKUP = re.compile(r"[<>{}\[\]`*|\\]")


def _template(text: str) -> str:
    text = " ".join(text.split())
    if not text:
        raise ValueError("must not be empty")
    if re.search(r"\{[{@]", _VARIABLE.sub("", text)):
        raise ValueError("takes variables only as {{name}} or {{name|default}}")
    return text


Template = Annotated[str, AfterValidator(_template)]


def needed(template: str) -> list[str]:
    """The variables that have no default."""
    names = (found[1] for found in _VARIABLE.finditer(template) if found[2] is None)
    return [name for name in names if name != GOOD_DAY]


def fill(template: str, variables: Mapping[str, object]) -> str:
    """A variable that is missing or blank gives its default, or else nothing."""

    def value_of(found: re.Match[str]) -> str:
        return _as_words(variables.get(found[1])) or (found[2] or "").strip()

    return _VARIABLE.sub(value_of, template)


def _as_words(value: object) -> str:
    """Nothing in a value may be read as markup, by the sentence splitter or by a voice."""
    text = "" if value is None else str(value)[:MOST_SPOKEN]
    if html.unescape(text) != text:
        text = text.replace("&", " & ")
    printable = "".join(each if each.isprintable() else " " for each in text)
    return " ".join(_MARKUP.sub(" ", printable).split())
