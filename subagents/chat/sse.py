"""The JSON documents in a response: server-sent events, JSON lines, or one plain body."""

import json
from collections.abc import Iterator
from typing import Any

DONE: dict[str, Any] = {"done": "[DONE]"}
MAX_DOCUMENT_BYTES = 2 * 1024 * 1024
_OTHER_FIELDS = (b":", b"event:", b"id:", b"retry:")


class DocumentReader:
    """Reads by content, because servers mislabel their responses."""

    def __init__(self) -> None:
        self._line = b""
        self._document = b""

    def feed(self, data: bytes) -> Iterator[Any]:
        *lines, self._line = (self._line + data).replace(b"\r", b"\n").split(b"\n")
        if len(self._line) + len(self._document) > MAX_DOCUMENT_BYTES:
            raise ValueError("an event is too large")
        for line in lines:
            yield from self._read(line)

    def finish(self) -> Iterator[Any]:
        """What the last line held. Raises `ValueError` if something was not JSON."""
        yield from self._read(self._line)
        yield from self._parse()
        if self._document:
            raise ValueError("the response is not JSON")

    def _read(self, line: bytes) -> Iterator[Any]:
        line = line.removeprefix(b"\xef\xbb\xbf")
        if line.startswith(_OTHER_FIELDS):
            return
        if line.startswith(b"error:"):
            yield {"error": line[6:].decode(errors="replace")}
            return
        data = line.removeprefix(b"data:").strip()
        if data == b"[DONE]":
            yield from self._end()
        elif self._document or data.startswith(b"{") or not line.startswith(b"data:"):
            self._document += data
            # A whole document does not end on an indented line, and each try reads all of it.
            if data.endswith(b"}") and not (line[:1].isspace() and self._document != data):
                yield from self._parse()

    def _end(self) -> Iterator[Any]:
        if self._document:
            raise ValueError("an event is not JSON")
        yield DONE

    def _parse(self) -> Iterator[Any]:
        try:
            document = json.loads(self._document.decode(errors="replace"))
        except json.JSONDecodeError:
            return  # It may go on in the next line.
        self._document = b""
        yield document
