"""Runs the state machine's requests to the front, one at a time."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import aclosing

from audio.sound import Sound
from gateway.call.events import CallEvent
from gateway.call.resources import Kit
from gateway.call.tasks import Tasks
from gateway.delegation.actions import AskFront
from gateway.delegation.events import Event, FromFront, FrontEnded
from gateway.front.types import CallLink, Front
from subagents.errors import SubagentError

logger = logging.getLogger(__name__)


class Fronts:
    def __init__(
        self, kits: Mapping[str, Kit], tasks: Tasks, feed: Callable[[Event], None], link: CallLink
    ) -> None:
        self._kits = kits
        self._tasks = tasks
        self._feed = feed
        self._link = link
        self._fronts: dict[str, Front] = {}
        self._task: asyncio.Task[None] | None = None
        self.any_listens = False

    def front(self, speaker: str) -> Front:
        if speaker not in self._fronts:
            self._fronts[speaker] = self._kits[speaker].new_front()
            self._fronts[speaker].join(self._link)
            self.any_listens |= self._fronts[speaker].listens
        return self._fronts[speaker]

    def follow(self, event: CallEvent) -> None:
        for front in self._fronts.values():
            front.follow(event)

    def ask(self, ask: AskFront, turn_audio: Sound | None) -> None:
        self.drop()
        self._task = self._tasks.start(self._relay(ask, turn_audio), "front")

    def drop(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._task = None

    async def aclose(self) -> None:
        for front in self._fronts.values():
            await front.aclose()

    async def _relay(self, ask: AskFront, turn_audio: Sound | None) -> None:
        failure = None
        try:
            reply = self.front(ask.speaker).reply(ask, turn_audio)
            async with aclosing(reply):
                async for output in reply:
                    self._feed(FromFront(ask.reply, output))
        except SubagentError as error:
            failure = str(error)
        except Exception as error:
            logger.exception("The front failed")
            failure = f"the front raised {type(error).__name__}"
        self._feed(FromFront(ask.reply, FrontEnded(failure)))
