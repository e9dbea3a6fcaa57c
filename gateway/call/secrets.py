"""Stands between a caller and the rest of the call, and lets no declared secret through."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from audio.sound import Samples, Sound
from gateway.call.blanking import Blanker
from gateway.call.events import CallEvent
from gateway.call.screening import Declared, SecretScreen
from gateway.service.faults import redact
from holdless.language.awaited import Awaited
from subagents.vault import Vault

_FROM_A_TOOL = frozenset({"result", "sets"})


class CallSecrets:
    def __init__(
        self,
        declared: tuple[Declared, ...],
        language: Callable[[], str],
        now: Callable[[], float],
        record: Callable[[float, Sound], None],
    ) -> None:
        self.vault = Vault()
        self._screen = SecretScreen(declared, self.vault)
        self._language = language
        self._now = now
        self._blanker = Blanker(record)
        self._awaited = Awaited()
        self._any = bool(declared)
        self._is_asked_for = self._is_unread = self._turn_held_one = False
        self.record = self._blanker.hear if declared else record
        """Takes the caller's audio on its way to recorders."""

    @property
    def asked_for(self) -> bool:
        return self._is_asked_for

    def expect(self, awaited: Awaited) -> None:
        if self._any:
            self._awaited = awaited
            self._is_asked_for = self._screen.asked_for(awaited, self._language()) is not None
            self._blanker.awaiting(self._is_asked_for or self._is_unread, self._now())

    def unread(self, speaking: bool) -> None:
        """Speech that will not be screened may hold anything."""
        self._turn_held_one |= speaking and not self._is_unread
        self._is_unread = speaking
        self._blanker.awaiting(self._is_asked_for or speaking, self._now())

    def for_front(self, samples: Samples) -> Samples:
        """A front that listens gets silence while a secret is asked for."""
        return np.zeros_like(samples) if self._is_asked_for else samples

    def key_pressed(self) -> None:
        self._blanker.key_pressed(self._now())

    def turn_began(self, ago: float) -> None:
        self._blanker.turn_began(self._now() - ago)

    def screen(self, text: str, *, final: bool, heard: bool = True) -> str:
        """Words that are not `heard` have no bearing on a turn that is being recorded."""
        screened = self._screen.screen(text, self._awaited, self._language(), final=final)
        self._turn_held_one |= heard and screened != text
        if final and heard:
            self.turn_ended(read=True)
        return screened

    def masked(self, text: str) -> str:
        """For words that answer nothing: a secret in them is hidden, and not kept."""
        return self._screen.screen(text, self._awaited, self._language(), final=False)

    def turn_ended(self, *, read: bool) -> None:
        self._blanker.turn_ended(self._now(), clean=read and not self._turn_held_one)
        self._turn_held_one = False

    def concealed(self, value: Any) -> Any:
        """A copy of plain data with placeholders for the secrets in it."""
        match value:
            case dict():
                return {self.concealed(name): self.concealed(each) for name, each in value.items()}
            case list() | tuple():
                return [self.concealed(each) for each in value]
            case str() | int() if self._any:
                text = self.vault.conceal(str(value), self._language())
                return value if text == str(value) else text
        return value

    def tool_ending(self, ended: CallEvent, credentials: Mapping[str, str]) -> CallEvent:
        """A tool may repeat a secret that an earlier one was given, or fail with a credential."""
        told = {name: self.concealed(ended.data[name]) for name in ended.data.keys() & _FROM_A_TOOL}
        reason = self.concealed(ended.reason)
        if reason and ended.data["outcome"] in ("failed", "unconfirmed"):
            reason = redact(reason, credentials)
        return replace(ended, reason=reason, data=ended.data | told)

    def close(self) -> None:
        self._blanker.close()
