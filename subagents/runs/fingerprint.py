"""Tells whether two tool calls are the same, however the model spelled their arguments.

A caller who wants two identical writes must therefore ask twice.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


def fingerprint(tool: str, arguments: Mapping[str, Any]) -> str:
    return digest(tool, json.dumps(_plain(dict(arguments)), sort_keys=True))


def same(one: Any, other: Any) -> bool:
    return bool(_plain(one) == _plain(other))


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:32]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items() if item not in (None, "")}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    text = " ".join(str(value).casefold().split())
    return text.rstrip("0").rstrip(".") if "." in text and _NUMBER.fullmatch(text) else text
