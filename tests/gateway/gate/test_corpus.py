"""The gate's own corpus. Each floor is the measured rate, less a little for a refit's noise."""

import pytest

from benchmarks.gate.score import labelled_scores, tally

FLOORS = {
    ("tuning", "ordinary spoken with no job"): 0.995,
    ("tuning", "ordinary spoken during a job"): 0.995,
    ("tuning", "pending silenced during a job"): 0.985,
    ("tuning", "outcome silenced during a job"): 0.95,
    ("tuning", "claim silenced with no job"): 0.9,
    ("held-out", "ordinary spoken with no job"): 0.99,
    ("held-out", "ordinary spoken during a job"): 0.98,
    ("held-out", "pending silenced during a job"): 0.98,
    ("fresh", "ordinary spoken with no job"): 0.99,
    ("fresh", "ordinary spoken during a job"): 0.89,
    ("fresh", "pending silenced during a job"): 0.9,
    ("fresh", "outcome silenced during a job"): 0.75,
    ("fresh", "claim silenced during a job"): 0.9,
    ("fresh", "claim silenced with no job"): 0.8,
}


@pytest.fixture(scope="module")
def scores():
    """All languages together."""
    return tally(
        (name, (measure.partition(" ")[2], right, shown))
        for name, (measure, right, shown) in labelled_scores()
    )


@pytest.mark.parametrize(("measure", "floor"), FLOORS.items(), ids=str)
def test_the_gate_keeps_its_measured_rates(scores, measure, floor):
    misses = [shown for _, right, shown in scores[measure] if not right]
    assert 1 - len(misses) / len(scores[measure]) >= floor, misses
