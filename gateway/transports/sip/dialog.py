"""One SIP call, whichever side placed it, from its answer until BYE."""

import asyncio
import socket
from contextlib import suppress

from aiosipua import SdpNegotiationError, SipMessage, SipRequest, SipResponse

from audio.metronome import Metronome
from gateway.admission.seat import Seat
from gateway.call.line import TransferOutcome
from gateway.service.hooks import CallInfo
from gateway.transports.sip import refer, timers, uris
from gateway.transports.sip.endpoint import Incoming
from gateway.transports.sip.keypad import key_in_info
from gateway.transports.sip.line import SipLine
from gateway.transports.sip.requester import ALLOW, SUPPORTED, Requester
from gateway.transports.sip.sdp import LocalDescription, description_in
from gateway.transports.sip.transaction import Transaction, retransmission_waits, sequence_of
from holdless.tasks import TaskSet

DialogId = tuple[str, str, str]


class SipDialog:
    def __init__(
        self, requester: Requester, description: LocalDescription, seat: Seat, info: CallInfo
    ) -> None:
        self.id: DialogId = requester.dialog.id
        self.line = SipLine(seat, info, requester.peer.address[0], self._refer)
        self._requester, self._dialog, self._description = requester, requester.dialog, description
        self._settings = seat.service.settings.transports.sip
        self._tasks = TaskSet()
        self._timer = timers.SessionTimer(
            self._refresh, lambda: self.line.leave("session expired"), self._tasks
        )
        self._unacknowledged: dict[int, asyncio.Event] = {}
        self._awaits_answer = self._offering = self._takes_update = False
        self._ended_by_peer = self._over = False
        self._settled = asyncio.Event()
        self._referral: refer.Referral | None = None

    def accept(self, incoming: Incoming) -> None:
        """Answer an INVITE or UPDATE. Raises `SdpNegotiationError`, having changed nothing."""
        request, requester, sdp = incoming.request, self._requester, ""
        if offer := description_in(request):
            stream, sdp = self._description.answer(offer, incoming.source[0])
            self.line.follow(stream)
        elif request.method == "INVITE":
            sdp, self._awaits_answer = self._description.offer(), True
        self._learn_from(request)
        requester.peer = incoming.reply_to
        headers = {"Contact": requester.contact, "Allow": ALLOW, "Supported": ", ".join(SUPPORTED)}
        headers |= self._timer.asked(request)
        response = incoming.respond(200, headers, tag=self._dialog.local_tag, sdp=sdp)
        if request.method == "INVITE":
            # A newer INVITE shows that the last response arrived.
            for earlier in self._unacknowledged.values():
                earlier.set()
            self._unacknowledged = {sequence_of(request): (acknowledged := asyncio.Event())}
            self._tasks.start(self._repeat(response, acknowledged))

    def answered(self, response: SipResponse, with_answer: SipResponse) -> None:
        """Take up the 200 to our INVITE. Raises `SdpNegotiationError` or `ValueError`."""
        self._take_answer(with_answer)
        self._learn_from(response)
        self._timer.answered(response)

    async def run(self, rtp: socket.socket, metronome: Metronome) -> None:
        """Hold the conversation of a call that came in."""
        self.line.seat.on_hang_up = self._settled.set
        try:
            self.line.open(rtp)
            await self._settled.wait()
            await self.line.converse(metronome)
        finally:
            self.line.close()
            self.line.seat.release()
            await self.end()

    async def end(self) -> None:
        self._over = True
        await self._tasks.aclose(grace=0)
        if not self._ended_by_peer:
            await self._requester.ask("BYE")

    def handle(self, incoming: Incoming) -> None:
        request = incoming.request
        sequence = sequence_of(request)
        if request.method == "ACK":
            self._acknowledge(request, sequence)
            return
        if self._over and request.method not in ("BYE", "NOTIFY"):
            incoming.respond(481)
            return
        if sequence <= self._dialog.remote_cseq:
            incoming.respond(500)
            return
        self._dialog.remote_cseq, incoming.trusted = sequence, True
        if not self._requester.endpoint.is_connected(self._requester.peer):
            self._requester.peer = incoming.reply_to
        match request.method:
            case "INVITE" | "UPDATE":
                self._renegotiate(incoming)
            case "BYE":
                incoming.respond(200)
                self._peer_left()
            case "INFO":
                incoming.respond(200)
                if key := key_in_info(request.content_type or "", request.text):
                    self.line.catch_up()
                    self.line.press(key, "info")
            case "NOTIFY":
                incoming.respond(200)
                if self._referral and (request.get_header("Event") or "").startswith("refer"):
                    self._referral.notified(request)
            case method:
                incoming.respond(200 if method == "OPTIONS" else 405, {"Allow": ALLOW})

    def _renegotiate(self, incoming: Incoming) -> None:
        """An offer that cannot be used leaves the call as it was."""
        request = incoming.request
        if self._offering and (request.method == "INVITE" or request.body):
            incoming.respond(491)
        elif timers.is_too_brief(request):
            incoming.respond(422, {"Min-SE": str(timers.LEAST_SECONDS)})
        else:
            try:
                self.accept(incoming)
            except SdpNegotiationError as error:
                incoming.refuse_offer(error)

    def _learn_from(self, message: SipMessage) -> None:
        self._dialog.remote_target = uris.uri_in(message, "Contact") or self._dialog.remote_target
        self._takes_update |= uris.lists(message, "Allow", "UPDATE")

    def _take_answer(self, message: SipMessage) -> None:
        if not (answer := description_in(message)):
            raise SdpNegotiationError("The answer has no SDP.")
        self.line.follow(self._description.answered(answer, self._requester.peer.address[0]))

    async def _repeat(self, response: bytes, acknowledged: asyncio.Event) -> None:
        for wait in retransmission_waits():
            try:
                await asyncio.wait_for(acknowledged.wait(), wait)
            except TimeoutError:
                self._requester.endpoint.send(response, self._requester.peer)
            else:
                return
        self.line.leave("the answer was never acknowledged")

    def _acknowledge(self, ack: SipRequest, sequence: int) -> None:
        if not (acknowledged := self._unacknowledged.pop(sequence, None)):
            return
        acknowledged.set()
        self._settled.set()
        if self._awaits_answer:
            self._awaits_answer = False
            try:
                self._take_answer(ack)
            except (SdpNegotiationError, ValueError):
                self.line.leave("no usable audio")

    async def _refresh(self, headers: dict[str, str]) -> SipResponse:
        if self._takes_update:
            return await self._requester.ask("UPDATE", headers)

        def acknowledge(transaction: Transaction, response: SipResponse) -> None:
            if response.status_code >= 200:
                self._requester.acknowledge(transaction.request)

        def follow(transaction: Transaction) -> None:
            transaction.on_response = acknowledge

        self._offering = True
        try:
            sdp = self._description.unchanged()
            response = await self._requester.ask("INVITE", headers, sdp, before_sending=follow)
        finally:
            self._offering = False
        if response.status_code < 300:
            with suppress(SdpNegotiationError, ValueError):
                self._take_answer(response)
        return response

    def _peer_left(self) -> None:
        self._ended_by_peer = True
        if self._referral and self._referral.caller_left():
            # The call learns the outcome first, and then ends by itself.
            asyncio.get_running_loop().call_later(
                refer.ACCEPT_SECONDS, self.line.leave, "transferred"
            )
        else:
            self.line.leave()

    async def _refer(self, destination: str) -> TransferOutcome:
        target = refer.address_of(destination, self._dialog.remote_uri, self._settings)
        headers = {"Refer-To": f"<{target}>", "Referred-By": f"<{self._dialog.local_uri}>"}
        self._referral = referral = refer.Referral()
        response = self._requester.ask(
            "REFER", headers, seconds=refer.ACCEPT_SECONDS, before_sending=referral.sending
        )
        try:
            return await referral.outcome(response, self._settings.transfer_timeout)
        finally:
            self._referral = None
