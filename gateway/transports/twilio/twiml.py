"""The verbs that only Twilio is sent."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from gateway.transports.streams.markup import document, element


def stream(url: str, parameters: Mapping[str, str]) -> Element:
    nouns = [element("Parameter", name=name, value=value) for name, value in parameters.items()]
    return element("Connect", None, element("Stream", None, *nouns, url=url))


def room_for(call_sid: str) -> str:
    """The document that puts a call in the conference of that caller."""
    name = f"holdless-{call_sid}"
    room = element("Conference", name, beep="false", endConferenceOnExit="true", waitUrl="")
    return document(element("Dial", None, room))
