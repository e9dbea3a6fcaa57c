"""Calls on a recogniser that transcribes while the caller speaks."""

import numpy as np

from gateway.loadtest.recogniser import WaveformMatcher
from gateway.loadtest.standins.streaming import Segmenter
from tests.support.line import desk
from tests.support.scripts import BALANCE

STREAMING = {"provider": "deepgram", "base_url": "${MODEL_URL}/listen"}


def test_the_stand_in_gives_whole_words_as_they_are_said_and_a_final_after_silence():
    recogniser = WaveformMatcher()
    speech = recogniser.speech("What is my balance?")
    segmenter = Segmenter(recogniser, speech.rate, endpointing=0.025)
    samples, chunk = np.pad(speech.samples, speech.rate // 2), speech.rate // 20
    results = [
        (result["channel"]["alternatives"][0]["transcript"], result["is_final"])
        for start in range(0, len(samples), chunk)
        for result in segmenter.hear(samples[start : start + chunk])
    ]
    *interims, final = results
    assert final == ("What is my balance?", True)
    assert ("What is", False) in interims


async def test_a_call_is_answered_from_the_stream_with_no_upload():
    async with desk(files={"service.yaml": {"speech": {"stt": STREAMING}}}) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(BALANCE)
    assert [each.fields["interim_results"] for each in line.stt.requests] == ["true"]
