"""Word errors, with numbers normalised to single digits."""

import re

from num2words import num2words

_VALUES = {num2words(value): value for value in (*range(20), *range(20, 100, 10))}
_SPELLINGS = {"alright": "all right", "ok": "okay", "travelling": "traveling"}


def normalised(text: str) -> list[str]:
    text = re.sub(r"\[\w+\]|<\w+>", " ", text.lower().replace("’", "'"))
    text = re.sub(r"\$([\d,]*\d)(\.00)?", r"\1 dollars", text)
    words = re.findall(r"\d|[a-z']+", re.sub(r"[a-z]+", lambda m: _SPELLINGS.get(m[0], m[0]), text))
    result: list[str] = []
    for previous, word in zip(["", *words], words, strict=False):
        if word == "hundred" and previous in _VALUES:
            result += "00"
        elif word in _VALUES:
            value = _VALUES[word]
            if previous == "hundred" or (_VALUES.get(previous, 0) >= 20 and 0 < value < 10):
                del result[-len(str(value)) :]
            result += str(value)
        else:
            result.append(word)
    return result


def word_errors(reference: str, heard: str) -> int:
    """Substitutions, deletions and insertions."""
    found = normalised(heard)
    costs = list(range(len(found) + 1))
    for word in normalised(reference):
        above, costs = costs, [costs[0] + 1]
        for index, other in enumerate(found):
            costs.append(min(above[index] + (word != other), above[index + 1] + 1, costs[-1] + 1))
    return costs[-1]


def errors_in(references: list[str], heard: list[str]) -> tuple[int, int]:
    """The errors, and the words that were said."""
    errors = sum(word_errors(*pair) for pair in zip(references, heard, strict=True))
    return errors, sum(len(normalised(reference)) for reference in references)
