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

    url: str = Field(repr=False, description="Where events are posted.")
    secret: SecretStr = Field(min_length=1, description="Signs each post.")

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must be an http:// or https:// URL")
        return url


class TlsSettings(_Settings):
    """PEM files. A relative path starts at the service's folder."""

    ca: Path | None = Field(default=None, description="The server's authority, as a PEM file.")
    certificate: Path | None = Field(default=None, description="The client's, for mutual TLS.")
    key: Path | None = Field(default=None, description="Its private key.")
    server_name: str | None = Field(default=None, description="If not the address's host.")


class RunSettings(_Settings):
    """Where subagents run."""

    engine: Literal["inline", "temporal"] = Field(
        default="inline", description="In the gateway's process, or on Temporal workers."
    )
    webhook: WebhookSettings | None = Field(
        default=None, description="Receives the result of each job that may outlive its call."
    )
    address: str = Field(default="127.0.0.1:7233", description="Temporal's `HOST:PORT`.")
    namespace: str = Field(default="default", description="Its namespace.")
    task_queue: str | None = Field(default=None, description="By default, `holdless-SERVICE`.")
    tls: bool | TlsSettings | None = Field(
        default=None, description="By default, on when there is an `api_key`."
    )
    api_key: SecretStr | None = Field(default=None, description="Temporal's API key.")
    encryption_key: SecretStr | None = Field(
        default=None,
        min_length=MIN_KEY_LENGTH,
        description="Encrypts what Temporal stores. At least 16 characters.",
    )
    previous_encryption_keys: tuple[SecretStr, ...] = Field(
        default=(), description="Still read, so that a key can be replaced while jobs are open."
    )

    @field_validator("address")
    @classmethod
    def _is_host_and_port(cls, address: str) -> str:
        host, _, port = address.rpartition(":")
        if not host or "/" in host or "@" in host or not port.isdecimal() or int(port) > 65535:
            raise ValueError("must be HOST:PORT, as in 127.0.0.1:7233")
        return address
