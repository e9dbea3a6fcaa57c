"""The callers' words that the gateway acts on, per language."""

from dataclasses import replace

from gateway.language import english, italian, portuguese, spanish
from gateway.language.lexicon import Lexicon, Words
from holdless.language import base_language
from holdless.language.phrases import Phrases, phrases_for

__all__ = ["Lexicon", "Phrases", "base_language", "lexicon_for", "phrases_for"]

_LEXICONS = {"es": spanish.LEXICON, "it": italian.LEXICON, "pt": portuguese.LEXICON}


def lexicon_for(language: str, backchannels: tuple[str, ...] | None = None) -> Lexicon:
    lexicon = _LEXICONS.get(base_language(language), english.LEXICON)
    if backchannels is None:
        return lexicon
    return replace(lexicon, backchannel=Words(",".join(backchannels)))
