"""The released name of `Phrases`. Languages are in `holdless.language`."""

from holdless.language.phrases import Phrases

__all__ = ["Phrases"]
