"""One SIP dialog, from the INVITE that was let in until BYE."""

import asyncio
import socket
from urllib.parse import unquote

from aiosipua import SdpNegotiationError, SipRequest, create_dialog_from_request, parse_uri

from audio.metronome import Metronome
from gateway.admission.seat import Seat
from gateway.call.line import TransferOutcome
from gateway.service.hooks import CallInfo
from gateway.transports.sip import refer
from gateway.transports.sip.endpoint import Incoming, SipEndpoint, retransmission_waits
from gateway.transports.sip.keypad import key_in_info
from gateway.transports.sip.line import SipLine
from gateway.transports.sip.sdp import LocalDescription, description_in, stream_of
from holdless.tasks import TaskSet

ALLOW = "INVITE, ACK, BYE, CANCEL, OPTIONS, INFO, UPDATE, NOTIFY, REGISTER"
MOST_PARAMETERS = 32
MOST_TEXT = 256


def user_of(uri: str) -> str:
    user = uri[4:] if uri.startswith("tel:") else parse_uri(uri).user or ""
    return unquote(user.partition(";")[0])[:MOST_TEXT]


class SipDialog:
    def __init__(
        self, invite: Incoming, endpoint: SipEndpoint, seat: Seat, rtp: socket.socket, dialled: str
    ) -> None:
        self._endpoint, self._seat, self._rtp = endpoint, seat, rtp
        self._settings = settings = seat.service.settings.transports.sip
        self._peer = invite.reply_to
        self._dialog = create_dialog_from_request(invite.request)
        # aiosipua reverses these, which RFC 3261 §12.1.1 asks only of the calling side.
        self._dialog.route_set = invite.request.get_header_values("Record-Route")
        self.id = self._dialog.id
        self._host = str(settings.public_address or endpoint.host_facing(invite.source))
        bracketed = f"[{self._host}]" if ":" in self._host else self._host
        self._contact = f"<sip:{bracketed}:{endpoint.port}>"
        self._description = LocalDescription(self._host, rtp.getsockname()[1])
        caller = user_of(self._dialog.remote_uri)
        info = CallInfo(seat.id, "sip", caller, dialled, _parameters(invite.request))
        self._line = SipLine(seat, info, invite.source[0], self._refer)
        self._tasks = TaskSet()
        self._unacknowledged: dict[int, asyncio.Event] = {}
        self._awaits_answer = self._ended_by_caller = self._over = False
        self._settled = asyncio.Event()
        self._referral: refer.Referral | None = None
        seat.on_hang_up = self._settled.set
        self._negotiate(invite)

    async def run(self, metronome: Metronome) -> None:
        try:
            self._line.open(self._rtp)
            await self._settled.wait()
            await self._line.converse(metronome)
        finally:
            self._over = True
            self._line.close()
            self._seat.release()
            await self._tasks.aclose(grace=0)
            if not self._ended_by_caller:
                await self._endpoint.request(self._request("BYE"), self._peer)

    def handle(self, incoming: Incoming) -> None:
        request = incoming.request
        sequence = request.cseq.seq if request.cseq else 0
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
        match request.method:
            case "INVITE" | "UPDATE":
                self._renegotiate(incoming)
            case "BYE":
                incoming.respond(200)
                self._caller_left()
            case "INFO":
                incoming.respond(200)
                key = key_in_info(request.content_type or "", request.text)
                if key and self._line.call:
                    self._line.call.press(key)
            case "NOTIFY":
                incoming.respond(200)
                if self._referral and (request.get_header("Event") or "").startswith("refer"):
                    self._referral.notified(request)
            case method:
                incoming.respond(200 if method == "OPTIONS" else 405, {"Allow": ALLOW})

    def _renegotiate(self, incoming: Incoming) -> None:
        """An offer that cannot be used leaves the call as it was."""
        try:
            self._negotiate(incoming)
        except SdpNegotiationError:
            incoming.respond(488)

    def _negotiate(self, incoming: Incoming) -> None:
        request, sdp = incoming.request, ""
        contacts = request.contact
        if offer := description_in(request):
            stream = stream_of(offer, incoming.source[0])
            sdp = self._description.answer(offer, stream)
            self._line.follow(stream)
        elif request.method == "INVITE":
            sdp, self._awaits_answer = self._description.offer(), True
        if contacts:
            self._dialog.remote_target = create_dialog_from_request(request).remote_target
        self._peer = incoming.reply_to
        headers = {"Contact": self._contact, "Allow": ALLOW}
        response = incoming.respond(200, headers, tag=self._dialog.local_tag, sdp=sdp)
        if request.method == "INVITE":
            # A newer INVITE shows that the last response arrived.
            for earlier in self._unacknowledged.values():
                earlier.set()
            self._unacknowledged = {self._dialog.remote_cseq: (acknowledged := asyncio.Event())}
            self._tasks.start(self._repeat(response, acknowledged))

    async def _repeat(self, response: bytes, acknowledged: asyncio.Event) -> None:
        for wait in retransmission_waits():
            try:
                await asyncio.wait_for(acknowledged.wait(), wait)
            except TimeoutError:
                self._endpoint.send(response, self._peer)
            else:
                return
        self._line.leave("the answer was never acknowledged")

    def _acknowledge(self, ack: SipRequest, sequence: int) -> None:
        if not (acknowledged := self._unacknowledged.pop(sequence, None)):
            return
        acknowledged.set()
        self._settled.set()
        if self._awaits_answer:
            self._awaits_answer = False
            try:
                if not (answer := description_in(ack)):
                    raise SdpNegotiationError("The ACK has no answer.")
                self._line.follow(stream_of(answer, self._peer[0]))
            except (SdpNegotiationError, ValueError):
                self._line.leave("no usable audio")

    def _caller_left(self) -> None:
        self._ended_by_caller = True
        if self._referral and self._referral.caller_left():
            # The call learns the outcome first, and then ends by itself.
            asyncio.get_running_loop().call_later(
                refer.ACCEPT_SECONDS, self._line.leave, "transferred"
            )
        else:
            self._line.leave("caller hung up")

    async def _refer(self, destination: str) -> TransferOutcome:
        request = self._request("REFER")
        target = refer.address_of(destination, self._dialog.remote_uri)
        request.set_header("Refer-To", f"<{target}>")
        request.set_header("Referred-By", f"<{self._dialog.local_uri}>")
        request.set_header("Contact", self._contact)
        self._referral = referral = refer.Referral(self._dialog.local_cseq)
        response = self._endpoint.request(request, self._peer, refer.ACCEPT_SECONDS)
        try:
            return await referral.outcome(response, self._settings.transfer_timeout)
        finally:
            self._referral = None

    def _request(self, method: str) -> SipRequest:
        return self._dialog.create_request(
            method, via_host=self._host, via_port=self._endpoint.port
        )


def _parameters(invite: SipRequest) -> dict[str, str]:
    """`X-Customer-Id: 7` becomes the parameter `customer_id`."""
    found = [
        (name[2:MOST_TEXT].lower().replace("-", "_"), values[0][:MOST_TEXT])
        for name, values in invite.headers.items()
        if name.lower().startswith("x-") and values
    ]
    return dict(found[:MOST_PARAMETERS])
