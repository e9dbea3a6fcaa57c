"""All that Holdless knows of human languages. Each language is one folder under `data/`."""

from holdless.language.folders import Language, base_language, language_for
from holdless.language.text import Words, fold, words_of

__all__ = ["Language", "Words", "base_language", "fold", "language_for", "words_of"]
