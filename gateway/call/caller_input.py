"""Turns what the caller says, types and keys into the state machine's events, in order."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace

from audio.hearing import types as hearing
from audio.sound import Sound
from gateway.call.keypad import Entered, Keypad
from gateway.call.resources import Kit
from gateway.call.secrets import CallSecrets
from gateway.call.tasks import Tasks
from gateway.delegation.events import (
    Event,
    Match,
    NoTurn,
    TurnDrafted,
    TurnTaken,
    VoiceBegan,
    VoiceGlimpsed,
    VoiceStopped,
)
from gateway.front.types import Matcher
from holdless.language.awaited import Awaited

logger = logging.getLogger(__name__)

MATCH_SECONDS = 0.5
"""A match only hastens the acknowledgement, so it is not waited for any longer."""
MAX_BACKLOG = 256


class CallerInput:
    def __init__(
        self,
        kit: Callable[[], Kit],
        tasks: Tasks,
        feed: Callable[[Event], None],
        on_transcribed: Callable[[float], None],
        secrets: CallSecrets,
    ) -> None:
        self._secrets = secrets
        self._kit = kit
        self._tasks = tasks
        self._feed = feed
        self._on_transcribed = on_transcribed
        self._loop = asyncio.get_running_loop()
        self._backlog: asyncio.Queue[hearing.HearingEvent | Entered] = asyncio.Queue(MAX_BACKLOG)
        self._matched: tuple[Matcher, str, tuple[Match, ...]] | None = None
        self._paused_at: float | None = None
        self._last_turn: hearing.TurnEnded | None = None
        self.awaited = Awaited()
        self._keypad = Keypad(self._queue, lambda: self.awaited, lambda: kit().role.language)

    def expect(self, awaited: Awaited) -> None:
        self.awaited = awaited

    def start(self) -> None:
        self._tasks.start(self._relay(), "listening")

    def take(self, event: hearing.HearingEvent) -> None:
        self._keypad.hear(event)
        self._secrets.unread(self._keypad.remarking)

    def type_text(self, text: str) -> None:
        self._queue(Entered(text.strip(), keyed=False))

    def press(self, key: str) -> None:
        self._secrets.key_pressed()
        self._keypad.press(key)
        self._secrets.unread(self._keypad.remarking)

    def sound_of(self, text: str | None) -> Sound | None:
        """The latest spoken turn as it sounded, if these are its words."""
        turn = self._last_turn
        return turn.sound if turn is not None and turn.text == text else None

    def stop_waiting_for_keys(self) -> None:
        self._keypad.clear()

    def _queue(self, event: hearing.HearingEvent | Entered) -> None:
        if not self._backlog.full():
            self._backlog.put_nowait(event)

    async def _relay(self) -> None:
        while True:
            self._feed(await self._translate(self._screened(await self._backlog.get())))

    def _screened(self, event: hearing.HearingEvent | Entered) -> hearing.HearingEvent | Entered:
        """Nothing after this sees a secret, or has the sound of a turn that held one."""
        match event:
            case hearing.VoiceStarted(ago):
                self._secrets.turn_began(ago)
            case hearing.NothingHeard(seconds):
                self._secrets.turn_ended(read=seconds > 0)  # A discarded turn has no seconds.
            case hearing.HearingFailed():
                self._secrets.turn_ended(read=False)
            case hearing.Glimpse(text) | hearing.Draft(text):
                return replace(event, text=self._secrets.screen(text, final=False))
            case hearing.TurnEnded(text):
                screened = self._secrets.screen(text, final=True)
                return event if screened == text else replace(event, text=screened, sound=None)
            case Entered(text, keyed):
                return replace(event, text=self._secrets.screen(text, final=True, heard=keyed))
        return event

    async def _translate(self, event: hearing.HearingEvent | Entered) -> Event:
        match event:
            case hearing.VoiceStarted(ago) | hearing.VoiceResumed(ago):
                self._paused_at = None
                return VoiceBegan(ago)
            case hearing.VoicePaused():
                self._paused_at = self._loop.time()
                return VoiceStopped()
            case hearing.Glimpse(text):
                return VoiceGlimpsed(text)
            case hearing.Draft(text):
                self._note_transcript()
                return TurnDrafted(text, await self._match(text))
            case hearing.TurnEnded(text, silence):
                self._note_transcript()
                spoke_until = self._loop.time() - silence
                matches, self._last_turn = await self._match(text), event
                return TurnTaken(text, matches, self._loop.time() - spoke_until)
            case hearing.NothingHeard(seconds):
                return NoTurn(seconds)
            case hearing.HearingFailed(reason):
                return NoTurn(failure=reason)
            case Entered(text, keyed):
                matches = () if keyed else await self._match(text)
                return TurnTaken(text, matches, keyed=keyed) if text else NoTurn()

    def _note_transcript(self) -> None:
        if self._paused_at is not None:
            self._on_transcribed(self._loop.time() - self._paused_at)
            self._paused_at = None

    async def _match(self, text: str) -> tuple[Match, ...]:
        matcher = self._kit().matcher
        if self._matched is None or self._matched[:2] != (matcher, text):
            try:
                async with asyncio.timeout(MATCH_SECONDS):
                    self._matched = matcher, text, tuple(await matcher.sure(text))
            except Exception as fault:
                logger.warning("A turn went unmatched: %s", type(fault).__name__)
                return ()
        return self._matched[2]
