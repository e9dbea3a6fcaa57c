"""Turns what the caller says, types and keys into the state machine's events, in order."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from audio.hearing import types as hearing
from audio.sound import Sound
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
KEY_GAP_SECONDS = 2.0
MAX_KEYS = 64
MAX_BACKLOG = 256
_KEYS = frozenset("0123456789*#ABCD")


@dataclass(frozen=True, slots=True)
class _Entered:
    text: str
    keyed: bool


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
        self._backlog: asyncio.Queue[hearing.HearingEvent | _Entered] = asyncio.Queue(MAX_BACKLOG)
        self._matched: tuple[Matcher, str, tuple[Match, ...]] | None = None
        self._paused_at: float | None = None
        self._keys = ""
        self._key_timer: asyncio.TimerHandle | None = None
        self._last_turn: hearing.TurnEnded | None = None
        self.awaited = Awaited()

    def expect(self, awaited: Awaited) -> None:
        self.awaited = awaited

    def start(self) -> None:
        self._tasks.start(self._relay(), "listening")

    def take(self, event: hearing.HearingEvent | _Entered) -> None:
        if not self._backlog.full():
            self._backlog.put_nowait(event)

    def type_text(self, text: str) -> None:
        self.take(_Entered(text.strip(), keyed=False))

    def press(self, key: str) -> None:
        """Keys make one turn, which ends at # or after a gap."""
        if key not in _KEYS:
            return
        if not self._keys:
            self.take(hearing.VoiceStarted(ago=KEY_GAP_SECONDS))
        self._keys += key
        self.stop_waiting_for_keys()
        if key == "#" or len(self._keys) >= MAX_KEYS:
            self._enter_keys()
        else:
            self._key_timer = self._loop.call_later(KEY_GAP_SECONDS, self._enter_keys)

    def sound_of(self, text: str | None) -> Sound | None:
        """The latest spoken turn as it sounded, if these are its words."""
        turn = self._last_turn
        return turn.sound if turn is not None and turn.text == text else None

    def stop_waiting_for_keys(self) -> None:
        if self._key_timer is not None:
            self._key_timer.cancel()

    def _enter_keys(self) -> None:
        keys, self._keys = self._keys, ""
        self.take(_Entered(keys.removesuffix("#") or keys, keyed=True))

    async def _relay(self) -> None:
        while True:
            self._feed(await self._translate(self._screened(await self._backlog.get())))

    def _screened(self, event: hearing.HearingEvent | _Entered) -> hearing.HearingEvent | _Entered:
        """Nothing after this sees a secret, or has the sound of a turn that held one."""
        match event:
            case hearing.VoiceStarted(ago):
                self._secrets.turn_began(ago)
            case hearing.NothingHeard() | hearing.HearingFailed():
                self._secrets.turn_ended(read=isinstance(event, hearing.NothingHeard))
            case hearing.Glimpse(text) | hearing.Draft(text):
                return replace(event, text=self._secrets.screen(text, final=False))
            case hearing.TurnEnded(text):
                screened = self._secrets.screen(text, final=True)
                return event if screened == text else replace(event, text=screened, sound=None)
            case _Entered(text):
                return replace(event, text=self._secrets.screen(text, final=True))
        return event

    async def _translate(self, event: hearing.HearingEvent | _Entered) -> Event:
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
            case _Entered(text, keyed):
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
