import pytest

from holdless.language.recital import Recital

SAME = [
    ("en", "I'll send it, Ana.", "I will send it Ana"),
    (
        "en",
        "Pay $1,204.37?",
        "Pay one thousand two hundred and four dollars and thirty-seven cents?",
    ),
    ("en", "Pay forty dollars?", "Pay $40.00?"),
    ("en", "The card ending in 1234.", "The card ending in one two three four."),
    ("en", "The card ending in 1234.", "The card ending in twelve thirty-four."),
    ("en", "On March 11th at 2:15 pm.", "On the eleventh of March at two fifteen p.m."),
    ("en", "Call 415-555-0123.", "Call four one five, five five five, zero one two three."),
    ("en", "Dr. Lee is at the ATM.", "Doctor Lee is at the A.T.M."),
    ("en", "It is 2.5% a year.", "It is two point five percent a year."),
    ("en", "Write to ana@example.com.", "Write to ana at example dot com."),
    ("es", "¿Pago 21 € a Ana?", "¿Pago veintiún euros a Ana?"),
    ("fr", "Je paie 80,50 € ?", "Je paie quatre-vingts euros et cinquante centimes ?"),
    ("de", "Es sind 21 Euro.", "Es sind einundzwanzig Euro."),
    ("ja", "40円を払いますか？", "40円を払いますか"),
]
DIFFERENT = [
    ("en", "Shall I pay $40 to Ana?", "Shall I pay fourteen dollars to Ana?"),
    ("en", "Shall I pay $40 to Ana?", "Shall I pay €40 to Ana?"),
    ("en", "Shall I pay $40 to Ana?", "Shall I pay $40 to Eva?"),
    ("en", "Shall I pay $40 to Ana?", "Yes, please pay $40 to Ana."),
    ("en", "Shall I pay $40 to Ana?", "Shall I pay $40"),
    ("en", "Shall I pay $40 to Ana?", ""),
    ("en", "It is $12.04.", "It is $120.40."),
    ("en", "It is -$5.", "It is $5."),
    ("en", "Move 40 from 12.", "Move 12 from 40."),
    ("en", "At 2:15 pm.", "At two fifteen a.m."),
    ("en", "The card ending in 1234.", "The card ending in one two four three."),
    ("en", "It wasn't paid.", "It was paid."),
    ("en", "It is paid.", "It is paid. Anything else?"),
    ("en", "It comes on Friday.", "It comes on Monday."),
    ("es", "¿Pago 21 € a Ana?", "¿Pago veinte euros a Ana?"),
    ("nl", "Het is 1,5 euro.", "Het is 15 euro."),
]


@pytest.mark.parametrize(("tag", "text", "transcript"), SAME)
def test_another_spelling_is_the_same_text(tag, text, transcript):
    assert Recital(text, tag).is_said_by(transcript)


@pytest.mark.parametrize(("tag", "text", "transcript"), SAME)
def test_no_start_of_a_right_transcript_is_astray(tag, text, transcript):
    recital = Recital(text, tag)
    assert None not in [recital.progress(transcript[:end]) for end in range(len(transcript) + 1)]


@pytest.mark.parametrize(("tag", "text", "transcript"), DIFFERENT)
def test_another_word_or_figure_is_a_departure(tag, text, transcript):
    assert not Recital(text, tag).is_said_by(transcript)


def test_progress_stops_where_the_transcript_strays():
    recital = Recital("Your card is on its way to your home address.", "en")
    assert recital.progress("Your card is") == recital.progress("Your card is lost") == 10
    assert recital.progress("Sure! Here is the sentence") is None
