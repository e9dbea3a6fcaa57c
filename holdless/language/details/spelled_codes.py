"""A transcript of a spelled email address or postcode, rewritten for another value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from holdless.language.conventions import conventions_for, entries, unaccented
from holdless.language.details.postcodes import postcodes
from holdless.language.details.slips import familiarity, is_a_slip, names_near, with_a_like_letter
from holdless.language.details.spelling import likeness
from holdless.language.details.types import Kind
from holdless.language.details.wording import pattern

_MOST_WORDS, _MOST_FOR_A_WORD, _MOST_MENDED = 3, 3, 3
_WITH_AN_INITIAL = 0.6
_AS_FAMILIAR = 0.25  # Beside the likeness of the letters.
_BEFORE = (
    r"(?:.*(?<![.@])\b\w*(?:{email_cues}|{postcode_cues})\w*\b(?: is\b|'s\b)?"
    r"|(?:\W*\b(?:{fillers}|{hesitations}|{introductions}|{repair}|{denial})\b(?!-))*)[,.:]*"
)
_AFTER = {
    "email": r".*(?:\.| dot ){endings}\b(?P<after>\W+(?:\w{2,}\b\W*)+)",
    "postcode": r".*[0-9]\S*(?:\W+\w{1,2}\b)*(?P<after>\W+[a-z]{3,}(?:\W+[a-z]+)*\W*)",
}


@dataclass(frozen=True, slots=True)
class SpelledCode:
    kind: Kind
    before: str
    after: str
    language: str

    def written(self, value: str) -> str:
        """The transcript, had the caller spelled this value."""
        if self.kind == "email":
            name, _, domain = value.partition("@")
            pieces = [*re.findall(r"[^\W_]+|.", name.upper()), "@", *re.split(r"(\.)", domain)]
            value = " ".join(map(self._said, pieces))
        return f"{self.before} {value}{self.after}".strip()

    def length(self, value: str) -> int:
        """How many letters were spelled."""
        return sum(map(str.isalnum, value.partition("@")[0]))

    def familiarity(self, value: str) -> float:
        """Of the names in an address. One may have an initial before or after it."""
        return sum(
            max(
                familiarity(word, self.language),
                *(
                    familiarity(each, self.language) * _WITH_AN_INITIAL * (len(each) > 2)
                    for each in (word[1:], word[:-1])
                ),
            )
            for word in _parts(value)[::2]
            if self.kind == "email"
        )

    def near(self, heard: Sequence[str], refused: Sequence[str]) -> list[str]:
        """Others that the values may be mishearings of, the likeliest first."""
        found = self._of_names(heard, refused) if self.kind == "email" else []
        if heard[0] in refused:
            spelling, *rest = heard[0].lower().partition("@")
            found += (each + "".join(rest) for each in with_a_like_letter(spelling))
        if self.kind == "postcode":
            said = (" ".join(each.upper()) for each in found)
            found = [
                code.value for each in said for code in postcodes(each, self.language, asked=True)
            ]
        return [each for each in found if each not in refused]

    def _of_names(self, heard: Sequence[str], refused: Sequence[str]) -> list[str]:
        """The address with its words mended, by listed names and by its other hearings."""
        parts, domain = _parts(heard[0]), heard[0].partition("@")[2]
        alike = [each for each in map(_parts, (*heard, *refused)) if len(each) == len(parts)]
        pools = [[part] for part in parts]
        for at in range(0, len(parts), 2)[:_MOST_WORDS]:
            words = [each[at] for each in alike]
            near = names_near(words, self.language) if max(map(len, words)) > 2 else []
            near.sort(key=lambda word: -self._fit(word, words))
            pools[at] = list(dict.fromkeys([*near[:_MOST_FOR_A_WORD], parts[at]]))
        names, evidence = map("".join, product(*pools)), list(map("".join, alike))
        best = sorted(names, key=lambda name: -self._fit(name, evidence))[:_MOST_MENDED]
        return [f"{name}@{domain}" for name in best]

    def _fit(self, name: str, evidence: Sequence[str]) -> float:
        known = self.familiarity(name) + is_a_slip(name, evidence)
        return fmean(likeness(name, each) for each in evidence) + _AS_FAMILIAR * known

    def _said(self, piece: str) -> str:
        if names := entries(conventions_for(self.language).details.get("marks", {}).get(piece, "")):
            return names[0]
        return "-".join(piece) if piece == piece.upper() else piece


def _parts(address: str) -> list[str]:
    """Its words before the `@`, with what stands between them."""
    return re.split(r"([^a-z]+)", address.partition("@")[0])


def spelled_code(text: str, kind: Kind, language: str) -> SpelledCode:
    plain = unaccented(text)
    before = pattern(_BEFORE, language).match(plain)
    after = pattern(_AFTER[kind], language).fullmatch(plain)
    return SpelledCode(
        kind,
        text[: before.end()] if before else "",
        text[after.start("after") :] if after else ".",
        language,
    )
