"""The socket on which a gateway listens."""

import errno
import socket

from gateway.errors import GatewayError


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
