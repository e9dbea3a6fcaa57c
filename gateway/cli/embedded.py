"""A gateway in the caller's own process."""

import contextlib
import logging
import secrets
from collections.abc import AsyncIterator
from dataclasses import replace

from gateway.admission import hosting
from gateway.client.target import Target
from gateway.server.app import Gateway
from gateway.service.types import Service

TYPING_SECONDS = 600


@contextlib.asynccontextmanager
async def embed(
    service: Service, port: int = 0, *, host: str = "127.0.0.1", sip_port: int | None = None
) -> AsyncIterator[Target]:
    """Serve, warm, with a key that opens the service to its operator."""
    key = secrets.token_urlsafe()
    async with Gateway([service], host, port, sip_port=sip_port, operator_key=key) as gateway:
        level = hosting.logger.level
        hosting.logger.setLevel(logging.ERROR)  # It would only say what `ready` raises.
        try:
            await gateway.ready()
        finally:
            hosting.logger.setLevel(level)
        yield Target(gateway.url, "realtime", service.name, key)


def patient(service: Service) -> Service:
    """With an idle limit that suits a person at a keyboard."""
    limits = service.settings.limits
    limits = limits.model_copy(update={"idle_seconds": max(limits.idle_seconds, TYPING_SECONDS)})
    return replace(service, settings=service.settings.model_copy(update={"limits": limits}))
