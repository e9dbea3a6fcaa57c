"""Carries secret values from a gateway to one attempt at a tool call, past Temporal's history.

The attempt makes an X25519 key that never leaves its memory, so what the history keeps cannot be
opened later. `runs.encryption_key` is mixed in, so that only a worker with it can ask.
"""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from subagents.runs.settings import RunSettings

_KEY_BYTES, _NONCE_BYTES = 32, 12
_BLOCK = 256
"""Values are padded to a multiple of this, which hides their length."""


class Recipient:
    def __init__(self, settings: RunSettings) -> None:
        self._private = X25519PrivateKey.generate()
        self._salts = _salts(settings)
        self.key = self._private.public_key().public_bytes_raw().hex()

    def open(self, sealed: str) -> dict[str, str]:
        """Nothing, if it was not sealed for this recipient."""
        for salt in self._salts:
            with suppress(InvalidTag, ValueError):
                data = bytes.fromhex(sealed)
                sender, rest = data[:_KEY_BYTES], data[_KEY_BYTES:]
                cipher = _cipher(self._private, sender, salt)
                plain = cipher.decrypt(rest[:_NONCE_BYTES], rest[_NONCE_BYTES:], None)
                return dict(json.loads(plain))
        return {}


def seal(values: Mapping[str, str], key: str, settings: RunSettings) -> str:
    private, nonce = X25519PrivateKey.generate(), os.urandom(_NONCE_BYTES)
    plain = json.dumps(dict(values)).encode()
    plain += b" " * (-len(plain) % _BLOCK)
    sealed = _cipher(private, bytes.fromhex(key), _salts(settings)[0]).encrypt(nonce, plain, None)
    return (private.public_key().public_bytes_raw() + nonce + sealed).hex()


def _cipher(private: X25519PrivateKey, public: bytes, salt: bytes) -> AESGCM:
    shared = private.exchange(X25519PublicKey.from_public_bytes(public))
    return AESGCM(HKDF(SHA256(), _KEY_BYTES, salt, b"holdless/secrets/v1").derive(shared))


def _salts(settings: RunSettings) -> Sequence[bytes]:
    keys = (settings.encryption_key, *settings.previous_encryption_keys)
    return [key.get_secret_value().encode() if key else b"" for key in keys]
