"""Who is asking over HTTP, and what they may do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from aiohttp import web

from gateway.admission import tokens
from gateway.admission.hosting import HostedServices
from gateway.admission.refusals import Refused
from gateway.admission.site import is_loopback
from gateway.call.events import PUBLIC_EVENTS, CallEvent
from gateway.service.types import Service

KEY_SUBPROTOCOL = "openai-insecure-api-key."
"""How OpenAI's browser clients send a key, since a browser's WebSocket takes no headers."""
ENCODED_KEY_SUBPROTOCOL = "holdless-key."
"""The same, percent-encoded, for a key with characters that a subprotocol cannot hold."""
TOKEN_PREFIX = "ek_"
"""OpenAI's browser clients refuse a token without it."""

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


@dataclass(frozen=True, slots=True)
class Visitor:
    service: Service
    operator: bool = False
    by_token: bool = False
    """A member of the public, whose word on who they are counts for nothing."""
    caller: str = ""
    parameters: dict[str, str] = field(default_factory=dict)

    def view(self, event: CallEvent) -> dict[str, Any] | None:
        """The event as this visitor may see it, if at all."""
        if self.operator:
            return event.as_json()
        if event.type in PUBLIC_EVENTS:
            # Why a sentence was said is a part of how the service works.
            reason = event.reason if event.type == "call_ended" else None
            return CallEvent(event.t, event.type, event.text, reason=reason).as_json()
        return None


class Access:
    def __init__(self, hosted: HostedServices, host: str, operator_key: str | None) -> None:
        self._hosted = hosted
        self._host = host
        self._operator_key = operator_key

    @property
    def exposed(self) -> bool:
        """Whether strangers can reach the gateway. A proxy makes every client look local."""
        return not is_loopback(self._host) or any(map(public_url, self._hosted.services))

    def is_open(self, service: Service) -> bool:
        """Whether this machine's own programs and pages may call with no credential."""
        return not self.exposed and not service.settings.access.api_keys

    def closed_ways(self) -> Iterator[str]:
        for service in self._hosted.services:
            settings = service.settings.access
            if self.exposed and not settings.api_keys:
                yield f"{service.name}: Realtime and WebRTC are closed, with no access.api_keys."
            if not self.is_open(service) and not settings.operator_key:
                yield f"{service.name}: Operator views are closed, with no access.operator_key."

    def trusts(self, request: web.Request, service: Service) -> bool:
        return self.is_open(service) and _is_local(request)

    def caller(self, request: web.Request, name: str | None) -> Visitor:
        """Who calls the named service. With no name, the credential must fit just one."""
        visitors = self.visitors(request)
        for visitor in visitors:
            if visitor.service.name == name or (not name and len(visitors) == 1):
                return visitor
        names = ", ".join(visitor.service.name for visitor in visitors)
        raise Refused("unknown_service", f"Name one of these services: {names}.")

    def visitors(self, request: web.Request) -> list[Visitor]:
        """One for each service that the request may call, and at least one."""
        found = (self._identify(request, service) for service in self._hosted.services)
        if visitors := [visitor for visitor in found if visitor]:
            return visitors
        if not self.exposed and not _is_local(request) and not _credential(request):
            raise Refused("forbidden", "This gateway serves only its own machine and page.")
        raise Refused("unauthorized", "A valid API key or call token is required.")

    def operated(self, request: web.Request) -> list[Service]:
        """The services whose calls the request may look into, and at least one."""
        if services := [visitor.service for visitor in self.visitors(request) if visitor.operator]:
            return services
        raise Refused("forbidden", "The operator key is required.")

    def keyed(self, request: web.Request) -> list[Service]:
        """The services whose API key or operator key it has. A token or loopback will not do."""
        credential = _credential(request)
        return [
            service
            for service in self._hosted.services
            if _is_among(credential, [*self._operator_keys(service), *_api_keys(service)])
        ]

    def call_token(
        self, service: Service, seconds: float, caller: str, parameters: Mapping[str, str]
    ) -> tuple[str, int]:
        """Return a token for a public caller, and the Unix time at which it expires."""
        keys = _api_keys(service)
        if not keys:
            raise Refused("forbidden", "Call tokens need a key in the service's access.api_keys.")
        claims = {"caller": caller, "parameters": dict(parameters)}
        token, ends = tokens.sign(
            claims, secret=keys[0], purpose=_purpose(service), seconds=seconds
        )
        return TOKEN_PREFIX + token, ends

    def _operator_keys(self, service: Service) -> list[str]:
        own_key = service.settings.access.operator_key
        return [key for key in (self._operator_key, own_key and own_key.get_secret_value()) if key]

    def _identify(self, request: web.Request, service: Service) -> Visitor | None:
        credential = _credential(request)
        if _is_among(credential, self._operator_keys(service)):
            return Visitor(service, operator=True)
        if _is_among(credential, _api_keys(service)):
            return Visitor(service)
        if self.trusts(request, service):
            return Visitor(service, operator=service.settings.access.operator_key is None)
        return _token_holder(request, service, request.query.get("token") or credential)


def public_url(service: Service) -> str | None:
    transports = service.settings.transports
    sections = (transports.twilio, transports.telnyx, transports.plivo, service.settings.access)
    return next((each.public_url for each in sections if each and each.public_url), None)


def _token_holder(request: web.Request, service: Service, token: str) -> Visitor | None:
    origin = request.headers.get("Origin", "").lower()
    origins = service.settings.access.origins
    if origin and origins and origin not in origins:
        published_here = f"{public_url(service)}/".lower().startswith(f"{origin}/")
        if not (published_here or _is_own_page(request)):
            return None
    token = token.removeprefix(TOKEN_PREFIX)
    for key in _api_keys(service):
        if claims := tokens.verify(token, secret=key, purpose=_purpose(service)):
            return Visitor(
                service, by_token=True, caller=claims["caller"], parameters=claims["parameters"]
            )
    return None


def _is_among(credential: str, keys: list[str]) -> bool:
    return any(tokens.same_secret(credential, key) for key in keys)


def _api_keys(service: Service) -> list[str]:
    return [key.get_secret_value() for key in service.settings.access.api_keys]


def _purpose(service: Service) -> str:
    return f"call {service.name}"


def _credential(request: web.Request) -> str:
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    for protocol in request.headers.get("Sec-WebSocket-Protocol", "").split(","):
        if protocol.strip().startswith(KEY_SUBPROTOCOL):
            return protocol.strip().removeprefix(KEY_SUBPROTOCOL)
        if protocol.strip().startswith(ENCODED_KEY_SUBPROTOCOL):
            return unquote(protocol.strip().removeprefix(ENCODED_KEY_SUBPROTOCOL))
    return ""


def _is_local(request: web.Request) -> bool:
    """Not relayed by a proxy, not a rebound DNS name, and not sent by another site's page."""
    if any(header in request.headers for header in _PROXY_HEADERS):
        return False
    if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        return False
    if "Origin" in request.headers and not _is_own_page(request):
        return False
    try:
        return is_loopback(request.url.host)
    except ValueError:
        return False


def _is_own_page(request: web.Request) -> bool:
    return request.headers["Origin"].lower().partition("://")[2] == request.host.lower()
