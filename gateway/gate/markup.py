"""Turns one sentence of Markdown into plain words."""

import html
import re

_EMOJI = (
    "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\u25a0-\u25ff"
    "\ufe0f\u20e3\u200b-\u200d\ufeff\ufffd\U000e0020-\U000e007f\x00-\x08\x0e-\x1f\ud800-\udfff]"
)
_STEPS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (_EMOJI, ""),
        (r"(?<!\S)[:;]-?[)(DP](?!\w)", ""),
        (r"\\([*_#`\[\]$.])", r"\1"),
        (r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1"),
        (r"\[\^?\d{1,2}\]|\[[ xX]\]|【[^】]*】", ""),
        (r"<((?:https?://|[\w.+-]+@)[^<>\s]+)>", r"\1"),
        (r"\bhttps?://(?:www\.)?([^\s?#]*[^\s?#/.,;)])/?(?:[?#]\S*[\w=])?", r"\1"),
        (r"^[\s!?.,;:)\]}”]*(?![\d])", ""),
        (r"^(?:(?:[-*+•–—>]|#{1,6}|\**\d{1,2}[.)]\**)\s+)+", ""),
        (r"^\W*(?i:assistant|agent|ai|bot|(?:final )?answer|response|reply)\**\s*:\s*", ""),
        (r"`+|~~|\*{2,}|(?<!\w)_+|(?<=[^\W_])_+(?!\w)", ""),
        (r"(?<!\w)\*(?=\S)([^*]*\S)\*", r"\1"),
        (r"(?<![\w*])\*(?=[^\W\d])|(?<=[^\s\d])\*(?!\w)|^\*\s", ""),
        (r"^\s*\||\|\s*$", ""),
        (r"\s*[|•]\s*", ", "),
        (r"\s+", " "),
        (r" (?=[.,;:!?](?:\s|$))", ""),
    )
)


def plain(sentence: str) -> str:
    """Return the sentence without markup, or nothing if it has no word."""
    text = html.unescape(sentence)
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    text = text.strip()
    return text if any(character.isalnum() for character in text) else ""
