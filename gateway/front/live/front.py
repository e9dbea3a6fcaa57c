"""A front that hears the whole call. The state machine still decides what the caller hears.

What the model says after a turn is its reply, and passes the gate like any other. A delegation
names no tool and has no words, so `backend`, a text front, turns it into a tool call. The backend
also takes whatever the model cannot: typed turns, repairs, and turns with no session.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace

from audio.sound import Sound
from gateway.delegation.actions import AskFront, Cue, Passage
from gateway.delegation.reports import CallEvent
from gateway.front.live.recital import Recital
from gateway.front.live.request import MAX_NOTE_BYTES
from gateway.front.live.session import LiveSession
from gateway.front.live.speech import ENDS_AFTER_CALLER, POLL_SECONDS, Speech
from gateway.front.realtime.socket import ModelSocket
from gateway.front.types import CallLink, Front, FrontEvent
from holdless.tasks import TaskSet
from subagents.chat.types import ChatRequest, TextDelta, ToolCall

ANSWERS_WITHIN = 2.5
"""The model says nothing of having chosen to be silent, so this is all that it gets."""
RECONNECT_AFTER = (0.0, 1.0, 3.0, 10.0, 30.0)
_STEADY_SECONDS = 30.0
_ASKED_WITHIN = 0.5
_REPLIES_KEPT = 3
_KEPT_BACK = ("sentence_replaced", "sentence_stopped")


@dataclass(frozen=True, slots=True)
class _SpokenTurn:
    began: float
    spoke_until: float
    taken_at: float


class LiveFront(Front):
    """With `only_tool`, a delegation of which the backend makes nothing goes to that tool."""

    listens = recites = True

    def __init__(
        self,
        new_socket: Callable[[ChatRequest], ModelSocket],
        backend: Front,
        language: str,
        only_tool: str | None = None,
    ) -> None:
        self._new_socket = new_socket
        self._backend = backend
        self._language = language
        self._only_tool = only_tool
        self._session: LiveSession | None = None
        self._closings = TaskSet()
        self._losses, self._reconnect_at = 0, 0.0
        self._voice_began = self._voice_stopped = self._earlier_turn_began = 0.0
        self._turn: _SpokenTurn | None = None
        self._replying = False
        self._replies: dict[int, Speech] = {}
        self._recital: tuple[Passage, Recital] | None = None
        self._delegations: dict[str | None, str | None] = {}
        """By job. Only the session that made a delegation knows it."""
        self._own_sentences: set[str] = set()

    def join(self, link: CallLink) -> None:
        self._link = link

    def hear(self, sound: Sound) -> None:
        now, session = time.monotonic(), self._session
        if session is not None and session.lost:
            self._losses = 0 if now - session.began > _STEADY_SECONDS else self._losses
            wait = RECONNECT_AFTER[min(self._losses, len(RECONNECT_AFTER) - 1)]
            # A session that the provider's safety filter ended is not taken up again.
            self._reconnect_at = float("inf") if session.filtered else now + wait
            self._losses += 1
            self._leave()
        if self._session is None and now >= self._reconnect_at:
            self._session = LiveSession(self._new_socket(self._link.chat()), self._link, sound.rate)
        if self._session is not None:
            self._session.hear(sound)

    def follow(self, event: CallEvent) -> None:
        now, session, what = time.monotonic(), self._session, event.data.get("what")
        if session is None:
            return
        match event.type:
            case "caller_started":
                self._voice_began = now
                if session.speech is not None and not self._replying:
                    session.speech.ends_after = ENDS_AFTER_CALLER
            case "caller_stopped":
                self._voice_stopped = event.t
            case "caller" | "keys" if event.data.get("withheld"):
                self._turn = None
                if self._recital is not None:
                    self._recital[1].abandon()
                session.tell("thinking", "The caller's last words are dealt with. Ignore them.")
            case "caller" if event.t == self._voice_stopped:
                silence = event.t - event.data["spoke_until"]
                self._turn = _SpokenTurn(self._voice_began, now - silence, now)
                if self._recital is not None:
                    self._recital[1].abandon()
            case "caller" | "keys":
                self._turn = None
                session.tell("thinking", f"The caller typed: {event.text}")
            case "intervention" if what == "turn_continued" and self._turn:
                self._turn = replace(self._turn, began=self._earlier_turn_began)
            case "intervention" if what == "sentence_dropped" and not event.data.get("observed"):
                session.tell("thinking", f"Not heard, as {event.reason}: {event.text}")
            case "intervention" if what in _KEPT_BACK and not (
                event.tool or "observed" in event.data
            ):
                session.tell("thinking", f"Not heard: {event.text}")
            case "job_started":
                asked = session.delegated_at >= self._earlier_turn_began
                self._delegations[event.job] = session.delegation if asked else None
                self._note(session, event, f"{event.tool} is at work. Do not guess its answer.")
            case "job_ended" if event.data["status"] != "done":
                self._note(session, event, f"{event.tool} has ended: {event.data['status']}.")
            case "speech_ended" if event.data["cut"]:
                self._note(session, event, f"The caller cut in, having heard only: {event.text}")
            case "speech_ended" if event.text not in self._own_sentences:
                self._note(session, event, f"The caller has heard this from you: {event.text}")
            case "transfer" if event.data.get("outcome") == "agent":
                self._leave()

    async def reply(
        self, ask: AskFront, turn_audio: Sound | None
    ) -> AsyncGenerator[FrontEvent, None]:
        turn, self._turn, session = self._turn, None, self._session
        delegated = False
        if turn is not None:
            self._earlier_turn_began = turn.began
        fresh = turn is not None and time.monotonic() - turn.taken_at < _ASKED_WITHIN
        if turn and fresh and session and session.began <= turn.began and not ask.facts.results:
            async with aclosing(self._own_reply(session, turn, ask.reply)) as words:
                async for text in words:
                    yield TextDelta(text)
            delegated = session.delegated_at >= turn.began
            if ask.reply in self._replies and not (delegated or session.lost):
                return
            yield TextDelta("", restart=True)
        async with aclosing(self._backend.reply(ask, None)) as steps:
            if delegated and self._only_tool:
                calls = [step async for step in steps if isinstance(step, ToolCall)]
                for call in calls or [ToolCall("", self._only_tool, {})]:
                    yield call
            else:
                async for step in steps:
                    yield step

    def audio(self, cue: Cue, rate: int) -> AsyncGenerator[Sound, None] | None:
        speech = self._replies.get(cue.reply or 0)
        if speech is not None and (start := speech.transcript.find(cue.text)) >= 0:
            sound = speech.sound(start, lambda: (start + len(cue.text), True), rate)
        elif cue.passage is not None and (recital := self._recital_of(cue.passage, cue.text)):
            sound = recital.say(cue.text, rate)
        else:
            return None
        return self._as_its_own(cue.text, sound)

    async def aclose(self) -> None:
        self._leave()
        await self._closings.aclose(grace=2.0)

    async def _own_reply(
        self, session: LiveSession, turn: _SpokenTurn, reply: int
    ) -> AsyncGenerator[str, None]:
        """The model's words, until it falls silent or delegates. It may have begun already."""
        speech, told, self._replying = None, 0, True
        try:
            while not session.lost and session.delegated_at < turn.began:
                latest = session.speech
                if not told and latest and latest.began >= turn.began:
                    speech = latest if latest.active_at > turn.spoke_until else None
                if speech is not None and len(speech.transcript) > told:
                    kept = list(self._replies.items())[-_REPLIES_KEPT:]
                    self._replies = dict(kept) | {reply: speech}
                    text, told = speech.transcript[told:], len(speech.transcript)
                    yield text
                elif told and speech is not None and speech.over:
                    return
                elif not told and time.monotonic() - turn.taken_at > ANSWERS_WITHIN:
                    self._link.trouble("The Live model did not answer a turn.")
                    return
                await asyncio.sleep(POLL_SECONDS)
        finally:
            self._replying = False

    def _recital_of(self, passage: Passage, sentence: str) -> Recital | None:
        """A passage gets one try. Cut off or misspoken, the rest of it is synthesised."""
        session, text = self._session, " ".join(passage.sentences)
        if session is None or session.lost or not session.started:
            return None
        if self._recital is not None and self._recital[0] is passage:
            recital = self._recital[1]
            return None if recital.failed or sentence in self._own_sentences else recital
        too_long = len(text.encode(errors="ignore")) > MAX_NOTE_BYTES
        if self._replying or too_long or sentence != passage.sentences[0]:
            return None
        self._own_sentences -= set(passage.sentences)
        session.tell("commentary", text, self._delegations.get(passage.job))
        self._recital = passage, Recital(lambda: session.speech, self._language)
        return self._recital[1]

    async def _as_its_own(
        self, sentence: str, sounds: AsyncGenerator[Sound, None]
    ) -> AsyncGenerator[Sound, None]:
        async with aclosing(sounds):
            async for sound in sounds:
                yield sound
        self._own_sentences.add(sentence)

    def _note(self, session: LiveSession, event: CallEvent, text: str) -> None:
        session.tell("thinking", text, self._delegations.get(event.job))

    def _leave(self) -> None:
        if self._session is not None:
            self._closings.start(self._session.aclose())
        self._session = self._turn = self._recital = None
        self._delegations.clear()
