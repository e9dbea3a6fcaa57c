"""The SIP port: which service an INVITE is for, whether it may call, and whether there is room."""

import errno
from collections.abc import AsyncIterator
from contextlib import ExitStack
from dataclasses import replace

from aiohttp import web
from aiosipua import SdpNegotiationError, SipRequest, stringify_uri

from audio.metronome import Metronome
from gateway.admission.refusals import Refused
from gateway.admission.switchboard import Switchboard
from gateway.errors import GatewayError
from gateway.service.types import Service
from gateway.transports.sip.auth import Authenticator
from gateway.transports.sip.dialog import ALLOW, SipDialog, user_of
from gateway.transports.sip.endpoint import Incoming, SipEndpoint
from gateway.transports.sip.line import bind_rtp
from gateway.transports.sip.refer import address_of
from gateway.transports.sip.registration import Account
from holdless.tasks import TaskSet

RETRY_SECONDS = 2
"""A proxy sends this gateway nothing for so long after a 503."""


def install(app: web.Application, switchboard: Switchboard) -> None:
    if switchboard.site.sip_port is not None:
        app.cleanup_ctx.append(SipServer(switchboard).serving)


class SipServer:
    def __init__(self, switchboard: Switchboard) -> None:
        self._switchboard = switchboard
        self._endpoint = SipEndpoint(self._handle)
        self._authenticator = Authenticator()
        self._metronome = Metronome()
        self._dialogs: dict[tuple[str, str, str], SipDialog] = {}
        self._accounts: dict[str, Account] = {}
        self._calls, self._registrations = TaskSet(), TaskSet()

    async def serving(self, app: web.Application) -> AsyncIterator[None]:
        await self._listen()
        self._switchboard.port_closers.append(self._endpoint.close)
        for service in self._switchboard.services:
            self._prepare(service)
        yield
        await self._registrations.aclose(grace=0)
        await self._calls.aclose()
        self._endpoint.close()

    async def _listen(self) -> None:
        site = self._switchboard.site
        try:
            await self._endpoint.open(site.host, site.sip_port or 0)
        except (OSError, OverflowError) as error:
            in_use = getattr(error, "errno", None) == errno.EADDRINUSE
            cause = "it is already in use" if in_use else getattr(error, "strerror", None) or error
            raise GatewayError(
                f"Cannot take SIP on {site.host} port {site.sip_port}: {cause}; "
                "choose another with --sip-port."
            ) from None
        self._switchboard.site = replace(site, sip_port=self._endpoint.port)

    def _prepare(self, service: Service) -> None:
        settings = service.settings.transports.sip
        if settings.registration and self._switchboard.site.worker == 0:
            public = str(settings.public_address) if settings.public_address else None
            account = Account(settings.registration, self._endpoint, public)
            self._accounts[service.name] = account
            self._registrations.start(account.keep_registered())
        guarded = settings.allow or settings.accounts or settings.registration
        if not guarded and not self._switchboard.access.is_open(service):
            self._switchboard.notice(
                f"SIP is closed for {service.name}: set transports.sip.allow, accounts or "
                "registration."
            )

    def _handle(self, incoming: Incoming) -> None:
        request = incoming.request
        ours, theirs = (each and each.tag for each in (request.to_addr, request.from_addr))
        if dialog := self._dialogs.get((request.call_id or "", ours or "", theirs or "")):
            dialog.handle(incoming)
        elif request.method == "ACK":
            pass
        elif request.method == "CANCEL":
            # Every INVITE has its final response at once, which a CANCEL does not undo.
            calling = any(call_id == request.call_id for call_id, _, _ in self._dialogs)
            incoming.respond(200 if calling else 481)
        elif ours or request.method in ("BYE", "INFO", "UPDATE", "NOTIFY"):
            incoming.respond(481)
        elif required := request.get_header_values("Require"):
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
        elif self._admits(incoming, service):
            try:
                self._answer(incoming, service, dialled)
            except SdpNegotiationError:
                incoming.respond(488)
            except Refused as refused:
                self._turn_away(incoming, service, 486 if refused.reason == "full" else 503)
            except OSError:
                self._turn_away(incoming, service, 503)

    def _answer(self, incoming: Incoming, service: Service, dialled: str) -> None:
        endpoint, ports = self._endpoint, service.settings.transports.sip.rtp_ports
        with ExitStack() as undo:
            seat = undo.enter_context(self._switchboard.admit(service, "sip"))
            rtp = undo.enter_context(bind_rtp(endpoint.family, endpoint.host, ports))
            dialog = SipDialog(incoming, endpoint, seat, rtp, dialled)
            undo.pop_all()
        self._dialogs[dialog.id] = dialog
        self._calls.start(self._hold(dialog))

    async def _hold(self, dialog: SipDialog) -> None:
        try:
            await dialog.run(self._metronome)
        finally:
            del self._dialogs[dialog.id]

    def _turn_away(self, incoming: Incoming, service: Service, status: int) -> None:
        """A draining gateway says 503 even so, because another replica can take the call."""
        person, caller = service.settings.limits.overflow, incoming.request.from_addr
        if person and caller and not self._switchboard.draining:
            incoming.respond(302, {"Contact": f"<{address_of(person, stringify_uri(caller.uri))}>"})
        else:
            incoming.respond(status, {"Retry-After": str(RETRY_SECONDS)} if status == 503 else {})

    def _register(self, incoming: Incoming) -> None:
        """Some softphones will not dial until registered. Nothing calls them, so none is kept."""
        request, services = incoming.request, self._switchboard.services
        user = user_of(stringify_uri(request.to_addr.uri)) if request.to_addr else ""
        owners = [each for each in services if user in each.settings.transports.sip.accounts]
        if self._admits(incoming, (owners or services)[0]):
            echoed = {name: request.get_header(name) for name in ("Contact", "Expires")}
            incoming.respond(200, {name: value for name, value in echoed.items() if value})

    def _route(self, invite: SipRequest) -> tuple[Service | None, str]:
        """By the user of the request's address, then that of To: a number or a service's name."""
        services = self._switchboard.services
        to = stringify_uri(invite.to_addr.uri) if invite.to_addr else ""
        users = [user for user in (user_of(invite.uri), user_of(to)) if user]
        for user in users:
            if service := self._switchboard.dialled(user):
                return service, user
            for service in services:
                registration = service.settings.transports.sip.registration
                if user in (service.name, registration and registration.user):
                    return service, user
        return services[0] if len(services) == 1 else None, next(iter(users), "")

    def _admits(self, incoming: Incoming, service: Service) -> bool:
        account, settings = self._accounts.get(service.name), service.settings.transports.sip
        is_open = self._switchboard.access.is_open(service)
        incoming.trusted = bool(account and incoming.source[0] in account.hosts) or (
            self._authenticator.admits(incoming, settings, is_open=is_open)
        )
        return incoming.trusted
