"""Our requests within one Call-ID: their headers, their connection and their digests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from aiosipua import (
    AuthChallenge,
    Dialog,
    SipDigestAuth,
    SipRequest,
    SipResponse,
    build_credentials,
    parse_auth,
    stringify_auth,
)

from gateway.transports.sip.endpoint import SipEndpoint
from gateway.transports.sip.peers import Peer, Unreachable
from gateway.transports.sip.transaction import (
    TRANSACTION_SECONDS,
    NoResponse,
    Transaction,
    sequence_of,
)
from gateway.transports.sip.uris import address, bracketed

ALLOW = "INVITE, ACK, BYE, CANCEL, OPTIONS, INFO, UPDATE, NOTIFY, REGISTER"
SUPPORTED = ("timer", "100rel")
ANSWERED_BY = {"WWW-Authenticate": "Authorization", "Proxy-Authenticate": "Proxy-Authorization"}
MOST_CHALLENGES = 4


@dataclass
class Requester:
    endpoint: SipEndpoint
    dialog: Dialog
    peer: Peer
    host: str
    """Ours, as the peer should see it."""
    credentials: SipDigestAuth | None = None
    contact_user: str = ""
    listens_as: Peer | None = None
    """Where to connect if the peer's own connection is lost."""

    @property
    def contact(self) -> str:
        here = f"{bracketed(self.host)}:{self.endpoint.port_facing(self.peer)}"
        uri = address(self.contact_user, here) if self.contact_user else f"sip:{here}"
        transport = self.peer.transport
        return f"<{uri}>" if transport == "udp" else f"<{uri};transport={transport}>"

    async def connect(self) -> None:
        """Raises `Unreachable`."""
        if not self.endpoint.is_connected(self.peer):
            self.peer = self.listens_as or self.peer
            await self.endpoint.streams.connect(self.peer, self.endpoint.host)

    async def ask(
        self,
        method: str,
        headers: Mapping[str, str] | None = None,
        sdp: str = "",
        *,
        seconds: float = TRANSACTION_SECONDS,
        before_sending: Callable[[Transaction], None] | None = None,
    ) -> SipResponse:
        """Send a request, and again with a digest for each realm that wants one."""
        challenges: dict[tuple[str, str], AuthChallenge] = {}
        for count in range(MOST_CHALLENGES + 1):
            try:
                await self.connect()
            except Unreachable as error:
                return NoResponse(error)
            request = self._write(self.dialog, method, headers or {}, sdp)
            self._sign(request, challenges, count)
            transaction = Transaction(request, self.peer, self.endpoint.send)
            if before_sending:
                before_sending(transaction)
            response = await self.endpoint.exchange(transaction, seconds)
            if not self._learns(response, challenges):
                break
        return response

    def acknowledge(self, invite: SipRequest) -> None:
        """The ACK of a 2xx, which has the INVITE's number and digests."""
        ack = self._write(replace(self.dialog, local_cseq=sequence_of(invite) - 1), "ACK", {}, "")
        for name in ANSWERED_BY.values():
            for value in invite.get_header_values(name):
                ack.add_header(name, value)
        self.endpoint.send(bytes(ack), self.peer)

    def _write(
        self, dialog: Dialog, method: str, headers: Mapping[str, str], sdp: str
    ) -> SipRequest:
        request = dialog.create_request(
            method,
            via_host=self.host,
            via_port=self.endpoint.port_facing(self.peer),
            via_transport=self.peer.transport.upper(),
        )
        usual = {"User-Agent": "Holdless"}
        if method in ("INVITE", "UPDATE", "REFER", "REGISTER"):
            usual |= {"Contact": self.contact, "Allow": ALLOW}
        for name, value in {**usual, **headers}.items():
            request.set_header(name, value)
        if sdp:
            request.content_type, request.text = "application/sdp", sdp
        return request

    def _sign(
        self, request: SipRequest, challenges: Mapping[tuple[str, str], AuthChallenge], count: int
    ) -> None:
        for position, ((header, _), challenge) in enumerate(challenges.items()):
            assert self.credentials is not None
            uses = 1 if position == len(challenges) - 1 else count
            if digest := build_credentials(
                self.credentials, challenge, request.method, request.uri, nonce_count=uses
            ):
                request.add_header(header, stringify_auth(digest))

    def _learns(
        self, response: SipResponse, challenges: dict[tuple[str, str], AuthChallenge]
    ) -> bool:
        """A realm that asks twice has refused the password, unless its nonce had gone stale."""
        if response.status_code not in (401, 407) or not self.credentials:
            return False
        for asking, answering in ANSWERED_BY.items():
            for challenge in map(parse_auth, response.get_header_values(asking)):
                challenge.params = {key.lower(): value for key, value in challenge.params.items()}
                key = (answering, challenge.params.get("realm", ""))
                fresh = key not in challenges or challenge.params.get("stale", "").lower() == "true"
                if fresh and build_credentials(self.credentials, challenge, "", ""):
                    challenges.pop(key, None)
                    challenges[key] = challenge
                    return True
        return False
