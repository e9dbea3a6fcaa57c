"""The state machine can be read: its tables are whole, and a field has one writer."""

import ast
from pathlib import Path

import pytest

import gateway.delegation
from gateway.delegation.job import TRANSITIONS, Stage
from gateway.delegation.phase import NEXT_PHASES, Phase

MODULES = sorted(Path(gateway.delegation.__file__).parent.glob("*.py"))


def reachable(start, following):
    seen, fresh = set(), {start}
    while fresh:
        seen |= fresh
        fresh = {each for state in fresh for each in following[state]} - seen
    return seen


@pytest.mark.parametrize(
    ("states", "following"),
    [(Stage, {stage: row.values() for stage, row in TRANSITIONS.items()}), (Phase, NEXT_PHASES)],
)
def test_every_state_follows_from_the_first_and_leads_to_the_last(states, following):
    first, *_, last = states
    assert reachable(first, following) == set(states)
    assert all(last in reachable(state, following) for state in states)


@pytest.mark.parametrize("module", MODULES, ids=lambda path: path.stem)
def test_only_its_own_object_writes_a_field(module):
    written = [
        ast.unparse(node)
        for node in ast.walk(ast.parse(module.read_text()))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    ]
    assert [name for name in written if name.rpartition(".")[0] != "self"] == []
