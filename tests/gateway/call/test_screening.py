from types import SimpleNamespace

import numpy as np
import pytest

from audio.hearing.types import NothingHeard, TurnEnded, VoiceStarted
from audio.sound import Sound
from gateway.call.caller_input import CallerInput
from gateway.call.screening import Declared, SecretScreen
from gateway.call.secrets import CallSecrets
from gateway.call.tasks import Tasks
from holdless.language.awaited import Awaited
from holdless.language.details import Detail
from subagents.vault import UNFINISHED, UNUSABLE, Vault, concealed_json
from tests.support.callers import until

PIN = Declared("pin", Detail("digits", 4, secret=True))
CARD = Declared("card_number", Detail("digits", 16, secret=True))
WORD = Declared("password", Detail("text", secret=True))
BORN = Declared("born", Detail("birth_date", secret=True))
READ_BACK = Awaited("Shall I pay $5.00 to your gas bill?")


class Line:
    def __init__(self, *declared, language="en"):
        self.vault, self._language = Vault(), language
        self._screen = SecretScreen(declared, self.vault)

    def say(self, text, at=None, final=True):
        awaited = Awaited("What is it?", at.detail) if isinstance(at, Declared) else at or Awaited()
        return self._screen.screen(text, awaited, self._language, final=final)

    def kept(self):
        return list(self.vault.release(self.vault.unspent().values()).values())


@pytest.mark.parametrize(
    ("language", "frame", "spelling", "value"),
    [
        ("en", "{}", "2468", "2468"),
        ("en", "Yes of course, my PIN number is {}.", "9753", "9753"),
        ("en", "{}.", "Two, four, six, eight", "2468"),
        ("en", "Um, it's {} I think", "twenty-four sixty-eight", "2468"),
        ("en", "{}", "two thousand four hundred and sixty-eight", "2468"),
        ("en", "Oh, {}.", "2 4 6 8", "2468"),
        ("en", "{}", "oh double four one", "0441"),
        ("en", "{}", "to four six ate", "2468"),
        ("en", "${}", "24.68", "2468"),
        ("en", "{}", "10:30", "1030"),
        ("en", "Okay, my PIN number is {}, thanks.", "10:30", "1030"),
        ("en", "{}", "dos cuatro seis ocho", "2468"),
        ("en", "Sorry, make that {}", "2468", "2468"),
        ("de", "Meine Geheimzahl ist {}.", "zwei vier sechs acht", "2468"),
        ("fr", "C'est {}.", "vingt-quatre soixante-huit", "2468"),
        ("pt", "É {}.", "dois quatro meia oito", "2468"),
        ("it", "{}", "due quattro sei otto", "2468"),
    ],
)
def test_the_answer_is_taken_in_any_spelling(language, frame, spelling, value):
    line = Line(PIN, language=language)
    assert line.say(frame.format(spelling), PIN, final=False) == frame.format(UNUSABLE)
    assert line.kept() == []
    assert line.say(frame.format(spelling), PIN) == frame.format("[secret pin]")
    assert line.kept() == [value]


@pytest.mark.parametrize("wrong", ["246", "24688", "two four six", "2"])
def test_an_entry_of_the_wrong_length_is_no_number_and_spoils_nothing(wrong):
    line = Line(PIN)
    assert line.say(f"It's {wrong}.", PIN) == f"It's {UNUSABLE}."
    assert (line.say("2468", PIN), line.kept()) == ("[secret pin]", ["2468"])


@pytest.mark.parametrize(
    "text",
    [
        "Make it 50.",
        "Actually, make it 1500",
        "No, 250 dollars.",
        "Never mind.",
        "Can I talk to a person?",
        "One moment, I have to look for it.",
        "Can you pay it on 3 May 2027 instead?",
        "I forgot my PIN.",
        "I don't have one.",
        "Sorry, I meant 75",
        "Oh wait, it should be 175.",
    ],
)
def test_other_talk_at_the_question_passes(text):
    assert Line(PIN).say(text, PIN) == text


def test_groups_over_several_turns_are_joined():
    line = Line(PIN, CARD)
    turns = ["It starts with 4539", "then one four eight eight", "0343", "and it ends 6467."]
    assert [line.say(turn, CARD) for turn in turns] == [
        f"It starts with {UNFINISHED}",
        f"then {UNFINISHED}",
        UNFINISHED,
        "and it ends [secret card_number].",
    ]
    assert [line.say(turn, PIN) for turn in ("24", "68")] == [UNUSABLE, "[secret pin]"]
    assert line.kept() == ["4539148803436467", "2468"]


def test_a_value_is_known_for_the_rest_of_the_call():
    line = Line(PIN)
    assert [line.say(pin, PIN) for pin in ("1357", "2468")] == ["[secret pin]", "[secret pin b]"]
    assert line.say("2469", READ_BACK) == "[secret pin c]"
    assert line.say("Make it 1200", READ_BACK) == "Make it 1200"
    assert line.say("I said two four six eight!", READ_BACK) == "I said [secret pin b]!"
    assert line.say("Pay 2468 dollars.") == "Pay 2468 dollars."


@pytest.mark.parametrize(
    ("text", "screened"),
    [
        ("No, it should be $35.00.", "No, it should be $35.00."),
        ("No, $35.00.", "No, $35.00."),
        ("Make it 1500", "Make it 1500"),
        ("No, 10:30.", "No, 10:30."),
        ("I said 2468", "I said [secret pin]"),
        ("Sorry, 2469", "Sorry, [secret pin b]"),
    ],
)
def test_a_change_at_the_read_back_is_not_taken_for_the_secret_again(text, screened):
    line = Line(PIN)
    line.say("2468", PIN)
    assert line.say(text, Awaited("Shall I pay $5.00?", confirmation=True)) == screened


@pytest.mark.parametrize(
    ("text", "screened"),
    [
        ("Pay my gas bill, my PIN is 2468.", "Pay my gas bill, my PIN is [secret pin]."),
        ("Pay 1500 on gas, PIN two four six eight", "Pay 1500 on gas, PIN [secret pin]"),
        ("2468 is my passcode, and it's $1200", "[secret pin] is my passcode, and it's $1200"),
    ],
)
def test_a_volunteered_value_is_taken(text, screened):
    line = Line(PIN)
    assert (line.say(text), line.kept()) == (screened, ["2468"])


def test_a_value_is_taken_after_a_pause_or_a_question_that_no_run_typed():
    line = Line(PIN)
    assert [line.say(turn) for turn in ("My PIN is", "2468")] == ["My PIN is", "[secret pin]"]
    assert Line(PIN).say("2468", Awaited("May I have your PIN?")) == "[secret pin]"
    assert Line(PIN).say("2468") == "[secret pin]"
    assert Line(PIN).say("2468", Awaited("How much?")) == "2468"


def test_a_secret_in_words():
    line = Line(WORD, BORN)
    for text in ("Never mind.", "Can I talk to a person?"):
        assert line.say(text, WORD) == text
    assert line.say("It's purple otter.", WORD) == "It's [secret password]."
    assert line.say("Yes, it is purple otter", WORD) == "Yes, it is [secret password]"
    assert line.say("Is Purple-Otter wrong?") == "Is [secret password] wrong?"
    assert line.say("2 May 1980", BORN) == "[secret born]"
    assert line.kept() == ["purple otter", "1980-05-02"]
    assert line.say("My password is tulip, pay it") == "My password is [secret password b], pay it"


def test_recorders_and_listening_fronts_get_silence_where_a_secret_may_be():
    now, loud, second = 0, [], Sound(np.ones(8000, np.int16), 8000)
    secrets = CallSecrets(
        (PIN,), lambda: "en", lambda: now, lambda t, sound: loud.extend([t] * sound.samples[0])
    )
    script = {
        2: lambda: secrets.turn_began(0),
        4: lambda: secrets.screen("Hello.", final=True),
        10: lambda: secrets.turn_began(0),
        18: lambda: secrets.screen("My PIN is 2468.", final=True),
        24: lambda: secrets.expect(Awaited("PIN?", PIN.detail)),
        26: lambda: secrets.expect(Awaited()),
        32: secrets.key_pressed,
        38: lambda: secrets.turn_began(0),
    }
    for now in range(40):
        script.get(now, lambda: None)()
        secrets.record(now, second)
        assert secrets.for_front(second.samples).any() == (now not in (24, 25))
    secrets.close()
    assert loud == [*range(9), *range(19, 23), *range(27, 30), *range(34, 37)]


def test_a_correction_of_a_try_at_the_secret_is_hidden_too():
    line = Line(PIN)
    said = [line.say(turn, PIN) for turn in ("246", "Sorry, I meant 75")]
    assert said == [UNUSABLE, f"Sorry, I meant {UNUSABLE}"]


@pytest.mark.parametrize(
    ("question", "before", "reply", "screened"),
    [
        ("What is it?", "I need your PIN.", "2468", "[secret pin]"),
        (None, "Please say your PIN.", "It's 2400.", "It's [secret pin]."),
        ("For your PIN, what are the four digits?", "", "2468", "[secret pin]"),
        ("To check your balance, what's your PIN?", "", "246", UNUSABLE),
        ("Now that I have your PIN, how much is it?", "", "75", "75"),
        ("Now that I have your PIN, how much is it?", "", "1250", "1250"),
        ("What does your card end in?", "I won't need your PIN.", "5521", "5521"),
    ],
)
def test_a_model_may_ask_in_its_own_words(question, before, reply, screened):
    assert Line(PIN).say(reply, Awaited(question, None, before)) == screened


def test_a_pin_of_zeros_hides_no_count():
    values = {"[secret pin]": "0000", "[secret pin b]": "0441"}
    result = concealed_json({"due": 0, "paid": False, "tried": 441}, values, "en")
    assert result == {"due": 0, "paid": False, "tried": "[secret pin b]"}


@pytest.mark.parametrize(
    ("meanwhile", "passed_on"), [("keys", (5, 7)), ("typing", (5, 7, 14)), ("a discard", (5, 14))]
)
async def test_a_spoken_secret_is_blanked_whatever_ends_a_turn_meanwhile(meanwhile, passed_on):
    now, loud, fed = 0, [], []
    secrets = CallSecrets(
        (PIN,), lambda: "en", lambda: now, lambda t, sound: loud.extend([t] * sound.samples[0])
    )
    kit = SimpleNamespace(role=SimpleNamespace(language="en"), matcher=None)
    tasks = Tasks(fed.append)
    no_guardrails = SimpleNamespace(read_turns=False, has_turn_hook=False)
    caller = CallerInput(lambda: kit, tasks, fed.append, lambda _: None, secrets, no_guardrails)
    caller.start()
    for now in range(20):
        before = len(fed)
        if now == 5:
            caller.take(VoiceStarted())
        elif now == 7 and meanwhile == "keys":
            caller.press("#")
        elif now == 7 and meanwhile == "typing":
            caller.type_text("Hello")
        elif now == 14:
            caller.take(NothingHeard() if meanwhile == "a discard" else TurnEnded("PIN 2468", 0))
        if now in passed_on:
            await until(lambda before=before: len(fed) > before)
        secrets.record(now, Sound(np.ones(8000, np.int16), 8000))
    secrets.close()
    await tasks.aclose()
    assert loud == [*range(4), *range(15, 20)]
