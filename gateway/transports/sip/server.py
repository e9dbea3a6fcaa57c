"""The SIP port: which service an INVITE is for, whether it may call, and whether there is room."""

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from aiohttp import web
from aiosipua import SdpNegotiationError, SipRequest

from audio.metronome import Metronome
from gateway.admission.refusals import Refused
from gateway.admission.switchboard import Switchboard
from gateway.errors import GatewayError
from gateway.service.hooks import CallInfo
from gateway.service.types import Service
from gateway.transports.sip import certificates, inbound, refer, timers, uris
from gateway.transports.sip.auth import Authenticator
from gateway.transports.sip.dialler import Dialler
from gateway.transports.sip.dialog import DialogId, SipDialog
from gateway.transports.sip.endpoint import Incoming, SipEndpoint
from gateway.transports.sip.registration import Account
from gateway.transports.sip.requester import ALLOW, SUPPORTED
from gateway.transports.sip.rtp_ports import bind_rtp
from gateway.transports.sip.sdp import LocalDescription
from gateway.transports.sip.trunk import Trunk
from holdless.tasks import TaskSet

logger = logging.getLogger(__name__)

DIALLER = web.AppKey("sip_dialler", Dialler)
"""In the application only if the gateway has a SIP port."""
RETRY_SECONDS = 2
"""A proxy sends this gateway nothing for so long after a 503."""


def install(app: web.Application, switchboard: Switchboard) -> None:
    if switchboard.site.sip_port is not None:
        server = SipServer(switchboard)
        app[DIALLER] = server.dialler
        app.cleanup_ctx.append(server.serving)


class SipServer:
    def __init__(self, switchboard: Switchboard) -> None:
        self._switchboard = switchboard
        self._endpoint = SipEndpoint(self._handle)
        self._authenticator = Authenticator()
        self._metronome = Metronome()
        self._dialogs: dict[DialogId, SipDialog] = {}
        self._trunks: dict[str, Trunk] = {}
        self._calls, self._registrations = TaskSet(), TaskSet()
        self.dialler = Dialler(self._trunk_of, self._dialogs, self._calls, self._metronome)

    async def serving(self, app: web.Application) -> AsyncIterator[None]:
        site = self._switchboard.site
        identities = {}
        for service in self._switchboard.services:
            settings = service.settings.transports.sip
            files = (settings.tls, service.folder)
            trust = await asyncio.to_thread(certificates.trust_of, *files)
            self._trunks[service.name] = Trunk(settings, self._endpoint, trust, set())
            if settings.tls.certificate and settings.tls.port not in identities:
                identities[settings.tls.port] = await asyncio.to_thread(
                    certificates.identity_of, *files
                )
        # Ports that are about to be listened on, by this worker or another.
        reserved = {site.port, *(port + n for port in identities for n in range(site.workers))}
        port = site.sip_port or 0
        with _explained(site.host, port, "--sip-port"):
            if not await self._endpoint.open(site.host, port, tcp=port not in reserved):
                logger.warning("SIP takes only UDP on port %d, since TCP's is in use.", port)
        self._switchboard.site = replace(site, sip_port=self._endpoint.port)
        self._switchboard.port_closers.append(self._endpoint.stop_listening)
        try:
            for port, identity in identities.items():
                with _explained(site.host, port + site.worker, "transports.sip.tls.port"):
                    await self._endpoint.streams.listen(
                        self._endpoint.host, port + site.worker, identity
                    )
            for service in self._switchboard.services:
                self._prepare(service)
            yield
        finally:
            await self._registrations.aclose(grace=0)
            await self._calls.aclose()
            self._endpoint.close()

    def _trunk_of(self, service: Service) -> Trunk:
        """A reloaded service has new settings, but its first certificates and registration."""
        return replace(self._trunks[service.name], settings=service.settings.transports.sip)

    def _prepare(self, service: Service) -> None:
        settings, trunk = service.settings.transports.sip, self._trunks[service.name]
        if settings.registration and self._switchboard.site.worker == 0:
            account = Account(settings.registration, trunk)
            registered = self._registrations.start(account.keep_registered())
            self._switchboard.port_closers.append(registered.cancel)
        guarded = settings.allow or settings.accounts or settings.registration
        if not guarded and not self._switchboard.access.is_open(service):
            self._switchboard.notice(
                f"SIP is closed for {service.name}: set transports.sip.allow, accounts or "
                "registration."
            )

    def _handle(self, incoming: Incoming) -> None:
        request = incoming.request
        ours, theirs = uris.tag_in(request, "To"), uris.tag_in(request, "From")
        required = [each for each in request.get_header_values("Require") if each not in SUPPORTED]
        if dialog := self._dialogs.get((request.call_id or "", ours, theirs)):
            dialog.handle(incoming)
        elif request.method == "ACK":
            pass
        elif request.method == "CANCEL":
            # Every INVITE has its final response at once, which a CANCEL does not undo.
            calling = any(call_id == request.call_id for call_id, _, _ in self._dialogs)
            incoming.respond(200 if calling else 481)
        elif ours or request.method in ("BYE", "INFO", "UPDATE", "NOTIFY"):
            incoming.respond(481)
        elif required:
            incoming.respond(420, {"Unsupported": ", ".join(required)})
        elif request.method == "INVITE":
            self._invite(incoming)
        elif request.method == "REGISTER":
            self._register(incoming)
        elif request.method == "OPTIONS":
            incoming.respond(503 if self._switchboard.problems() else 200, {"Allow": ALLOW})
        else:
            incoming.respond(405, {"Allow": ALLOW})

    def _invite(self, incoming: Incoming) -> None:
        service, dialled = self._route(incoming.request)
        if service is None:
            incoming.respond(404)
        elif timers.is_too_brief(incoming.request):
            incoming.respond(422, {"Min-SE": str(timers.LEAST_SECONDS)})
        elif self._admits(incoming, service):
            try:
                self._answer(incoming, service, dialled)
            except SdpNegotiationError as error:
                incoming.refuse_offer(error)
            except Refused as refused:
                self._turn_away(incoming, service, full=refused.reason == "full")
            except OSError:
                self._turn_away(incoming, service, full=False)

    def _answer(self, incoming: Incoming, service: Service, dialled: str) -> None:
        endpoint, trunk = self._endpoint, self._trunk_of(service)
        requester, secure = (
            inbound.requester_for(incoming, trunk),
            incoming.reply_to.transport == "tls",
        )
        caller, parameters = (
            inbound.caller_of(incoming, trunk),
            inbound.parameters_of(incoming.request),
        )
        with ExitStack() as undo:
            seat = undo.enter_context(self._switchboard.admit(service, "sip"))
            rtp = undo.enter_context(
                bind_rtp(endpoint.family, endpoint.host, trunk.settings.rtp_ports)
            )
            port = rtp.getsockname()[1]
            description = LocalDescription(requester.host, port, trunk.settings, secure=secure)
            info = CallInfo(seat.id, "sip", caller, dialled, parameters)
            dialog = SipDialog(requester, description, seat, info)
            dialog.accept(incoming)
            undo.pop_all()
        self._dialogs[dialog.id], dialog.line.dialler = dialog, self.dialler
        self._calls.start(self._hold(dialog, rtp))

    async def _hold(self, dialog: SipDialog, rtp: socket.socket) -> None:
        try:
            await dialog.run(rtp, self._metronome)
        finally:
            del self._dialogs[dialog.id]

    def _turn_away(self, incoming: Incoming, service: Service, *, full: bool) -> None:
        """A trunk tries another gateway after 503, but not after 486. A phone shows 486 as busy."""
        person, settings = service.settings.limits.overflow, service.settings.transports.sip
        caller = uris.uri_in(incoming.request, "From")
        target = person and refer.address_of(person, caller, settings)
        from_trunk = refer.is_twilio(caller) or self._trunk_of(service).vouches_for(
            incoming.source[0]
        )
        if target and not self._switchboard.draining and refer.may_redirect(caller, target):
            incoming.respond(302, {"Contact": f"<{target}>"})
        elif full and not from_trunk:
            incoming.respond(486)
        else:
            incoming.respond(503, {"Retry-After": str(RETRY_SECONDS)})

    def _register(self, incoming: Incoming) -> None:
        """Some softphones will not dial until registered. Nothing calls them, so none is kept."""
        request, services = incoming.request, self._switchboard.services
        user = uris.user_in(request, "To")
        owners = [each for each in services if user in each.settings.transports.sip.accounts]
        if self._admits(incoming, (owners or services)[0]):
            echoed = {name: request.get_header(name) for name in ("Contact", "Expires")}
            incoming.respond(200, {name: value for name, value in echoed.items() if value})

    def _route(self, invite: SipRequest) -> tuple[Service | None, str]:
        """By the user of the request's address, then that of To: a number or a service's name."""
        services = self._switchboard.services
        users = [user for user in (uris.parse(invite.uri).user, uris.user_in(invite, "To")) if user]
        for user in users:
            if service := self._switchboard.dialled(user):
                return service, user
            for service in services:
                registration = service.settings.transports.sip.registration
                if user in (service.name, registration and registration.user):
                    return service, user
        return services[0] if len(services) == 1 else None, next(iter(users), "")

    def _admits(self, incoming: Incoming, service: Service) -> bool:
        trunk, settings = self._trunks[service.name], service.settings.transports.sip
        is_open = self._switchboard.access.is_open(service)
        incoming.trusted = incoming.source[0] in trunk.registrar_hosts or (
            self._authenticator.admits(incoming, settings, is_open=is_open)
        )
        return incoming.trusted


@contextmanager
def _explained(host: str, port: int, setting: str) -> Iterator[None]:
    try:
        yield
    except (OSError, OverflowError) as error:
        in_use = getattr(error, "errno", None) == errno.EADDRINUSE
        cause = "it is already in use" if in_use else getattr(error, "strerror", None) or error
        raise GatewayError(
            f"Cannot take SIP on {host} port {port}: {cause}; choose another with {setting}."
        ) from None
