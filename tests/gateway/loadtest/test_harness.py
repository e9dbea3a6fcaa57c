"""The whole harness against a gateway whose delays and faults are known."""

import asyncio
import contextlib
import time
from pathlib import Path

import numpy as np
import pytest

from audio.metronome import Metronome
from audio.sound import Sound
from gateway.client.caller import Caller
from gateway.client.ear import Ear
from gateway.client.target import Target
from gateway.client.wires.base import CallRefused
from gateway.client.wires.twilio import TwilioWire
from gateway.loadtest import thresholds
from gateway.loadtest.babble import babble
from gateway.loadtest.generator import Load
from gateway.loadtest.report.page import page
from gateway.loadtest.rig import Rig
from gateway.loadtest.scenario import Scenario
from gateway.loadtest.speech import render
from gateway.loadtest.standins.workload import Workload, tones_for
from tests.gateway.loadtest import fake_gateway as fake
from tests.support.callers import until

ANSWER = "Forty dollars."
SLACK = 0.15


@contextlib.asynccontextmanager
async def rig_on_fake(faults=(), pace=0.03, **turn):
    turn = {"say": "What is my balance?", "answer": ANSWER, "pause": 0} | turn
    scenario = Scenario(
        turns=[turn], greeting=False, patience=5, stand_ins={"seconds_per_character": pace}
    )
    sounds = await render(scenario, Path(), None)
    gateway = fake.FakeGateway(tones_for(scenario), ANSWER, faults)
    gateway.tones.lengths["One second."] = 0.3
    async with gateway.listening() as url:
        target = Target(url, key=fake.TOKEN, public_url=fake.PUBLIC_URL)
        yield Rig(target, scenario, sounds, Workload(scenario, sounds)), gateway


async def measure(processes, on_progress=lambda seen: None):
    """The report, and each of its times beside the delay that was asked for and the true one."""
    barge_in = {"say": "Stop.", "after": 0.3}
    async with rig_on_fake(pace=0.4, barge_in=barge_in) as (rig, gateway):
        figures = await rig.run(Load(3, ramp=0.3, processes=processes), on_progress)
    delays = (fake.ACKNOWLEDGE_AFTER, fake.ANSWER_AFTER, fake.STOP_AFTER)
    assert [figures[name]["count"] for name in gateway.truth] == [3, 3, 3]
    assert thresholds.check(figures, thresholds.DEFAULTS)["passed"]
    return [
        (figures[name]["p50"], delay, sorted(truth)[1])
        for (name, truth), delay in zip(gateway.truth.items(), delays, strict=True)
    ]


async def test_the_measured_times_are_those_that_the_gateway_really_took():
    for measured, delay, truth in await measure(processes=1):
        assert measured >= delay - 0.02
        assert measured == pytest.approx(truth, abs=SLACK)


@pytest.mark.real_time
async def test_several_processes_err_by_no_more_than_the_lateness_that_they_report():
    progress, own = [], Metronome()
    own.add(tick := lambda: None)
    times = await measure(processes=2, on_progress=progress.append)
    own.remove(tick)
    # The fake gateway runs in this process, and may be late too.
    stalls = sum(max(each.lateness) for each in (own, *progress[-1].efforts)) / 1000
    for measured, delay, truth in times:
        assert measured >= delay - 0.02 - stalls
        assert measured == pytest.approx(truth, abs=SLACK + stalls)


async def test_each_known_fault_is_counted_once():
    faults = ["", "refuses", "drops", "loses", "doubles", "says pending", "does not acknowledge"]
    faults += ["talks over", "apologises", "stutters"]
    async with rig_on_fake(faults, say="What is the balance of my savings account?") as (rig, _):
        figures = thresholds.check(await rig.run(Load(10, ramp=0.5)), thresholds.DEFAULTS)
    assert [figures["calls"][state] for state in ("completed", "refused", "dropped")] == [8, 1, 1]
    assert [figures["turns"][n] for n in ("answered", "unanswered", "apologies")] == [6, 2, 1]
    # The dropped call's turn was neither acknowledged nor answered.
    assert figures["broken_promises"] == {
        "total": 7,
        "no_acknowledgement": 2,
        "lost_result": 2,
        "doubled_result": 1,
        "talk_over": 1,
        "pending_heard": 1,
    }
    assert figures["audio_gaps"]["count"] == 1
    assert figures["audio_gaps"]["max"] >= fake.GAP - SLACK
    assert [figures["answer"][name] for name in ("count", "missing", "p95")] == [9, 3, None]
    assert figures["longest_silence"]["max"] > 3
    assert not figures["passed"]
    report = page(figures)
    assert "1 doubled result" in report
    assert report.count("<svg") == 4
    assert not any(outside in report for outside in ("src=", "href=", "url("))


async def test_a_turn_that_the_caller_hangs_up_on_is_no_failure():
    async with rig_on_fake(hang_up={"after": "100ms", "abruptly": True}) as (rig, gateway):
        figures = await rig.run(Load(2, rate=20))
    assert (figures["turns"]["abandoned"], figures["turns"]["failed"]) == (2, 0)
    assert figures["broken_promises"]["total"] == 0
    assert gateway.events == []


@pytest.mark.real_time
async def test_a_generator_that_cannot_keep_time_says_so():
    async with rig_on_fake(hang_up={"after": 0}) as (rig, gateway):
        running = asyncio.create_task(rig.run(Load(1)))
        await until(lambda: gateway.hears_speech)
        time.sleep(0.5)  # noqa: ASYNC251
        figures = await running
    assert figures["generator"]["lagged"]


async def test_marks_come_back_as_audio_plays_or_at_once_when_it_is_cleared():
    async with rig_on_fake() as (rig, gateway):
        gateway.tones.lengths["Long."] = 60
        caller = Caller(rig.target.wire(), Ear(gateway.tones))
        await caller.dial()
        call = await until(lambda: getattr(gateway, "call", None))
        for text in ("Short.", "Long."):
            await call.say(text)
            await call.send("mark", mark={"name": text})
        await until(lambda: gateway.events and len(caller.played) == 2)
        assert [event["mark"]["name"] for event in gateway.events] == ["Short."]
        await call.send("clear")
        caller.press("7")
        await until(lambda: len(gateway.events) == 3)
        await caller.hang_up()
    assert {"name": "Long."} in [event.get("mark") for event in gateway.events]
    assert [(each.text, each.complete) for each in caller.played] == [
        ("Short.", True),
        ("Long.", False),
    ]


async def test_a_wrong_token_fails_twilio_s_own_check():
    async with rig_on_fake() as (rig, _):
        with pytest.raises(CallRefused, match="403"):
            await TwilioWire(rig.target.url, "wrong", fake.PUBLIC_URL).dial()


async def test_a_recording_s_quiet_tail_is_sent_but_is_not_counted_as_speech():
    async with rig_on_fake() as (rig, _):
        caller = Caller(rig.target.wire(), Ear())
        await caller.dial()
        spoken = await caller.speak(Sound(np.pad(babble("Hi.").samples, (0, 16_050)), 8000))
        assert time.monotonic() - spoken.end > 1
        await caller.hang_up()
