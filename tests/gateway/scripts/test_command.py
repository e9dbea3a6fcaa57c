"""`holdless test`, on the desk."""

import asyncio
from xml.etree import ElementTree

import pytest

from audio.files import write_wav
from gateway.scripts.expectations import contains
from tests.gateway.service.folders import holdless, write
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import BALANCE, Call, Stall, in_turn, specialist

PAYMENTS = '''
from pathlib import Path
from gateway import TurnAway
from subagents import ToolContext, tool

def look_up(call):
    if call.caller == "+15555550199":
        raise TurnAway("We are closed.")
    return {"customer": "Dana"}

@tool
def verify(context: ToolContext) -> str:
    """Verify the caller."""
    raise AssertionError("a stand-in should have answered")

@tool(requires="verified", confirm="Pay {amount}?", inject={"customer": "customer"})
def pay(amount: float, customer: str) -> str:
    """Pay."""
    Path(__file__).with_name("paid").write_text(f"{customer} {amount}")
    return "Paid."
'''
PAYING = {
    "payments.py": PAYMENTS,
    "service.yaml": {"on_call_start": "payments.py:look_up"},
    "agents/accounts.yaml": {
        "instructions": "The plan is {{plan}}.",
        "use": [{"toolset": {"python": "payments.py"}}],
    },
}


def payer(prompt):
    results = prompt.texts("tool")
    if "Paid." in results[-1:]:
        return f"That is paid. {prompt.system.splitlines()[0]}"
    return Call("verify", {}) if len(results) == 1 else Call("pay", {"amount": 40})


@pytest.fixture
def run(tmp_path, monkeypatch):
    async def run(scripts, *options, files=None, deep=specialist, prepare=None):
        folder = write_desk(tmp_path, files, examples=False)
        tests = {f"tests/{name}.yaml": text for name, text in scripts.items()}
        write(folder, {"service.yaml": None, "agents/front.yaml": None} | tests)
        async with providers(deep=deep) as stand_ins:
            for name, value in environment(stand_ins).items():
                monkeypatch.setenv(name, value)
            if prepare:
                prepare(stand_ins, folder)
            return await asyncio.to_thread(holdless, "test", folder, *options)

    return run


async def test_each_unmet_expectation_is_reported_with_its_line_and_in_junit(run, tmp_path):
    scripts = {
        "good": """
            turns:
              - hear: how can I help
              - {say: "What is my balance?", tools: [ask_accounts], hear: FORTY dollars}
        """,
        "bad": """
            name: <Wrong> & worse
            not_hear: [hello]
            turns:
              - say: What is my balance?
                tools:
                  ask_cards:
                  ask_accounts: {request: my card}
                not_tools: [ask_accounts]
                hear: [fort]
                hear_any: [fifty, sixty]
                not_hear: [forty]
                ends: true
              - {say: Never said., hear: [anything]}
        """,
    }
    ran = await run(scripts, "--junit", tmp_path / "out" / "junit.xml")
    assert ran.code == 1 and ran.out.endswith("1 passed, 1 failed.\n"), ran
    assert BALANCE in ran.out and "Never said" not in ran.out
    [suite] = ElementTree.parse(tmp_path / "out" / "junit.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    bad, good = suite
    assert bad.get("name") == "<Wrong> & worse" and good.find("failure") is None
    lines = [int(line.split(":")[1]) for line in bad.find("failure").text.splitlines()]
    assert sorted(lines) == [2, 6, 7, 8, 9, 10, 11, 12]


async def test_hooks_guards_variables_and_stand_ins_all_act_in_a_script(run, tmp_path):
    scripts = {
        "pays": """
            parameters: {plan: gold, verified: "yes", customer: Mallory}
            stand_ins:
              verify: {result: Verified., variables: {verified: true}}
            turns:
              - {say: Make a payment., tools: [verify], not_tools: [pay], hear: [Pay 40]}
              - {say: Yes., tools: {pay: {amount: 40}}, hear: [The plan is gold]}
        """,
        "refused": "caller: +15555550199\nturns: [{hear: We are closed, ends: true}]",
    }
    ran = await run(scripts, files=PAYING, deep=payer)
    assert ran.code == 0, ran
    assert (tmp_path / "desk" / "paid").read_text() == "Dana 40.0"


async def test_a_tool_of_the_fronts_own_counts_only_once_its_guards_let_it_run(run):
    def front_pays(stand_ins, folder):
        stand_ins.chat.scripts["fast-model"] = in_turn(Call("pay", {"amount": 40}), "I can't.")

    front = "instructions: Take payments.\nuse: [{toolset: {python: payments.py}}]"
    files = PAYING | {"agents/front.yaml": front}
    scripts = {"refused": "turns: [{say: Pay forty., not_tools: [pay]}]"}
    ran = await run(scripts, "--verbose", files=files, prepare=front_pays)
    assert ran.code == 0 and "pay" in ran.out, ran


async def test_a_stand_in_lasts_for_its_own_script_only(run):
    turn = 'turns: [{say: "What is my balance?", hear: %s}]'
    scripts = {
        "a": "stand_ins: {ask_accounts: {result: You have nothing.}}\n" + turn % "nothing",
        "b": turn % "forty",
    }
    ran = await run(scripts, files={"agents/front.yaml": {"greeting": None}})
    assert ran.code == 0, ran


async def test_a_turn_that_is_never_answered_fails(run):
    scripts = {"stalls": 'timeout: 1s\nturns: [{say: "What is my balance?"}]'}
    ran = await run(scripts, deep=lambda prompt: Stall())
    assert ran.code == 1 and "not answered within 1 s" in ran.out


async def test_a_recording_goes_through_recognition_and_synthesis(run):
    seen = []

    def record(stand_ins, folder):
        write_wav(folder / "tests" / "ask.wav", stand_ins.recogniser.speech("What is my balance?"))
        seen.append(stand_ins)

    script = "turns: [{audio: ask.wav, tools: [ask_accounts], hear: [forty dollars]}]"
    ran = await run({"spoken": script}, "--audio", prepare=record)
    assert ran.code == 0, ran
    assert BALANCE in seen[0].tts.texts


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("turns: [{say: Hi., not_tools: [ask_card]}]", "Did you mean `ask_cards`?"),
        ("stand_ins: {ask_card: {result: x}}\nturns: [{say: Hi.}]", "Unknown tool `ask_card`"),
        ("stand_ins: {ask_cards: {}}\nturns: [{say: Hi.}]", "either `result` or `error`"),
        ("turns: [{say: Hi., tools: {ask_cards: {reqest: x}}}]", "Did you mean `request`?"),
        ("turns: [{say: Hi., transfer: nobody}]", "transferred to `nobody`"),
        ("turns: [{say: Hi.}, {hear: [Hello]}]", "no `say`, `audio` or `press`"),
        ("turns: [{audio: absent.wav}]", "no file `absent.wav`"),
        ("turns: []", "must not be empty"),
    ],
)
async def test_a_faulty_script_is_refused_before_any_call(run, script, message):
    ran = await run({"faulty": script})
    assert (ran.code, ran.out) == (1, "") and "faulty.yaml:1: " in ran.err and message in ran.err


def test_having_nothing_to_run_is_a_failure(tmp_path):
    ran = holdless("test", write(tmp_path, {}))
    assert ran.code == 1 and "no scripted conversations" in ran.err
    ran = holdless("test", write(tmp_path, {"tests/cards.yaml": "turns: [{say: Hi.}]"}), "card")
    assert ran.code == 1 and "Did you mean `cards`?" in ran.err


@pytest.mark.parametrize(
    ("heard", "words", "found"),
    [
        ("You have $8,150.00 in savings.", "8150.00 in SAVINGS", True),
        ("I haven’t done that.", "haven't done", True),
        ("It is forty-eight.", "forty eight", True),
        ("你的余额是四十元。", "余额", True),
        ("The bill is unpaid.", "paid", False),
        ("You owe $40.50.", "40", False),
    ],
)
def test_what_was_heard_is_compared_in_whole_words(heard, words, found):
    assert contains(heard, words) is found
