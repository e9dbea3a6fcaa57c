"""Where a gateway listens."""

import errno
import ipaddress
import socket
from dataclasses import dataclass

from gateway.errors import GatewayError


@dataclass(frozen=True, slots=True)
class Site:
    host: str
    port: int
    sip_port: int | None = None
    """This worker's own."""
    worker: int = 0
    workers: int = 1

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def bind(host: str, port: int, *, shared: bool = False) -> socket.socket:
    """A TCP socket that does not listen yet. Workers each bind a `shared` one to the same port."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, int(shared))
        listener.bind((host, port))
    except (OSError, TypeError) as error:
        listener.close()
        raise cannot_listen(host, port, error) from None
    return listener


def cannot_listen(host: str, port: int, error: Exception) -> GatewayError:
    if getattr(error, "errno", None) == errno.EADDRINUSE:
        return GatewayError(f"Port {port} on {host} is already in use; choose another with --port.")
    cause = getattr(error, "strerror", None) or error
    return GatewayError(f"Cannot listen on {host} port {port}: {cause}.")
