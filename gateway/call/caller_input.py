"""Turns what the caller says, types and keys into the state machine's events, in order."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace

from audio.hearing import types as hearing
from audio.sound import Sound
from gateway.call.guardrails import Guardrails
from gateway.call.keypad import Entered, Keypad, Remark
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
from gateway.delegation.guardrails import Verdict
from gateway.delegation.reading import GOES_ON_WITHIN
from gateway.front.types import Matcher
from holdless.language.awaited import Awaited

logger = logging.getLogger(__name__)

MATCH_SECONDS = 0.5
"""A match only hastens the acknowledgement, so it is not waited for any longer."""
MAX_BACKLOG = 256

Input = hearing.HearingEvent | Entered | Remark


class CallerInput:
    def __init__(
        self,
        kit: Callable[[], Kit],
        tasks: Tasks,
        feed: Callable[[Event], None],
        on_transcribed: Callable[[float], None],
        secrets: CallSecrets,
        guardrails: Guardrails,
    ) -> None:
        self._guardrails = guardrails
        self._secrets = secrets
        self._kit = kit
        self._tasks = tasks
        self._feed = feed
        self._on_transcribed = on_transcribed
        self._loop = asyncio.get_running_loop()
        self._backlog: asyncio.Queue[Input] = asyncio.Queue(MAX_BACKLOG)
        self._matched: tuple[Matcher, str, tuple[Match, ...]] | None = None
        self._paused_at: float | None = None
        self._last_turn: hearing.TurnEnded | None = None
        self._earlier: tuple[str, float] | None = None
        """The last spoken turn and its end, while what follows may be the rest of it."""
        self.awaited = Awaited()
        self._keypad = Keypad(
            self._queue, lambda: self.awaited, lambda: kit().role.language, self._queue
        )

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

    def _queue(self, event: Input) -> None:
        if not self._backlog.full():
            self._backlog.put_nowait(event)

    async def _relay(self) -> None:
        while True:
            if event := await self._translate(await self._backlog.get()):
                self._feed(event)

    async def _translate(self, event: Input) -> Event | None:
        """What this returns holds no secret."""
        secrets = self._secrets
        match event:
            case hearing.VoiceStarted(ago) | hearing.VoiceResumed(ago):
                if isinstance(event, hearing.VoiceStarted):
                    secrets.turn_began(ago)
                    self._note_onset(self._loop.time() - ago)
                self._paused_at = None
                return VoiceBegan(ago)
            case hearing.VoicePaused():
                self._paused_at = self._loop.time()
                return VoiceStopped()
            case hearing.Glimpse(text):
                return VoiceGlimpsed(secrets.screen(text, final=False))
            case hearing.Draft(text):
                self._note_transcript()
                return await self._draft(text)
            case hearing.TurnEnded():
                self._note_transcript()
                return await self._spoken(event)
            case hearing.NothingHeard(seconds):
                secrets.turn_ended(read=seconds > 0)  # A discarded turn has no seconds.
                return NoTurn(seconds)
            case hearing.HearingFailed(reason):
                secrets.turn_ended(read=False)
                return NoTurn(failure=reason)
            case Entered(text, keyed):
                turn = await self._turn(text, heard=keyed, keyed=keyed)
                return turn if text else NoTurn()
            case Remark(text):
                return await self._remark(text) if self._guardrails.read_turns else None

    async def _draft(self, said: str) -> TurnDrafted:
        text, guardrails = self._secrets.screen(said, final=False), self._guardrails
        cleared = not guardrails.has_turn_hook
        if cleared and guardrails.read_turns:
            rulings = await guardrails.declared(*self._readings(said))
            cleared = all(each.observed or not (each.action or each.failure) for each in rulings)
        return TurnDrafted(text, await self._match(text), cleared)

    async def _spoken(self, event: hearing.TurnEnded) -> TurnTaken:
        spoke_until = self._loop.time() - event.silence
        turn = await self._turn(event.text, heard=True)
        # A model that listens gets the sound only of words that it may have as they were said.
        verdict = Verdict.of(turn.text, turn.rulings)
        passed = verdict == Verdict(turn.text)
        self._last_turn = event if passed and turn.text == event.text else None
        self._earlier = (event.text, spoke_until) if passed else None
        return replace(turn, silence=self._loop.time() - spoke_until)

    async def _turn(self, said: str, *, heard: bool, keyed: bool = False) -> TurnTaken:
        guardrails, secrets = self._guardrails, self._secrets
        guarded, rulings = bool(said) and guardrails.read_turns, []
        if guarded and not keyed:
            rulings = await guardrails.declared(*(self._readings(said) if heard else [said]))
        if Verdict.of(said, rulings).stop:
            text = secrets.screen(said, final=False, heard=heard)
            if heard:
                secrets.turn_ended(read=True)
            return TurnTaken(text, rulings=tuple(rulings))
        text = secrets.screen(said, final=True, heard=heard)
        if guarded:
            rulings += await guardrails.on_turn(text, keyed=keyed)
        verdict = Verdict.of(text, rulings)
        unmatched = keyed or verdict.stop or verdict.blocked or not verdict.text
        matches = () if unmatched else await self._match(verdict.text)
        return TurnTaken(text, matches, keyed=keyed, rulings=tuple(rulings))

    async def _remark(self, said: str) -> TurnTaken | None:
        text, rulings = self._secrets.masked(said), await self._guardrails.declared(said)
        if not Verdict.of(text, rulings).stop:
            rulings += await self._guardrails.on_turn(text, keyed=False)
        if not Verdict.of(text, rulings).stop:
            return None
        self._keypad.clear()
        self._secrets.turn_ended(read=False)
        return TurnTaken(text, rulings=tuple(rulings))

    def _note_onset(self, at: float) -> None:
        if self._earlier is not None and at - self._earlier[1] > GOES_ON_WITHIN:
            self._earlier = None

    def _readings(self, said: str) -> list[str]:
        """A caller who is short of breath may need two turns for one sentence."""
        if self._earlier is None:
            return [said]
        return [said, f"{self._earlier[0].rstrip('.…')} {said}"]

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
