"""The TwiML documents that we send. They are built as trees, so text stays text."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, tostring


def stream(url: str, parameters: Mapping[str, str]) -> str:
    connect = Element("Connect")
    element = SubElement(connect, "Stream", url=url)
    for name, value in parameters.items():
        SubElement(element, "Parameter", name=_printable(name), value=_printable(value))
    return _document(connect)


def reject(*, busy: bool) -> str:
    return _document(Element("Reject", reason="busy" if busy else "rejected"))


def dial(destination: str) -> str:
    verb = Element("Dial")
    SubElement(verb, "Sip" if destination.startswith("sip") else "Number").text = destination
    return _document(verb)


def conference(name: str) -> str:
    verb = Element("Dial")
    SubElement(verb, "Conference", beep="false", endConferenceOnExit="true", waitUrl="").text = name
    return _document(verb)


def _document(verb: Element) -> str:
    response = Element("Response")
    response.append(verb)
    return '<?xml version="1.0" encoding="UTF-8"?>' + tostring(response, encoding="unicode")


def _printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(filter(str.isprintable, text))
