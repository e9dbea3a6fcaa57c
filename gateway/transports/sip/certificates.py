"""Whom a service trusts over TLS, and what it shows of itself. These read files."""

import ssl
from pathlib import Path

from gateway.errors import GatewayError
from gateway.service.sip_settings import TlsSettings


def trust_of(settings: TlsSettings, folder: Path) -> ssl.SSLContext:
    """For connections that we open. The certificate, if any, serves a carrier that asks for one."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    if settings.trust:
        try:
            text = (folder / settings.trust).read_text("utf-8-sig", "ignore")
            context.load_verify_locations(cadata=text.encode("ascii", "ignore").decode())
        except (OSError, ValueError) as error:
            raise _unusable(f"trust ({settings.trust})", error) from None
    else:
        context.load_default_certs()
    return _with_certificate(context, settings, folder)


def identity_of(settings: TlsSettings, folder: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    return _with_certificate(context, settings, folder)


def _with_certificate(
    context: ssl.SSLContext, settings: TlsSettings, folder: Path
) -> ssl.SSLContext:
    if settings.certificate:
        key = folder / settings.key if settings.key else None
        try:
            # With no password given, OpenSSL would ask for one at the terminal.
            context.load_cert_chain(folder / settings.certificate, key, password="")
        except OSError as error:
            raise _unusable(f"certificate ({settings.certificate}) or its key", error) from None
    return context


def _unusable(what: str, error: Exception) -> GatewayError:
    if isinstance(error, ssl.SSLError) and error.reason == "KEY_VALUES_MISMATCH":
        why = "the key is not that certificate's"
    elif isinstance(error, ssl.SSLError | ValueError):
        why = "it must be PEM, and a key must have no password"
    else:
        why = str(getattr(error, "strerror", error)).lower()
    return GatewayError(f"Cannot use transports.sip.tls.{what}: {why}.")
