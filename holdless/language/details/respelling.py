"""The names that a transcript may stand for, when a name and its spelling disagree in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import product
from statistics import fmean

from holdless.language.conventions import conventions_for, unaccented
from holdless.language.details.mending import divided, sounds_alike
from holdless.language.details.slips import familiarity, is_a_slip, names_near
from holdless.language.details.spelling import (
    Piece,
    likeness,
    misheard_letters,
    pieces_of,
    spelled,
    with_misheard_letters,
)
from holdless.language.details.wording import is_ordinary, pattern
from holdless.language.text import fold

Name = tuple[str, ...]

_LETTERS = range(3, 25)
_NAMED_LETTER = 4
_MOST_WORDS, _WORDS_BEFORE = 3, 5
_ALIKE, _LEAST_SAID = 0.4, 0.6
_MOST_DIFFERENCES, _MOST_LOST = 3, 2
_A_LETTER = 0.03
_SHORTEST_WORD, _SHORTEST_PAIR = 3, 7
_MOST_FOR_A_WORD = 4
_AS_WORDS, _AS_FAMILIAR = 0.4, 0.3  # Beside the likeness of the letters.


@dataclass(frozen=True, slots=True)
class SpelledName:
    """A transcript is `before`, the words, `between`, the letters and `after`."""

    before: str
    words: Name
    between: str
    letters: str
    after: str

    @property
    def agrees(self) -> bool:
        return fold("".join(self.words)) == self.letters

    def could_spell(self, name: Name) -> bool:
        return abs(len("".join(name)) - len(self.letters)) <= _MOST_LOST

    def written(self, name: Name) -> str:
        """The transcript, had the caller said and spelled this name."""
        letters = ", ".join("-".join(fold(word).upper()) for word in name)
        cased = {fold(word): word for word in self.words if not word.islower()}  # "McDonald"
        said = " ".join(cased.get(fold(word), word.title()) for word in name)
        return f"{self.before}{said}{self.between}{letters}{self.after}"

    def names(self) -> list[Name]:
        """Wherever the two differ, either may be right. The letters as they stand come first."""
        said = [fold(word) for word in self.words]
        found = [
            name
            for parts in self.partings()
            for name in product(*map(blends, parts, said if len(said) == len(parts) else parts))
        ]
        return list(dict.fromkeys(found))

    def partings(self) -> list[list[str]]:
        letters, parts = self.letters, divided(self.letters, self.words)
        last = self.before.split()[-1:]
        if len(parts) == 2:
            cuts = [len(parts[0]) - 1, len(parts[0]) + 1]
        elif len(parts) == 1 and len(letters) >= _SHORTEST_PAIR and not "".join(last).istitle():
            cuts = list(range(len(letters)))  # Two names may have been heard as one word.
        else:
            cuts = []
        inner = (at for at in cuts if _SHORTEST_WORD <= at <= len(letters) - _SHORTEST_WORD)
        return [parts, *([letters[:at], letters[at:]] for at in inner)]


def spelled_name(text: str, language: str) -> SpelledName | None:
    """Words and then one stretch of bare letters that is like them. Named letters need no help."""
    if not (found := _bare_letters(text, language)):
        return None
    before, letters = found
    words = [each for each in before if each.kind == "word"]
    if not (said := _likest(words[-_WORDS_BEFORE:], letters.text, text, language)):
        return None
    return _placed(text, said, tuple(each.text for each in said), letters)


def from_letters_alone(text: str, language: str) -> SpelledName | None:
    """Letters that make two listed names, after a few words that are nothing like them."""
    plain = unaccented(text)
    lead = pattern(r".*\b{name_cues}\b", language).match(plain)
    link = pattern(r"\b{spelling}\b", language).search(plain)
    if not (found := _bare_letters(text, language, link.end() if link else 0)):
        return None
    before, letters = found
    start, end = lead.end() if lead else 0, link.start() if link else letters.start
    said = [each for each in before if start <= each.start < end]
    whole = letters.text
    count = len(text[said[0].start : said[-1].end].split()) if said else 0
    if not 1 < count <= _MOST_WORDS or familiarity(whole, language):
        return None
    pairs = [(whole[:at], whole[at:]) for at in range(2, len(whole) - 1)]
    known = {pair: min(familiarity(each, language) for each in pair) for pair in pairs}
    if not any(known.values()):
        return None
    return _placed(text, said, max(known, key=known.__getitem__), letters)


def _placed(text: str, said: list[Piece], words: Name, letters: Piece) -> SpelledName:
    before, between = text[: said[0].start], text[said[-1].end : letters.start]
    return SpelledName(before, words, between, letters.text, text[letters.end :])


def _bare_letters(text: str, language: str, after: int = 0) -> tuple[list[Piece], Piece] | None:
    """What comes before a spelling, and its letters."""
    pieces = spelled(pieces_of(with_misheard_letters(text, language), language), language)
    runs = [each for each in pieces if each.kind == "letters" and len(each.text) > 1]
    if not (runs := [each for each in runs if each.start >= after]):
        return None
    pieces = [_as_letters(each, runs[0], text, language) for each in pieces]
    leads = [each for each in pieces if each.kind == "letters" and each.end + 1 == runs[0].start]
    start, end = (leads or runs)[0].start, runs[-1].end
    within = [each for each in pieces if start <= each.start < end and each.kind != "mark"]
    letters = fold("".join(each.text for each in within))
    is_bare = all(each.kind == "letters" for each in within) and letters.isascii()
    if not is_bare or len(letters) not in _LETTERS or end - start > _NAMED_LETTER * len(letters):
        return None
    before = [each for each in pieces if each.kind != "mark" and each.end <= start]
    return before, Piece("letters", letters, start, end)


def familiar_names(heard: Sequence[SpelledName], language: str) -> list[Name]:
    """Those made of listed names that are near these hearings of one name, the nearest first.

    No word sounds like its letters and differs, since a read-back could not show the change.
    """
    partings = heard[0].partings()
    literal = max(partings, key=lambda words: sum(familiarity(each, language) for each in words))
    pools = []
    for at, own in enumerate(literal):
        spelt = [_nearest_word(own, at, len(literal), each) for each in heard]
        said = [fold(each.words[at]) for each in heard if len(each.words) == len(literal)]
        near = names_near({*spelt, *said, *blends(own, said[0] if said else own)}, language)
        near = [word for word in near if word == own or not sounds_alike(word, own)]
        fits = {word: _fit(word, {*spelt}, {*said}, language) for word in (*near, own)}
        pools.append(sorted(fits.items(), key=lambda each: (-each[1], each[0]))[:_MOST_FOR_A_WORD])
    ranked = sorted(product(*pools), key=lambda words: -sum(fit for _, fit in words))
    names = (tuple(word for word, _ in words) for words in ranked)
    return list(filter(heard[0].could_spell, names))


def _nearest_word(word: str, at: int, count: int, heard: SpelledName) -> str:
    found = (words[at] for words in heard.partings() if len(words) == count)
    return max(found, key=lambda each: likeness(each, word), default=word)


def _fit(word: str, spelt: set[str], said: set[str], language: str) -> float:
    known = familiarity(word, language) + is_a_slip(word, spelt) / 2
    as_said = fmean(likeness(word, each) for each in said) if said else 0
    return (
        fmean(likeness(word, each) for each in spelt) + _AS_WORDS * as_said + _AS_FAMILIAR * known
    )


def _as_letters(piece: Piece, run: Piece, text: str, language: str) -> Piece:
    """The first letters may be written as a word: "that's our U-T-H", "that's Vi-C-T-O-R"."""
    if piece.kind != "word" or piece.end + 1 != run.start:
        return piece
    if text[piece.end] == "-" and len(piece.text) == 2:
        return replace(piece, kind="letters")
    letter = misheard_letters(language).get(fold(piece.text))
    return replace(piece, kind="letters", text=letter) if letter else piece


def _likest(words: list[Piece], letters: str, text: str, language: str) -> list[Piece]:
    conventions = conventions_for(language)

    def is_phrase(run: list[Piece]) -> bool:
        is_plain = all(each.text.isalpha() for each in run)
        unbroken = text[run[0].start : run[-1].end] == " ".join(each.text for each in run)
        is_enough = sum(len(each.text) for each in run) >= _LEAST_SAID * len(letters)
        return is_plain and unbroken and is_enough and not is_ordinary(run[0].text, conventions)

    def fit(run: list[Piece]) -> float:
        said = "".join(each.text for each in run)
        return likeness(said, letters) - _A_LETTER * abs(len(said) - len(letters))

    runs = (words[at : at + n + 1] for at in range(len(words)) for n in range(_MOST_WORDS))
    best = max(filter(is_phrase, runs), key=fit, default=[])
    return best if fit(best) >= _ALIKE else []


def blends(letters: str, said: str) -> list[str]:
    """None sounds like the letters, since a read-back could not show that it was a wrong guess."""
    edits = SequenceMatcher(None, letters, said).get_opcodes()
    options = [dict.fromkeys([letters[a:b], said[c:d]]) for _, a, b, c, d in edits]
    is_far = sum(len(each) > 1 for each in options) > _MOST_DIFFERENCES
    blends = [said] if is_far else map("".join, product(*options))
    return [letters, *(each for each in blends if each[1:] and not sounds_alike(each, letters))]
