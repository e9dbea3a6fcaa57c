"""People's names, with the spellings that correct them.

No list has every name, so a short answer of unfamiliar words can pass for one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from holdless.language.conventions import Conventions, conventions_for, entries, unaccented
from holdless.language.details.mending import divided, mended, sounds_alike
from holdless.language.details.mentions import meant
from holdless.language.details.spelling import (
    Piece,
    likeness,
    pieces_of,
    spelled,
    with_misheard_letters,
)
from holdless.language.details.types import Doubt, Mention
from holdless.language.details.wording import has, is_ordinary, listed, pattern, phrase
from holdless.language.text import fold

_MOST_WORDS = 6
_ALIKE = 0.5
_A_LETTER = 0.03
_NAMED_LETTER = 4
"""More characters than this to a letter, and they were named: "M as in Mike"."""
_NEARBY = 60
_LONGEST_ANSWER = 200
_TITLE = r"(?:\b{titles}\.? )?$"
_OPENS = r"(?:^|[,.;:!?…–—])(?:\W*\b(?:{fillers}|{hesitations}|{repair}|{denial})\b)*\W*" + _TITLE
_CLOSES = (
    r"(?: (?:{fillers}|{hesitations}|{name_tails})\b)*"
    r"(?: ?[,.;!?…–—(~]| ?$| - | (?:{and}|{birth}|{spelling}|{repair})\b| [0-9])"
)


@dataclass(frozen=True, slots=True)
class _Remark:
    """Such as "with a Y", "with two Ls" or "without an H" after a name."""

    letters: str
    is_absent: bool
    start: int


def names(text: str, language: str, *, asked: bool, refused: str = "") -> list[Mention]:
    """In an answer, a name may stand alone. In another sentence, words around it must mark it."""
    conventions = conventions_for(language)
    text, remarks = _without_remarks(text, language)
    if has("spelling", text, language) and not re.search(r"-\w \w+ \w-", text):
        cue = pattern(r"\b{spelling}\b", language).split(unaccented(text), 1)[0]
        text = text[: len(cue)] + with_misheard_letters(text[len(cue) :], language)
    pieces = _pieces(text, language)
    spellings = [each for each in pieces if each.kind == "letters" and len(each.text) > 1]
    phrases = _phrases(pieces, text, conventions)
    found: list[Mention] = []
    for words in phrases:
        mention = Mention([each.text for each in words], words[0].start, words[-1].end)
        between = text[found[-1].end : mention.start] if found else None
        if (
            between is not None
            and _continues(found[-1], mention, between, spellings, language)
            and (asked or between != ", ")
        ):
            is_first = has("given_name", between, language)
            both = (
                [*mention.value, *found[-1].value]
                if is_first
                else [*found[-1].value, *mention.value]
            )
            found[-1] = replace(found[-1], value=both, end=mention.end)
        elif _is_marked(words, text, spellings, language, asked=asked):
            found.append(mention)
    found = _distinct(found, text, language)
    if not found and spellings and (asked or has("name_cues", text, language)):
        found = [Mention([], spellings[0].start, spellings[0].end)]
        guides = (refused.split(), _words_before(spellings[0], pieces, conventions))
        spellings = _as_whole_name(spellings, guides)
    elif (
        len(found) == len(spellings) == 1 == len(found[0].value)
    ):  # "Paul thing, P-A-U-L-S-I-N-G-H"
        before, letters = _words_before(spellings[0], pieces, conventions), spellings[0].text
        if found[0].value[0] in before and _spells_all(letters, before):
            found = [replace(found[0], value=before)]
    ends = [each.start for each in found[1:]] + [len(text)]
    return [
        _likeliest(
            each,
            [s for s in spellings if (each.start if index else 0) <= s.start < end],
            [r for r in remarks if each.start <= r.start < end],
            language,
            refused,
        )
        for index, (each, end) in enumerate(zip(found, ends, strict=False))
    ]


def is_plainly_a_name(text: str, language: str) -> bool:
    """A spelled name, or a whole one and little else, however like a question it begins."""
    text = text[:_LONGEST_ANSWER]
    if "?" in text or not (found := names(text, language, asked=True)):
        return False
    is_spelled = any(
        each.kind == "letters" and len(each.text) > 2 for each in _pieces(text, language)
    )
    words = found[-1].value.split()
    return is_spelled or (len(words) > 1 and text.rstrip(".").split()[1:] == words)


def is_half_spelled(text: str, language: str) -> bool:
    """Whether the text ends in letters that are not yet the whole of a word before them."""
    if pattern(r"\b(?:{spelling}|{name_cues}|{as_in}|{repeats})\W*$", language).search(
        unaccented(text)
    ):
        return not text.rstrip().endswith("?")
    text, _ = _without_remarks(text, language)
    pieces = _pieces(text, language)
    said = [each for each in pieces if each.kind != "mark" or each.text == "~"]
    if not said or (last := said[-1]).kind != "letters":
        return False
    words = [each.text for each in said if each.kind == "word"]
    return not any(
        likeness(word, last.text) >= _ALIKE and len(last.text) >= len(word)
        for word in (*words, "".join(words[-2:]))
    )


def _without_remarks(text: str, language: str) -> tuple[str, list[_Remark]]:
    remarks = []
    for shape in conventions_for(language).details.get("remarks", ()):
        for match in pattern(shape, language).finditer(unaccented(text)):
            parts = {name for name, part in match.groupdict().items() if part is not None}
            letters = fold(match["letters"]).replace("-", "") * (1 + ("twice" in parts))
            remarks.append(_Remark(letters, "absent" in parts, match.start()))
            text = text[: match.start()] + "~" * len(match[0]) + text[match.end() :]
    return text, sorted(remarks, key=lambda each: each.start)


def _pieces(text: str, language: str) -> list[Piece]:
    """A word that was spelled with a pause, as in "Ruiz, R-U, I-Z", has one spelling."""
    pieces = _compounded(spelled(pieces_of(text, language), language))
    pieces = _with_capitals_as_letters(pieces, text, language)
    words = [each.text for each in pieces if each.kind == "word"][:16]

    def fit(letters: str) -> float:
        return max((likeness(word, letters) for word in words), default=0)

    joined: list[Piece] = []
    for piece in pieces:
        at = next((n for n in (-1, -2) if len(joined) >= -n and joined[n].kind != "mark"), 0)
        if at and piece.kind == joined[at].kind == "letters":
            first, both = joined[at], joined[at].text + piece.text
            if fit(both) > max(fit(first.text), fit(piece.text), _ALIKE):
                joined[at:] = [replace(first, text=both, end=piece.end)]
                continue
        joined.append(piece)
    return joined


def _with_capitals_as_letters(pieces: list[Piece], text: str, language: str) -> list[Piece]:
    """A recogniser runs letters together: "Ana Ruiz, that's ANA RU-I-Z"."""
    cue = pattern(r"\b{spelling}\b|\b\w-\w\b", language).search(unaccented(text))
    if not cue or text.isupper():
        return pieces
    return [
        replace(each, kind="letters")
        if each.kind == "word" and each.text.isupper() and each.end > cue.start()
        else each
        for each in pieces
    ]


def _words_before(spelling: Piece, pieces: Sequence[Piece], conventions: Conventions) -> list[str]:
    """What a name was heard as, if it was taken for other words."""
    words = [each.text for each in pieces if each.kind == "word" and each.end <= spelling.start]
    others = _other_words(conventions)
    others |= listed(conventions, "fillers")
    kept = [
        word
        for word, after in pairwise([*words, ""])
        if fold(word) not in others
        if not is_ordinary(word, conventions) or (word.istitle() and after.istitle())
    ]
    parts = [part for each in kept for part in each.split("-")][-_MOST_WORDS:]
    return ["".join(parts[:-1]), parts[-1]] if len(parts) > 1 else []


def _as_whole_name(spellings: list[Piece], guides: Sequence[Sequence[str]]) -> list[Piece]:
    """Letters with no name before them are parted as the likest of other hearings of it is."""
    letters = "".join(each.text for each in spellings).lower()
    words = max(guides, key=lambda guide: likeness("".join(guide), letters))
    if len(words) < 2 or not _spells_all(letters, words):
        return spellings
    whole = replace(spellings[0], end=spellings[-1].end)
    parts = divided(letters, words)
    better = [mended(word, part) for word, part in zip(words, parts, strict=False)]
    is_news = "".join(better) != fold("".join(words))
    return [replace(whole, text=each) for each in (better if is_news else parts)]


def _spells_all(letters: str, words: Sequence[str]) -> bool:
    whole = likeness("".join(words), letters)
    gap = abs(len("".join(words)) - len(letters))
    return whole >= _ALIKE and all(
        likeness(word, letters) < whole or gap + 2 < len(letters) - len(word) for word in words
    )


def _regrouped(spellings: Sequence[Piece], words: Sequence[str]) -> Sequence[Piece]:
    """A recogniser's pauses need not be where the words end: "B-R-I, A-N-C-O-O-K"."""
    letters = "".join(each.text for each in spellings).lower()
    if len(words) < 2 or len(spellings) < 2 or not _spells_all(letters, words):
        return spellings
    parts = divided(letters, words)
    as_heard = sum(max(likeness(word, each.text) for each in spellings) for word in words)
    if sum(map(likeness, words, parts)) <= as_heard:
        return spellings
    return [replace(spellings[0], text=letters, end=spellings[-1].end)]


def _breaks_off(letters: str, words: Sequence[str]) -> bool:
    """Whether a spelling of the whole name stops well short of its end."""
    whole = fold("".join(words))
    is_begun = len(words) > 1 and whole.startswith(letters) and len(letters) > len(words[0])
    return is_begun and len(letters) < len(whole) - 1


def _from_letters(heard: Sequence[str], letters: str) -> list[str]:
    parts = divided(letters, heard)
    if len(parts) != len(heard):
        return parts
    better = list(map(mended, heard, parts))
    return [word if fold(word) == part else part for word, part in zip(heard, better, strict=True)]


def _compounded(pieces: Sequence[Piece]) -> list[Piece]:
    """With "Mary-Jane" as one word."""
    joined: list[Piece] = []
    for piece in pieces:
        first, dash = joined[-2:] if len(joined) > 1 else (piece, piece)
        is_glued = dash.text == "-" and first.end == dash.start and dash.end == piece.start
        if is_glued and first.kind == piece.kind == "word":
            joined[-2:] = [Piece("word", f"{first.text}-{piece.text}", first.start, piece.end)]
        else:
            joined.append(piece)
    return joined


def _phrases(pieces: Sequence[Piece], text: str, conventions: Conventions) -> list[list[Piece]]:
    """The stretches of words that can be parts of a name."""
    particles, also = listed(conventions, "particles"), listed(conventions, "also_names")
    # A recogniser, like a careful typist, gives every name its capital.
    is_edited = text[:1].isupper() and text.rstrip()[-1:] in ".?!"

    def is_name(piece: Piece) -> bool:
        word = fold(piece.text)
        if piece.kind != "word" or (is_edited and piece.text.islower()):
            return False
        if word in also:
            return True
        is_other = word in _other_words(conventions) or is_ordinary(word, conventions)
        return not is_other and not piece.otherwise.isdecimal()

    phrases: list[list[Piece]] = [[]]
    for index, piece in enumerate(pieces):
        ahead = [each for each in pieces[index + 1 : index + 4] if each.text != "."]
        is_initial = piece.kind == "letters" and piece.end - piece.start == 1
        is_initial &= bool(phrases[-1]) or not is_ordinary(piece.text, conventions)
        is_particle = fold(piece.text) in particles and (
            phrases[-1] or not is_ordinary(piece.text, conventions)
        )
        while is_particle and ahead and fold(ahead[0].text) in particles:
            ahead.pop(0)
        if is_name(piece) or ((is_initial or is_particle) and ahead and is_name(ahead[0])):
            phrases[-1].append(piece)
        elif phrases[-1] and not (piece.text == "." and phrases[-1][-1].kind == "letters"):
            phrases.append([])
    return [each for each in phrases if 0 < len(each) <= _MOST_WORDS]


def _is_marked(
    words: Sequence[Piece], text: str, spellings: Sequence[Piece], language: str, *, asked: bool
) -> bool:
    plain, start, end = unaccented(text), words[0].start, words[-1].end
    before = plain[max(0, start - _NEARBY) : start]

    def follows(key: str) -> bool:
        return bool(
            pattern(rf"\b{{{key}}}\b(?:\W+{{hesitations}}\b)*[,:.]* {_TITLE}", language).search(
                before
            )
        )

    has_capital = words[-1].text[0].isupper() or words[0].text[0].isupper()
    is_full = len(words) > 1
    is_plausible = has_capital or is_full or text.islower()
    is_spelled = any(0 < each.start - end < 3 for each in spellings)
    closes = is_spelled or bool(pattern(_CLOSES, language).match(plain, end))
    opens = bool(pattern(_OPENS, language).search(before))
    if follows("name_cues") or follows("given_name") or follows("family_name"):
        return has_capital or closes or is_full
    if follows("relations"):
        return has_capital or (closes and is_plausible and (asked or is_full))
    if follows("introductions"):
        return has_capital or (
            is_plausible and (closes if asked else is_full and (closes or len(words) == 2))
        )
    if follows("for_whom"):
        return (has_capital and is_full) or (asked and closes and is_plausible)
    if asked:
        is_question = plain[end : end + 1] == "?" and not is_full
        is_proper = words[0].text.istitle() and follows("links")  # "Send it to Justin."
        # One stray word before a whole name is its "it's", misheard.
        is_proper |= (
            is_full and words[-1].text.istitle() and len(before.split()) == 1 and plain[end:] == "."
        )
        return is_proper or (opens and closes and not is_question)
    signs_off = pattern(r" {name_tails}\b", language).match(plain, end)
    return opens and closes and bool(signs_off or (is_full and words[-1].text.istitle()))


def _continues(
    earlier: Mention, later: Mention, between: str, spellings: Sequence[Piece], language: str
) -> bool:
    """Whether the two are parts of one name: "Ana, A-N-A, Ruiz", "Wei, surname Zhang"."""
    if any(likeness(a, b) > 0.7 for a in earlier.value for b in later.value):
        return False
    for each in reversed(spellings):
        if earlier.end <= each.start < later.start:
            between = between[: each.start - earlier.end] + between[each.end - earlier.end :]
    if len(between) < 40 and (
        has("given_name", between, language) or has("family_name", between, language)
    ):
        return True
    is_bare = not re.search(
        r"\w", pattern(r"\b{spelling}\b", language).sub("", unaccented(between))
    )
    return (
        is_bare
        and len(earlier.value) == 1
        and later.value[0][0].isupper() == earlier.value[0][0].isupper()
    )


def _distinct(found: Sequence[Mention], text: str, language: str) -> list[Mention]:
    """A word that is said again, or corrected by itself, belongs to the name before it."""
    kept: list[Mention] = []
    for each in found:
        if kept and len(each.value) < len(words := kept[-1].value):
            nearest = max(words, key=lambda word: likeness(word, each.value[0]))
            if len(each.value) == 1 and likeness(nearest, each.value[0]) > _ALIKE:
                if meant([each], text, language):
                    value = [each.value[0] if word == nearest else word for word in words]
                    kept[-1] = replace(kept[-1], value=value, end=each.end)
                continue
        elif kept and set(kept[-1].value) < set(each.value):
            kept.pop()
        kept.append(each)
    return meant(kept, text, language)


def _likeliest(
    mention: Mention,
    spellings: Sequence[Piece],
    remarks: Sequence[_Remark],
    language: str,
    refused: str,
) -> Mention:
    """If that is what the caller has just refused, the letters alone, or else the words alone."""
    both = _respelled(mention, spellings, remarks, language)
    if both.value != refused:
        return both
    others = (
        _respelled(mention, spellings, remarks, language, literally=True),
        _respelled(mention, (), remarks, language),
    )
    fitting = (
        each for each in others if each.value.count(" ") == refused.count(" ") and each.value
    )
    return next((each for each in fitting if not sounds_alike(each.value, refused)), both)


def _respelled(
    mention: Mention,
    spellings: Sequence[Piece],
    remarks: Sequence[_Remark],
    language: str,
    *,
    literally: bool = False,
) -> Mention:
    conventions = conventions_for(language)
    words: list[str] = list(mention.value)
    done: set[int] = set()
    for spelling in _regrouped(spellings, words):
        letters = spelling.text.lower()
        spans = [(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
        scores = {(a, b): likeness("".join(words[a:b]), letters) for a, b in spans}
        gaps = {(a, b): abs(len("".join(words[a:b])) - len(letters)) for a, b in spans}
        first, last = max(scores, key=lambda at: scores[at] - gaps[at] * _A_LETTER, default=(0, 0))
        heard = words[first:last]
        if re.sub(r"\W", "", fold("".join(heard))) == fold(letters) or _breaks_off(letters, words):
            pass
        elif scores.get((first, last), 0) >= _ALIKE or (
            heard and first not in done and letters[0] == fold(heard[0])[0]
        ):
            is_named = spelling.end - spelling.start > _NAMED_LETTER * len(letters)
            mends = not (is_named or literally)
            words[first:last] = _from_letters(heard, letters) if mends else divided(letters, heard)
        elif spelling.end <= mention.start:
            words.insert(0, letters if len(letters) > 2 else " ".join(letters.upper()))
        elif len(words) > 1 and not done:
            words[-1] = letters
        else:
            words.append(letters)
        done.add(first)
        mention = replace(
            mention, start=min(mention.start, spelling.start), end=max(mention.end, spelling.end)
        )
    unclear = [each for each in remarks if not _apply(each, words, conventions)]
    particles = listed(conventions, "particles")
    value = " ".join(
        word if word in particles and index < len(words) - 1 else _capitalised(word)
        for index, word in enumerate(words)
    )
    doubt = Doubt((), phrase("spell", language, name=value), so_far=value) if unclear else None
    return replace(mention, value=value, doubt=doubt)


def _apply(remark: _Remark, words: list[str], conventions: Conventions) -> bool:
    """Changes the last word that the remark fits. False if it fits none."""
    letters = remark.letters
    if remark.is_absent:
        changes = [[rf"(?<=.){letters}(?!.*{letters})", ""]]
    elif letters[1:] == letters[0]:
        changes = [[rf"(?<=.){letters[0]}(?!.*{letters[0]})", letters]]
    else:
        instead = entries(conventions.details.get("instead_of", {}).get(letters, ""))
        changes = [[each, letters] for each in instead]
    for index in reversed(range(len(words))):
        word = words[index].lower()
        # Every "Green" has an E, so "with an E" speaks of another.
        is_silent = letters in listed(conventions, "silent_letters") and not word.endswith(letters)
        if not remark.is_absent and letters in word and not is_silent:
            return True
        for old, new in changes:
            if re.search(old, word):
                words[index] = re.sub(old, new, word, count=1)
                return True
    return remark.is_absent or letters in "".join(words).lower()


def _capitalised(word: str) -> str:
    if not word.islower() and not word.isupper():
        return word
    return re.sub(r"(?<=^Mc)\w", lambda letter: letter[0].upper(), word.title())


@lru_cache(maxsize=64)
def _other_words(conventions: Conventions) -> frozenset[str]:
    keys = ("titles", "relations", "name_cues", "given_name", "family_name", "name_tails", "birth")
    lists = [
        conventions.details.get(key, "")
        for key in (*keys, "spelling", "hesitations", "introductions")
    ]
    lists += [conventions.figures.get(key, "") for key in ("repair", "denial")]
    lists += [
        conventions.language.table("hearing").get(key, "")
        for key in ("whole", "greetings", "verbs")
    ]
    words = re.findall(r"[\w']+", fold(" ".join(lists)))
    return frozenset([*words, *conventions.weekdays, *conventions.days_ahead, *conventions.months])
