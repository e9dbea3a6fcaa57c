import numpy as np
import pytest

from audio.hearing import types as hearing
from audio.hearing.beeps import BeepDetector
from audio.hearing.pickup import Pickup
from audio.resample import to_samples
from gateway.loadtest.babble import babble
from holdless.language.answering import Opening, read_opening

RATE = 8000


def tone(seconds, *pitches, rate=RATE):
    time = np.arange(round(seconds * rate)) / rate
    return to_samples(sum(6000 * np.sin(2 * np.pi * pitch * time) for pitch in pitches))


class Line:
    def __init__(self, language="en"):
        self.now = 100.0
        self.pickup = Pickup(RATE, language, clock=lambda: self.now)

    @property
    def machine(self):
        return self.pickup.verdict and self.pickup.verdict.machine

    def waits(self, seconds):
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.pickup.check()
        return self

    def says(self, seconds, ending):
        self.pickup.take(hearing.VoiceStarted())
        self.waits(seconds + 0.1)
        self.pickup.take(hearing.VoicePaused())
        if ending:
            self.pickup.take(hearing.TurnEnded(ending) if isinstance(ending, str) else ending)
        return self

    def beeps(self, pitch=1000):
        for frame in tone(0.4, pitch).reshape(4, -1):
            self.pickup.hear(frame)
            self.waits(0.1)
        return self


def test_a_hello_is_answered_within_half_a_second_and_a_long_speech_after_a_wait_for_a_beep():
    assert Line().says(0.5, "Hello.").waits(0.4).machine is False
    assert Line().says(5, "Acme, this is Mary, how can I help?").waits(0.4).machine is False
    line = Line().says(5, "Hi, it's Sam, you know what to do.").waits(1)
    assert line.machine is None
    assert line.beeps().machine is True


def test_silence_clicks_and_ringing_are_given_three_seconds_and_then_greeted():
    line = Line().says(0.1, hearing.NothingHeard()).beeps(425).waits(2)
    assert line.machine is None
    assert line.waits(0.6).pickup.verdict.why == "silence"


@pytest.mark.parametrize("ending", [None, hearing.HearingFailed("down")])
def test_without_words_the_length_decides(ending):
    assert Line().says(0.6, ending).waits(3.1).machine is False
    assert Line().says(5, ending).waits(3.1).machine is True


def test_a_language_with_no_lists_goes_by_length_and_endless_speech_is_a_machine():
    assert Line("nl").says(5, "Spreek iets in na de piep.").machine is True
    assert Line().says(16, None).machine is True


def test_a_recording_that_pauses_after_its_hello_is_found_out_but_a_later_remark_is_not_one():
    line = Line().says(0.5, "Hello?").waits(1.5)
    assert line.machine is False
    assert line.says(3, "Ha, just leave me a message.").machine is True
    line = Line().says(0.5, "Hello?").waits(1.5).says(1, "She's not available.").waits(3)
    assert line.says(2, "I got your voicemail.").beeps().machine is False


def test_the_message_waits_for_the_last_beep_or_for_a_long_silence():
    line = Line().says(3, "You've reached Sam.").waits(2).says(2, "Speak up.").waits(1)
    assert not line.pickup.is_recording()
    assert not line.beeps(440).pickup.is_recording()
    assert line.waits(0.3).pickup.is_recording()
    line.says(1, "Too soon.").waits(2.5)
    assert not line.pickup.is_recording()
    assert line.waits(0.6).pickup.is_recording()


@pytest.mark.parametrize("rate", [8000, 16000])
def test_a_beep_is_a_steady_pure_tone(rate):
    hiss = np.random.default_rng(0).normal(0, 200, rate // 5)
    for pitch in (440, 697, 1025, 1400, 2000):
        noisy = to_samples(tone(0.2, pitch, rate=rate) + hiss)
        assert BeepDetector(rate).hear(noisy) == pytest.approx(pitch, abs=5)
    time = np.arange(rate) / rate
    whistle = to_samples(6000 * np.sin(2 * np.pi * (900 + 100 * time) * time))
    key, blip = tone(1, 697, 1209, rate=rate), tone(0.06, 1000, rate=rate)
    for samples in (key, blip, whistle, babble("Hello, who is this?").samples):
        assert BeepDetector(rate).hear(samples) is None


@pytest.mark.parametrize(
    ("language", "recorded", "absent", "person"),
    [
        ("en", "For sales, press 1.", "We can't come to the phone.", "Can I take a message"),
        ("es", "Deja tu mensaje.", "Ahora no puedo atenderte.", "¿Dígame?"),
        ("fr", "Laissez-moi un message.", "Je ne suis pas disponible.", "Allô, j'écoute."),
        ("de", "Hier ist die Mailbox.", "Wir sind nicht zu Hause.", "Müller am Apparat."),
        ("it", "Per l'ufficio prema due.", "Non posso rispondere.", "Pronto, chi parla?"),
        ("pt", "Deixe seu recado.", "Não posso atender agora.", "Alô, quem fala?"),
    ],
)
def test_first_words_are_read_in_each_language(language, recorded, absent, person):
    assert read_opening(recorded, language) is Opening.RECORDED
    assert read_opening(absent, language) is Opening.ABSENT
    assert read_opening(person, language) is Opening.ASKING
    assert read_opening("Please leave your name.", language) is Opening.RECORDED
