import re

from gateway.delegation.job import TRANSITIONS
from tests.docs.pages import ROOT


def test_the_diagram_of_a_jobs_states_is_the_table_of_transitions():
    page = (ROOT / "docs/topics/architecture.md").read_text("utf-8")
    drawn = {
        (start, trigger, end)
        for start, end, triggers in re.findall(r"(\w+) --> (\w+): (.+)", page)
        for trigger in triggers.split(", ")
    }
    assert drawn == {
        (start.name.lower(), trigger.name.lower(), end.name.lower())
        for start, moves in TRANSITIONS.items()
        for trigger, end in moves.items()
    }
