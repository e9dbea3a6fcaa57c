"""Keeping an account registered, so that its provider sends calls here."""

import asyncio
import logging
from contextlib import suppress

from aiosipua import Registration, SipDigestAuth, SipRequest, SipResponse, SipTransport, SipUAC

from gateway.service.sip_settings import RegistrationSettings
from gateway.transports.sip.endpoint import Address, SipEndpoint
from holdless.tasks import TaskSet

logger = logging.getLogger(__name__)

RETRY_SECONDS = 30.0
KEEP_ALIVE_SECONDS = 25.0
UNREGISTER_SECONDS = 1.0


class _Transactions(SipTransport):
    """Gives aiosipua's REGISTER requests the retransmission that they lack."""

    def __init__(self, endpoint: SipEndpoint, host: str) -> None:
        super().__init__((host, endpoint.port))
        self.client = SipUAC(self)
        self.tasks = TaskSet()
        self._endpoint = endpoint

    def send(self, message: SipRequest | SipResponse, addr: Address) -> None:
        assert isinstance(message, SipRequest)
        self.tasks.start(self._exchange(message, addr))

    async def _exchange(self, request: SipRequest, registrar: Address) -> None:
        self.client.handle_response(await self._endpoint.request(request, registrar), registrar)


class Account:
    def __init__(
        self, settings: RegistrationSettings, endpoint: SipEndpoint, public_host: str | None
    ) -> None:
        self.hosts: set[str] = set()
        """The registrar's addresses. Its calls need no other credential."""
        self._settings = settings
        self._endpoint = endpoint
        self._public_host = public_host

    async def keep_registered(self) -> None:
        """Runs until it is cancelled, and then unregisters."""
        host, _, port = self._settings.server.partition(":")
        while True:
            try:
                found = await asyncio.get_running_loop().getaddrinfo(
                    host, int(port or 5060), family=self._endpoint.family
                )
            except (OSError, UnicodeError):
                cause = "its name cannot be resolved"
            else:
                self.hosts = {str(entry[4][0]) for entry in found}
                cause = await self._stay_registered((str(found[0][4][0]), int(port or 5060)), host)
            logger.warning("Not registered at %s: %s. Trying again.", self._settings.server, cause)
            await asyncio.sleep(RETRY_SECONDS)

    async def _stay_registered(self, registrar: Address, domain: str) -> str:
        """Return why the registration was lost."""
        settings, endpoint = self._settings, self._endpoint
        transport = _Transactions(endpoint, self._public_host or endpoint.host_facing(registrar))
        user, password = settings.auth_user or settings.user, settings.password.get_secret_value()
        registration = Registration(
            transport.client,
            f"sip:{settings.user}@{domain}",
            registrar,
            expires=settings.expires,
            auth=SipDigestAuth(user, password),
            user_agent="Holdless",
        )
        lost: asyncio.Queue[str] = asyncio.Queue(2)
        registration.on_failed = lambda _, status, reason: lost.put_nowait(_cause(status))
        registration.on_expired = lambda _: lost.put_nowait(_cause(408))
        registration.register()
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                        return await lost.get()
                endpoint.send(b"\r\n\r\n", registrar)  # Keeps a NAT's mapping open.
        except asyncio.CancelledError:
            registration.unregister()
            raise
        finally:
            await transport.tasks.aclose(UNREGISTER_SECONDS)
            transport.client.close()


def _cause(status: int) -> str:
    if status in (401, 403, 407):
        return "it did not accept the user and password"
    return "it does not answer" if status == 408 else f"it answered {status}"
