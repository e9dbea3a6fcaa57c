import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdless.language.speakable import speakable

ENGLISH = {
    "$1,204.37.": "one thousand two hundred four dollars and thirty-seven cents.",
    "$1.00, $0.01 or $0": "one dollar, one cent or zero dollars",
    "It is -$5.5.": "It is minus five dollars and fifty cents.",
    "£2.01 or 3 EUR": "two pounds and one penny or three euros",
    "$1.5 million or $5k": "one point five million dollars or five thousand dollars",
    "$5-$10/month": "five dollars to ten dollars per month",
    "Due 2026-03-05.": "Due March fifth, twenty twenty-six.",
    "on 3/5/2004": "on March fifth, two thousand four",
    "on 25/12/2026": "on December twenty-fifth, twenty twenty-six",
    "Mon, Dec. 21": "Monday, December twenty-first",
    "the 2nd of May 1999": "the second of May, nineteen ninety-nine",
    "since March 2020": "since March twenty twenty",
    "Mon-Fri 9am-5:30 p.m.": "Monday to Friday nine AM to five thirty PM.",
    "at 17:05 or 9:00": "at five oh five PM or nine o'clock",
    "your 21st try": "your twenty-first try",
    "the card ending in 4821.": "the card ending in four eight two one.",
    "**** 0042": "zero zero four two",
    "4111 1111 1111 1234": "four one one one, one one one one, one one one one, one two three four",
    "(555) 555-0100": "five five five, five five five, zero one zero zero",
    "+15555550100": "plus one, five five five, five five five, zero one zero zero",
    "Ref AB1234": "Ref A-B one two three four",
    "5-7 days at 2.25%": "five to seven days at two point two five percent",
    "1,500 points, 3 cards": "one thousand five hundred points, three cards",
    "Ask Dr. Lee at 12 Main St.": "Ask Doctor Lee at twelve Main Street.",
    "an ATM, e.g. in 1 min": "an A-T-M, for example in one minute",
    "a_b@x.com": "a underscore b at x dot com",
    "¥500": "five hundred yen",
    "2 * 3": "two times three",
    "It is D-A-N-A.": "It is D, A, N, A.",
    "Beverly Hills, CA 90210": "Beverly Hills, C-eigh nine zero two one zero",
    "Booking ZF404Y": "Booking Z-F four zero four Y",
    "a 1920 house, the 1980s": "a nineteen twenty house, the nineteen eighties",
    "the 1920 points": "the one thousand nine hundred twenty points",
    "World War II, the part I like": "World War two, the part I like",
    "2026-03-05T15:00:00Z": "March fifth, twenty twenty-six, three PM",
    "version 1.2.3": "version one point two point three",
}
OTHERS = [
    ("en-GB", "on 3/5/2026", "on the third of May, twenty twenty-six"),
    ("pt-BR", "R$ 1.204,37", "mil duzentos e quatro reais e trinta e sete centavos"),
    ("pt", "R$ 2.000.000", "dois milhões de reais"),
    (
        "pt",
        "01/03/2026 às 14h30",
        "primeiro de março de dois mil e vinte e seis às catorze e trinta",
    ),
    ("pt", "às 2:00, a 1ª vez", "às duas horas, a primeira vez"),
    ("it", "1,50 € il 5 marzo", "un euro e cinquanta centesimi il cinque marzo"),
    ("it", "alle 9:15, il 2,5%", "alle nove e quindici, il due virgola cinque per cento"),
    ("es", "21,05 €", "veintiún euros con cinco céntimos"),
    ("es", "$1,204.37", "mil doscientos cuatro dólares con treinta y siete centavos"),
    ("es", "2026-03-05, 1:30", "cinco de marzo de dos mil veintiséis, una y treinta"),
    ("es", "termina en 4821", "termina en cuatro ocho dos uno"),
    ("es-MX", "Son $2,000 pesos.", "Son dos mil pesos."),
    ("es-MX", "$1.50 o US$3", "un peso con cincuenta centavos o tres dólares"),
    ("fr", "1 204,37 €", "mille deux cent quatre euros et trente-sept centimes"),
    ("fr", "2 000 000 €", "deux millions d'euros"),
    ("fr", "le 1er août à 15 h 30", "le premier août à quinze heures trente"),
    ("fr", "le 04/03/2026 à 1h", "le quatre mars deux mille vingt-six à une heure"),
    (
        "fr",
        "la 1re fois, le 3e, 2,5 %",
        "la première fois, le troisième, deux virgule cinq pour cent",
    ),
    ("fr", "se termine par 4821", "se termine par quatre huit deux un"),
    ("de", "1,05 € oder 1.200 €", "ein Euro und fünf Cent oder eintausendzweihundert Euro"),
    ("de", "am 3. März um 15:30 Uhr", "am dritten März um fünfzehn Uhr dreißig"),
    ("de", "der 1. Mai, 1 Uhr", "der erste Mai, ein Uhr"),
    ("de", "Termin: 04.03.2026", "Termin: vierter März zweitausendsechsundzwanzig"),
    ("de", "im 2. Stock, Nr. 7.", "im zweiten Stock, Nummer sieben."),
    ("de", "1 Euro für 1 Nacht", "ein Euro für eine Nacht"),
    ("de-CH", "CHF 1'200.50", "eintausendzweihundert Franken und fünfzig Rappen"),
    ("de", "endet auf 4821", "endet auf vier acht zwei eins"),
]


@pytest.mark.parametrize(("written", "spoken"), ENGLISH.items())
def test_english_is_read_as_a_person_would(written, spoken):
    assert speakable(written, "en") == spoken


@pytest.mark.parametrize(("language", "written", "spoken"), OTHERS)
def test_other_languages_read_their_own_way(language, written, spoken):
    assert speakable(written, language) == spoken


@pytest.mark.parametrize("text", ["I am here, you may go.", "No. The Sun is out, she sat down."])
def test_plain_words_are_left_alone(text):
    assert speakable(text, "en") == text


def test_an_unknown_language_is_left_to_the_voice():
    assert speakable("Het kost 5 €.", "nl") == "Het kost 5 €."


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.text("0123456789" * 3 + " .,:/-+$€%ºhk()", max_size=40),
    st.sampled_from(["en", "pt", "it", "es", "fr", "de"]),
)
def test_no_digit_is_left_and_nothing_raises(text, language):
    assert not re.search("[0-9]", speakable(text, language))
