"""Email addresses that a recogniser has garbled, and corrections of a part of one."""

import re

from holdless.language.conventions import conventions_for, either, entries, unaccented
from holdless.language.details.emails import emails
from holdless.language.details.mending import mended, sounds_alike
from holdless.language.details.spelling import (
    likeness,
    pieces_of,
    spelled,
    with_misheard_letters,
)
from holdless.language.details.types import Mention, Setting
from holdless.language.details.wording import is_ordinary, listed, pattern
from holdless.language.text import fold

_A_PROVIDER = 0.72
_A_NAME = 0.7
_A_PART = 0.5
_LONGEST_HOST = 14


def heard_emails(text: str, setting: Setting, *, asked: bool) -> list[Mention]:
    """An address that is written out stays as it is."""
    language = setting.language
    plain = emails(text, language, asked=asked)
    if any(_is_written_out(each, text) for each in plain) or not (
        plain or asked or setting.refused
    ):
        return plain
    lead = pattern(
        r"^[^@]*(?<![.@])\b\w*{email_cues}\w* (?=\w[ ,-] ?\w\b|(?-i:[A-Z][A-Z]))", language
    )
    tidy = lead.sub(lambda words: " " * len(words[0]), text)
    tidy = _with_provider(_with_dots_apart(tidy, language), language, is_whole=bool(plain))
    found = emails(with_misheard_letters(tidy, language), language, asked=asked)
    if not found or len(plain) > 1:
        found = plain or _with_part_changed(text, setting)
    elif len(found) == 1:
        start, end = (plain[0].start, plain[0].end) if plain else (0, len(text))
        start = min(start, found[0].start)
        found = [Mention(_with_evidence(found[0].value, tidy, setting), start, end)]
    else:
        return plain
    return found


def _is_written_out(mention: Mention, text: str) -> bool:
    before = text[: mention.start]
    return text[mention.start : mention.end].lower() == mention.value and not re.search(
        r"\b\w[ ,.-]+\w[ ,.-]+$", before
    )


def _with_dots_apart(text: str, language: str) -> str:
    """As in "Dan.dotfoster", "D-A-N-DOT-F" and "jo dot.lee"."""
    names = entries(conventions_for(language).details.get("marks", {}).get(".", ""))[:1]
    if not names:
        return text
    dot = either(names)
    text = re.sub(  # "O-Dotel" ends in the name of a letter.
        rf"(?i)(?<=-){dot}([^\W\d_]+)",
        lambda glued: names[0] + (pieces_of(glued[1], language)[0].otherwise or glued[1]),
        text,
    )
    glued = (
        rf"(?i)(?<=\w)(?:\.{dot}\.?(?=\w)|(?<=\b\w)-{dot}(?=\w)|[.-]{dot}\b[.-]?| {dot}[.-](?=\w))"
    )
    text = re.sub(glued, f" {names[0]} ", text)
    text = re.sub(r"(?<=\w-\w)\.(?=\w\b)", f" {names[0]} ", text)
    text = re.sub(r"(?<= \d)-(?=\d(?:-\d)* )", " ", text)
    # The hyphens of a spelling run on into its digits.
    return re.sub(
        r"\b[^\W\d]-[^\W\d](?:-\d+)+", lambda run: run[0][:3] + run[0][3:].replace("-", " "), text
    )


def _with_provider(text: str, language: str, *, is_whole: bool) -> str:
    """Before an ending, what sounds like "at" and a familiar provider is written as that."""
    conventions = conventions_for(language)
    marks = conventions.details.get("marks", {})
    dots, ats = (entries(marks.get(mark, "")) for mark in ".@")
    if not (dots and ats and listed(conventions, "endings")):
        return text
    ending = rf"(?:[ ,]*\. ?|,? {either(dots)} )(?={{endings}}\b)"
    if not (end := pattern(ending, language).search(unaccented(text))):
        return text
    head, providers = text[: end.start()], listed(conventions, "providers")
    host = re.split(rf"(?i)@|\b{either(ats)}\b", head)[-1]
    # A host that was clearly given may be unfamiliar, and still be right: "ymail".
    host = re.sub(r"\W", "", fold(host))
    is_near = any(len(each) > 4 and _nearness(host, each) >= _A_PROVIDER for each in providers)
    if is_whole and (host in providers or "mail" in host or not is_near):
        return text
    places = [each.start() for each in re.finditer(r"[^\W\d_]", head)][-_LONGEST_HOST:]
    joins = [*ats[:1], *sorted(listed(conventions, "glued_at"))]
    tails = {at: re.sub(r"\W", "", fold(head[at:]).replace("@", ats[0])) for at in places}
    scores = [
        (max(_nearness(tail, join + provider) for join in joins), at, provider)
        for at, tail in tails.items()
        for provider in providers
        if at and tail.isalpha()
    ]
    score, at, provider = max(scores, default=(0, 0, ""))
    stands = pattern(r"(\W+{misheard_at})?\W+({providers})$", language).search(unaccented(head))
    if stands and stands.start() and (stands[1] or score < 1):
        at, provider = stands.start(), fold(stands[2])
    elif score < _A_PROVIDER:
        return text
    return f"{head[:at].rstrip(' ,.-@')} {ats[0]} {provider}.{text[end.end() :]}"


def _nearness(heard: str, word: str) -> float:
    """A recogniser has the consonants right more often than the vowels."""
    if heard == word or abs(len(heard) - len(word)) > 2:
        return float(heard == word)
    loose = (re.sub("[aeiou]+", "a", each).replace("c", "k") for each in (heard, word))
    return (likeness(heard, word) + likeness(*loose)) / 2


def _with_evidence(address: str, text: str, setting: Setting) -> str:
    """Each word of the address is mended by a name in the call, or by the last attempt."""
    name, _, domain = address.partition("@")
    pieces = spelled(pieces_of(text, setting.language), setting.language)
    is_spelled = any(each.kind == "letters" and len(each.text) > 1 for each in pieces)
    names = [fold(each).split() for each in setting.names]
    known = [word for words in names for word in words]
    known += [
        first + words[-1] for words in names if words[1:] for first in (words[0], words[0][0])
    ]
    tried = re.findall(r"[a-z]+", setting.refused.partition("@")[0])

    def better(match: re.Match[str]) -> str:
        word = match[0]
        if word in known or len(word) < 2:
            return word
        if is_spelled:
            return mended(
                max(known + tried, key=lambda each: likeness(each, word), default=""), word
            )
        near = [
            each for each in known if sounds_alike(each, word) or likeness(each, word) >= _A_NAME
        ]
        # "Dan" is no slip for "Daniel".
        near = [
            each for each in near if not each.startswith(word) and abs(len(each) - len(word)) < 2
        ]
        return max(near, key=lambda each: likeness(each, word), default=word)

    host, _, ending = domain.partition(".")
    conventions = conventions_for(setting.language)
    if host in listed(conventions, "providers") and len(ending) > 2 and ending.isalpha():
        endings = sorted(each for each in listed(conventions, "endings") if len(each) > 2)
        nearest = max(endings, key=lambda each: likeness(each, ending), default=ending)
        domain = f"{host}.{nearest}" if likeness(nearest, ending) > _A_PART else domain
    likelier = f"{re.sub('[a-z]+', better, name)}@{domain}"
    return address if likelier == setting.refused else likelier


def _with_part_changed(text: str, setting: Setting) -> list[Mention]:
    """ "No, at gmail dot com", "it's dot org" and "Lee is L-E-E" keep the rest of the address."""
    language, (name, _, domain) = setting.language, setting.refused.partition("@")
    if not domain:
        return []
    conventions = conventions_for(language)
    pieces = spelled(pieces_of(text, language), language)
    words = [fold(each.text) for each in pieces if each.kind != "mark"]
    denials = pattern(r"\b{denial} [^,;]+", language).findall(unaccented(text))
    meant = [word for word in words if word not in re.findall(r"\w+", fold(" ".join(denials)))]
    host, _, ending = domain.partition(".")
    hosts = [each for each in meant if each in listed(conventions, "providers") and each != host]
    endings = [each for each in meant if each in listed(conventions, "endings")]
    parts = re.split(r"([^a-z]+)", name)
    for piece in (each for each in pieces if each.kind == "letters" and len(each.text) > 1):
        letters = fold(piece.text)
        at = max(range(0, len(parts), 2), key=lambda at: likeness(parts[at], letters))
        if likeness(host, letters) > max(likeness(parts[at], letters), _A_PART):
            hosts = [letters]
        elif likeness("".join(parts), letters) > likeness(parts[at], letters):
            return []
        elif likeness(parts[at], letters) >= _A_PART / 2 and not is_ordinary(letters, conventions):
            parts[at] = letters
    address = f"{''.join(parts)}@{hosts[-1] if hosts else host}.{'.'.join(endings) or ending}"
    return [] if address == setting.refused else [Mention(address, 0, len(text))]
