import threading

import numpy as np
import pytest

from subagents.tools.variables import ToolVariables


def holding_itself():
    (loop := []).append(loop)
    return loop


@pytest.mark.parametrize(
    "value",
    [object(), threading.Lock(), float("nan"), np.zeros(3), holding_itself(), {"pool": object()}],
)
def test_a_variable_that_a_tool_leaves_alone_is_unchanged_whatever_it_holds(value):
    variables = ToolVariables({"odd": value})
    variables.own["paid"] = True
    assert variables.changes(variables.own) == {"paid": True}


def test_a_change_is_seen_in_place_by_replacement_and_by_removal():
    before = {"basket": [object()], "pool": object(), "pin": "1", "name": "Ana"}
    variables = ToolVariables(before)
    variables.own["basket"].append("tea")
    variables.own |= {"pool": object(), "name": "Ana"}
    del variables.own["pin"]
    changes = variables.changes(variables.own)
    assert (changes.keys(), changes["pin"]) == ({"basket", "pool", "pin"}, None)
    assert len(before["basket"]) == 1
