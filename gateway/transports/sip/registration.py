"""Keeping an account registered, so that its provider sends calls here."""

import asyncio
import logging
import time

from aiosipua import SipResponse

from gateway.service.sip_settings import RegistrationSettings
from gateway.transports.sip import uris
from gateway.transports.sip.peers import Peer, Unreachable
from gateway.transports.sip.requester import Requester
from gateway.transports.sip.streams import KEEP_ALIVE_SECONDS, PING
from gateway.transports.sip.timers import seconds_in
from gateway.transports.sip.transaction import NoResponse
from gateway.transports.sip.trunk import Trunk, credentials_of, server_uri

logger = logging.getLogger(__name__)

RETRY_SECONDS = 30.0
ANSWER_SECONDS = 8.0
RECONNECT_SECONDS = 1.0
UNREGISTER_SECONDS = 1.0


class Account:
    def __init__(self, settings: RegistrationSettings, trunk: Trunk) -> None:
        self._settings, self._trunk = settings, trunk
        self._server = server_uri(settings.server)
        self._expires = settings.expires
        self._requester: Requester | None = None

    async def keep_registered(self) -> None:
        """Runs until it is cancelled, and then unregisters."""
        try:
            while True:
                response = await self._register_anywhere()
                if self._requester and response.status_code < 300:
                    await self._rest(self._requester, self._granted(self._requester, response))
                else:
                    server, cause = self._settings.server, _cause(response)
                    logger.warning("Not registered at %s: %s. Trying again.", server, cause)
                    await asyncio.sleep(RETRY_SECONDS)
        except asyncio.CancelledError:
            if self._requester and self._is_ours(self._requester.peer):
                await self._requester.ask("REGISTER", {"Expires": "0"}, seconds=UNREGISTER_SECONDS)
            raise

    def _is_ours(self, registrar: Peer) -> bool:
        """Once the port is given up, the same contact may be the next process's."""
        endpoint = self._trunk.endpoint
        return endpoint.is_connected(registrar) and (
            endpoint.listening or registrar.transport == "tls"
        )

    async def _register_anywhere(self) -> SipResponse:
        """The name is looked up each time. The server in use is kept while it is still listed."""
        current = self._requester.peer if self._requester else None
        try:
            peers = await self._trunk.next_hops(self._server)
        except Unreachable as error:
            if not current:
                return NoResponse(error)
            peers = [current]
        else:
            self._trunk.registrar_hosts.clear()
            self._trunk.registrar_hosts.update(peer.address[0] for peer in peers)
        for peer in sorted(peers, key=lambda each: each != current):
            response = await self._register(self._requester_at(peer))
            if response.status_code != 408 and response.status_code // 100 != 5:
                break
        return response

    def _requester_at(self, peer: Peer) -> Requester:
        if not (self._requester and self._requester.peer == peer):
            ours = f"sip:{self._settings.user}@{uris.bracketed(self._server.host)}"
            credentials = credentials_of(self._settings)
            self._requester = self._trunk.requester(peer, ours, ours, credentials)
            self._requester.dialog.remote_target = f"sip:{self._settings.server}"
        return self._requester

    async def _register(self, requester: Requester) -> SipResponse:
        for _ in range(2):
            headers = {"Expires": str(self._expires)}
            response = await requester.ask("REGISTER", headers, seconds=ANSWER_SECONDS)
            least = seconds_in(response.get_header("Min-Expires"))
            if response.status_code != 423 or least <= self._expires:
                break
            self._expires = least
        return response

    def _granted(self, requester: Requester, response: SipResponse) -> int:
        """The response lists all the account's devices. If ours was rewritten, take the least."""
        ours = uris.parse(uris.split_address(requester.contact)[0])
        granted = {
            uris.parse(uri): seconds
            for uri, parameters in map(uris.split_address, response.get_header_values("Contact"))
            if (seconds := seconds_in(parameters.get("expires")))
        }
        stated = granted.get(ours) or seconds_in(response.get_header("Expires"))
        return stated or min([self._expires, *granted.values()])

    async def _rest(self, requester: Requester, granted: int) -> None:
        """Until it is time to refresh, or the connection is lost."""
        endpoint, peer = requester.endpoint, requester.peer
        seconds = max(granted / 2, granted - 2 * RETRY_SECONDS)
        if peer.transport != "udp":
            if connection := endpoint.streams.connections.get(peer):
                await asyncio.wait([connection.closed], timeout=seconds)
            if not endpoint.is_connected(peer):
                await asyncio.sleep(RECONNECT_SECONDS)
            return
        due = time.monotonic() + seconds
        while due - time.monotonic() > KEEP_ALIVE_SECONDS:
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            endpoint.send(PING, peer)  # Keeps a NAT's mapping open.
        await asyncio.sleep(due - time.monotonic())


def _cause(response: SipResponse) -> str:
    if isinstance(response, NoResponse):
        return response.reason_phrase
    said = f"{response.status_code} {response.reason_phrase[: uris.MOST_TEXT]}"
    if response.status_code in (401, 403, 407):
        return f"it did not accept the user and password ({said})"
    return f"it answered {said}"
