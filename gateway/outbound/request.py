"""What `POST /v1/calls` takes, and whether a service may place that call."""

import hashlib
import json
import re
from typing import Annotated, Literal

import phonenumbers
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gateway.admission.refusals import Refused, describe_fault
from gateway.outbound.order import Order
from gateway.service.outbound_settings import SIP_PLACE, SIP_USER, Via, without_separators
from gateway.service.templates import Template, needed
from gateway.service.types import Service
from gateway.service.variables import BUILT_IN, trusted_variables
from gateway.transports.twilio.carrier import Twilio

_ADDRESS = re.compile(rf"sips?:{SIP_USER}{SIP_PLACE}", re.ASCII)

Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_.-]{0,99}$")]
Text = Annotated[Template, Field(max_length=2000)]
Value = Annotated[str, Field(max_length=2000)] | bool | int | float


class DialRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    to: str = Field(max_length=256)
    service: str | None = None
    variables: dict[Name, Value] = Field({}, max_length=100)
    greeting: Text | None = None
    voicemail: Text | Literal[False] | None = None
    idempotency_key: str | None = None

    @classmethod
    def read(cls, body: bytes) -> "DialRequest":
        try:
            return cls.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            raise Refused("bad_request", describe_fault(error)) from None

    def key(self, header: str | None) -> str | None:
        keys = {header, self.idempotency_key} - {None}
        if len(keys) > 1:
            raise Refused("bad_request", "The header and the body have different idempotency keys.")
        key = keys.pop() if keys else None
        if key is not None and not re.fullmatch(r"[ -~]{1,255}", key):
            raise Refused("bad_request", "An idempotency key is 1 to 255 characters of ASCII.")
        return key

    def digest(self) -> str:
        """The same for a retry that writes its JSON another way."""
        asked = [without_separators(self.to), self.variables, self.greeting, self.voicemail]
        return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


def order_for(service: Service, request: DialRequest, *, has_sip_port: bool) -> Order:
    """Raises `Refused`."""
    settings = service.settings.outbound
    if not settings.allow:
        raise Refused("not_allowed", "Dialling is off until outbound.allow lists destinations.")
    to = _well_formed(without_separators(request.to))
    if not any(_fits(to, entry) for entry in settings.allow):
        raise Refused("not_allowed", f"{to} is not in the service's outbound.allow.")
    via = settings.route(service.settings.transports, to)
    if lack := _lacking(service, via, to, has_sip_port=has_sip_port):
        raise Refused("not_allowed", f"The service cannot place this call without {lack}.")
    voicemail = settings.voicemail if request.voicemail is None else request.voicemail or None
    order = Order(
        to=to,
        via=via,
        caller_id=_caller_id(service, via),
        variables={name: _as_text(value) for name, value in request.variables.items()},
        greeting=request.greeting or settings.greeting or service.speakers[service.root].greeting,
        voicemail=voicemail,
    )
    _check_variables(service, order)
    return order


def _well_formed(to: str) -> str:
    if _ADDRESS.fullmatch(to) or re.fullmatch(r"[0-9]{2,15}", to):
        return to
    if re.fullmatch(r"\+[1-9][0-9]{5,14}", to) and phonenumbers.is_possible_number_string(to, "ZZ"):
        return to
    raise Refused(
        "bad_request", "to: Must be a whole number such as +14155550123, or sip:USER@HOST."
    )


def _fits(to: str, entry: str) -> bool:
    before, star, after = entry.partition("*")
    same_kind = (":" in to) == (":" in entry)
    return same_kind and to.startswith(before) and to.endswith(after) if star else to == entry


def _caller_id(service: Service, via: Via) -> str:
    transports = service.settings.transports
    of_trunk = transports.sip.trunk.caller_id if via == "sip" and transports.sip.trunk else None
    return service.settings.outbound.caller_id or of_trunk or next(iter(transports.numbers), "")


def _lacking(service: Service, via: Via, to: str, *, has_sip_port: bool) -> str | None:
    sip, twilio = service.settings.transports.sip, service.settings.transports.twilio
    needs: dict[str, object]
    if via == "sip":
        needs = {
            "a SIP port (--sip-port)": has_sip_port,
            "transports.sip.trunk": ":" in to or sip.trunk or sip.registration,
        }
    else:
        needs = {
            "transports.sip.trunk, or transports.twilio.account_sid": twilio and twilio.account_sid,
            "transports.twilio.auth_token": twilio and twilio.auth_token,
            "transports.twilio.public_url": Twilio().public_url(service),
            "outbound.caller_id": _caller_id(service, via),
            "a plus sign and a country code in the number": not to.isdigit(),
        }
    return next((name for name, present in needs.items() if not present), None)


def _check_variables(service: Service, order: Order) -> None:
    # A hook may vouch for a variable that a tool trusts. Nothing else from outside fills one.
    trusted = set() if service.on_call_start else trusted_variables(service.catalog)
    if taken := sorted(order.variables.keys() & {*BUILT_IN, *trusted}):
        raise Refused("bad_request", f"variables: The service sets {taken[0]} for itself.")
    for part, template in (("greeting", order.greeting), ("voicemail", order.voicemail)):
        for name in needed(template or ""):
            if name not in BUILT_IN and not order.variables.get(name, "").strip():
                advice = f"Send it, or give it a default as in {{{{{name}|default}}}}."
                raise Refused("bad_request", f"The {part} needs the variable {name}. {advice}")


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
