"""Twilio's request signatures."""

import base64
import hmac
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from gateway.admission.tokens import same_secret

HEADER = "X-Twilio-Signature"


def is_signed(
    signature: str, auth_token: str, urls: Iterable[str], fields: Iterable[tuple[str, str]] = ()
) -> bool:
    """Whether the signature covers one of the URLs, followed by the form's sorted fields."""
    form = "".join(name + value for name, value in sorted(set(fields)))
    return any(
        same_secret(signature, _sign(auth_token, spelling + form))
        for url in urls
        for spelling in _with_and_without_port(url)
    )


def _sign(auth_token: str, text: str) -> str:
    digest = hmac.digest(auth_token.encode(), text.encode(errors="replace"), "sha1")
    return base64.b64encode(digest).decode()


def _with_and_without_port(url: str) -> Iterator[str]:
    """Twilio signs either, whichever way the URL was written."""
    yield url
    parts = urlsplit(url)
    usual_port = 443 if parts.scheme in ("https", "wss") else 80
    other = parts.netloc.rpartition(":")[0] if parts.port else f"{parts.netloc}:{usual_port}"
    yield url.replace(parts.netloc, other, 1)
