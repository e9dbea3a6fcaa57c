"""The XML that carriers take. It is built as trees, so text stays text."""

from xml.etree.ElementTree import Element, tostring


def element(
    tag: str, text: str | None = None, /, *children: Element, **attributes: str | None
) -> Element:
    given = {name: printable(value) for name, value in attributes.items() if value is not None}
    made = Element(tag, given)
    made.text = text and printable(text)
    made.extend(children)
    return made


def document(*verbs: Element) -> str:
    response = tostring(element("Response", None, *verbs), encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>{response}'


def printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(filter(str.isprintable, text))
