"""What sets one carrier apart from the others."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar
from urllib.parse import quote
from xml.etree.ElementTree import Element

from aiohttp import web

from gateway.admission.access import public_url
from gateway.admission.switchboard import Switchboard
from gateway.service.types import Service
from gateway.transports.socket import CallSocket
from gateway.transports.streams import numbers
from gateway.transports.streams.api import RemoteCall
from gateway.transports.streams.line import StreamLine, StreamStart
from gateway.transports.streams.markup import element

Form = Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Webhook:
    request: web.Request
    body: bytes
    form: Form


@dataclass(frozen=True, slots=True)
class CarrierCall:
    """All that is known of a call from its webhook."""

    service: Service
    base_url: str
    """This gateway, as the carrier reaches it."""
    id: str
    caller: str
    dialled: str
    account: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)

    @property
    def caller_id(self) -> str:
        return numbers.caller_id(self.service, self.caller, self.dialled)


class Carrier(ABC):
    """The verbs are Twilio's unless a carrier has its own."""

    name: ClassVar[str]
    """In routes, settings and records."""
    line: ClassVar[type[StreamLine]]
    signature_header: ClassVar[str]
    signing_setting: ClassVar[str] = "auth_token"
    suspects: ClassVar[str] = "auth_token and public_url"
    """What to check when a signature does not match."""
    api_setting: ClassVar[str]
    """The setting without which nothing is sent to the carrier's API."""
    call_field: ClassVar[str] = "CallSid"
    has_one_call_id: ClassVar[bool] = True
    """Whether the stream names a call as the webhook did."""
    sip_noun: ClassVar[str] = "Sip"
    signs_sockets: ClassVar[bool] = False
    """If so, the token is a parameter of the stream. If not, it ends the socket's URL."""

    @abstractmethod
    def secret(self, service: Service) -> str:
        """What tokens are signed with. Empty if the service has no credentials."""

    @abstractmethod
    def is_signed(self, webhook: Webhook, service: Service, urls: Sequence[str]) -> bool: ...

    @abstractmethod
    def connect(self, url: str, parameters: Mapping[str, str]) -> Element: ...

    @abstractmethod
    def remote(self, call: CarrierCall) -> RemoteCall | None:
        """None without `api_setting`."""

    async def consulted(
        self, switchboard: Switchboard, service: Service, socket: CallSocket, start: StreamStart
    ) -> bool:
        """If the stream is that of a person rung for a warm transfer, serve it and say so."""
        return False

    def address(self, written: str) -> str:
        return written

    def reject(self, *, busy: bool) -> Element:
        return element("Reject", reason="busy" if busy else "rejected")

    def say(self, text: str, language: str) -> Element:
        return element("Say", text, language=language)

    def dial(self, destination: str, caller_id: str) -> Element:
        noun = element(self.sip_noun if destination.startswith("sip") else "Number", destination)
        return element("Dial", None, noun, callerId=caller_id or None)

    def setting(self, service: Service, name: str) -> object:
        return getattr(getattr(service.settings.transports, self.name), name, None)

    def public_url(self, service: Service) -> str | None:
        return str(self.setting(service, "public_url") or "") or public_url(service)

    def url(self, base_url: str, route: str, service: Service) -> str:
        return f"{base_url}/{self.name}/{route}/{quote(service.name, safe='')}"

    def stream_url(self, base_url: str, service: Service) -> str:
        return self.url(base_url.replace("http", "ws", 1), "stream", service)
