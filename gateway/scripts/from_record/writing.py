"""Values from a record as YAML, with blanks for what the record did not keep."""

import json
import re
from collections.abc import Sequence
from typing import Any

from gateway.service.faults import printable
from holdless.language.masking import MASK
from subagents.vault import PLACEHOLDER, UNFINISHED

WITHHELD = re.compile(rf"\[secret[^\]]*\]|{re.escape(MASK)}|•+")
_PLAIN_KEY = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


def blank(what: str) -> str:
    return f"<fill in: {re.sub('[<>]', '', what)}>"


def blanked(text: str, parameter: str = "", refused: Sequence[Any] = ()) -> str:
    """`refused` holds the arguments of tool calls that failed."""

    def described(found: re.Match[str]) -> str:
        if parameter:
            return blank(f"the redacted part of {parameter}")
        if named := PLACEHOLDER.fullmatch(found[0]):
            is_wrong = found[0] in refused
            return blank(
                f"a {named[1]} that is refused" if is_wrong else f"the caller's {named[1]}"
            )
        if found[0].startswith("•"):
            return blank(f"the keyed digits ({len(found[0])})")
        if found[0] == MASK:
            return blank("the number that the caller gave")
        is_part = found[0] == UNFINISHED
        return blank("a part of a secret" if is_part else "a secret that could not be used")

    return WITHHELD.sub(described, text)


def is_withheld(value: Any) -> bool:
    return bool(WITHHELD.search(json.dumps(value, ensure_ascii=False)))


def flow(value: Any) -> str:
    """On one line. Text is always quoted, so that nothing a caller said can be read as YAML."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_key(key)}: {flow(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    written = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isprintable() else _escaped(each) for each in written)


def comment(text: str) -> str:
    return f"# {printable(text)}"


def _key(name: str) -> str:
    return name if _PLAIN_KEY.fullmatch(name) else flow(name)


def _escaped(character: str) -> str:
    is_half = 0xD800 <= ord(character) <= 0xDFFF
    return "\ufffd" if is_half else f"\\U{ord(character):08x}"
