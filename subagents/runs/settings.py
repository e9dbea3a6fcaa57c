"""A service's `runs`. Imports no engine, so that `check` stays quick."""

from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

MIN_KEY_LENGTH = 16


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class WebhookSettings(_Settings):
    """Where signed events are posted."""

    url: str = Field(repr=False)
    secret: SecretStr = Field(min_length=1)

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must be an http:// or https:// URL")
        return url


class TlsSettings(_Settings):
    """PEM files. A relative path starts at the service's folder."""

    ca: Path | None = None
    certificate: Path | None = None
    key: Path | None = None
    server_name: str | None = None


class RunSettings(_Settings):
    engine: Literal["inline", "temporal"] = "inline"
    webhook: WebhookSettings | None = None
    """Receives the result of each job that outlives its call."""
    address: str = "127.0.0.1:7233"
    namespace: str = "default"
    task_queue: str | None = None
    """Left out, it is named after the service."""
    tls: bool | TlsSettings | None = None
    """Left out, it is on when there is an `api_key`."""
    api_key: SecretStr | None = None
    encryption_key: SecretStr | None = Field(default=None, min_length=MIN_KEY_LENGTH)
    previous_encryption_keys: tuple[SecretStr, ...] = ()
    """Still read, so that a key can be replaced while jobs are open."""

    @field_validator("address")
    @classmethod
    def _is_host_and_port(cls, address: str) -> str:
        host, _, port = address.rpartition(":")
        if not host or "/" in host or "@" in host or not port.isdecimal() or int(port) > 65535:
            raise ValueError("must be HOST:PORT, as in 127.0.0.1:7233")
        return address
