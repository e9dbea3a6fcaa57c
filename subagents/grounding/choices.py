"""Which of a fixed set of values a sentence names, allowing for endings and mishearing."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import product, starmap
from typing import Any

from holdless.language import words_of
from holdless.language.cues import Cues
from holdless.language.details import Mention

_ALIKE = 0.86
_ALIKE_WHEN_ASKED = 0.72
_A_GUESS = 0.55
_SHORT_ANSWER = 4
_SHORTEST_STEM = 6
_WORD = re.compile(r"[^\W_]+")
_SPELLINGS = (("ph", "f"), ("ck|qu|q|c(?![eih])", "k"), ("z", "s"), (r"(.)\1", r"\1"))


def named(text: str, names: Mapping[Any, Sequence[str]], *, asked: bool = False) -> list[Mention]:
    """`names` gives each value's wordings. In a short answer, the nearest one will do."""
    found = _alike(text, names, _ALIKE)
    if not found and asked and len(text.split()) <= _SHORT_ANSWER:
        found = _alike(text, names, _ALIKE_WHEN_ASKED)[:1]
    apart: list[Mention] = []
    for mention in found:
        if all(mention.end <= other.start or other.end <= mention.start for other in apart):
            apart.append(mention)
    return sorted(apart, key=lambda mention: mention.start)


def guessed(text: str, names: Mapping[Any, Sequence[str]]) -> Any:
    """The value that a word or two sounds most like, however little. It needs a read-back."""
    found = _alike(text, names, _A_GUESS) if len(text.split()) <= 2 else []
    return found[0].value if found else None


def hinted(
    text: str, names: Mapping[Any, Sequence[str]], cues: Cues, besides: str
) -> list[Mention]:
    """Values named by a word that only they have, in any form: "the brakes" for `brake check`.

    Words that are also in `besides` say nothing.
    """
    subject = cues.language.subject
    stems = {value: set(subject(" ".join(wordings))) for value, wordings in names.items()}
    found, idle = [], set(subject(besides))
    for word in _WORD.finditer(text):
        said = {stem for stem in subject(word[0]) if len(stem) > 2} - idle
        owners = [
            value for value, own in stems.items() if any(starmap(_begins, product(said, own)))
        ]
        if len(owners) == 1:
            found.append(Mention(owners[0], *word.span()))
    return found


def at_position(text: str, count: int, cues: Cues) -> int | None:
    """Which of the things just listed "the second one" is, counting from 1."""
    words = cues.words(text)
    places = ((cues.last, count), (cues.first, 1), (cues.second, 2), (cues.third, 3))
    place = next((place for cue, place in places if cue.search(words)), None)
    return place if place and place <= count and not cues.language.negates(text) else None


def _begins(said: str, stem: str) -> bool:
    """A verb's stem may be shorter than its noun's, as that of "delivered" is."""
    is_near = len(said) >= _SHORTEST_STEM - 1 and len(stem) - len(said) <= 3
    return said == stem or (is_near and stem.startswith(said))


def _alike(text: str, names: Mapping[Any, Sequence[str]], bar: float) -> list[Mention]:
    """The best match comes first, and of equal ones the longest."""
    words = list(_WORD.finditer(text))
    keys = [_key(word[0]) for word in words]
    scored = []
    for value, wordings in names.items():
        for wording in wordings:
            key, length = _key(wording), len(_WORD.findall(wording))
            for size in range(max(1, length - 1), length + 2):
                for first in range(len(words) - size + 1):
                    heard = "".join(keys[first : first + size])
                    if (score := _likeness(heard, key, bar)) >= bar:
                        mention = Mention(
                            value, words[first].start(), words[first + size - 1].end()
                        )
                        scored.append((score, len(key), mention))
    return [mention for *_, mention in sorted(scored, key=lambda each: each[:2], reverse=True)]


def _likeness(heard: str, name: str, bar: float) -> float:
    if heard == name:
        return 1.0
    if not heard or any(letter.isdigit() for letter in heard + name):
        return 0.0
    if heard.removesuffix("s") == name.removesuffix("s") and len(name) > 2:
        return 0.99
    if len(heard) >= _SHORTEST_STEM and name.startswith(heard) and len(name) - len(heard) <= 3:
        return 0.95
    if heard[0] != name[:1] and bar >= _ALIKE:
        return 0.0
    likeness = SequenceMatcher(None, heard, name).ratio()
    if bar >= _ALIKE or len(name) < 5:
        return likeness
    # A phone line keeps the consonants better than the vowels: "chicken" for "checking".
    one, other = (re.sub("[aeiouy]", "", each) for each in (heard, name))
    return max(likeness, _ALIKE * SequenceMatcher(None, one, other).ratio())


def _key(wording: str) -> str:
    """Roughly how it sounds, so that "chequing" and "checking" are one."""
    letters = "".join(words_of(wording))
    if any(letter.isdigit() for letter in letters):
        return letters
    for spelling, sound in _SPELLINGS:
        letters = re.sub(spelling, sound, letters)
    return letters
