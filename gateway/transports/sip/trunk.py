"""One service's way to the telephone network: its carrier, its proxy and its password."""

import ipaddress
import ssl
from dataclasses import dataclass

from aiosipua import Dialog, SipDigestAuth, generate_call_id, generate_tag

from gateway.service.sip_settings import RegistrationSettings, SipSettings, TrunkSettings
from gateway.transports.sip import uris
from gateway.transports.sip.endpoint import SipEndpoint
from gateway.transports.sip.peers import Locator, Peer
from gateway.transports.sip.requester import Requester


def server_uri(server: str) -> uris.Uri:
    return uris.parse(f"sip:{server}")


def credentials_of(account: TrunkSettings | RegistrationSettings | None) -> SipDigestAuth | None:
    if not (account and account.password):
        return None
    named = account.auth_user if isinstance(account, RegistrationSettings) else None
    return SipDigestAuth(named or account.user or "", account.password.get_secret_value())


@dataclass
class Trunk:
    settings: SipSettings
    endpoint: SipEndpoint
    trust: ssl.SSLContext
    registrar_hosts: set[str]
    """Their calls need no other credential."""

    @property
    def carrier(self) -> TrunkSettings | RegistrationSettings | None:
        return self.settings.trunk or self.settings.registration

    def host_facing(self, peer: Peer) -> str:
        return str(self.settings.public_address or self.endpoint.host_facing(peer))

    def vouches_for(self, host: str) -> bool:
        """Whether the operator named this host, which may then be shown a digest and believed."""
        source = ipaddress.ip_address(host)
        return host in self.registrar_hosts or any(source in each for each in self.settings.allow)

    def credentials_for(self, host: str) -> SipDigestAuth | None:
        if host in self.registrar_hosts:
            return credentials_of(self.settings.registration)
        return credentials_of(self.carrier) if self.vouches_for(host) else None

    async def next_hops(self, server: uris.Uri) -> list[Peer]:
        """Raises `Unreachable`."""
        proxy = self.settings.proxy
        locator = Locator(self.endpoint.family, self.settings.nameservers, self.trust)
        return await locator.locate(server_uri(proxy) if proxy else server)

    def requester(
        self, peer: Peer, ours: str, theirs: str, credentials: SipDigestAuth | None
    ) -> Requester:
        host, proxy = self.host_facing(peer), self.settings.proxy
        dialog = Dialog(generate_call_id("holdless"), generate_tag(), "", ours, theirs)
        dialog.route_set = [f"<sip:{proxy};lr>"] if proxy else []
        return Requester(self.endpoint, dialog, peer, host, credentials, uris.parse(ours).user)
