"""Opening hours, and a warm transfer as the state machine sees it."""

import pytest

from gateway.delegation import actions, events
from gateway.service.transfer_settings import TransferSettings
from holdless.language.folders import CODES
from holdless.language.phrases import phrases_for
from subagents.chat.types import ToolCall, Used
from subagents.runs.types import Finished, Write
from tests.gateway.delegation.rehearsal import Rehearsal, role

WEEK = {"mon-fri": ["9:00-12:00", "13:00-17:00"], "sat": ["22:00-2:00"]}
FROZEN = Write("freeze", "Your card is frozen.")


def desk(now="2027-03-02T10:00+01:00", language="en", **settings):
    person = TransferSettings(to="+15550100", **settings)
    front = role(
        language=language, destinations={"desk": person.to}, transfer_settings={"desk": person}
    )
    line = Rehearsal(front)
    line.send(events.ClockTurned({"now": None}, {"now": now}))
    return line


def ask_for_a_person(line, *words):
    line.say("Get me a person.")
    line.front_gives(*words, ToolCall("", "transfer_call", {"destination": "desk"}))
    line.wait(5)


@pytest.mark.parametrize(
    ("now", "opens", "told"),
    [
        ("2027-03-02T09:00", None, None),
        ("2027-03-07T01:59", None, None),
        ("2027-03-02T12:00", "2027-03-02T13:00", "from 1:00 PM."),
        ("2027-03-02T17:00", "2027-03-04T09:00", "on Thursday, March 4, from 9:00 AM."),
        ("2027-03-07T02:00-08:00", "2027-03-08T09:00", "on Monday, March 8, from 9:00 AM."),
    ],
)
@pytest.mark.parametrize("warm", [False, True])
def test_outside_its_hours_a_destination_is_not_rung(now, opens, told, warm):
    line = desk(now, hours=WEEK, closed=["2027-03-03"], warm=warm)
    ask_for_a_person(line)
    assert bool(line.did(actions.Transfer)) == (opens is None)
    if opens:
        assert line.heard[-2:] == [
            "Sorry, nobody is there at the moment.",
            f"You can reach them {told}",
        ]
        assert line.events("transfer")[0].data == {"outcome": "closed", "opens": opens}
        assert not any("put you through" in each for each in line.heard)


@pytest.mark.parametrize("language", CODES)
def test_every_language_says_when_it_opens(language):
    line = desk("2027-03-02T18:00", language, hours=WEEK)
    ask_for_a_person(line)
    assert "9" in line.heard[-1] and "3" in line.heard[-1] and "{" not in line.heard[-1]


def test_a_warm_transfer_is_announced_and_carries_what_the_call_has_come_to():
    line = desk(warm=True)
    line.delegate("Freeze my debit card.", "cards")
    used = (Used("freeze", {"card": "debit"}, "ok"),)
    line.run_gives("cards", Finished("done", FROZEN.summary, writes=(FROZEN,), used=used))
    line.wait(3)
    ask_for_a_person(line, "Sure.")
    recap = line.did(actions.Transfer)[0].warm.recap
    assert line.heard[-1] == "I'll put you through now."
    assert recap.requests == ("Freeze my debit card.",)
    assert (recap.details, recap.writes) == ((("card", "debit"),), (FROZEN,))


def test_a_result_that_came_while_it_rang_is_told_after_a_refusal():
    line = desk(warm=True)
    line.delegate()
    ask_for_a_person(line)
    line.send(events.Consulting("A briefing.", "facts"))
    line.run_gives("accounts", "You have forty dollars.")
    line.wait(40)
    line.send(events.TransferEnded("declined", "a key"))
    line.wait(5)
    assert "nobody is free" in line.heard[-2] and line.heard[-1] == "You have forty dollars."


def test_the_calls_time_limit_drops_the_other_leg_before_the_goodbye():
    line = desk(warm=True)
    ask_for_a_person(line)
    line.send(events.Consulting())
    line.send(events.Dismiss("too long"))
    line.wait(5)
    assert len(line.did(actions.DropTransfer)) == 1 and line.ended == "too long"
    assert [each.data["outcome"] for each in line.events("transfer")] == ["abandoned"]


def test_the_front_is_told_that_its_line_cannot_transfer():
    tools = role(destinations={"desk": "+15550100"}, can_transfer=False).request([]).tools
    assert "cannot be put through" in tools[-1].description


def test_a_services_own_words_for_a_failed_transfer_serve_a_line_that_can_make_none():
    own = ("Please ring us instead.",)
    assert phrases_for("fr", {"transfer_failed": own}).cannot_transfer == own


def test_the_record_says_when_a_line_could_not_consult():
    line = desk(warm=True)
    ask_for_a_person(line)
    line.send(events.TransferEnded("connected"))
    assert line.events("transfer")[0].data == {"outcome": "connected", "warm": False}


def test_a_plain_transfer_that_ends_during_a_dismissal_is_recorded_by_its_name():
    line = desk()
    ask_for_a_person(line)
    line.send(events.Dismiss("too long"))
    line.send(events.TransferEnded("busy"))
    assert [each.text for each in line.events("transfer")] == ["desk"]
