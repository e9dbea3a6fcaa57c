"""One caller going through a scenario."""

import asyncio
import random
import time
from collections.abc import Callable, Iterable

from gateway.client.caller import Caller, Spoken
from gateway.client.ear import BRIDGE_SECONDS, Heard
from gateway.loadtest.judge import Exchange, is_apology
from gateway.loadtest.scenario import Scenario, Speech, Turn
from gateway.loadtest.speech import Sounds

POLL_SECONDS = 0.1
"""Times come from the audio, so this affects only how soon the caller reacts."""
JITTER_SECONDS = 0.3
"""Added at random to each pause, so that callers do not fall into step."""
SETTLE_SECONDS = 2.0
"""The silence after a barge-in or an apology that shows that nothing more is coming."""


class ScenarioPlayer:
    def __init__(self, caller: Caller, scenario: Scenario, sounds: Sounds, seed: int) -> None:
        self.exchanges: list[Exchange] = []
        self.abrupt = False
        self._caller, self._scenario, self._sounds = caller, scenario, sounds
        self._random = random.Random(seed)
        self._spoken = Spoken()

    async def hold(self, turns: Iterable[Turn], on_turn: Callable[[Exchange], None]) -> None:
        """Return when the turns are done, or when either side wants to hang up."""
        if self._scenario.greeting:
            await self._until(lambda: self._caller.played, self._deadline())
            await self._until(self._is_quiet, self._deadline())
        for turn in turns:
            await self._until(lambda: False, time.monotonic() + self._pause(turn))
            if self._caller.ended:
                return
            exchange = await self._take(turn)
            on_turn(exchange)
            if exchange.left:
                return
        await self._until(lambda: False, time.monotonic() + 2 * JITTER_SECONDS)

    async def _take(self, turn: Turn) -> Exchange:
        exchange = Exchange(turn, self._caller.ear, len(self._caller.played))
        self.exchanges.append(exchange)
        exchange.request.append(await self._say(turn))
        if turn.go_on:
            await asyncio.sleep(turn.go_on.after)
            exchange.request.append(await self._say(turn.go_on))
        self._caller.press(turn.keys)
        waiting = self._await_answer(exchange)
        if turn.hang_up and self._random.random() < turn.hang_up.chance:
            exchange.left, self.abrupt = True, turn.hang_up.abruptly
            wait = turn.hang_up.after + self._random.uniform(0, turn.hang_up.within)
            try:
                await asyncio.wait_for(waiting, wait)
            except TimeoutError:
                exchange.cut_short = True
        else:
            await waiting
        exchange.ended = time.monotonic()
        return exchange

    async def _await_answer(self, exchange: Exchange) -> None:
        turn, deadline = exchange.turn, self._deadline()

        def outcome() -> Heard | None:
            heard = self._caller.played[exchange.first_heard :]
            apologised = heard and any(map(is_apology, heard)) and self._is_quiet(SETTLE_SECONDS)
            return exchange.answer(heard) or (heard[-1] if apologised else None)

        if turn.nudge and not await self._until(outcome, exchange.asked + turn.nudge.after):
            exchange.nudge = await self._say(turn.nudge)
        if not await self._until(outcome, deadline):
            return
        answer = exchange.answer(self._caller.played[exchange.first_heard :])
        if answer and turn.barge_in:
            await asyncio.sleep(answer.start + turn.barge_in.after - time.monotonic())
            exchange.barge_in = await self._say(turn.barge_in)
            await self._until(lambda: self._is_quiet(SETTLE_SECONDS), self._deadline())
        await self._until(self._is_quiet, self._deadline())

    async def _say(self, speech: Speech) -> Spoken:
        self._spoken = await self._caller.speak(self._sounds[speech.say, speech.file])
        return self._spoken

    def _is_quiet(self, seconds: float = 0.0) -> bool:
        """Whether the line has been silent for that long, and no sentence is half played."""
        heard = self._caller.played
        whole = not heard or (heard[-1].tone.seconds and heard[-1].complete)
        last = max(self._spoken.end, heard[-1].end if heard else 0)
        return time.monotonic() - last > max(seconds, POLL_SECONDS if whole else BRIDGE_SECONDS)

    def _pause(self, turn: Turn) -> float:
        return turn.pause + self._random.uniform(0, JITTER_SECONDS)

    def _deadline(self) -> float:
        return time.monotonic() + self._scenario.patience

    async def _until(self, condition: Callable[[], object], deadline: float) -> bool:
        while not condition():
            left = deadline - time.monotonic()
            if left <= 0 or self._caller.ended:
                return False
            await asyncio.sleep(min(POLL_SECONDS, left))
        return True
