"""A SIP phone whose every message a test can write, lose or repeat."""

import asyncio
import contextlib
import itertools
import secrets
import socket
import time

from aiortp import RtpPacket
from aiosipua import Dialog, SipMessage, SipRequest, SipResponse, parse_sdp

from audio import codecs
from gateway.client.wires.base import Wire
from tests.support.callers import until
from tests.support.line import desk

CODECS = {
    0: (codecs.encode_mulaw, codecs.decode_mulaw),
    8: (codecs.encode_alaw, codecs.decode_alaw),
}
KEYPAD = 96


@contextlib.asynccontextmanager
async def sip_desk(*scripts, sip=None, service=None, files=None, **options):
    settings = {"transports": {"sip": sip or {}}, **(service or {})}
    files = {"service.yaml": settings, **(files or {})}
    async with desk(*scripts, files=files, sip_port=0, **options) as line:
        line.sip = ("127.0.0.1", line.gateway.switchboard.site.sip_port)
        yield line


class Port:
    """A UDP socket on loopback that keeps what it receives."""

    def __init__(self, on_data=None, host="127.0.0.1"):
        self.received = []
        self._on_data = on_data
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind((host, 0))
        self._socket.setblocking(False)
        self.address = self._socket.getsockname()
        asyncio.get_running_loop().add_reader(self._socket, self._read)

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.close()

    def send(self, data, address):
        self._socket.sendto(data, address)

    def close(self):
        if self._socket.fileno() >= 0:
            asyncio.get_running_loop().remove_reader(self._socket)
            self._socket.close()

    def _read(self):
        with contextlib.suppress(BlockingIOError):
            while True:
                data, self.sender = self._socket.recvfrom(65536)
                self.received.append(data)
                if self._on_data:
                    self._on_data(data)


class Phone(Wire):
    def __init__(self, gateway, user="desk", *, codec=0, headers=None, announces=None):
        super().__init__()
        self.gateway, self.user, self.codec, self.headers = gateway, user, codec, headers or {}
        self.signalling, self.media = Port(self._on_sip), Port(self._on_rtp)
        self.announced = announces or self.media.address
        self.messages, self.answers_bye, self.talking = [], True, True
        self.call_id, self.to_tag, self.far_media = secrets.token_hex(8), "", None
        self.ssrc, self.timestamp = secrets.randbits(32), 0
        self._cseq, self._sequence = itertools.count(1), itertools.count(65500)

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.signalling.close()
        self.media.close()

    def sdp(self, direction="sendrecv"):
        host, port = self.announced
        return (
            f"v=0\r\no=- 1 1 IN IP4 {host}\r\ns=-\r\nc=IN IP4 {host}\r\nt=0 0\r\n"
            f"m=audio {port} RTP/AVP 9 {self.codec} {KEYPAD}\r\n"
            f"a=rtpmap:{KEYPAD} telephone-event/8000\r\na={direction}\r\n"
        )

    def write(self, method, body="", headers=None, *, cseq=None):
        here = "{}:{}".format(*self.signalling.address)
        request = SipRequest(method=method, uri=f"sip:{self.user}@127.0.0.1", body=body.encode())
        usual = {
            "Via": f"SIP/2.0/UDP {here};branch=z9hG4bK{secrets.token_hex(6)};rport",
            "From": "<sip:+15550123@carrier.example>;tag=phone",
            "To": f"<{request.uri}>" + (self.to_tag and f";tag={self.to_tag}"),
            "Call-ID": self.call_id,
            "CSeq": f"{cseq or next(self._cseq)} {method}",
            "Contact": f"<sip:phone@{here}>",
            "Content-Type": "application/sdp" if body else None,
        }
        for name, value in (usual | self.headers | (headers or {})).items():
            if value:
                request.set_header(name, value)
        return request

    def post(self, message):
        self.signalling.send(bytes(message), self.gateway)

    async def exchange(self, request):
        self.post(request)
        return (await until(lambda: self.responses_to(request)))[0]

    async def ask(self, method, body="", headers=None):
        return await self.exchange(self.write(method, body, headers))

    async def invite(self, sdp=None, headers=None, *, answer=""):
        response = await self.ask("INVITE", self.sdp() if sdp is None else sdp, headers)
        if response.status_code == 200:
            self.acknowledge(response, answer)
        return response

    def acknowledge(self, response, answer=""):
        self.to_tag, self.far_media = response.to_addr.tag, parse_sdp(response.text).rtp_address
        self.post(self.write("ACK", answer, cseq=response.cseq.seq))

    def responses_to(self, request):
        responses = [each for each in self.messages if isinstance(each, SipResponse)]
        return [each for each in responses if each.via[0].branch == request.via[0].branch]

    def requests(self, method):
        return [each for each in self.messages if getattr(each, "method", None) == method]

    def reply(self, request, status):
        self.post(Dialog(request.call_id).create_response(request, status, "Reason"))

    def packet(self, payload_type, payload, timestamp=None):
        timestamp = self.timestamp if timestamp is None else timestamp
        sequence = next(self._sequence) % 65536
        return RtpPacket(payload_type, 0, sequence, timestamp, self.ssrc, payload).serialize()

    def emit(self, packet):
        self.media.send(packet, self.far_media)

    async def dial(self):
        self.answer = await self.invite()
        assert self.answer.status_code == 200

    def send(self, frame):
        self.timestamp += 160
        if self.talking and not self.ended.is_set():
            encode = CODECS[self.codec][0]
            silence = b"\xd5" if self.codec else b"\xff"
            self.emit(self.packet(self.codec, silence * 160 if frame is None else encode(frame)))

    async def hang_up(self, *, abruptly=False):
        if self.to_tag and not (abruptly or self.ended.is_set()):
            self.post(self.write("BYE"))
        self.ended.set()
        self.__exit__()

    def _on_sip(self, data):
        self.messages.append(message := SipMessage.parse(data))
        if getattr(message, "method", None) == "BYE" and self.answers_bye:
            self.reply(message, 200)
            self.ended.set()

    def _on_rtp(self, data):
        packet = RtpPacket.parse(data)
        self.ear.play(CODECS[packet.payload_type][1](packet.payload), time.monotonic())
