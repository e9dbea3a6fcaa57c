"""A record's lines. Those that are damaged, as by a crash in mid-write, are passed over."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

Json = dict[str, Any]


def parse(lines: Iterable[bytes]) -> Iterator[Json]:
    for raw in lines:
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(line := json.loads(raw), dict) and isinstance(line.get("type"), str):
                yield line


def is_event(line: Json) -> bool:
    return isinstance(line.get("t"), int | float)
