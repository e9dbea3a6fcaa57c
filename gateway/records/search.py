"""Searching a record's own bytes, so that no index can outlive it or fall behind it."""

import functools
import json
import re
from collections.abc import Iterator

from gateway.call.events import AGENT_SPEECH
from gateway.errors import GatewayError
from gateway.records import store
from gateway.records.lines import Json, parse
from holdless.language import fold

LONGEST_QUERY = 200
EXCERPT_CHARACTERS = 160

_TERM = re.compile(r'"([^"]+)"|([^\s"]+)')
_ESCAPES = re.compile(rb"\\u[0-9a-f]{4}(?:\\u[0-9a-f]{4})*")
_SAID = AGENT_SPEECH | {"caller", "keys"}


class BadQuery(GatewayError):
    pass


class Query:
    """Words and "quoted phrases", all of which a call must have, in any case and accents."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_QUERY:
            raise BadQuery(f"A search has at most {LONGEST_QUERY} characters.")
        found = _TERM.findall(fold(text))
        terms = (
            " ".join(phrase.split()) or word.strip(".,;!?()") or word for phrase, word in found
        )
        self._terms = {term for term in terms if term}
        self._written = [_folded(json.dumps(term)[1:-1].encode()) for term in self._terms]

    def __bool__(self) -> bool:
        return bool(self._terms)

    def found_in(self, record: bytes) -> str | None:
        """None unless it matches. Then the sentence with the most terms, if any has one."""
        folded = _folded(record)
        if not all(term in folded for term in self._written):
            return None
        lines = zip(record.split(b"\n"), folded.split(b"\n"), strict=True)
        likely = (raw for raw, line in lines if any(term in line for term in self._written))
        missing, best, most = set(self._terms), "", 0
        for line in parse(likely):
            for text in _searchable(line):
                plain = fold(text)
                present = {term for term in self._terms if term in plain}
                missing -= present
                if line["type"] in _SAID and len(present) > most:
                    best, most = _excerpt(text, min(map(plain.find, present))), len(present)
        return None if missing else best


def _searchable(line: Json) -> Iterator[str]:
    fields: tuple[object, ...] = ()
    if line["type"] in _SAID:
        fields = (line.get("text"),)
    elif line["type"] == store.HEADER:
        fields = line.get("id"), line.get("caller"), line.get("dialled")
    elif line["type"] in ("job_started", "job_ended", "tool_ended"):
        fields = line.get("tool"), line.get("status"), line.get("outcome")
    elif line["type"] == "intervention":
        fields = (line.get("guardrail"),)
    elif line["type"] == store.FOOTER and isinstance(line.get("outcome"), dict):
        fields = (line["outcome"].get("summary"),)
    return (field for field in fields if isinstance(field, str))


def _excerpt(text: str, at: int) -> str:
    start = max(0, min(at - EXCERPT_CHARACTERS // 4, len(text) - EXCERPT_CHARACTERS))
    end = start + EXCERPT_CHARACTERS
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def _folded(record: bytes) -> bytes:
    """JSON's escapes become folded letters, which costs far less than parsing it."""
    if not record.isascii():
        record = b"\n".join(
            line if line.isascii() else fold(line.decode(errors="replace")).encode()
            for line in record.split(b"\n")
        )
    return _ESCAPES.sub(lambda escapes: _letters(escapes[0]), record.lower())


@functools.lru_cache(maxsize=1024)
def _letters(escapes: bytes) -> bytes:
    return fold(json.loads(b'"%s"' % escapes)).replace("\n", " ").encode(errors="replace")
