"""Which number a call shows. A carrier refuses a SIP address or a name in its place."""

import re

from gateway.service.types import Service

_NUMBER = re.compile(r"\+?[1-9][0-9]{6,14}")
_SIP_USER = re.compile(r"sips?:(\+[0-9]+)[;@]")


def international(address: str) -> str:
    """A number with its plus sign, or else nothing."""
    return "+" + address.lstrip("+") if _NUMBER.fullmatch(address) else ""


def own_number(service: Service, dialled: str) -> str:
    """The dialled number, or the first listed, or the one in a dialled SIP address, or nothing."""
    known = (dialled, *service.settings.transports.numbers, *_SIP_USER.findall(dialled))
    return next(filter(None, map(international, known)), "")


def caller_id(service: Service, caller: str, dialled: str) -> str:
    """For a call that is sent on: nothing if the caller's own number will do."""
    return "" if international(caller) else own_number(service, dialled)
