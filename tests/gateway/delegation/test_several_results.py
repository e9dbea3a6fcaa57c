"""The JSON results of one turn's tools are reworded together, and none of them is lost."""

from subagents.runs.types import Finished
from tests.gateway.delegation.rehearsal import Rehearsal, call, role, tool

PARCEL, REFUND = "Your parcel is in Leeds.", "Your refund is 25 dollars."


def two_results():
    manners = {"plans": False, "background": False, "deliver": "summarize"}
    line = Rehearsal(role(tool("parcel", "", **manners), tool("refund", "", **manners)))
    line.say("Where is my parcel, and how much is my refund?")
    line.front_gives(call("parcel"), call("refund"))
    line.wait(2)
    line.run_gives("parcel", Finished("done", '{"depot": "Leeds"}', structured=True))
    assert line.asked is None
    line.run_gives("refund", Finished("done", '{"dollars": 25}', structured=True))
    return line


def test_one_rewording_tells_of_both():
    line = two_results()
    line.front_gives(f"{PARCEL} {REFUND}")
    line.wait(6)
    assert line.heard[1:] == [PARCEL, REFUND] and line.asked is None


def test_a_rewording_that_leaves_one_out_is_asked_for_again():
    line = two_results()
    line.front_gives(PARCEL)
    assert "was not spoken" in line.asked.request.messages[0]["content"]
    line.front_gives(f"{PARCEL} {REFUND}")
    line.wait(6)
    assert line.heard[1:] == [PARCEL, REFUND]
