"""A service's connection to Temporal."""

import asyncio
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.converter import DataConverter, DefaultFailureConverterWithEncodedAttributes
from temporalio.service import RPCError, RPCStatusCode, TLSConfig

from subagents.catalog import Catalog
from subagents.errors import SubagentError
from subagents.runs.settings import RunSettings, TlsSettings
from subagents.runs.temporal.codec import EncryptionCodec

REACH_SECONDS = 2.5
_LONG_POLL_SECONDS = 75
_REFUSED = (RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.PERMISSION_DENIED)


class Connection:
    def __init__(self, settings: RunSettings, catalog: Catalog) -> None:
        """Raises `SubagentError` if a TLS file cannot be read."""
        self.settings = settings
        self.task_queue = settings.task_queue or f"holdless-{catalog.service}"
        self._tls = (
            _tls_config(settings.tls) if isinstance(settings.tls, TlsSettings) else settings.tls
        )
        self._client: Client | None = None

    async def client(self) -> Client:
        """Once made, the client reconnects by itself."""
        if self._client is None:
            key = self.settings.api_key
            client = await Client.connect(
                self.settings.address,
                namespace=self.settings.namespace,
                api_key=key.get_secret_value() or None if key else None,
                tls=self._tls,
                data_converter=_data_converter(self.settings),
                connect_timeout=timedelta(seconds=REACH_SECONDS),
            )
            self._client = self._client or client
        return self._client

    async def count_workers(self, seconds: float = REACH_SECONDS) -> int:
        """Raises `SubagentError` if Temporal cannot be used."""
        request = DescribeTaskQueueRequest(
            namespace=self.settings.namespace,
            task_queue=TaskQueue(name=self.task_queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        )
        try:
            async with asyncio.timeout(seconds):
                service = (await self.client()).workflow_service
                described = await service.describe_task_queue(request)
        except (RPCError, RuntimeError, ValueError, TimeoutError) as error:
            raise SubagentError(self.explain(error)) from None
        # The server goes on listing a worker for minutes after its last poll.
        since = time.time() - _LONG_POLL_SECONDS
        return sum(poller.last_access_time.ToSeconds() > since for poller in described.pollers)

    def explain(self, error: Exception) -> str:
        """In our own words, as the SDK's may quote a credential."""
        where = f"Temporal at {self.settings.address}"
        status = error.status if isinstance(error, RPCError) else None
        said = str(error).lower()
        if status in _REFUSED or "unauthenticated" in said or "permissiondenied" in said:
            return f"{where} refused the credentials: check runs.api_key and runs.tls."
        if status == RPCStatusCode.NOT_FOUND:
            return f"{where} has no namespace named {self.settings.namespace}."
        if any(
            word in said for word in ("certificate", "tls", "corrupt message", "invalidmessage")
        ):
            return f"{where} failed the TLS handshake: check runs.tls."
        return f"{where} cannot be reached."


def _tls_config(tls: TlsSettings) -> TLSConfig:
    return TLSConfig(
        server_root_ca_cert=_read(tls.ca, "ca"),
        domain=tls.server_name,
        client_cert=_read(tls.certificate, "certificate"),
        client_private_key=_read(tls.key, "key"),
    )


def _read(path: Path | None, name: str) -> bytes | None:
    try:
        return None if path is None else path.read_bytes()
    except OSError as error:
        raise SubagentError(
            f"The file of runs.tls.{name} cannot be read: {error.strerror}."
        ) from None


def _data_converter(settings: RunSettings) -> DataConverter:
    if settings.encryption_key is None:
        return DataConverter.default
    keys = (settings.encryption_key, *settings.previous_encryption_keys)
    return replace(
        DataConverter.default,
        payload_codec=EncryptionCodec([key.get_secret_value() for key in keys]),
        failure_converter_class=DefaultFailureConverterWithEncodedAttributes,
    )
