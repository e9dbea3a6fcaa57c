"""One call, from its script's turns and its simulated caller."""

import asyncio
import time
import uuid
from dataclasses import dataclass
from functools import partial

import numpy as np

from audio.files import read_sound
from audio.sound import Sound
from audio.voice.types import Voice
from gateway.records.cost import cost_of
from gateway.records.digest import Digest
from gateway.runtime import ServiceRuntime
from gateway.scripts.caller import RATE, ScriptedCaller, ScriptedLine
from gateway.scripts.expectations import Miss, forbidden, other_writes, unmet
from gateway.scripts.files import Script
from gateway.scripts.judge import Claim, judge
from gateway.scripts.models import NoReply, ScriptModels
from gateway.scripts.outcome import outcome_verdicts
from gateway.scripts.results import Attempt
from gateway.scripts.schema import Expectations, Simulation, Turn
from gateway.scripts.service_tools import ServiceTools
from gateway.scripts.simulation.fixed import FixedCaller
from gateway.scripts.simulation.moves import Heard, Leave, SimulatedCaller, heard_from, why_refused
from gateway.scripts.simulation.played import PlayedCaller
from gateway.scripts.simulation.topics import Topics
from gateway.scripts.tool_uses import tool_uses
from gateway.service.faults import Fault, quoted
from gateway.service.hooks import CallInfo
from gateway.service.node import Node

_HANG_UP_SECONDS = 10
_PRESENCE_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Stage:
    """What all the calls of a run share."""

    runtime: ServiceRuntime
    tools: ServiceTools
    models: ScriptModels
    voice: Voice | None
    """The caller's, if turns are spoken."""


class Play:
    def __init__(self, stage: Stage, script: Script) -> None:
        file = script.file
        numbers = file.caller, file.dialled
        info = CallInfo(
            uuid.uuid4().hex, file.transport, *numbers, dict(file.parameters), file.outbound
        )
        text_only = stage.voice is None and not script.has_recordings
        self._line = ScriptedLine(info, file.transfer_outcome, text_only=text_only)
        self._call = stage.runtime.call(self._line)
        self._caller = ScriptedCaller(self._call)
        self._stage = stage
        self._script = script
        self._attempt = Attempt(self._caller.events)
        self._claims: list[Claim] = []
        self._refusals: list[Fault] = []
        """The read-backs that the simulated caller said no to, which may explain a failure."""
        self._turn_began = 0

    async def run(self) -> Attempt:
        began, file, attempt = time.monotonic(), self._script.file, self._attempt
        whole = await self._converse()
        attempt.seconds = time.monotonic() - began
        self._miss(self._script.node, *forbidden(file.not_hear, attempt.events))
        node = self._script.node.at("expect")
        if file.expect.no_other_writes:
            expected, writing = self._script.expected_calls(), self._stage.tools.writing()
            self._miss(node, *other_writes(expected, attempt.events, writing))
        if whole:
            self._expect(file.expect, node, None)
        if attempt.faults:
            attempt.faults += self._refusals
        # After the call, so that the caller is not idle while the judge thinks.
        for claim in self._claims:
            assert file.judge_model
            verdict = await judge(claim, self._stage.models, file.judge_model, file.timeout)
            attempt.verdicts.append(verdict)
        service, models = self._stage.runtime.service, self._stage.models
        if whole and (fields := file.expect.outcome):
            attempt.verdicts += await outcome_verdicts(
                fields, node.at("outcome"), attempt.events, service, models, file.timeout
            )
        if prices := service.settings.prices:
            cost = cost_of(prices, Digest(event.as_json() for event in attempt.events).usage)
            attempt.cost = cost["total"] if cost["items"] else None
            attempt.has_unpriced_tokens = any(
                each["unit"].endswith("_tokens") for each in cost["unpriced"]
            )
        return attempt

    async def _converse(self) -> bool:
        """Whether the caller got to the end of its part."""
        file = self._script.file
        sounds = [await self._sound(turn) for turn in file.turns]
        tasks = [asyncio.create_task(self._hold_call())]
        if not self._line.text_only:
            tasks.append(asyncio.create_task(self._caller.microphone()))
        try:
            await self._turns(sounds)
            if self._attempt.faults:
                return False
            if file.simulate:
                await self._simulate(file.simulate)
            return not self._attempt.errors
        finally:
            self._caller.hang_up()
            # A job that outlives the call must not meet the next script's stand-ins, or none.
            await asyncio.wait(tasks[:1], timeout=max(file.timeout, _HANG_UP_SECONDS))
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_HANG_UP_SECONDS)

    async def _hold_call(self) -> None:
        await self._call.run()
        await self._call.settled()

    async def _turns(self, sounds: list[Sound | None]) -> None:
        turns, node = self._script.file.turns, self._script.node
        if not turns or turns[0].acts:
            await self._turn(Turn(), None, node.at("turns"))
        for index, (turn, sound) in enumerate(zip(turns, sounds, strict=True)):
            # Later turns would only answer a conversation that has already gone another way.
            if self._attempt.faults:
                return
            until = turns[index + 1].during if index + 1 < len(turns) else None
            if not await self._turn(turn, sound, node.at("turns", index), until):
                return
            self._expect(turn, node.at("turns", index), self._turn_began)
            if until and not any(use.tool == until for use in tool_uses(self._caller.events)):
                self._fail(node.at("turns", index + 1, "during"), f"{until} was never at work.")

    async def _turn(
        self, turn: Turn, sound: Sound | None, node: Node, until: str | None = None
    ) -> bool:
        """Whether the turn could be taken."""
        caller, patience = self._caller, self._script.file.timeout
        self._turn_began = len(caller.events) if turn.acts else 0
        if turn.acts and caller.ended:
            reason = next(each.reason for each in caller.events if each.type == "call_ended")
            self._fail(node, f"The call ended before this turn: {reason}.")
            return False
        try:
            async with asyncio.timeout(patience + (sound.seconds if sound else 0)):
                if sound:
                    await caller.speak(sound)
                elif turn.say:
                    caller.type(turn.say)
                elif turn.press:
                    caller.press(turn.press)
                elif turn.hang_up:
                    caller.hang_up()
                    await self._call.settled()
                await caller.answered(or_at_work=until)
        except TimeoutError:
            self._fail(node, f"The turn was not answered within {patience:g} s.")
        return True

    async def _simulate(self, plan: Simulation) -> None:
        node, caller = self._script.node.at("simulate"), self._simulated_caller(plan)
        for taken in range(plan.max_turns + 1):
            if self._caller.ended or self._attempt.faults:
                return
            heard = heard_from(self._caller.events[self._turn_began :])
            try:
                move = await self._next_move(caller, heard)
            except NoReply as error:
                message = f"The model {quoted(plan.model)} could not play the caller. {error}"
                self._attempt.errors.append(Fault(node.file, node.at("model").line, message))
                return
            if isinstance(move, Leave):
                if move.unanswered:
                    self._fail(node.at("facts"), f'The caller has no answer to "{move.unanswered}"')
                return
            if heard.read_back and move.say == plan.refusal and (why := why_refused(heard, plan)):
                self._refusals.append(Fault(node.file, node.at("agrees_to").line, why))
            if taken < plan.max_turns:
                await self._turn(move, await self._sound(move), node)
        self._fail(node.at("max_turns"), f"The caller was not done after {plan.max_turns} turns.")

    def _simulated_caller(self, plan: Simulation) -> SimulatedCaller:
        service, tools, file = self._stage.runtime.service, self._stage.tools, self._script.file
        speaker = service.speakers[service.root]
        if plan.model is None:
            has_spoken = any(turn.acts for turn in file.turns)
            return FixedCaller(plan, Topics(plan.facts, tools, speaker), has_spoken=has_spoken)
        reply = partial(self._stage.models.reply, plan.model, seconds=file.timeout)
        earlier = self._caller.events[: self._turn_began]
        earlier += [e for e in self._caller.events[len(earlier) :] if e.type in ("caller", "keys")]
        return PlayedCaller(plan, reply, tools.secrets(), speaker.language, earlier)

    async def _next_move(self, caller: SimulatedCaller, heard: Heard) -> Turn | Leave:
        """A slow model is not a silent caller."""
        thinking = asyncio.ensure_future(caller.next_move(heard))
        try:
            while not (await asyncio.wait([thinking], timeout=_PRESENCE_SECONDS))[0]:
                self._call.typing()
            return thinking.result()
        finally:
            thinking.cancel()

    async def _sound(self, turn: Turn) -> Sound | None:
        if turn.audio and (file := self._script.recording(turn.audio)):
            return await asyncio.to_thread(read_sound, file, RATE)
        if turn.say and (voice := self._stage.voice):
            pieces = [piece.samples async for piece in voice.speak(turn.say, RATE)]
            return Sound(np.concatenate(pieces), RATE)
        return None

    def _expect(self, expected: Expectations, node: Node, first: int | None) -> None:
        """Of the events from `first` on, or of the whole call."""
        events = self._caller.events[first:]
        earlier = None if first is None else self._caller.events[:first]
        self._miss(node, *unmet(expected, events))
        for index, statement in enumerate(expected.judge):
            self._claims.append(Claim(statement, node.at("judge", index), events, earlier))

    def _miss(self, node: Node, *misses: Miss) -> None:
        for miss in misses:
            self._fail(node.at(*miss.keys), miss.message)

    def _fail(self, where: Node, message: str) -> None:
        self._attempt.faults.append(Fault(where.file, where.line, message))
