"""What an INVITE says of its call: who is calling, and how to reach them."""

from aiosipua import Dialog, SipRequest, generate_tag

from gateway.transports.sip import uris
from gateway.transports.sip.endpoint import Incoming
from gateway.transports.sip.peers import Peer
from gateway.transports.sip.requester import Requester
from gateway.transports.sip.transaction import sequence_of
from gateway.transports.sip.trunk import Trunk

MOST_PARAMETERS = 32


def requester_for(invite: Incoming, trunk: Trunk) -> Requester:
    request, peer = invite.request, invite.reply_to
    dialog = Dialog(
        request.call_id or "",
        generate_tag(),
        uris.tag_in(request, "From"),
        local_uri=uris.uri_in(request, "To"),
        remote_uri=uris.uri_in(request, "From"),
        route_set=request.get_header_values("Record-Route"),
        remote_cseq=sequence_of(request),
    )
    credentials = trunk.credentials_for(invite.source[0])
    requester = Requester(trunk.endpoint, dialog, peer, trunk.host_facing(peer), credentials)
    if peer.transport == "tcp":
        requester.listens_as = Peer("tcp", invite.listens_at)
    elif peer.transport == "tls":
        name = request.via[0].host.strip("[]")
        requester.listens_as = (
            peer if peer.trust else Peer("tls", invite.listens_at, name, trunk.trust)
        )
    return requester


def caller_of(invite: Incoming, trunk: Trunk) -> str:
    """A carrier's asserted identity outranks From, unless the caller asked to withhold it."""
    request = invite.request
    privacy = (request.get_header("Privacy") or "").lower().replace(" ", "").split(";")
    believed = trunk.vouches_for(invite.source[0]) and "id" not in privacy
    asserted = uris.user_in(request, "P-Asserted-Identity") if believed else ""
    return asserted or uris.user_in(request, "From")


def parameters_of(invite: SipRequest) -> dict[str, str]:
    """`X-Customer-Id: 7` becomes the parameter `customer_id`."""
    found = [
        (name[2 : uris.MOST_TEXT].lower().replace("-", "_"), values[0][: uris.MOST_TEXT])
        for name, values in invite.headers.items()
        if name.lower().startswith("x-") and values
    ]
    forwarder = uris.user_in(invite, "Diversion")
    return dict(found[:MOST_PARAMETERS]) | ({"forwarded_from": forwarder} if forwarder else {})
