"""Pass rates, and one run beside another."""

import itertools
import json
import re
from math import comb

import pytest

from gateway.scripts.comparison import change_between
from gateway.scripts.saved import Counts

CLOSES = "turns: [{say: 'When do you close?', hear: five}]"
RIGHT, WRONG = "We close at five.", "We never close."


def by_turns(*replies):
    cycle = itertools.cycle(replies)
    return lambda prompt: next(cycle)


async def test_repeats_give_a_rate_and_a_threshold_decides_the_exit_code(billing):
    bench = await billing()
    bench.models(fast=by_turns(RIGHT, RIGHT, WRONG, RIGHT))
    bench.scripts(closes=CLOSES)
    strict = await bench.holdless("test", "--repeat", "4")
    assert strict.code == 1 and "FAIL closes (3 of 4, 75%" in strict.out, strict
    assert '"five" was not heard. (1 of 4)' in strict.out and "Call 3 (fail):" in strict.out
    lenient = await bench.holdless("test", "--repeat", "4", "--pass-rate", "0.75")
    assert lenient.code == 0 and "ok   closes (3 of 4, 75%" in lenient.out


async def test_a_run_is_compared_with_a_saved_one(billing, tmp_path):
    bench = await billing({"prices": {"models": {"fast-model": {"input": 1, "output": 2}}}})
    saved, options = tmp_path / "runs" / "before.json", ("--repeat", "4", "--pass-rate", "0")
    sometimes = by_turns(RIGHT, RIGHT, RIGHT, WRONG)
    replies = {"Falls.": RIGHT, "Rises.": WRONG, "Wavers.": RIGHT, "Stays.": RIGHT, "Goes.": RIGHT}
    bench.models(fast=lambda prompt: replies.get(prompt.said) or sometimes(prompt))
    script = "turns: [{say: %s, hear: five}]"
    bench.scripts(**{said[:-1].lower(): script % said for said in replies})
    assert (await bench.holdless("test", *options, "--save", saved)).code == 0

    replies |= {"Falls.": WRONG, "Rises.": RIGHT, "Wavers.": None}
    (bench.folder / "tests" / "goes.yaml").rename(bench.folder / "tests" / "comes.yaml")
    ran = await bench.holdless("test", *options, "--compare", saved, "--save", saved)
    changes = {key: change for change, key in re.findall(r"(?m)^  (\w+) +(\w+): ", ran.out)}
    assert ran.code == 1 and changes == {
        "falls": "worse",
        "rises": "better",
        "wavers": "unclear",
        "stays": "same",
        "comes": "new",
        "goes": "gone",
    }, ran
    assert re.search(r"falls: 4 of 4 -> 0 of 4, median answer .*, tokens a call .*, cost", ran.out)
    assert json.loads(saved.read_text())["scripts"]["falls"]["failed"] == 4

    bench.scripts(stays="turns: [{say: Stays., hear: close}]")
    ran = await bench.holdless("test", "stays", "--compare", saved)
    assert ran.code == 0 and "the test itself has changed" in ran.out and "gone" not in ran.out


@pytest.mark.parametrize(
    ("option", "file", "message"),
    [
        ("--compare", "absent.json", "cannot be read"),
        ("--compare", "service.yaml", "is not a run that"),
        ("--save", "agents", "cannot be written"),
    ],
)
async def test_a_file_that_will_not_do_is_refused_before_any_call(billing, option, file, message):
    bench = await billing()
    bench.scripts(closes=CLOSES)
    ran = await bench.holdless("test", option, bench.folder / file)
    assert (ran.code, ran.out) == (1, "") and message in ran.err


def counts(passed, calls, errors=0):
    return Counts(passed=passed, failed=calls - passed, errors=errors)


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        (counts(1, 1), counts(0, 1), "unclear"),
        (counts(10, 10), counts(6, 10), "unclear"),
        (counts(10, 10), counts(5, 10), "worse"),
        (counts(5, 10), counts(10, 10), "better"),
        (counts(5, 10), counts(10, 20), "same"),
        (counts(10, 10), counts(2, 2, errors=8), "same"),
        (counts(10, 10), counts(0, 0, errors=10), "unclear"),
    ],
)
def test_a_change_is_named_only_if_the_counts_can_tell(before, after, change):
    assert change_between(before, after) == change


@pytest.mark.parametrize(("calls", "rate"), [(5, 0.5), (10, 0.8), (30, 0.5), (30, 0.9)])
def test_an_unchanged_script_is_called_worse_less_than_once_in_forty_times(calls, rate):
    chances = [comb(calls, n) * rate**n * (1 - rate) ** (calls - n) for n in range(calls + 1)]
    alarms = sum(
        chances[old] * chances[new]
        for old, new in itertools.product(range(calls + 1), repeat=2)
        if change_between(counts(old, calls), counts(new, calls)) == "worse"
    )
    assert 0 < alarms < 0.025


async def test_a_cost_that_leaves_out_a_model_says_so(billing, tmp_path):
    bench = await billing({"prices": {"models": {"fast-model": {"input": 1, "output": 2}}}})
    bench.scripts(asks="turns: [{say: Make a payment.}]")
    await bench.holdless("test", "--save", tmp_path / "run.json")
    ran = await bench.holdless("test", "--compare", tmp_path / "run.json")
    assert re.search(r"cost a call at least \S+ -> at least", ran.out), ran
