"""The words by which the gate knows each kind of sentence, one module a language."""

import importlib
from functools import cache

from gateway.gate.wording.types import Wording

LANGUAGES = ("en", "es", "it", "pt")


@cache
def wording_for(language: str) -> Wording:
    """English stands in for a language that has no module."""
    name = language if language in LANGUAGES else "en"
    wording: Wording = importlib.import_module(f"{__name__}.{name}").WORDING
    return wording
