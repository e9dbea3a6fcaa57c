"""The examples in a language's folder, and the weights that were fitted on them."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from random import Random

from holdless.language.folders import Language
from holdless.language.linear import LinearModel
from holdless.language.text import Words

_CHOICE = re.compile(r"\(([^()]*)\)")
_PADDED_COPIES = 3


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    label: str
    weight: float = 1.0


Fit = Callable[[Language, list[Labelled]], LinearModel]


def spelled_out(template: str) -> list[str]:
    """`stop (it|that|)` stands for three texts."""
    if not (choice := _CHOICE.search(template)):
        return [" ".join(template.split())]
    before, after = template[: choice.start()], template[choice.end() :]
    return [text for each in choice[1].split("|") for text in spelled_out(before + each + after)]


def examples_in(language: Language, reader: str, labels: Collection[str]) -> list[Labelled]:
    """The examples in `READER.toml`, each also with some of the words that may keep it company."""
    table, random, examples = language.table(reader), Random(0), []
    company = table.get("company", {})
    for label, listed in table.get("examples", {}).items():
        if label not in labels or not isinstance(listed, str):
            raise ValueError(f"`examples.{label}` must be a text, named one of {', '.join(labels)}")
        pools = [_texts(company[key]) for key in ("any", label) if key in company]
        for texts in _templates(listed):
            # Variants of one template count for less than as many different examples.
            weight = 2 / len(texts) ** 0.5
            for text in texts:
                examples.append(Labelled(text, label, weight))
                for pool in pools * _PADDED_COPIES:
                    one, two = random.choice(pool), random.choice(random.choice(pools))
                    shape = random.choice(("{1} {0}", "{0} {1}", "{1} {2} {0}", "{1} {0} {2}"))
                    examples.append(Labelled(shape.format(text, one, two), label, weight / 4))
    return examples


@cache
def company_of(language: Language, reader: str, label: str) -> Words:
    company = language.table(reader).get("company", {})
    return Words(map(language.words, _texts(f"{company.get('any', '')};{company.get(label, '')}")))


@cache
def model_for(
    language: Language, reader: str, labels: tuple[str, ...], fit: Fit
) -> LinearModel | None:
    """The folder's `READER.npz`. Examples that come without weights are fitted now."""
    if weights := language.file(f"{reader}.npz"):
        return LinearModel.load(weights)
    examples = examples_in(language, reader, labels)
    return fit(language, examples) if examples else None


def _templates(listed: str) -> list[list[str]]:
    return [spelled_out(each) for each in re.split(r"[;\n]", listed) if each.strip()]


def _texts(listed: str) -> list[str]:
    return [text for texts in _templates(listed) for text in texts]
