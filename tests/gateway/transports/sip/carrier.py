"""A carrier's server whose every response a test writes."""

import contextlib

from aiosipua import Dialog, SipDigestAuth, build_credentials, parse_auth, parse_sdp

from gateway.transports.sip.server import DIALLER
from tests.gateway.transports.sip.phone import Phone, sip_desk
from tests.support.callers import until

CHALLENGE = 'Digest realm="carrier", nonce="n1", qop="auth"'


def is_signed(request, header="Authorization", user="4711", password="secret"):
    offered = parse_auth(request.get_header(header) or "").params
    expected = build_credentials(
        SipDigestAuth(user, password),
        parse_auth(CHALLENGE),
        request.method,
        request.uri,
        cnonce=offered.get("cnonce"),
    )
    return offered.get("response") == expected.params["response"]


class Carrier(Phone):
    """It calls `gateway`, or without one is the phone of whoever the gateway calls."""

    def __init__(self, gateway=None):
        super().__init__(gateway)
        self._calls = gateway is not None
        self.server = "{}:{}".format(*self.signalling.address)
        self._taken = set()

    async def next(self, method):
        """The next request of this kind that is not a repetition."""

        def fresh():
            return [each for each in self.requests(method) if name(each) not in self._taken]

        def name(request):
            return (method, request.via[0].branch)

        request = (await until(fresh))[0]
        self._taken.add(name(request))
        self.gateway = self.signalling.sender
        return request

    def respond(self, request, status, headers=None, sdp="", *, reason="Reason", tag="phone"):
        tag = "" if status == 100 or request.to_addr.tag else tag
        contact = f"<sip:{tag}@{self.server}>"
        response = Dialog(request.call_id, tag).create_response(
            request, status, reason, contact=contact
        )
        for name, value in (headers or {}).items():
            response.set_header(name, value)
        if sdp:
            response.content_type, response.text = "application/sdp", sdp
        self.post(response)

    def pick_up(self, invite, headers=None):
        self.call_id, self.to_tag = invite.call_id, invite.from_addr.tag
        self.far_media = parse_sdp(invite.text).rtp_address
        self.respond(invite, 200, headers, self.sdp())

    async def dial(self):
        if self._calls:
            await super().dial()
        else:
            self.pick_up(await self.next("INVITE"))


@contextlib.asynccontextmanager
async def trunk_desk(*scripts, sip=None, **options):
    with Carrier() as carrier:
        trunk = {"server": carrier.server, "user": "4711", "password": "secret"}
        async with sip_desk(*scripts, sip={"trunk": trunk, **(sip or {})}, **options) as line:
            yield line, carrier


async def place_a_call(line, destination="+15550199", **options):
    """Hold a whole conversation with whoever answers."""
    switchboard, dialler = line.gateway.switchboard, line.gateway.app[DIALLER]
    with switchboard.admit(switchboard.services[0], "sip") as seat:
        async with dialler.place(seat, destination, **options) as answered:
            await answered.converse(dialler.metronome)
    return answered
