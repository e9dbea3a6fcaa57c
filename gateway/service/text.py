"""A text file, however its editor saved it."""

import re
import unicodedata
from pathlib import Path

import chardet

from gateway.service.faults import Faults, Place

MAX_FILE_BYTES = 1_000_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_ADVICE = "Save the file as plain text, in UTF-8."


def read_text(file: Path, faults: Faults) -> str | None:
    """The file's text with `\\n` line ends and composed accents, or None after a fault."""
    try:
        if not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
            faults.add(Place(file), f"This is not a file of at most {MAX_FILE_BYTES:,} bytes.")
            return None
        raw = file.read_bytes()
        found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS)
        text = re.sub(r"\r{1,2}\n|\r", "\n", raw.decode(found["encoding"] or "utf-8"))
    except OSError as error:
        faults.add(Place(file), f"The file cannot be read: {error.strerror}.")
        return None
    except UnicodeDecodeError:
        faults.add(Place(file), f"This is not text in a known encoding. {_ADVICE}")
        return None
    text = text.replace("\ufeff", "").replace("\f", "").rstrip("\x1a")
    if odd := _CONTROL.search(text):
        place = Place(file, text.count("\n", 0, odd.start()) + 1)
        faults.add(place, f"{odd[0]!r} is a control character or in an unknown encoding. {_ADVICE}")
        return None
    return unicodedata.normalize("NFC", text)
