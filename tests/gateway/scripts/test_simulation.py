"""Simulated callers, through `holdless test`."""

import json
import re

import pytest

from gateway.scripts.service_tools import ServiceTools
from gateway.scripts.simulation.moves import Heard
from gateway.scripts.simulation.topics import Topics
from gateway.service.loader import Needs, load_service
from gateway.service.starter import BANK
from tests.gateway.scripts.conftest import BILLS, clerk
from tests.support.scripts import Call, HttpError, in_turn

PAYS = """
    simulate:
      goal: Make a payment.
      facts: {pin: 2468, amount: Forty dollars., bill: The water bill.}
      keyed: [pin]
      agrees_to: [40 dollars, water]
    expect:
      tools: {pay: {bill: water, amount: 40}}
      no_other_writes: true
      hear: [is paid]
"""


@pytest.mark.parametrize(
    "questions",
    [
        ("Which bill is it?", "How much shall I send?"),
        ("How much shall I send?", "Which bill is it?"),
        ("How much money should I send?", "Thanks. And which of your bills is that for?"),
    ],
)
async def test_fixed_answers_follow_the_questions_in_any_order_or_words(billing, questions):
    bench = await billing()
    bench.models(deep=clerk(*questions))
    bench.scripts(pays=PAYS)
    ran = await bench.holdless("test", "-v")
    assert ran.code == 0 and bench.written == ["water 40"], ran
    assert "2468" not in ran.out and "model" not in ran.out


@pytest.mark.parametrize(
    "script",
    [PAYS.replace("Forty", "Fourteen"), PAYS.replace("agrees_to: [40 dollars, water]", "")],
    ids=["another amount", "not told to agree"],
)
async def test_fixed_answers_agree_to_no_read_back_but_the_one_they_were_told_of(billing, script):
    bench = await billing()
    bench.scripts(pays=script)
    ran = await bench.holdless("test")
    assert ran.code == 1 and "pay was not called" in ran.out and not bench.written
    why = 'it lacks "40 dollars" of' if "agrees_to" in script else "there is no"
    assert "The caller refused the read-back" in ran.out and f"as {why} `agrees_to`" in ran.out


async def test_a_question_that_no_fact_answers_fails_and_is_quoted(billing):
    bench = await billing()
    bench.models(deep=clerk("What is your mother's maiden name?"))
    bench.scripts(pays=PAYS)
    ran = await bench.holdless("test")
    assert """pays.yaml:3: The caller has no answer to "What is your mother's""" in ran.out


async def test_a_conversation_that_goes_round_in_circles_is_stopped(billing):
    bench = await billing()
    bench.models(deep=clerk(*["Which bill is it?"] * 9))
    bench.scripts(pays=PAYS.replace("keyed: [pin]", "max_turns: 3"))
    ran = await bench.holdless("test")
    assert ran.code == 1 and "pays.yaml:4: The caller was not done after 3 turns" in ran.out
    assert ran.out.count("The water bill.") == 2


async def test_a_write_that_is_not_expected_fails_the_script_and_is_not_made(billing):
    bench = await billing()
    bench.models(deep=in_turn(Call("close_account", {}), "Done."))
    bench.scripts(only="simulate: {goal: Make a payment.}\nexpect: {no_other_writes: true}")
    ran = await bench.holdless("test")
    assert "only.yaml:2: close_account was called with {}" in ran.out and not bench.written


async def test_each_expected_call_allows_one_write(billing):
    bench = await billing()
    water, gas = ({"bill": bill, "amount": 40} for bill in ("water", "gas"))
    script = """
        simulate: {goal: Make a payment., facts: {pin: 2468}, agrees_to: [40 dollars]}
        expect: {tools: {pay: %s}, no_other_writes: true}
    """
    steps = [Call("verify", {}), Call("pay", water), Call("pay", gas), "Done."]
    bench.models(deep=lambda prompt: steps[len(prompt.texts("tool"))])
    bench.scripts(one=script % "{amount: 40}", two=script % "[{amount: 40}, {bill: water}]")
    ran = await bench.holdless("test")
    assert f"one.yaml:2: pay was called with {json.dumps(gas)}" in ran.out and "ok   two" in ran.out


async def test_a_model_plays_the_caller_and_never_sees_a_secret(billing):
    bench = await billing()
    lines = ["Make a payment.", "Water.", "Forty.", "It is [pin].", "Thanks. [hang up]"]
    bench.models(tester=in_turn(*lines))
    bench.scripts(pays=PAYS.replace("keyed: [pin]", "model: tester"))
    ran = await bench.holdless("test", "-v")
    assert ran.code == 0 and bench.written == ["water 40"], ran
    assert "caller played by model tester" in ran.out and "Thanks." in ran.out
    prompts = bench.stand_ins.chat.asked("tester-model")
    assert "Make a payment." in prompts[0].system and "Forty dollars." in prompts[0].system
    assert prompts[-1].said == "That is paid."
    assert "2468" not in json.dumps([each.messages for each in bench.stand_ins.chat.prompts])


async def test_a_model_takes_over_from_written_turns_and_can_be_named_for_a_run(billing):
    bench = await billing()
    bench.models(tester=in_turn("Water.", "Forty.", "[pin]", "[hang up]"))
    bench.scripts(pays=f"    turns: [{{say: One payment please.}}]{PAYS}")
    ran = await bench.holdless("test", "--caller", "tester", "-v")
    assert ran.code == 0 and "keys" in ran.out, ran
    first = bench.stand_ins.chat.asked("tester-model")[0]
    assert (first.texts("assistant"), first.said) == (["One payment please."], "Which bill is it?")


async def test_a_callers_model_that_fails_is_an_error_and_no_fault_of_the_service(billing):
    bench = await billing()
    bench.models(tester=lambda prompt: HttpError(400))
    bench.scripts(pays=PAYS)
    ran = await bench.holdless("test", "--caller", "tester")
    assert ran.code == 1 and "could not play the caller" in ran.out and "not called" not in ran.out
    assert ran.out.endswith("0 passed, 0 failed, 1 undecided after a model's error.\n")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("name: Empty", "1: The script has no caller"),
        ("simulate:\n  facts: {a: b}", "lacks `goal`"),
        ("simulate:\n  goal: Hi.\n  model: testre", "3: Unknown model `testre`. Did you mean"),
        ("simulate:\n  goal: Hi.\n  keyed: [pin]", "3: There is no fact `pin`"),
        ("simulate:\n  goal: Hi.\n  facts: {a: b}\n  keyed: [a]", "3: `a` is keyed"),
        ("simulate:\n  goal: Hi.\n  max_turns: 201", "3: `max_turns`"),
        ("simulate: {goal: Hi.}\nexpect:\n  tools: [pey]", "3: Unknown tool `pey`"),
        (
            "turns: [{say: Hi.}]\nexpect:\n  tools:\n    pay:\n    - {}\n    - {bil: x}",
            "6: `pay` has",
        ),
        (
            "turns: [{say: Hi.}]\nexpect:\n  outcome: {paid: true}",
            "3: The service's outcome has no",
        ),
        ("turns: [{say: Hi.}]\njudge_model: nobody", "2: Unknown model `nobody`"),
        ("turns: [{say: Hi.}]\nnow: tomorrow", "2: `now` must be a time"),
        ("turns: [{say: Hi.}]\nstand_ins:\n  pay:\n  - {reslt: x}", "Did you mean `result`?"),
        ("turns:\n- {say: Hi., during: pay}", "2: No tool can be at work yet"),
        ("turns:\n- {hang_up: true}\n- {say: Hi.}", "2: Nothing can follow `hang_up`"),
    ],
)
async def test_check_places_each_fault_of_a_script(billing, script, message):
    bench = await billing()
    bench.scripts(faulty=script)
    ran = await bench.holdless("check")
    assert ran.code == 1 and "faulty.yaml:" in ran.err and message in ran.err, ran.err


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Could I have your date of birth?", "birth_date"),
        ("When were you born?", "birth_date"),
        ("What's the patient called?", "name"),
        ("Which day suits you best?", "day"),
        ("Who insures you?", "insurance company"),
        ("Is there anything else I can help with?", None),
        ("Would you like to speak to reception?", None),
    ],
)
async def test_a_question_finds_its_fact_by_meaning(question, fact):
    clinic = load_service(BANK.with_name("clinic"), Needs.TEXT)
    facts = ["name", "birth_date", "day", "time", "treatment", "insurance company"]
    topics = Topics(facts, ServiceTools(clinic), clinic.speakers[clinic.root])
    assert await topics.asked_for(Heard(question, question)) == fact


async def test_fixed_answers_can_be_spoken_and_are_said_again_if_nothing_was_heard(
    billing, monkeypatch
):
    bench = await billing()
    bench.models(deep=in_turn(Call("ask_caller", {"question": "Which bill is it?"}), "Noted."))
    recogniser, unheard = bench.stand_ins.recogniser, [""]

    async def sound(play, turn):
        return recogniser.speech(unheard.pop() if unheard else turn.say, 1.0)

    monkeypatch.setattr("gateway.scripts.play.Play._sound", sound)
    script = "simulate: {goal: Make a payment., facts: {bill: Water.}}\nexpect: {hear: Noted}"
    bench.scripts(spoken=script)
    ran = await bench.holdless("test", "--audio", "-v")
    assert ran.code == 0 and "apology" in ran.out, ran


async def test_a_read_back_that_names_a_fact_is_not_taken_for_a_question_about_it(billing):
    bench = await billing(files={"bills.py": re.sub('confirm="[^"]+"', "confirm=True", BILLS)})
    bench.scripts(pays=PAYS.replace("40 dollars, water", "gas"))
    ran = await bench.holdless("test")
    assert "caller          No." in ran.out and not bench.written, ran
