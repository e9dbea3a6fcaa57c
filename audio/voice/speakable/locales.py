"""How each language writes and says its figures."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from num2words import num2words

_LONGEST_NUMBER = 15


@dataclass(frozen=True, slots=True)
class Locale:
    language: str
    speller: str
    """The language as num2words names it."""
    months: tuple[str, ...]
    currencies: Mapping[str, str]
    """By code: the singular and plural of the unit, then of its hundredth, joined by `|`."""
    identifiers: str
    """A pattern for the words after which a figure is a code, read digit by digit."""
    conjunction: str
    """Between units and hundredths."""
    point: str
    minus: str
    plus: str
    percent: str
    through: str
    of: str
    scales: str
    decimal_mark: str = ","
    day_first: bool = True

    def number(self, value: int) -> str:
        if len(str(value)) > _LONGEST_NUMBER:
            return self.digits(str(value))
        words = str(num2words(value, lang=self.speller)).replace(",", "")
        return words.replace(" and ", " ") if self.language == "en" else words

    def count(self, value: int) -> str:
        """A number before a masculine noun, where Spanish and Italian shorten `uno`."""
        words = self.number(value)
        if self.language == "es":
            return re.sub(r"uno\b", "un", words.replace("veintiuno", "veintiún"))
        return "un" if words == "uno" else words

    def ordinal(self, value: int) -> str:
        return str(num2words(value, lang=self.speller, to="ordinal")).replace(",", "")

    def year(self, value: int) -> str:
        if self.language != "en" or 2000 <= value < 2010:
            return self.number(value)
        return str(num2words(value, to="year"))

    def digits(self, text: str) -> str:
        return " ".join(self.number(int(digit)) for digit in text)


_ENGLISH = Locale(
    language="en",
    speller="en",
    months=(
        *("January", "February", "March", "April", "May", "June", "July", "August"),
        *("September", "October", "November", "December"),
    ),
    currencies={
        "USD": "dollar|dollars|cent|cents",
        "EUR": "euro|euros|cent|cents",
        "GBP": "pound|pounds|penny|pence",
        "BRL": "real|reais|centavo|centavos",
    },
    identifiers=r"ending|ends|digits|PIN|code|number|reference|card|account|extension|flight|ID"
    r"|order|ticket|booking|confirmation|zip|call|dial",
    conjunction="and",
    point="point",
    minus="minus",
    plus="plus",
    percent="percent",
    through="to",
    of="of",
    scales="thousand|million|billion|trillion",
    decimal_mark=".",
    day_first=False,
)
_PORTUGUESE = Locale(
    language="pt",
    speller="pt_BR",
    months=(
        *("janeiro", "fevereiro", "março", "abril", "maio", "junho", "julho", "agosto"),
        *("setembro", "outubro", "novembro", "dezembro"),
    ),
    currencies={
        "USD": "dólar|dólares|centavo|centavos",
        "EUR": "euro|euros|cêntimo|cêntimos",
        "GBP": "libra|libras|pêni|pence",
        "BRL": "real|reais|centavo|centavos",
    },
    identifiers=r"final|terminad[oa]|dígitos|PIN|senha|código|número|protocolo|cartão|ramal",
    conjunction="e",
    point="vírgula",
    minus="menos",
    plus="mais",
    percent="por cento",
    through="a",
    of="de",
    scales="milhões|milhão|bilhões|bilhão|mil",
)
_ITALIAN = Locale(
    language="it",
    speller="it",
    months=(
        *("gennaio", "febbraio", "marzo", "aprile", "maggio", "giugno", "luglio", "agosto"),
        *("settembre", "ottobre", "novembre", "dicembre"),
    ),
    currencies={
        "USD": "dollaro|dollari|centesimo|centesimi",
        "EUR": "euro|euro|centesimo|centesimi",
        "GBP": "sterlina|sterline|penny|pence",
        "BRL": "real|real|centesimo|centesimi",
    },
    identifiers=r"termina|finisce|cifre|PIN|codice|numero|carta|interno",
    conjunction="e",
    point="virgola",
    minus="meno",
    plus="più",
    percent="per cento",
    through="a",
    of="di",
    scales="milioni|milione|miliardi|miliardo|mila",
)
_SPANISH = Locale(
    language="es",
    speller="es",
    months=(
        *("enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto"),
        *("septiembre", "octubre", "noviembre", "diciembre"),
    ),
    currencies={
        "USD": "dólar|dólares|centavo|centavos",
        "EUR": "euro|euros|céntimo|céntimos",
        "GBP": "libra|libras|penique|peniques",
        "BRL": "real|reales|centavo|centavos",
    },
    identifiers=r"termina|terminad[oa]|dígitos|PIN|clave|código|número|tarjeta|extensión",
    conjunction="con",
    point="coma",
    minus="menos",
    plus="más",
    percent="por ciento",
    through="a",
    of="de",
    scales="millones|millón|mil",
)
_LOCALES = {
    "en": _ENGLISH,
    **dict.fromkeys(
        ("en-gb", "en-ie", "en-au", "en-nz", "en-in"), replace(_ENGLISH, day_first=True)
    ),
    "pt": _PORTUGUESE,
    "pt-pt": replace(_PORTUGUESE, speller="pt"),
    "it": _ITALIAN,
    "es": _SPANISH,
}


def locale_for(language: str) -> Locale | None:
    tag = language.lower().replace("_", "-")
    return _LOCALES.get(tag) or _LOCALES.get(tag.partition("-")[0])
