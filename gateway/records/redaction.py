"""Masking card numbers and keyed digits, in figures or in the words of a built-in language.

A checksum is no guide, since a misheard card number is still most of a card number.
"""

import re
from collections import deque
from collections.abc import Mapping
from typing import Any

from holdless.language.dictation import digit_runs, is_money
from holdless.language.numbers import replaced

MASK = "[redacted]"

CARD_DIGITS = 12
"""A run this long is masked anywhere."""
DICTATED_DIGITS = 7
"""A run this long is masked in the caller's words, where it may be half of a card number."""
GROUP_DIGITS = 3
"""A run this long is masked when it is all but the whole turn, or was keyed."""

_ID = re.compile(r"[A-Z]{2}[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
"""A Twilio SID or a UUID."""
_WORDS_AROUND_A_GROUP = 3
_NOT_SPEECH = frozenset({"t", "type", "job", "model", "stage"})


def mask_card_numbers(text: str, digits: int = CARD_DIGITS) -> str:
    """Mask each run of at least that many digits."""
    return replaced(text, [(start, end, MASK) for start, end, n in digit_runs(text) if n >= digits])


class Redactor:
    """Masks one call's events. It remembers secret digits, which come back in a job's arguments."""

    def __init__(self) -> None:
        self._secrets: deque[re.Pattern[str]] = deque(maxlen=64)
        self._masked_turns: deque[tuple[str, str]] = deque(maxlen=8)

    def event(self, event: dict[str, Any]) -> dict[str, Any]:
        text = event.get("text") or ""
        if event["type"] == "keys":
            self._remember(text)
            event = event | {"text": re.sub(r"\d", "•", text)}
        elif event["type"] == "caller":
            event = event | {"text": self._callers_words(text)}
        elif event["type"] == "intervention" and text:  # It may quote the caller.
            for said, masked in self._masked_turns:
                event = event | {"text": event["text"].replace(said, masked)}
        if event["type"] in ("keys", "caller") and event["text"] != text:
            self._masked_turns.appendleft((text, event["text"]))
        return {
            name: value if name in _NOT_SPEECH else self.value(value)
            for name, value in event.items()
        }

    def parameters(self, parameters: Mapping[str, str]) -> dict[str, str]:
        """An id may hold a long run of digits by chance, and is the key to another system."""
        return {
            self.value(name): value if _ID.fullmatch(value) else self.value(value)
            for name, value in parameters.items()
        }

    def value(self, value: Any) -> Any:
        if isinstance(value, str):
            value = mask_card_numbers(value)
            for secret in self._secrets:
                value = secret.sub(MASK, value)
            return value
        if isinstance(value, dict):
            return {self.value(str(name)): self.value(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(each) for each in value]
        if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
            return MASK if MASK in self.value(str(int(value))) else value
        return value if value is None or isinstance(value, float) else self.value(str(value))

    def _callers_words(self, text: str) -> str:
        runs = digit_runs(text)
        other_words = replaced(text, [(start, end, " ") for start, end, _ in runs])
        is_group = len(re.findall(r"[^\W\d]+", other_words)) <= _WORDS_AROUND_A_GROUP
        is_sum = is_group and any(is_money(text, start, end) for start, end, _ in runs)
        digits = GROUP_DIGITS if is_group and not is_sum else DICTATED_DIGITS
        for start, end, count in runs:
            if count >= digits:
                self._remember(text[start:end])
        return mask_card_numbers(text, digits)

    def _remember(self, text: str) -> None:
        for entry in re.split(r"[#*]", text):
            digits = re.findall(r"\d", entry)
            if GROUP_DIGITS <= len(digits) < CARD_DIGITS:
                self._secrets.append(re.compile(rf"(?<!\d){'[ ,.-]{0,2}'.join(digits)}(?!\d)"))
