"""Keyed entries, on a clock that the test moves."""

import asyncio
from types import SimpleNamespace

import pytest

from audio.hearing.types import Draft, NothingHeard, TurnEnded, VoicePaused, VoiceStarted
from gateway.call.keypad import Entered, Keypad
from holdless.language.awaited import Awaited
from holdless.language.details import Detail

PIN = Awaited("What is your PIN?", Detail("digits", 4, secret=True))
NUMBER = Awaited("What is your account number?")
NOTHING = Awaited()


class Phone:
    """It is also the keypad's event loop."""

    def __init__(self, awaited):
        self.now, self.events, self._timers = 0.0, [], []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(asyncio, "get_running_loop", lambda: self)
            self.keypad = Keypad(self.events.append, lambda: awaited, lambda: "en")

    def time(self):
        return self.now

    def call_later(self, seconds, callback):
        self._timers = [(self.now + seconds, callback)]
        return SimpleNamespace(cancel=self._timers.clear)

    def wait(self, seconds):
        self.now += seconds
        if self._timers and self._timers[0][0] <= self.now:
            self._timers.pop()[1]()

    def press(self, keys, gap=0.3):
        for key in keys:
            self.wait(gap)
            self.keypad.press(key)

    def say(self, text, seconds=1.0, *, begun=False):
        if not begun:
            self.keypad.hear(VoiceStarted())
        self.wait(seconds)
        for event in (VoicePaused(), Draft(text), TurnEnded(text) if text else NothingHeard(1)):
            self.keypad.hear(event)

    @property
    def turns(self):
        return [each.text for each in self.events if isinstance(each, Entered | TurnEnded)]


@pytest.mark.parametrize(
    ("awaited", "keys", "gap", "entry"),
    [
        (PIN, "2468", 7, "2468"),
        (PIN, "2468#", 0.3, "2468"),
        (PIN, "24#", 0.3, "24"),
        (PIN, "99*2468", 0.3, "2468"),
        (Awaited("What are the last four digits of your card?"), "2468", 0.3, "2468"),
        (Awaited("Could you enter your 6-digit code?"), "246801", 0.3, "246801"),
        (NUMBER, "1*246801#", 4.5, "246801"),
        (NOTHING, "2468#", 2.5, "2468"),
        (NOTHING, "*69#", 0.3, "*69"),
        (NOTHING, "#", 0.3, "#"),
    ],
)
def test_an_entry_ends_at_once_with_its_last_key(awaited, keys, gap, entry):
    phone = Phone(awaited)
    phone.press(keys, gap)
    assert phone.events[1:] == [Entered(entry, keyed=True)]


@pytest.mark.parametrize(("awaited", "seconds"), [(NOTHING, 3), (NUMBER, 5), (PIN, 8)])
def test_an_entry_that_stops_short_is_passed_on_in_the_end(awaited, seconds):
    phone = Phone(awaited)
    phone.press("24")
    phone.wait(seconds - 0.1)
    assert not phone.turns
    phone.wait(0.2)
    assert phone.turns == ["24"]


@pytest.mark.parametrize("awaited", [PIN, NUMBER, NOTHING])
@pytest.mark.parametrize(
    "remark", ["Hang on.", "Where did I put my glasses?", "Two, four.", "Let me see now.", ""]
)
def test_a_remark_does_not_spoil_the_keys(awaited, remark):
    phone = Phone(awaited)
    phone.press("24")
    phone.say(remark, seconds=6)
    phone.press("68#", gap=2.5)
    phone.wait(60)
    assert phone.events[1:] == [Entered("2468", keyed=True)]


def test_a_remark_that_outlasts_the_keys_is_no_turn_but_the_next_words_are():
    phone = Phone(PIN)
    phone.keypad.hear(VoiceStarted())
    phone.press("2468")
    phone.say("Okay, I'm typing it in.", begun=True)
    phone.say("Yes.")
    assert phone.turns == ["2468", "Yes."]


@pytest.mark.parametrize("words", ["Never mind.", "Cancel that.", "Forget it."])
def test_calling_it_off_drops_the_keys_at_once(words):
    phone = Phone(PIN)
    phone.press("24")
    phone.say(words)
    assert phone.turns == [words]
    phone.wait(60)
    assert phone.turns == [words]


@pytest.mark.parametrize("words", ["Can I speak to a person?", "It's two four six eight."])
def test_words_that_follow_an_abandoned_entry_take_its_place(words):
    phone = Phone(PIN)
    phone.press("24")
    phone.say(words)
    phone.wait(5)
    assert phone.turns == [words]
