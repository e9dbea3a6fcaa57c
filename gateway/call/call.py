"""One caller's connection: the driver between a line and the delegation state machine."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from audio.hearing.pickup import Answer
from audio.hearing.types import HearingEvent, NothingHeard
from audio.sound import Samples, Sound
from gateway.call.acoustics import Acoustics, Tap
from gateway.call.caller_input import CallerInput
from gateway.call.events import HOOK_FAILED, HUNG_UP, INTERNAL_ERROR, TURNED_AWAY, CallEvent
from gateway.call.fronts import Fronts
from gateway.call.guardrails import CallView, Guardrails
from gateway.call.line import Line
from gateway.call.opening import Opening
from gateway.call.player import Player
from gateway.call.publisher import Publisher
from gateway.call.resources import Kit, Resources
from gateway.call.runs import Runs
from gateway.call.secrets import CallSecrets
from gateway.call.settling import Settling
from gateway.call.tasks import CLOSING_SECONDS, Tasks
from gateway.call.transfers.driver import Transfers
from gateway.call.variables import call_variables, follow_clock, hook_variables
from gateway.call.voices import Voices
from gateway.delegation import actions, events
from gateway.delegation.core import Delegation
from gateway.delegation.phase import LISTENING
from gateway.delegation.role import Role
from gateway.front.types import CallLink
from gateway.service.hooks import TurnAway
from holdless.language.awaited import Awaited
from holdless.plain import plain
from subagents.chat.types import ChatRequest

logger = logging.getLogger(__name__)

LAST_WORDS_SECONDS = 30.0
MAX_EARLY_EVENTS = 256
VARIABLE_CHARACTERS = 4000
EVENTS_AT_ONCE = 16
"""Then other calls have their turn. On a text call, each sentence leads straight to the next."""
_TOO_LONG = "the call reached its longest allowed length"


class Call:
    """See `CallControl`."""

    def __init__(self, resources: Resources, line: Line) -> None:
        self._resources = resources
        self._line = line
        self._loop = asyncio.get_running_loop()
        self._reason: asyncio.Future[str] = self._loop.create_future()
        self._publisher = publisher = Publisher(lambda: self._acoustics.now)
        self._settling = Settling(self._let_go)
        self._core: Delegation | None = None
        self._inbox: deque[events.Event] = deque()
        self._handling = self._held = False
        self._timer: tuple[float, asyncio.TimerHandle] | None = None
        self._tasks = tasks = Tasks(self._fault)
        self._secrets = CallSecrets(
            resources.secrets,
            lambda: self._kit().role.language,
            lambda: self._acoustics.now,
            lambda t, sound: self._acoustics.tap_caller(t, sound),
        )
        self._runs = Runs(resources.engine, self._feed, self._secrets.vault)
        self._transfers = Transfers(line, tasks, self._secrets.vault, self._feed)
        link = CallLink(self._chat, lambda: self._acoustics.now, publisher.publish)
        self._fronts = Fronts(resources.kits, tasks, self._feed, link)
        view = CallView(line.info, lambda: self._kit().role.key, lambda: self.variables, self._said)
        self._guardrails = Guardrails(resources, view)
        self._input = CallerInput(
            self._kit,
            tasks,
            self._feed,
            partial(publisher.timed, "stt"),
            self._secrets,
            self._guardrails,
        )
        self._acoustics = Acoustics(line, self._feed, self._take, publisher.note_speech, self._pace)
        voices = Voices(line, resources.kits, self._fronts.front, publisher.note_speech)
        self._player = Player(
            line, voices, self._acoustics, tasks, self._feed, partial(publisher.timed, "tts")
        )
        self._opening: Opening | None = None
        if line.placed:
            rate, language = line.input_rate, self._kit().role.language
            self._opening = Opening(line.placed, rate, language, self._feed, self._picked_up)
            self.subscribe(line.placed.on_event)

    async def run(self) -> str:
        info, reason = self._line.info, "the call was cancelled"
        details = {"transport": info.transport, "service": self._resources.service.name}
        self._publisher.publish(CallEvent(0.0, "call_started", data=details))
        try:
            self._tasks.start(self._converse(), "call")
            reason = await asyncio.shield(self._reason)
            return reason
        finally:
            self.hang_up(reason)
            try:
                await self._close()
            finally:  # Cancelled here, it would leave `settled` waiting, and the record open.
                self._publisher.publish(CallEvent(self._acoustics.now, "call_ended", reason=reason))
                self._settling.close()

    async def settled(self) -> None:
        await self._settling.wait()

    def stop_waiting(self) -> None:
        self._feed(events.StopWaiting())

    @property
    def variables(self) -> dict[str, Any]:
        variables = self._core.variables if self._core else {}
        concealed = self._secrets.concealed
        return {
            name: concealed(plain(each, VARIABLE_CHARACTERS)) for name, each in variables.items()
        }

    @property
    def awaits_secret(self) -> bool:
        return self._secrets.asked_for

    def subscribe(self, on_event: Callable[[CallEvent], None]) -> None:
        self._publisher.subscribe(on_event)

    def tap(self, on_audio: Tap) -> None:
        self._acoustics.taps.append(on_audio)

    def hear(self, samples: Samples) -> None:
        if self._held or self._reason.done():
            return
        try:
            self._tune()
            self._acoustics.hear(samples)
            if self._opening:
                self._opening.hear(samples)
            if self._acoustics.taps:
                sound = Sound(samples, self._line.input_rate)
                self._secrets.record(max(0.0, self._acoustics.now - sound.seconds), sound)
            with_person = self._opening is None or self._opening.with_person
            core = self._core if with_person and self._fronts.any_listens else None
            if core and core.phase in LISTENING and not self._line.text_only:
                audible = self._secrets.for_front(samples)
                self._fronts.front(core.speaker).hear(Sound(audible, self._line.input_rate))
        except Exception as fault:
            self._fault(fault)

    def type_text(self, text: str) -> None:
        self._input.type_text(text)

    def typing(self) -> None:
        if self._core is not None:
            self._feed(events.Typing())

    def press(self, key: str) -> None:
        if not self._reason.done():
            self._input.press(key)

    def played(self, mark: str) -> None:
        self._player.playout.played(mark)

    def hold(self, held: bool) -> None:
        self._held = held
        if held and self._acoustics.listener is not None:
            self._acoustics.listener.discard()
            self._input.stop_waiting_for_keys()
            self._input.take(NothingHeard())
        self._feed(events.Held(held))

    def commit_turn(self) -> None:
        if self._acoustics.listener is None:
            self._input.take(NothingHeard())
        else:
            self._acoustics.listener.end_turn()

    def discard_turn(self) -> None:
        if self._acoustics.listener is not None:
            self._acoustics.listener.discard()
            self._input.take(NothingHeard())

    def respond(self) -> None:
        self._feed(events.Greet())

    def interrupt(self) -> None:
        self._feed(events.Interrupted())

    def hang_up(self, reason: str = HUNG_UP) -> None:
        if self._core is None:
            self._finish(reason)
        self._feed(events.HungUp(reason))

    async def _converse(self) -> None:
        service, info = self._resources.service, self._line.info
        variables = call_variables(service, info)
        self._tasks.start(
            follow_clock(service.settings.timezone, dict(variables), self._feed), "clock"
        )
        opening: events.Event = events.Greet() if self._line.greets else events.TimePassed()
        try:
            variables |= await hook_variables(service, info)
        except TurnAway as refusal:
            opening = events.Dismiss(TURNED_AWAY, str(refusal))
        except Exception:
            # The hook may be what keeps unwanted callers out, so its failure lets nobody in.
            logger.exception("on_call_start failed")
            opening = events.Dismiss(HOOK_FAILED, self._kit().role.phrases.failed[0])
        limits, roles = service.settings.limits, self._roles()
        if self._opening:
            greet = partial(self._greet, opening, bool(roles[service.root].greeting))
            welcome = not isinstance(opening, events.Dismiss)
            self._tasks.start(self._opening.run(greet, may_leave_message=welcome), "opening")
            opening = events.Screening(True)
        idle = limits.idle_seconds
        self._core = Delegation(info.id, roles, service.root, variables, idle, self._publisher.ids)
        self._settling.follow(self._core)
        self._fronts.front(service.root)
        self._inbox.appendleft(opening)
        self._feed(events.TimePassed())
        self._input.start()
        await asyncio.sleep(limits.max_call_seconds)
        self._feed(events.Dismiss(_TOO_LONG))
        await asyncio.sleep(LAST_WORDS_SECONDS)
        self.hang_up(_TOO_LONG)

    def _roles(self) -> dict[str, Role]:
        """The service's, with what this line changes."""
        line, root = self._line, self._resources.service.root
        roles = {key: kit.role for key, kit in self._resources.kits.items()}
        if roles[root].destinations and not line.can_transfer:
            roles = {key: replace(role, can_transfer=False) for key, role in roles.items()}
        greeting = line.placed.greeting if line.placed else None
        if greeting and greeting != roles[root].greeting:
            roles[root] = replace(roles[root], greeting=greeting, greeting_prompt=None)
        return roles

    def _take(self, event: HearingEvent) -> None:
        if self._opening is None or self._opening.lets_through(event):
            self._input.take(event)

    def _picked_up(self, answer: Answer) -> None:
        data = {"outcome": "voicemail" if answer.machine else "answered"}
        words = self._secrets.screen(answer.words, final=False, heard=False)
        self._publisher.publish(
            CallEvent(self._acoustics.now, "picked_up", words, None, None, answer.why, data)
        )

    def _greet(self, opening: events.Event, has_greeting: bool, hello: str) -> None:
        """With no greeting, the front answers the hello."""
        self._feed(opening)
        if not has_greeting:
            self.type_text(hello)

    def _kit(self) -> Kit:
        speaker = self._core.speaker if self._core else self._resources.service.root
        return self._resources.kits[speaker]

    def _chat(self) -> ChatRequest:
        assert self._core is not None
        return self._core.chat()

    def _said(self) -> tuple[tuple[str, str], ...]:
        lines = self._core.conversation() if self._core else ()
        return tuple((line.speaker, line.text) for line in lines)

    async def _check(self, check: actions.CheckSpeech) -> None:
        self._feed(await self._guardrails.on_sentences(check))

    def _tune(self) -> None:
        if replaced := self._acoustics.tune(self._kit().hearing):
            self._input.take(NothingHeard())
            self._tasks.start(replaced.aclose(), "closing a listener")

    def _pace(self, can_rest: bool) -> None:
        awaited = self._fronts.any_listens or self._player.playout.expects_mark
        self._line.rest(can_rest and not awaited)

    def _feed(self, event: events.Event) -> None:
        """Events that arise while one is being handled wait their turn."""
        if self._reason.done() and not self._settling.awaits(event):
            return
        if self._core is None and len(self._inbox) >= MAX_EARLY_EVENTS:
            return
        self._inbox.append(event)
        if self._handling or self._core is None:
            return
        self._handling = True
        try:
            for _ in range(EVENTS_AT_ONCE):
                if self._inbox:
                    for action in self._core.handle(self._inbox.popleft(), self._acoustics.now):
                        self._do(action)
            if self._inbox:
                self._loop.call_soon(self._feed, events.TimePassed())
            self._expect(self._core.awaited())
            self._player.prepare(self._core.upcoming())
            self._wake_at(self._core.deadline())
        except Exception as fault:
            self._fault(fault)
        finally:
            self._handling = False
        self._settling.check()

    def _do(self, action: actions.Action) -> None:
        match action:
            case CallEvent():
                if not self._settling.closed:
                    self._fronts.follow(action)
                if action.type == "tool_ended":
                    action = self._secrets.tool_ending(action, self._resources.service.secrets)
                self._publisher.publish(action)
            case actions.Play():
                self._player.play(action)
            case actions.CheckSpeech():
                self._tasks.start(self._check(action), "checking speech")
            case actions.Pause():
                self._player.playout.pause()
            case actions.Resume():
                self._player.playout.resume()
            case actions.Cut():
                self._player.cut()
            case actions.AskFront():
                last_words = action.request.messages[-1]["content"]
                self._fronts.ask(action, self._input.sound_of(last_words))
            case actions.DropFront():
                self._fronts.drop()
            case actions.Transfer():
                self._transfers.start(action, self._kit())
            case actions.DropTransfer():
                self._transfers.drop()
            case actions.End(reason):
                self._finish(reason)
            case _:
                self._runs.do(action)

    def _expect(self, awaited: Awaited) -> None:
        if awaited != self._input.awaited:
            self._input.expect(awaited)
            self._secrets.expect(awaited)
            self._acoustics.expect(awaited)

    def _wake_at(self, deadline: float | None) -> None:
        """An earlier timer is left to fire, which costs less than moving it at every event."""
        if deadline is None or (self._timer is not None and self._timer[0] <= deadline):
            return
        if self._timer is not None:
            self._timer[1].cancel()
        # uvloop's timers are whole milliseconds, and one that fires early would only be set again.
        delay = deadline - self._acoustics.now + 0.001
        self._timer = deadline, self._loop.call_later(delay, self._wake)

    def _wake(self) -> None:
        self._timer = None
        self._feed(events.TimePassed())

    def _fault(self, fault: BaseException) -> None:
        logger.error("Call %s failed", self._line.info.id, exc_info=fault)
        self._settling.abandon()
        self._finish(INTERNAL_ERROR)
        self._runs.abandon()

    def _finish(self, reason: str) -> None:
        if not self._reason.done():
            self._reason.set_result(reason)

    def _let_go(self) -> None:
        if self._timer is not None:
            self._timer[1].cancel()
        self._publisher.close()

    async def _close(self) -> None:
        self._runs.close()
        self._input.stop_waiting_for_keys()
        self._secrets.close()
        await self._tasks.aclose()
        for close in (self._player.aclose, self._fronts.aclose, self._acoustics.aclose):
            try:
                async with asyncio.timeout(CLOSING_SECONDS):
                    await close()
            except Exception:
                logger.exception("Call %s did not close cleanly", self._line.info.id)
