"""A text file, however its editor saved it."""

import codecs
import re
import unicodedata
from pathlib import Path

from gateway.service.faults import Faults, Place

MAX_FILE_BYTES = 1_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


def read_text(file: Path, faults: Faults) -> str | None:
    """The file's text with `\\n` line ends and composed accents, or None after a fault."""
    raw = _read_bytes(file, faults)
    if raw is None:
        return None
    try:
        text = _decode(raw)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        faults.add(Place(file, line), "The text's encoding is unclear. Save the file as UTF-8.")
        return None
    text = re.sub(r"\r{1,2}\n|\r", "\n", text)
    text = text.replace("\ufeff", "").replace("\f", "").rstrip("\x1a")
    if control := _CONTROL.search(text):
        place = Place(file, text.count("\n", 0, control.start()) + 1)
        code = f"U+{ord(control[0]):04X}"
        faults.add(place, f"There is a control character ({code}). Save the file as plain text.")
        return None
    return unicodedata.normalize("NFC", text)


def _read_bytes(file: Path, faults: Faults) -> bytes | None:
    try:
        if not file.is_file():
            faults.add(Place(file), "This is not a file that can be read.")
            return None
        with file.open("rb") as stream:
            raw = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        faults.add(Place(file), f"The file cannot be read: {error.strerror}.")
        return None
    if len(raw) > MAX_FILE_BYTES:
        faults.add(Place(file), f"The file is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
        return None
    return raw


def _decode(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding)
    if b"\0" in raw[:2]:
        return raw.decode("utf-16-le" if raw[0] else "utf-16-be")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        if not _looks_western(raw):
            raise
        return raw.decode("cp1252")


def _looks_western(raw: bytes) -> bool:
    """Windows-1252 has an accent here and there. Other scripts and mixed files have runs."""
    has_utf8 = not raw.decode("utf-8", "ignore").isascii()
    return not has_utf8 and not re.search(rb"[\xc0-\xff]{3}|[a-z][\x80-\x90\x98-\x9f][a-z]", raw)
