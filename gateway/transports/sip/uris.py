"""Addresses in SIP headers. aiosipua's parser loses `tel:` and a user's parameters."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from aiosipua import SipMessage, parse_params

MOST_TEXT = 256
QUOTED = re.compile(r'\s*"(?:[^"\\]|\\.)*"')
SIP_URI = re.compile(
    r"(?P<scheme>sips?):(?:(?P<user>[^@]*)@)?(?P<host>\[[0-9a-f:.]+\]|[\w.-]+)"
    r"(?::(?P<port>\d{1,5}))?(?P<parameters>;[^?]*)?(?:\?.*)?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Uri:
    """`host` is empty in anything but a `sip:` or `sips:` address."""

    user: str = ""
    host: str = ""
    port: int | None = None
    transport: str = ""

    @property
    def domain(self) -> str:
        return bracketed(self.host) + (f":{self.port}" if self.port else "")


def parse(uri: str) -> Uri:
    if uri[:4].lower() == "tel:":
        return Uri(_user(uri[4:]))
    if not (found := SIP_URI.fullmatch(uri)):
        return Uri()
    transport = parse_params(found["parameters"] or "").get("transport") or ""
    return Uri(
        _user(found["user"] or ""),
        found["host"].strip("[]").lower(),
        int(found["port"]) if found["port"] else None,
        "tls" if found["scheme"].lower() == "sips" else transport.lower(),
    )


def split_address(header: str) -> tuple[str, dict[str, str | None]]:
    """The URI as it was written, and the parameters of the header (RFC 3261 §20.10)."""
    if name := QUOTED.match(header):
        header = header[name.end() :]
    if "<" in header:
        uri, _, rest = header.partition("<")[2].partition(">")
    else:
        host_starts = header.find("@") + 1
        host, _, rest = header[host_starts:].partition(";")
        uri = header[:host_starts] + host
    return uri.strip(), parse_params(rest.partition(",")[0])


def uri_in(message: SipMessage, header: str) -> str:
    return split_address(message.get_header(header) or "")[0]


def user_in(message: SipMessage, header: str) -> str:
    return parse(uri_in(message, header)).user


def tag_in(message: SipMessage, header: str) -> str:
    return split_address(message.get_header(header) or "")[1].get("tag") or ""


def lists(message: SipMessage, header: str, token: str) -> bool:
    return token.lower() in (each.lower() for each in message.get_header_values(header))


def address(user: str, domain: str) -> str:
    return f"sip:{quote(user, safe='+*')}@{domain}"


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _user(written: str) -> str:
    return unquote(re.split("[;:]", written, maxsplit=1)[0])[:MOST_TEXT]
