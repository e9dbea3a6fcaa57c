"""The verbs that only Twilio is sent."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from gateway.transports.streams.markup import element


def stream(url: str, parameters: Mapping[str, str]) -> Element:
    nouns = [element("Parameter", name=name, value=value) for name, value in parameters.items()]
    return element("Connect", None, element("Stream", None, *nouns, url=url))


def conference(name: str) -> Element:
    room = element("Conference", name, beep="false", endConferenceOnExit="true", waitUrl="")
    return element("Dial", None, room)
