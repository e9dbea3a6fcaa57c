import pytest

from gateway.client.caller import Spoken
from gateway.client.ear import Ear
from gateway.client.tones import Tones
from gateway.errors import GatewayError
from gateway.loadtest import thresholds
from gateway.loadtest.babble import babble
from gateway.loadtest.figures import Observations, spread, summarise
from gateway.loadtest.generator import Load
from gateway.loadtest.judge import CallResult, Exchange, judge
from gateway.loadtest.report import wording
from gateway.loadtest.scenario import Turn
from gateway.loadtest.search import most_calls

FIRST, SECOND = "You have forty dollars.", "A card is coming."


def exchange(ear, asked, answer=FIRST, first_heard=0):
    turn = Turn(say="Hello.", answer=answer)
    return Exchange(turn, ear, first_heard, [Spoken(asked - 1, asked)], ended=asked + 9)


def hearing(*sentences):
    ear = Ear(Tones([FIRST, SECOND]))
    for start, text in sentences:
        ear.play(ear.tones.of(text).sound(8000).samples, start)
    return ear


def test_a_turn_s_times_run_from_the_caller_s_last_sample():
    ear = hearing((10.35, "One second."), (14.8, FIRST))
    (turn,) = judge([exchange(ear, 10)], ear.heard(99))
    times = (turn.first_sound, turn.answer, turn.longest_silence)
    assert times == pytest.approx((0.35, 4.8, 3.79), abs=0.002)
    assert (turn.outcome, turn.breaches) == ("answered", ())


def test_a_result_that_comes_a_turn_late_is_lost_once_and_not_doubled():
    ear = hearing((10.3, "Got it."), (21.3, "Got it."), (23, FIRST), (25, SECOND))
    turns = judge([exchange(ear, 10), exchange(ear, 21, SECOND, 1)], ear.heard(99))
    assert [turn.breaches for turn in turns] == [("lost_result",), ()]


def test_a_turn_that_needs_no_job_may_be_answered_in_the_service_s_own_words():
    ear = hearing((10.3, "We are open until five."))
    direct = Exchange(Turn(say="Open?", delegates=False), ear, 0, [Spoken(9, 10)], ended=13)
    (turn,) = judge([direct], ear.heard(99))
    assert (turn.outcome, turn.answer) == ("answered", pytest.approx(0.3, abs=0.002))


def test_a_phrase_that_covers_for_a_slow_front_is_no_answer():
    ear = hearing((12.3, "One second."))
    direct = Exchange(Turn(say="Open?", delegates=False), ear, 0, [Spoken(9, 10)], ended=19)
    assert judge([direct], ear.heard(99))[0].outcome == "unanswered"


def test_an_answer_that_breaks_off_is_no_answer():
    ear = hearing((10.3, "Got it."), (14, FIRST))
    ear.clear(14.5)
    (turn,) = judge([exchange(ear, 10)], ear.heard(99))
    assert (turn.outcome, turn.answer) == ("unanswered", None)


def test_with_a_real_voice_a_named_reassurance_is_not_taken_for_the_answer():
    ear = Ear()
    for start, kind in ((10.4, "phrase"), (13, "phrase"), (13.1, "expected")):
        ear.label(kind, "Some words.", start)
        ear.play(babble("Some words.", 0.5).samples, start)
    (turn,) = judge([exchange(ear, 10)], ear.heard(99))
    assert (turn.first_sound, turn.answer) == pytest.approx((0.4, 3.5), abs=0.03)


def by_audio_alone(*stretches):
    ear = Ear()
    for start, seconds in stretches:
        ear.play(babble("Some words.", seconds).samples, start)
    return judge([exchange(ear, 10)], ear.heard(99))[0]


def test_by_audio_alone_a_prompt_second_stretch_is_the_answer():
    turn = by_audio_alone((10.4, 0.8), (13, 1))
    assert (turn.untimed, turn.answer) == (False, pytest.approx(3, abs=0.03))


@pytest.mark.parametrize(
    "stretches",
    [
        pytest.param([(10.4, 0.7), (11.5, 1.6)], id="runs on from the acknowledgement"),
        pytest.param([(10.4, 0.6), (11.3, 0.8), (29, 1)], id="short, and a later prompt follows"),
        pytest.param([(10.4, 0.8), (17, 1)], id="as late as a reassurance"),
    ],
)
def test_an_answer_that_audio_alone_cannot_place_is_given_no_time(stretches):
    turn = by_audio_alone(*stretches)
    assert (turn.outcome, turn.answer, turn.untimed) == ("answered", None, True)
    assert turn.first_sound == pytest.approx(0.4, abs=0.03)


def test_untimed_answers_are_reported_and_meet_no_limit_on_their_time():
    turns = by_audio_alone((10.4, 0.8), (13, 1)), by_audio_alone((10.4, 0.8), (25, 1))
    figures = summarise(Observations(0, 30, calls=[CallResult(0, 30, "completed", turns=turns)]))
    counts = [figures[name]["count"] for name in ("first_sound", "answer", "longest_silence")]
    assert counts == [2, 1, 1]
    assert "In 1 of 2 turns" in wording.warnings(figures)[0]
    assert thresholds.check(figures, thresholds.DEFAULTS | {"first_sound.max": 1})["passed"]
    assert not thresholds.check(figures, {"answer.max": 5})["passed"]


def test_what_never_came_ranks_above_every_time():
    figures = spread([*(n / 100 for n in range(1, 99)), None, None])
    assert [figures[name] for name in ("p50", "p95", "p99", "missing")] == [0.5, 0.95, None, 2]


def test_a_figure_that_is_missing_meets_no_threshold():
    limits = thresholds.gather({}, ["answer.p95=5s"])
    assert limits["answer.p95"] == 5
    assert not thresholds.check({"answer": spread([1, None])}, {"answer.p95": 5})["passed"]


@pytest.mark.parametrize("option", ["answer.p59=1", "answer.p50", "answer.p50=nan", "=1"])
def test_a_bad_threshold_is_refused(option):
    with pytest.raises(GatewayError):
        thresholds.gather({}, [option])


@pytest.mark.parametrize("capacity", [0, 3, 10, 137, 500])
async def test_the_search_ends_within_a_tenth_below_the_capacity(capacity):
    async def holds(calls):
        return calls <= capacity

    assert 0.9 * capacity <= await most_calls(holds, 10, 500) <= capacity


@pytest.mark.parametrize(("capacity", "found"), [(84, 80), (95, 90), (115, 112), (300, 196)])
async def test_three_tries_from_a_good_guess_come_close(capacity, found):
    async def holds(calls):
        return calls <= capacity

    assert await most_calls(holds, 100, 1000, tries=3, stride=1.25) == found


def test_calls_arrive_on_a_ramp_or_at_a_rate():
    assert Load(4, ramp=2).arrivals() == [0, 0.5, 1, 1.5]
    assert Load(2000, rate=10).arrivals()[-1] == pytest.approx(200, rel=0.1)
