"""A warm transfer over SIP: a second call, whose audio the gateway then relays.

REFER with Replaces would free the gateway, but a trunk need not take it. Two calls work on any.
"""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

import numpy as np

from audio.resample import StreamResampler
from audio.sound import Samples, Sound
from gateway.call.line import TransferOutcome
from gateway.call.transfers.consultation import Consultation
from gateway.call.transfers.types import Ending, WarmTransfer
from gateway.transports.sip.failures import DECLINED, CallFailed

if TYPE_CHECKING:
    from gateway.transports.sip.line import SipLine

CUSHION_SECONDS = 0.04
"""Held back when a relay has run dry, so that the next late packet leaves no gap."""
MOST_DELAY_SECONDS = 0.24
_OUTCOMES: dict[str, TransferOutcome] = {"busy": "busy", "no_answer": "unanswered"}


class SecondLeg:
    """The call to the person. Await `aclose` whatever came of it."""

    def __init__(self, caller: "SipLine") -> None:
        self._caller = caller
        self._stack = AsyncExitStack()
        self.aclose = self._stack.aclose

    async def consult(self, transfer: WarmTransfer) -> Ending:
        dialler = self._caller.dialler
        placing = dialler.place(
            self._caller.seat, transfer.destination, ring_seconds=transfer.ring_seconds, beside=True
        )
        try:
            self._person = person = await self._stack.enter_async_context(placing)
        except CallFailed as failure:
            outcome = _OUTCOMES.get(failure.outcome, "refused")
            return Ending("declined" if failure.status == DECLINED else outcome, failure.brief)
        consultation = Consultation(person, transfer.kit, transfer.briefing)
        self._stack.enter_context(person.carrying(consultation, dialler.metronome))
        return await consultation.run(person.gone)

    async def relay(self) -> None:
        """Until either hangs up, the gateway ends the call, or it has lasted as long as one may."""
        caller, person, seat = self._caller, self._person, self._caller.seat
        self._stack.enter_context(caller.carrying(Relay(caller, person), caller.dialler.metronome))
        person.report_to(Relay(person, caller))
        ends = [asyncio.create_task(each.wait()) for each in (person.gone, seat.hung_up)]
        try:
            longest = seat.service.settings.limits.max_call_seconds
            await asyncio.wait(ends, timeout=longest, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for each in ends:
                each.cancel()


class Relay:
    """Plays on one line what it hears on another."""

    def __init__(self, source: "SipLine", sink: "SipLine") -> None:
        self._sink = sink
        self._convert: Callable[[Samples], Samples] = lambda samples: samples
        if source.input_rate != sink.output_rate:
            self._convert = StreamResampler(source.input_rate, sink.output_rate).push

    def hear(self, samples: Samples) -> None:
        rate, waiting = self._sink.output_rate, self._sink.queued_seconds
        samples = self._convert(samples)
        if not waiting:
            samples = np.pad(samples, (round(CUSHION_SECONDS * rate), 0))
        if waiting < MOST_DELAY_SECONDS:
            self._sink.send(Sound(samples, rate))

    def press(self, key: str) -> None:
        """Keys are not passed on."""

    def played(self, mark: str) -> None: ...

    def hold(self, held: bool) -> None: ...
