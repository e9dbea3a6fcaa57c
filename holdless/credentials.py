"""Finds credentials in text that was not written to be shown, such as an exception's message."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from holdless.language.masking import MASK

_NAME = (
    r"password|passwd|passcode|passphrase|pin|secret|token|authorization|cookie|credentials?"
    r"|(?:api|access|secret|private)[\W_]?key"
)
_CREDENTIAL = re.compile(rf"(?:^|[\W_])(?:{_NAME})$")
_ASSIGNED = re.compile(
    rf"""(?P<lead>(?:(?<![a-zA-Z])|(?<=[a-z])(?=[A-Z]))(?i:{_NAME})["']?\s?[:=]\s?)"""
    r"""(?:(?P<quote>["'])(?!\[secret)(?:\\.|(?!(?P=quote))[^\\]){1,4096}(?P=quote)"""
    r"""|(?P<bare>(?!true\b|false\b|null\b|None\b)(?!\$\{)(?:Bearer |Basic )?[^\s"'&,;{}\[\]]+))"""
)
_SETTING = re.compile(r"KEY|PASS|SECRET|TOKEN|AUTH|PIN|_PWD|COOKIE|CREDENTIAL", re.IGNORECASE)
_IN_A_URL = re.compile(r"(?<=://)[^\s/]+(?=@)|[?&][\w-]{1,40}=([^\s&'\"]+)")
_KEY_LIKE = re.compile(
    r"\b(?:sk|gsk|xai|pk|rk)[-_][\w*.-]{6,}|(?<=Bearer )\S+|[A-Za-z0-9+=_-]{20,}"
)
_WORDS = re.compile(r"[A-Za-z]{1,19}(?:[_=-][A-Za-z]{1,19})*(?:[_=-]\d{1,6})?|(?:[A-Z][a-z]+)+")
_SHORTEST_SETTING, _SHORTEST_SECRET = 8, 4
_MESSAGE_CHARACTERS = 1000
_DEEPEST = 8


def names_a_credential(name: str) -> bool:
    """As `api_key` and `authToken` do."""
    return bool(_CREDENTIAL.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def credentials_in(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """The name and value of each text that is kept under a credential's name, in plain data."""
    if isinstance(value, Mapping) and depth < _DEEPEST:
        for key, each in value.items():
            yield from credentials_in(each, str(key), depth + 1)
    elif isinstance(value, list) and depth < _DEEPEST:
        for each in value:
            yield from credentials_in(each, name, depth + 1)
    elif isinstance(value, str) and len(value) >= _SHORTEST_SECRET and names_a_credential(name):
        yield name, value


def message_of(error: BaseException, variables: Mapping[str, Any]) -> str:
    """As many whole lines as fit, since half of a secret would no longer be known for one."""
    try:
        message = str(error).strip()
    except Exception:  # It is the service's own class.
        return ""
    if len(message) > _MESSAGE_CHARACTERS:
        message = message[:_MESSAGE_CHARACTERS].rpartition("\n")[0] + " …"
    known = [*os.environ.items(), *credentials_in(variables)]
    return " ".join(_without_credentials(message, known).split())


def without_assigned_credentials(text: str) -> str:
    """Masks what follows a credential's name, as in `password=...`. JSON stays JSON."""

    def masked(found: re.Match[str]) -> str:
        lead = found["lead"]
        around = found["quote"] or ('"' if '"' in lead else "")
        return f"{lead}{around}{MASK}{around}"

    return _ASSIGNED.sub(masked, text)


def _without_credentials(text: str, known: list[tuple[str, str]]) -> str:
    """Masks whatever might be one. A value that is `known` is shown as its `${NAME}`."""
    spans = [
        (*found.span(), f"${{{name}}}")
        for name, value in known
        if len(value) >= (_SHORTEST_SECRET if _SETTING.search(name) else _SHORTEST_SETTING)
        for form in (value.strip(), repr(value)[1:-1], quote(value, "", errors="replace"))
        if form and form in text
        for found in re.finditer(re.escape(form), text)
    ]
    spans += [(*each.span(each.lastindex or 0), MASK) for each in _IN_A_URL.finditer(text)]
    spans += [(*each.span(), MASK) for each in _KEY_LIKE.finditer(text) if not _is_words(each[0])]
    parts, done = [], 0
    for start, end, shown in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:  # One that overlaps another is hidden with it.
            parts += [text[done:start], shown]
        done = max(done, end)
    return without_assigned_credentials("".join(parts) + text[done:])


def _is_words(token: str) -> bool:
    return bool(_WORDS.fullmatch(token)) and not re.match(r"(?:sk|gsk|xai|pk|rk)[-_]", token)
