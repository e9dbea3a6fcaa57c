"""What the gateway itself says, and the callers' words that it acts on, per language."""

from collections.abc import Mapping
from dataclasses import replace

from gateway.language import english, italian, portuguese, spanish
from gateway.language.lexicon import Lexicon, Words
from gateway.language.phrases import Phrases

__all__ = ["LANGUAGES", "Lexicon", "Phrases", "base_language", "lexicon_for", "phrases_for"]

LANGUAGES: Mapping[str, tuple[Phrases, Lexicon]] = {
    "en": (english.PHRASES, english.LEXICON),
    "es": (spanish.PHRASES, spanish.LEXICON),
    "it": (italian.PHRASES, italian.LEXICON),
    "pt": (portuguese.PHRASES, portuguese.LEXICON),
}


def base_language(language: str) -> str:
    return language.lower().replace("_", "-").partition("-")[0]


def phrases_for(language: str, overrides: Mapping[str, tuple[str, ...]] | None = None) -> Phrases:
    given = {name: texts for name, texts in (overrides or {}).items() if texts}
    return replace(_built_in(language)[0], **given)


def lexicon_for(language: str, backchannels: tuple[str, ...] | None = None) -> Lexicon:
    lexicon = _built_in(language)[1]
    if backchannels is None:
        return lexicon
    return replace(lexicon, backchannel=Words(",".join(backchannels)))


def _built_in(language: str) -> tuple[Phrases, Lexicon]:
    return LANGUAGES.get(base_language(language), LANGUAGES["en"])
