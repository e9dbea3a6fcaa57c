"""Carries out the state machine's transfers on the call's line."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from gateway.call.line import Line
from gateway.call.resources import Kit
from gateway.call.tasks import Tasks
from gateway.call.transfers.briefing import write_briefing
from gateway.call.transfers.ringback import Ringback
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.delegation.actions import Transfer, Warm
from gateway.delegation.events import Consulting, Event, ModelUsed, TransferEnded
from subagents.vault import Vault

logger = logging.getLogger(__name__)

TRANSFER_SECONDS = 660.0
"""A backstop: each line has a shorter deadline of its own."""


class Transfers:
    def __init__(
        self, line: Line, tasks: Tasks, vault: Vault, feed: Callable[[Event], None]
    ) -> None:
        self._line, self._tasks, self._vault, self._feed = line, tasks, vault, feed
        self._task: asyncio.Task[None] | None = None
        self._ringback: Ringback | None = None

    def start(self, transfer: Transfer, kit: Kit) -> None:
        self._task = self._tasks.start(self._transfer(transfer, kit), "transfer")

    def drop(self) -> None:
        if self._ringback:
            self._ringback.stop()
        if self._task:
            self._task.cancel()

    async def _transfer(self, transfer: Transfer, kit: Kit) -> None:
        try:
            async with asyncio.timeout(TRANSFER_SECONDS):
                if transfer.warm and self._line.consults and kit.voice and kit.hearing:
                    ending = await self._consult(transfer.destination, transfer.warm, kit)
                else:
                    ending = Ending(await self._line.transfer(transfer.destination))
        except TimeoutError:
            ending = Ending("unanswered")
        except Exception:
            logger.exception("A transfer failed")
            ending = Ending("refused")
        self._feed(TransferEnded(ending.outcome, ending.reason))

    async def _consult(self, destination: str, warm: Warm, kit: Kit) -> Ending:
        # A dropped transfer may still be hanging up when the next begins, so each stops its own.
        self._ringback = ringback = Ringback(self._line)
        try:
            return await self._line.transfer_warmly(await self._prepare(destination, warm, kit))
        finally:
            ringback.stop()

    async def _prepare(self, destination: str, warm: Warm, kit: Kit) -> WarmTransfer:
        self._feed(Consulting())
        conceal = partial(self._vault.conceal, language=kit.role.language)
        briefing = await write_briefing(
            warm.recap, kit, conceal, lambda usage: self._feed(ModelUsed(usage))
        )
        self._feed(Consulting(" ".join(briefing.sentences), briefing.source))
        return WarmTransfer(destination, warm.ring_seconds, briefing.sentences, kit)
