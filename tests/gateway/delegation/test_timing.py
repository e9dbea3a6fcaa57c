"""How soon things happen, on the state machine's own clock."""

import pytest

from gateway.delegation import actions, events
from subagents.runs.types import Asked, Finished, Progressed
from tests.gateway.delegation.rehearsal import Rehearsal, call, role, tool


def telling_a_story():
    line = Rehearsal()
    line.say("Where are you?")
    line.front_gives("We are on the High Street. It is next to the library.")
    line.wait(0.1)
    return line


def test_a_stalled_front_is_covered_within_four_seconds_and_apologised_for_at_its_deadline():
    line = Rehearsal()
    line.say("When do you close?", seconds=1)
    line.wait(15)
    assert [each.type for each in line.speech] == ["acknowledgement", "reassurance", "apology"]
    assert line.speech[0].t - 1 < 4


@pytest.mark.parametrize(("seconds", "phrases"), [(1.9, []), (3.3, ["One second."])])
def test_a_slow_front_gets_a_phrase_and_goes_on(seconds, phrases):
    line = Rehearsal()
    line.say("When do you close?")
    line.wait(seconds)
    line.front_gives("We close at five.")
    line.wait(4)
    assert line.heard == [*phrases, "We close at five."]


@pytest.mark.parametrize("output", ["", "<think>more ", "and on "])
def test_output_that_keeps_arriving_extends_the_deadline_up_to_a_limit(output):
    line = Rehearsal(role(front_seconds=4))
    line.say("When do you close?")
    for _ in range(3):
        line.wait(3.5)
        line.front_gives(output, ends=False)
    assert "front_failed" not in line.interventions
    line.wait(2)
    assert "front_failed" in line.interventions


def test_a_sure_match_starts_its_job_though_the_front_fails():
    line = Rehearsal()
    line.say("What is my balance?", "accounts")
    line.send(events.FromFront(line.asked.reply, events.FrontEnded("it broke")))
    assert [run.arguments for run in line.runs.values()] == [{"request": "What is my balance?"}]
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(5)
    assert line.heard == ["One second.", "You have forty dollars."]


def test_slow_hearing_and_a_slow_front_together_still_make_a_sound_within_four_seconds():
    line = Rehearsal()
    line.wait(2.5)
    line.send(events.TurnTaken("When do you close?", silence=2.5))
    line.wait(5)
    assert line.speech[0].t < 4
    assert line.speech[0].type == "acknowledgement"


def test_a_result_plays_soon_after_speech_whose_transcript_never_comes():
    line = Rehearsal()
    line.delegate()
    line.send(events.VoiceBegan())
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(3)
    line.send(events.VoiceStopped())
    silence_began = line.now - 0.1
    line.wait(3)
    assert 0 < line.events("result")[0].t - silence_began <= 1.5


def test_a_result_does_not_wait_long_for_a_slow_front():
    line = Rehearsal()
    line.delegate()
    line.say("When do you close?")
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(1.2)
    assert line.events("result")


@pytest.mark.parametrize("glimpse", [None, "Stop"])
def test_speech_over_the_agent_silences_it_within_half_a_second(glimpse):
    line = telling_a_story()
    line.send(events.VoiceBegan(ago=0.1))
    line.wait(0.3)
    if glimpse:
        line.send(events.VoiceGlimpsed(glimpse))
        assert line.sounding.paused
    line.wait(0.1)
    assert line.sounding.paused


def test_a_drawn_out_okay_does_not_even_pause_the_agent():
    line = telling_a_story()
    line.send(events.VoiceBegan())
    line.wait(0.4)
    line.send(events.VoiceGlimpsed("Okay"))
    line.wait(0.4)
    line.send(events.VoiceStopped())
    line.send(events.TurnTaken("Okay."))
    line.wait(5)
    assert not line.did(actions.Pause)
    assert len(line.heard) == 2


def test_work_begun_on_a_draft_is_used_if_the_turn_ends_there():
    line = Rehearsal()
    line.send(events.VoiceBegan())
    line.send(events.VoiceStopped())
    line.send(events.TurnDrafted("What is my balance?"))
    line.front_gives(call("accounts"))
    assert not line.runs
    assert not line.speech
    line.send(events.TurnTaken("What is my balance?"))
    assert len(line.did(actions.AskFront)) == len(line.runs) == 1


def test_work_begun_on_a_draft_starts_nothing_if_the_caller_goes_on():
    line = Rehearsal()
    line.send(events.VoiceBegan())
    line.send(events.VoiceStopped())
    line.send(events.TurnDrafted("What is my balance"))
    line.front_gives(call("accounts"))
    line.say("What is my balance card called?")
    assert not line.runs
    assert not line.speech


def test_going_on_after_the_phrase_is_the_same_request():
    line = Rehearsal()
    line.say("I want to pay my bill.", "accounts")
    line.wait(0.2)
    line.send(events.VoiceBegan())
    line.front_gives(call("accounts", "half"))
    line.say("From the gas company.")
    assert line.asked.request.messages[-1]["content"].endswith("bill. From the gas company.")
    line.front_gives(call("accounts", "whole"))
    line.wait(3)
    assert [run.request.arguments["request"] for run in line.did(actions.StartRun)] == ["whole"]
    assert len(line.events("acknowledgement")) == 1


def test_going_on_after_the_job_began_tells_the_run_and_plays_no_second_phrase():
    line = Rehearsal()
    line.say("I want to pay my bill.", "accounts")
    line.front_gives(call("accounts", "pay a bill"))
    line.wait(0.7)
    line.say("The gas one.")
    line.front_gives(call("accounts", "pay the gas bill"))
    line.wait(3)
    assert [each.text for each in line.did(actions.CorrectRun)] == ["The gas one."]
    assert len(line.events("acknowledgement")) == len(line.runs) == 1


def test_a_phrase_that_has_not_begun_is_skipped_for_an_instant_answer():
    line = Rehearsal(voice_is_instant=False)
    line.say("What is my balance?")
    line.front_gives(call("accounts"))
    line.voice_is_instant = True
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(5)
    assert line.heard == ["You have forty dollars."]


def test_reassurance_is_sparse_and_tells_of_progress():
    line = Rehearsal(role(tool("accounts", "", reassure_after=8, reassure_every=15)))
    line.delegate()
    line.wait(30)
    line.run_gives("accounts", Progressed("I have found the account."))
    line.wait(30)
    spoken = line.events("reassurance")
    assert len(spoken) == 4
    assert spoken[2].text == "I have found the account."


def test_the_idle_clock_stops_during_a_job_and_starts_when_playout_ends():
    line = Rehearsal(role(tool("accounts", "", reassure_after=None)), idle_seconds=2)
    line.delegate()
    line.wait(60)
    line.run_gives("accounts", "One. Two. Three.")
    line.wait(5.4)
    assert line.heard[-1] == "Three."
    line.wait(10)
    assert line.heard[-2:] == ["Are you still there?", "Goodbye."]
    assert line.ended == "idle"


def test_a_jobs_timeout_stands_still_while_it_waits_for_the_caller():
    line = Rehearsal(role(tool("accounts", "", timeout=10)), idle_seconds=100)
    line.delegate()
    line.run_gives("accounts", Asked("Which account?"))
    line.wait(30)
    line.say("Savings.")
    line.wait(7)
    assert not line.did(actions.CancelRun)
    line.wait(2)
    line.run_gives("accounts", Finished("cancelled"))
    line.wait(3)
    assert line.events("job_ended")[0].data["status"] == "timed_out"
    assert "took too long" in line.heard[-1]


def test_a_slow_voice_is_covered_by_a_phrase_and_its_sentence_is_not_lost():
    line = Rehearsal()
    line.delegate()
    line.voice_is_instant = False
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(3.5)
    line.voice_is_instant = True
    line.voice_delivers()
    line.wait(5)
    assert line.heard[1:] == ["I'm still on it.", "You have forty dollars."]


def test_a_slow_transcript_is_covered_by_the_turns_one_phrase():
    line = Rehearsal()
    line.send(events.VoiceBegan())
    line.send(events.VoiceStopped())
    line.wait(4.5)
    line.send(events.TurnTaken("What is my balance?", silence=4.6))
    line.front_gives(call("accounts"))
    line.wait(3)
    assert line.speech[0].t < 3.9
    assert line.heard == ["One second."]
