"""What start-up says of a carrier: the webhook to give it, or what is missing."""

from collections.abc import Iterator

from gateway.admission.access import Access
from gateway.admission.switchboard import Switchboard
from gateway.service.types import Service
from gateway.transports.streams.carrier import Carrier


def notices(carrier: Carrier, switchboard: Switchboard) -> Iterator[str]:
    for service in switchboard.services:
        for sentence in _sentences(carrier, service, switchboard.access):
            yield f"{service.name}: {sentence}"


def _sentences(carrier: Carrier, service: Service, access: Access) -> Iterator[str]:
    title, section = carrier.name.title(), f"transports.{carrier.name}"
    transports, url = service.settings.transports, carrier.public_url(service)
    if not carrier.secret(service):
        usual = carrier.name == "twilio" and not (transports.telnyx or transports.plivo)
        if (usual or getattr(transports, carrier.name)) and not access.is_open(service):
            yield f"{title} is closed, with no {section}.{carrier.signing_setting}."
    elif access.exposed and not url:
        yield f"{title} is closed, with no {section}.public_url."
    else:
        if url:
            yield f"{title}'s webhook is POST {url}/{carrier.name}/voice"
        if service.settings.transfers and not carrier.setting(service, carrier.api_setting):
            yield f"{title} calls cannot be transferred, with no {section}.{carrier.api_setting}."
