"""Figures that name something and count nothing: phones, cards and codes."""

import re

from audio.voice.speakable.locales import Locale

_GROUPED = re.compile(
    r"""(?<![\w.,])(?:
        \+[0-9]{1,3}(?:[ .-]?\(?[0-9]{2,5}\)?){2,5}        # +1 555 555 0100
      | \([0-9]{2,4}\)\ ?[0-9]{3,5}[ -]?[0-9]{4}           # (555) 555-0100
      | [0-9]{4}(?:[ -][0-9]{4,6}){2,3}                    # a card
      | [0-9]{1,5}(?:-[0-9]{2,5}){2,5}                     # 1-800-555-0100
      | [0-9]{3}[ .][0-9]{3}[ .][0-9]{4}
      | 0[0-9]{1,4}(?:\ [0-9]{3,6}){1,2}                   # 020 7946 0000
      | [0-9]{3}-[0-9]{4} | [0-9]{5}-[0-9]{3,4}
      | [0-9]{7,} | 0[0-9]+
    )(?![0-9]|[.,][0-9])""",
    re.VERBOSE,
)
_MASKED = re.compile(r"(?:[*•xX]{3,4}[ -]?){1,4}([0-9]{2,6})\b")
_LINKS = r"(?: (?:in|with|is|are|em|é|con|è|en|es))?:? "
_QUANTITY = r"(?![0-9]|[.,][0-9]|\s?%| (?:dollars|euros|pounds|times|days|items)\b)"


def read_digit_strings(text: str, locale: Locale) -> str:
    text = _MASKED.sub(lambda match: _spell(match[1], locale), text)
    text = _GROUPED.sub(lambda match: _spell(match[0], locale), text)
    text = re.sub(
        rf"(?i)(\b(?:{locale.identifiers}){_LINKS})([0-9]{{3,}}){_QUANTITY}",
        lambda match: match[1] + _spell(match[2], locale),
        text,
    )
    return re.sub(
        r"\b([A-Z]{1,4})-?([0-9]{3,})\b",
        lambda match: f"{'-'.join(match[1])} {_spell(match[2], locale)}",
        text,
    )


def _spell(figure: str, locale: Locale) -> str:
    groups = [group for run in re.findall(r"[0-9]+", figure) for group in _breaths(run)]
    words = ", ".join(locale.digits(group) for group in groups)
    return f"{locale.plus} {words}" if figure.startswith("+") else words


def _breaths(run: str) -> list[str]:
    """Break a long run as people do: in fours if it divides so, else threes before a last four."""
    if len(run) <= 5:
        return [run]
    if len(run) % 4 == 0 or len(run) == 6:
        size = 3 if len(run) == 6 else 4
        return [run[start : start + size] for start in range(0, len(run), size)]
    head = run[:-4]
    threes = [head[max(0, end - 3) : end] for end in range(len(head), 0, -3)]
    return [*reversed(threes), run[-4:]]
