"""Where a gateway listens."""

import ipaddress
from dataclasses import dataclass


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
