import pytest

from fitting.turns.scores import on_hard_cases, rates, unpunctuated
from holdless.language.examples import examples_in, spelled_out
from holdless.language.folders import CODES, Additions, Language, on_trial
from holdless.language.turns import ACTS, Act, TurnReading, read_turn

TURNS = {
    Act.YES: ["Yes.", "Yes, please.", "Yes, go ahead.", "No, go ahead."],
    Act.NO: ["No!", "No, no!", "No, thank you."],
    Act.BACKCHANNEL: ["Mm-hm.", "Okay.", "I see."],
    Act.THANKS: ["Thanks.", "Great, thank you very much."],
    Act.FAREWELL: ["Thank you, bye.", "No, that's all.", "That's all, thanks."],
    Act.NUDGE: ["Hello? Still there?", "Any news?", "Take your time.", "No need to rush."],
    Act.WAIT: ["Hang on.", "Wait.", "Let me find it."],
    Act.STOP: ["Stop.", "No, stop!"],
    Act.ENOUGH: ["That's enough.", "Got it, no need to go on.", "Yeah I know."],
    Act.DISMISS: ["Oh, never mind.", "Forget it.", "No need."],
    Act.CANCEL: ["Cancel.", "Cancel that.", "Can you cancel that please?"],
    Act.REPEAT: ["Pardon?", "What?", "Sorry, could you say that again?"],
    Act.WITHDRAWAL: ["Let's not do that after all.", "I don't want it anymore."],
    Act.CORRECTION: ["No, Friday.", "Actually make it fifty.", "No, the gas bill."],
    Act.QUESTION: ["Is it paid yet?", "What do you mean?", "Wait, when do you close?"],
    Act.REQUEST: ["Cancel my card.", "Also freeze my card.", "Get me a person."],
    Act.OTHER: ["No one told me about that fee.", "Skip it.", "Okay, Friday.", "When I get paid."],
}


@pytest.mark.parametrize(("act", "text"), [(act, text) for act in Act for text in TURNS[act]])
def test_a_turn_is_read_as_its_act_with_or_without_punctuation(act, text):
    assert read_turn(text, "en-GB") == read_turn(unpunctuated(text), "en") == TurnReading(act)


@pytest.mark.parametrize(
    "text",
    [
        "I like comic movies.",
        "Don't cancel that.",
        "Can I cancel that?",
        "I need your help.",
        "Please continue.",
        "That's not all.",
        "Any news on my refund?",
        "Never mind the balance.",
        "I lost my card. That is all, goodbye.",
        "Stop the zorblat.",
        "okay " * 200 + "pay my bill",
        "okay" + " " * 1000 + "pay my bill",
        "",
        "?!",
    ],
)
def test_a_turn_with_anything_more_is_not_bare(text):
    assert not read_turn(text, "en").act.bare


@pytest.mark.parametrize(
    ("text", "again"),
    [
        ("Pay the gas again.", True),
        ("Send another one.", True),
        ("Do the same once more.", True),
        ("What was the number again?", False),
        ("Tell me again how much I paid.", False),
        ("Don't pay it again.", False),
        ("I was charged again.", False),
        ("Pay another bill.", False),
        ("Pay the gas.", False),
    ],
)
def test_again_is_only_for_an_action(text, again):
    assert read_turn(text, "en").again is again


@pytest.mark.parametrize("code", CODES)
def test_on_hard_cases_content_is_never_lost_and_most_bare_turns_are_found(code):
    found = rates(on_hard_cases(code))
    assert found["turns with content not read as bare"][1] == []
    assert found["turns with content not read as again"][1] == []
    count, missed = found["bare turns read as their act"]
    assert len(missed) <= count / 4


@pytest.mark.parametrize("code", CODES)
def test_the_weights_were_fitted_on_the_examples_as_they_stand(code):
    examples = examples_in(Language(code), "turns", ACTS)[::17]
    right = [read_turn(each.text, code).act.value == each.label for each in examples]
    assert sum(right) >= 0.95 * len(right)


def test_in_an_unknown_language_every_turn_has_content():
    assert read_turn("Stop.", "tlh") == TurnReading(Act.OTHER)


def test_examples_without_weights_are_fitted_when_first_read():
    examples = {"stop": "stop (maar|)", "thanks": "dank (u|je) (wel|)", "request": "stop mijn pas"}
    table = {"company": {"any": "oh; nou"}, "examples": examples}
    with on_trial(Language("nl", Additions({"turns": table}))):
        acts = [read_turn(text, "nl").act for text in ("Nou, dank je wel.", "Stop maar!")]
        assert acts == [Act.THANKS, Act.STOP]
        assert not read_turn("Stop de betaling.", "nl").act.bare


def test_an_unknown_label_is_named():
    language = Language("nl", Additions({"turns": {"examples": {"halt": "stop"}}}))
    with on_trial(language), pytest.raises(ValueError, match=r"`examples\.halt` must be"):
        read_turn("Stop.", "nl")


def test_a_template_stands_for_each_of_its_choices():
    assert spelled_out("(do|) stop (it|that)") == [
        "do stop it",
        "do stop that",
        "stop it",
        "stop that",
    ]
