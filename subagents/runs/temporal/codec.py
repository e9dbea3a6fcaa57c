"""Encrypts payloads, so that the Temporal server stores nothing that a caller said."""

import hmac
import os
from collections.abc import Sequence

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from temporalio.api.common.v1 import Payload
from temporalio.converter import PayloadCodec

from subagents.errors import SubagentError

_ENCODING = b"binary/encrypted"
_NONCE_BYTES = 12


class EncryptionCodec(PayloadCodec):
    """AES-256-GCM under the first secret. The others only decrypt."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self._ciphers = {
            _derive(secret, "id")[:8].hex().encode(): AESGCM(_derive(secret, "key"))
            for secret in secrets
        }

    async def encode(self, payloads: Sequence[Payload]) -> list[Payload]:
        return [self._encrypt(payload) for payload in payloads]

    async def decode(self, payloads: Sequence[Payload]) -> list[Payload]:
        return [self._decrypt(payload) for payload in payloads]

    def _encrypt(self, payload: Payload) -> Payload:
        key_id, cipher = next(iter(self._ciphers.items()))
        nonce = os.urandom(_NONCE_BYTES)
        return Payload(
            metadata={"encoding": _ENCODING, "encryption-key-id": key_id},
            data=nonce + cipher.encrypt(nonce, payload.SerializeToString(), None),
        )

    def _decrypt(self, payload: Payload) -> Payload:
        if payload.metadata.get("encoding") != _ENCODING:
            return payload
        cipher = self._ciphers.get(payload.metadata.get("encryption-key-id", b""))
        if cipher is None:
            raise SubagentError("A run was encrypted with another runs.encryption_key.")
        nonce, sealed = payload.data[:_NONCE_BYTES], payload.data[_NONCE_BYTES:]
        return Payload.FromString(cipher.decrypt(nonce, sealed, None))


def _derive(secret: str, purpose: str) -> bytes:
    return hmac.digest(secret.encode(), f"holdless/runs/v1/{purpose}".encode(), "sha256")
