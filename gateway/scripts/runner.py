"""Plays scripts against a service, one call each."""

import asyncio
import copy
import time
import uuid
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from audio.files import read_sound
from audio.sound import Sound
from audio.voice.service import create_voice
from audio.voice.types import Voice
from gateway.runtime import ServiceRuntime
from gateway.scripts.caller import RATE, ScriptedCaller, ScriptedLine
from gateway.scripts.files import Script
from gateway.scripts.judge import forbidden, judge
from gateway.scripts.report import ScriptOutcome
from gateway.scripts.schema import StandIn, Turn
from gateway.service.faults import Fault
from gateway.service.hooks import CallInfo
from gateway.service.node import Node
from gateway.service.types import Service
from subagents import ToolContext, ToolError
from subagents.runs.settings import RunSettings

_HANG_UP_SECONDS = 10


async def run_scripts(
    service: Service, scripts: Sequence[Script], *, audio: bool
) -> AsyncIterator[ScriptOutcome]:
    """Runs are made in this process, and no record or webhook comes of them."""
    stand_ins: dict[str, Callable[[dict[str, Any], ToolContext], Any]] = {}
    service = replace(
        service,
        settings=service.settings.model_copy(update={"runs": RunSettings()}),
        catalog=replace(service.catalog, stand_ins=stand_ins),
    )
    text_only = not audio and not any(script.has_recordings for script in scripts)
    async with AsyncExitStack() as stack:
        runtime = await stack.enter_async_context(
            aclosing(ServiceRuntime(service, text_only=text_only))
        )
        await runtime.start()
        voice = await stack.enter_async_context(_callers_voice(service)) if audio else None
        for script in scripts:
            stand_ins.clear()
            stand_ins |= {name: partial(_act, each) for name, each in script.file.stand_ins.items()}
            yield await _Play(runtime, script, voice).run()


@asynccontextmanager
async def _callers_voice(service: Service) -> AsyncIterator[Voice]:
    language = service.speakers[service.root].language
    async with aclosing(create_voice(service.settings.speech.tts, language=language)) as voice:
        await voice.start(())
        yield voice


async def _act(stand_in: StandIn, arguments: dict[str, Any], context: ToolContext) -> Any:
    await asyncio.sleep(stand_in.delay or 0)
    context.variables.update(copy.deepcopy(stand_in.variables))
    if stand_in.error is not None:
        raise ToolError(stand_in.error)
    return copy.deepcopy(stand_in.result)


class _Play:
    def __init__(self, runtime: ServiceRuntime, script: Script, voice: Voice | None) -> None:
        file = script.file
        info = CallInfo(uuid.uuid4().hex, "test", file.caller, file.dialled, dict(file.parameters))
        self._line = ScriptedLine(info, text_only=voice is None and not script.has_recordings)
        self._call = runtime.call(self._line)
        self._caller = ScriptedCaller(self._call)
        self._script = script
        self._voice = voice
        self._faults: list[Fault] = []

    async def run(self) -> ScriptOutcome:
        began = time.monotonic()
        sounds = [await self._sound(turn) for turn in self._script.file.turns]
        call = asyncio.create_task(self._call.run())
        microphone = (
            None if self._line.text_only else asyncio.create_task(self._caller.microphone())
        )
        try:
            await self._turns(sounds)
        finally:
            self._call.hang_up()
            if microphone:
                microphone.cancel()
            await asyncio.wait(filter(None, (call, microphone)), timeout=_HANG_UP_SECONDS)
            call.cancel()
        for miss in forbidden(self._script.file.not_hear, self._caller.events):
            self._fail(self._script.node.at(*miss.keys), miss.message)
        return ScriptOutcome(
            self._script, self._faults, self._caller.events, time.monotonic() - began
        )

    async def _turns(self, sounds: list[Sound | None]) -> None:
        turns, node = self._script.file.turns, self._script.node
        if turns[0].acts:
            await self._turn(Turn(), None, node.at("turns"))
        for index, (turn, sound) in enumerate(zip(turns, sounds, strict=True)):
            # Later turns would only answer a conversation that has already gone another way.
            if not self._faults:
                await self._turn(turn, sound, node.at("turns", index))

    async def _turn(self, turn: Turn, sound: Sound | None, node: Node) -> None:
        caller, patience = self._caller, self._script.file.timeout
        first = len(caller.events) if turn.acts else 0
        if turn.acts and caller.ended:
            self._fail(node, f"The call ended before this turn: {caller.events[-1].reason}.")
            return
        try:
            async with asyncio.timeout(patience + (sound.seconds if sound else 0)):
                if sound:
                    await caller.speak(sound)
                elif turn.say:
                    caller.type(turn.say)
                elif turn.press:
                    caller.press(turn.press)
                await caller.answered()
        except TimeoutError:
            self._fail(node, f"The turn was not answered within {patience:g} s.")
        for miss in judge(turn, caller.events[first:]):
            self._fail(node.at(*miss.keys), miss.message)

    async def _sound(self, turn: Turn) -> Sound | None:
        if turn.audio and (file := self._script.recording(turn.audio)):
            return await asyncio.to_thread(read_sound, file, RATE)
        if turn.say and self._voice:
            pieces = [piece.samples async for piece in self._voice.speak(turn.say, RATE)]
            return Sound(np.concatenate(pieces), RATE)
        return None

    def _fail(self, where: Node, message: str) -> None:
        self._faults.append(Fault(where.file, where.line, message))
