"""Reads the first words on a call that was placed. `data/en/answering.toml` explains each list."""

from enum import Enum, auto

from holdless.language.folders import Language, language_for

_KEY_WITHIN = 4


class Opening(Enum):
    RECORDED = auto()
    """Only a machine says this."""
    ABSENT = auto()
    """Nobody can take the call. A person says so too, but only once asked for somebody."""
    ASKING = auto()
    UNCLEAR = auto()
    UNREAD = auto()
    """There are no words, or the language has no lists."""


def read_opening(text: str, tag: str) -> Opening:
    """English is read too, since a carrier's own prompts often are in it."""
    own = language_for(tag)
    readings = [_read(text, each) for each in dict.fromkeys([own, language_for("en")])]
    found = min(readings, key=lambda reading: reading.value)
    unread = not (own.table("answering") and own.words(text))
    return Opening.UNREAD if unread and found is Opening.UNCLEAR else found


def _read(text: str, language: Language) -> Opening:
    words = language.words(text)

    def has(key: str, among: list[str] = words) -> bool:
        return language.listed("answering", key).occur_in(among)

    press = language.listed("answering", "press")
    after_press = (
        words[at + length : at + length + _KEY_WITHIN]
        for at in range(len(words))
        if (length := press.length_at(words, at))
    )
    names_a_key = any(has("keys", rest) or any(map(str.isdigit, rest)) for rest in after_press)
    if names_a_key or has("mailbox"):
        return Opening.RECORDED
    offers, takes_none = has("offers"), has("accept") and has("message")
    if has("leave") and has("message") and not offers:
        return Opening.RECORDED
    if not offers and (has("absent") or (has("cannot") and (has("reach") or takes_none))):
        return Opening.ABSENT
    return Opening.ASKING if offers or text.rstrip().endswith("?") else Opening.UNCLEAR
