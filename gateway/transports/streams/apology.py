"""What the carrier does by itself when a stream breaks, as when the gateway's process dies."""

import locale
from xml.etree.ElementTree import Element

from gateway.transports.streams.carrier import Carrier, CarrierCall
from holdless.language.phrases import phrases_for


def apology(carrier: Carrier, call: CarrierCall) -> list[Element]:
    speaker = call.service.speakers[call.service.root]
    phrases, language = phrases_for(speaker.language, speaker.phrases), _locale(speaker.language)
    overflow = call.service.settings.limits.overflow
    sentences = (*phrases.trouble[:1], *(phrases.transferring if overflow else phrases.goodbye)[:1])
    said = carrier.say(" ".join(sentences), language)
    return [said, carrier.dial(overflow, call.caller_id)] if overflow else [said]


def _locale(tag: str) -> str:
    """Carriers' voices need a region and know few, so it is the language's usual one."""
    return locale.normalize(tag.partition("-")[0]).partition(".")[0].replace("_", "-")
