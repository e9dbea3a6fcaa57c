"""Takes out of a recap whatever may be a secret, whether or not a tool declared it."""

import re
from collections.abc import Callable
from dataclasses import replace

from gateway.delegation.recap import Recap
from holdless.language.masking import MASK, Masker, mask_card_numbers
from holdless.language.secrecy import secrecy_for
from subagents.runs.types import Said
from subagents.runs.wording import spaced

WITHHELD = re.compile(rf"\[secret[^\]]*\]|{re.escape(MASK)}")
_LONGEST_READ = 600
_WORDS_OF_A_PASSWORD = 3


class Discretion:
    def __init__(self, language: str, conceal: Callable[[str], str]) -> None:
        """`conceal` hides the values of the call's declared secrets."""
        self._language, self._conceal = language, conceal
        self._secrecy = secrecy_for(language)
        self._masker = Masker(language, guesses=False)

    def recap(self, recap: Recap) -> Recap:
        masked: list[Said] = []
        turns: dict[str, str] = {}
        asked = ""
        for said in recap.conversation:
            if said.speaker == "agent":
                self._masker.agent_said(said.text)
                asked = said.text[-_LONGEST_READ:]
            else:
                turns[said.text], asked = self._turn(said.text, asked), ""
            masked.append(replace(said, text=turns.get(said.text, said.text)))
        requests = [turns.get(text) or self._turn(text, "") for text in recap.requests]
        details = [
            (spaced(name), self.text(str(value)))
            for name, value in recap.details
            if isinstance(value, str | int | float) and not isinstance(value, bool)
            if not self._secrecy.code_names(spaced(name))
        ]
        return replace(
            recap,
            conversation=tuple(replace(said, text=self.text(said.text)) for said in masked),
            requests=tuple(map(self.text, requests)),
            details=tuple(each for each in details if each[1] and not WITHHELD.search(each[1])),
            writes=tuple(replace(each, summary=self.text(each.summary)) for each in recap.writes),
        )

    def text(self, text: str) -> str:
        """Call it after `recap`, which learns the values."""
        text = self._conceal(text[: 2 * _LONGEST_READ])
        return self._masker.text(mask_card_numbers(text, self._language))[:_LONGEST_READ]

    def _turn(self, text: str, asked: str) -> str:
        """The masker knows only numbers, and a password may be a word."""
        text = self._masker.caller_said(text[: 2 * _LONGEST_READ])
        is_short = len(text.split()) <= _WORDS_OF_A_PASSWORD
        if is_short and asked.endswith("?") and self._secrecy.code_names(asked):
            return MASK
        for _, end in self._secrecy.code_names(text):
            if (start := self._secrecy.after_copula(text, end, within=2)) is not None:
                return text[:start] + MASK
        return text
