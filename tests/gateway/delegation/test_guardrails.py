"""When a guardrail's words are heard, and what holds meanwhile, on a clock of the test's own."""

import pytest

from gateway.delegation import actions, events
from gateway.service.guardrails import EndCall, Say, Transfer
from gateway.service.transfer_settings import TransferSettings
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked
from tests.gateway.delegation.rehearsal import Rehearsal, call, role

CRY, HELP = "I can't breathe.", "Ring for an ambulance."
READ_BACK = "Shall I pay forty?"
NURSE = TransferSettings(to="+15555550111", warm=True)


def cries(line, stop=None):
    line.send(events.VoiceBegan())
    line.wait(0.6)
    line.send(events.VoiceStopped())
    line.send(events.TurnTaken(CRY, rulings=(events.Ruling("emergency", stop or Say(HELP)),)))


def with_a_nurse():
    return Rehearsal(role(destinations={"nurse": NURSE.to}, transfer_settings={"nurse": NURSE}))


def test_it_goes_ahead_of_the_notice_which_is_still_given():
    line = Rehearsal(role(notice="This call is recorded.", greeting="Hello."))
    line.send(events.Greet())
    cries(line)
    line.wait(5)
    assert line.heard == [HELP, "This call is recorded."]


def test_a_caller_who_goes_on_crying_out_hears_it_whole_and_once():
    line = Rehearsal()
    cries(line)
    cries(line)
    line.say("Help me, please.", seconds=0.5)
    line.front_gives("I am here.")
    line.wait(5)
    assert [each.text for each in line.speech] == line.heard == [HELP, "I am here."]


def test_it_keeps_a_parting_call_open():
    line = Rehearsal()
    line.say("Goodbye.")
    line.front_gives("Goodbye.", ToolCall("", "end_call", {}))
    cries(line)
    line.wait(10)
    assert line.heard[-1] == HELP and not line.ended


def test_a_read_back_comes_again_after_a_pause_and_an_okay_in_it_confirms_nothing():
    line = Rehearsal()
    line.delegate()
    line.run_gives("accounts", Asked(READ_BACK, confirmation=True))
    line.wait(2)
    cries(line)
    line.wait(2)
    assert line.heard[-1] == HELP and line.sounding is None
    line.say("Okay.")
    line.wait(6)
    assert line.heard[-1] == READ_BACK and not line.did(actions.AnswerRun)


def test_a_tool_call_that_was_held_while_the_caller_spoke_is_not_made():
    line = Rehearsal(role(gives_head_starts=True))
    line.say("Pay the gas bill", "accounts")
    line.send(events.VoiceBegan())
    line.front_gives(call("accounts"))
    cries(line)
    line.wait(10)
    assert not line.events("job_started") and "head_start_discarded" in line.interventions


def test_nothing_calls_its_transfer_off_and_the_person_is_told_what_was_said():
    line = with_a_nurse()
    line.delegate()
    cries(line, Transfer("nurse", HELP))
    line.run_gives("accounts", "You have forty dollars.")
    line.say("No, wait!", seconds=0.5)
    line.wait(2)
    (transfer,) = line.did(actions.Transfer)
    assert line.heard[-1] == HELP and transfer.warm.recap.conversation[-2].text == CRY
    line.send(events.TransferEnded("busy"))
    line.wait(10)
    assert line.heard[-1] == "You have forty dollars."


def test_a_slow_check_is_covered_by_a_phrase_within_four_seconds():
    front = role(checks_sentences=True)
    line = Rehearsal(front)
    line.say("When do you close?")
    spoke_until = line.now - 0.3
    line.wait(1.5)
    line.front_gives("We close at five.")
    line.wait(3)
    line.send(events.SpeechChecked(line.did(actions.CheckSpeech)[0].check, ((),)))
    line.wait(4)
    assert line.heard == [front.phrases.reassure[0], "We close at five."]
    assert line.speech[0].t - spoke_until < 4


OTHERWISE = "Hang up and ring for help."
TO_THE_NURSE = Transfer("nurse", HELP, OTHERWISE)


def ringing(name, *, warm):
    people = {"nurse": NURSE, "desk": TransferSettings(to="+15555550100", warm=warm)}
    destinations = {each: settings.to for each, settings in people.items()}
    line = Rehearsal(role(destinations=destinations, transfer_settings=people))
    line.say("Get me a person.")
    line.front_gives(ToolCall("", "transfer_call", {"destination": name}))
    line.wait(3)
    if warm:
        line.send(events.Consulting())
    return line


def trips(line, stop):
    match = events.Matched("guardrail", "emergency", 0.9, sure=True)
    line.send(events.TurnTaken(CRY, rulings=(events.Ruling("emergency", stop, match),)))
    line.wait(2)


def rung(line):
    return [each.destination for each in line.did(actions.Transfer)]


@pytest.mark.parametrize(("stop", "calls"), [(Say(HELP), 1), (TO_THE_NURSE, 2)])
def test_a_cry_takes_the_caller_back_from_a_warm_transfer(stop, calls):
    line = ringing("desk", warm=True)
    trips(line, stop)
    assert line.heard[-1] == HELP and line.did(actions.DropTransfer)
    assert rung(line) == ["+15555550100", NURSE.to][:calls]
    assert [(e.text, e.data["outcome"]) for e in line.events("transfer")] == [("desk", "abandoned")]


def test_a_cry_during_a_plain_transfer_is_answered_once_if_that_fails():
    line = ringing("desk", warm=False)
    trips(line, Say(HELP))
    trips(line, Say(HELP))
    assert HELP not in line.heard
    line.send(events.TransferEnded("busy"))
    line.wait(8)
    assert "couldn't put you through" in line.heard[-2] and line.heard[-1] == HELP


def test_a_transfer_to_the_right_person_goes_on_and_no_other_guardrail_stops_it():
    line = ringing("nurse", warm=True)
    trips(line, TO_THE_NURSE)
    trips(line, Say("Please be polite."))
    assert rung(line) == [NURSE.to] and not line.did(actions.DropTransfer)
    line.send(events.TransferEnded("unanswered"))
    line.wait(5)
    assert line.heard[-2:] == [OTHERWISE, "Please be polite."]


def test_other_words_a_hook_or_a_rule_that_hangs_up_leave_a_transfer_alone():
    line = ringing("desk", warm=True)
    line.say("This is taking a while.")
    cries(line)
    trips(line, EndCall("Goodbye."))
    assert not line.did(actions.DropTransfer)
    line.send(events.TransferEnded("busy"))
    line.wait(5)
    assert "nobody is free" in line.heard[-1] and not line.ended
