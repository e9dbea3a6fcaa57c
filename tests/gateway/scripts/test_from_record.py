"""`holdless calls DIR ID --to-test`: a call is made, and its script is run."""

import contextlib
import json
import re
from pathlib import Path

import pytest
import yaml

from gateway.client.dialogue import Dialogue
from gateway.client.phone import Phone
from gateway.records import store
from gateway.records.reader import list_calls
from gateway.scripts.from_record.writing import flow
from gateway.service.faults import Faults
from gateway.service.parser import parse
from holdless import clock
from tests.gateway.scripts.conftest import BILLING, BILLS, Bench, clerk
from tests.support.callers import until
from tests.support.line import desk, environment
from tests.support.scripts import Call, delegating_front, in_turn

RELEASED = Path(__file__).with_name("175e131.jsonl")
"""A spoken payment with a keyed PIN, as that release recorded it."""
SLOW = '''
import asyncio

@tool(read_only=True)
async def search() -> str:
    """Search the archive."""
    await asyncio.sleep(30)
    return "Found."
'''


@pytest.fixture
async def serving(monkeypatch):
    async with contextlib.AsyncExitStack() as stack:

        async def serve(files=None, **options):
            options = {"deep": clerk(), "examples": False, "operator_key": "key"} | options
            line = await stack.enter_async_context(desk(files=BILLING | (files or {}), **options))
            for name, value in environment(line.stand_ins).items():
                monkeypatch.setenv(name, value)
            return line, Bench(line.service.folder, line.stand_ins)

        yield serve


async def typed(line, *turns):
    phone = Phone(line.url, key="key", caller="+15555550102", text_only=True)
    async with Dialogue(phone, lambda event: None) as dialogue:
        for turn in turns:
            dialogue.type(turn)
            await dialogue.await_answer()


async def scripted(line, bench):
    folders = [store.folder_of(line.service)]
    await until(lambda: [each for each in list_calls(folders, 1) if each["state"] == "ended"])
    made = await bench.holdless("calls", "last", "--to-test")
    assert made.code == 0, made
    bench.scripts(replay=made.out)
    return made


async def assert_passes(bench, made, blank="2468"):
    bench.scripts(replay=re.sub("<fill in: [^>]+>", blank, made.out))
    written = bench.written
    ran = await bench.holdless("test", "-v")
    assert ran.code == 0 and bench.written == written, made.out + ran.out + ran.err
    return ran


async def test_a_typed_call_says_what_to_fill_in_and_then_passes_without_paying_again(serving):
    line, bench = await serving()
    await typed(line, "Make a payment.", "Water.", "Forty.", "It's 2468.", "Yes.")
    made = await scripted(line, bench)
    script = yaml.safe_load(made.out)
    assert "2468" not in made.out and script["caller"] == "+15555550102"
    assert script["turns"][-1]["tools"] == {"pay": {"bill": "water", "amount": 40}}
    [number] = re.findall(r"Line (\d+): the record does not hold the caller's pin", made.err)
    assert "will really run: verify." in made.err
    for command in ("check", "test"):
        refused = await bench.holdless(command)
        fault = f"replay.yaml:{number}: The call's record does not hold the caller's pin."
        assert refused.code == 1 and fault in refused.err
    await assert_passes(bench, made)
    assert bench.written == ["water 40"]

    bench.models(deep=in_turn(Call("close_account", {}), "Done."))
    changed = await bench.holdless("test")
    assert changed.code == 1 and "close_account was called" in changed.out
    assert bench.written == ["water 40"]


async def test_a_spoken_call_with_keys_passes(serving):
    line, bench = await serving()
    caller = await line.call()
    for words, awaited in [("Make a payment.", "Which bill"), ("Water.", "How much")]:
        await caller.say(words)
        await caller.hears(awaited)
    await caller.say("Forty.")
    await caller.hears("PIN")
    caller.press("2468")
    await caller.hears("Shall I pay")
    await caller.say("Yes.")
    await caller.hears("That is paid.")
    await caller.hang_up()
    made = await scripted(line, bench)
    assert 'press: "<fill in: ' in made.out
    await assert_passes(bench, made)


async def test_a_yes_that_cut_the_read_back_short_is_left_out(serving):
    long = BILLS.replace("for {bill}?", "for {bill}, " + "and then " * 30 + "tell you?")
    line, bench = await serving({"bills.py": long}, deep=clerk("Which bill is it?"))
    events = []
    async with Dialogue(Phone(line.url, key="key"), events.append) as dialogue:
        for turn in ("Make a payment.", "Water, forty."):
            dialogue.type(turn)
            await dialogue.await_answer()
        dialogue.type("2468")
        await until(lambda: any("Shall I pay" in event.get("text", "") for event in events))
        for _ in range(2):
            dialogue.type("Yes.")
            await dialogue.await_answer()
    made = await scripted(line, bench)
    assert "# Left out, as it cut a question short: Yes." in made.out
    await assert_passes(bench, made)


async def test_a_wrong_pin_is_told_apart_from_the_right_one(serving):
    line, bench = await serving()
    await typed(line, "Make a payment.", "Water.", "Forty.", "1111")
    made = await scripted(line, bench)
    assert "<fill in: a pin that is refused>" in made.out
    await assert_passes(bench, made, blank="9999")


@pytest.mark.parametrize("hangs_up", [False, True], ids=["never mind", "hang up"])
async def test_a_turn_during_a_job_is_taken_during_that_job(serving, hangs_up):
    line, bench = await serving({"bills.py": BILLS + SLOW}, deep=lambda _: Call("search", {}))
    events = []
    async with Dialogue(Phone(line.url, key="key", text_only=True), events.append) as dialogue:
        dialogue.type("Find my payment.")
        await until(lambda: any(event["type"] == "tool_started" for event in events))
        if not hangs_up:
            dialogue.type("Never mind.")
            await dialogue.await_answer()
    made = await scripted(line, bench)
    assert yaml.safe_load(made.out)["turns"][-1]["during"] == "search"
    ran = await assert_passes(bench, made)
    assert "ask_accounts cancelled" in ran.out


async def test_the_script_keeps_the_calls_date_parameters_and_failed_transfer(serving):
    def front(prompt):
        if "person" in prompt.said:
            return Call("transfer_call", {"destination": "manager"})
        return delegating_front(prompt)

    files = {
        "service.yaml": BILLING["service.yaml"]
        | {
            "timezone": "Asia/Tokyo",
            "variables": ["plan"],
            "transfers": {"manager": "+15555550100"},
        },
        "agents/front.yaml": {"greeting": "Your plan on {{today}} is {{plan}}."},
    }
    line, bench = await serving(files, front=front)
    phone = Phone(line.url, key="key", text_only=True)
    phone._query["param.plan"] = "gold"
    with clock.fixed("2024-02-29T23:30"):
        async with Dialogue(phone, lambda event: None) as dialogue:
            for turn in ("Get me a person.", "When do you close?"):
                dialogue.type(turn)
                await dialogue.await_answer()
    ran = await assert_passes(bench, await scripted(line, bench))
    assert "Your plan on 2024-02-29 is gold." in ran.out and "We close at five." in ran.out


def clerk_who_asks_for_the_pin(prompt):
    """That release had no secret arguments."""
    results = prompt.texts("tool")
    if len(results) == 3:
        return Call("verify", {"pin": re.sub(r"\D", "", results[-1])})
    return clerk("Which bill is it?", "How much shall I send?", "What is your PIN?")(prompt)


async def test_a_record_of_the_release_passes(serving):
    plain = BILLS.replace("Annotated[str, Digits(4, secret=True)]", "str")
    line, bench = await serving({"bills.py": plain}, deep=clerk_who_asks_for_the_pin)
    call_id = json.loads(RELEASED.read_text().splitlines()[0])["id"]
    path = store.path_of(store.folder_of(line.service), call_id)
    path.parent.mkdir(parents=True)
    path.write_bytes(RELEASED.read_bytes())
    made = await scripted(line, bench)
    assert yaml.safe_load(made.out)["stand_ins"] == {"pay": {"result": "That is paid."}}
    ran = await assert_passes(bench, made)
    assert '{"bill": "water", "amount": 40}' in ran.out


@pytest.mark.parametrize(
    "text", ['a: "b" # c', "${HOME}", "1e5", "null", "one\ntwo\u2028\x7f\x85", "好 😀", "\\u0041"]
)
def test_whatever_a_caller_said_is_read_back_as_that_text(text):
    value = {text: [text]}
    assert parse(f"say: {flow(value)}", Path("x.yaml"), Faults()).data() == {"say": value}


async def test_a_lookup_answers_as_it_did_and_sets_the_same_variables(serving):
    lookup = """
@tool
def identify(context: ToolContext) -> dict:
    "Find the caller."
    note("identified")
    context.variables["verified"] = True
    return {"name": "Dana"}
"""
    steps = [Call("identify", {}), Call("pay", {"bill": "gas", "amount": 9}), "Done."]
    line, bench = await serving(
        {"bills.py": BILLS + lookup}, deep=lambda prompt: steps[len(prompt.texts("tool"))]
    )
    await typed(line, "Make a payment.", "Yes.")
    made = await scripted(line, bench)
    stand_in = {"result": {"name": "Dana"}, "variables": {"verified": True}}
    assert yaml.safe_load(made.out)["stand_ins"]["identify"] == stand_in and not made.err
    await assert_passes(bench, made)
