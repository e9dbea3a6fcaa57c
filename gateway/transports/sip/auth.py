"""Who may call over SIP: listed addresses, and accounts that answer a digest challenge."""

import hmac
import ipaddress
import secrets
import time

from aiosipua import AuthChallenge, SipDigestAuth, build_credentials, parse_auth, stringify_auth

from gateway.admission.tokens import same_secret
from gateway.service.sip_settings import SipSettings
from gateway.transports.sip.endpoint import Incoming

REALM = "holdless"
NONCE_SECONDS = 60
CHALLENGED = ("realm", "nonce", "qop")


class Authenticator:
    """Nonces are signed, not stored, so a challenge costs nothing. Each opens the door once."""

    def __init__(self) -> None:
        self._secret = secrets.token_bytes(32)
        self._used: dict[str, float] = {}

    def admits(self, incoming: Incoming, settings: SipSettings, *, is_open: bool) -> bool:
        """If not, the request has been challenged or refused."""
        source = ipaddress.ip_address(incoming.source[0])
        unguarded = is_open and not (settings.allow or settings.accounts)
        if unguarded or any(source in network for network in settings.allow):
            return True
        if not settings.accounts:
            incoming.respond(403)
            return False
        offered = _credentials(incoming)
        if not self._is_fresh(offered.get("nonce", ""), incoming):
            self._challenge(incoming, stale=bool(offered))
        elif _is_right(offered, incoming.request.method, settings):
            self._spend(offered["nonce"])
            return True
        else:
            incoming.respond(403)
        return False

    def _challenge(self, incoming: Incoming, *, stale: bool) -> None:
        stem = f"{int(time.time()) + NONCE_SECONDS}.{secrets.token_hex(8)}"
        parameters = {"realm": REALM, "nonce": self._signed(stem, incoming), "qop": "auth"}
        parameters |= {"algorithm": "MD5"} | ({"stale": "true"} if stale else {})
        challenge = stringify_auth(AuthChallenge("Digest", parameters))
        incoming.respond(401, {"WWW-Authenticate": challenge})

    def _signed(self, stem: str, incoming: Incoming) -> str:
        signature = hmac.digest(self._secret, f"{stem} {incoming.source[0]}".encode(), "sha256")
        return f"{stem}.{signature[:16].hex()}"

    def _is_fresh(self, nonce: str, incoming: Incoming) -> bool:
        genuine = same_secret(nonce, self._signed(nonce.rpartition(".")[0], incoming))
        return genuine and int(nonce.split(".")[0]) > time.time() and nonce not in self._used

    def _spend(self, nonce: str) -> None:
        now = time.time()
        self._used[nonce] = now + NONCE_SECONDS
        while self._used[oldest := next(iter(self._used))] < now:
            del self._used[oldest]


def _credentials(incoming: Incoming) -> dict[str, str]:
    for header in incoming.request.get_header_values("Authorization"):
        offered = {name.lower(): value for name, value in parse_auth(header).params.items()}
        if offered.get("realm") == REALM:
            return offered
    return {}


def _is_right(offered: dict[str, str], method: str, settings: SipSettings) -> bool:
    user = offered.get("username", "")
    password = settings.accounts[user].get_secret_value() if user in settings.accounts else ""
    challenge = {name: value for name, value in offered.items() if name in CHALLENGED}
    expected = build_credentials(
        SipDigestAuth(user, password),
        AuthChallenge("Digest", challenge),
        method,
        offered.get("uri", ""),
        nonce_count=int(offered.get("nc", "1"), 16),
        cnonce=offered.get("cnonce", ""),
    )
    answer = offered.get("response", "").lower()
    return bool(expected and same_secret(answer, expected.params["response"]) and password)
