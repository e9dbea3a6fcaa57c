import logging
from typing import Annotated

import pytest

from subagents import Digits, ToolContext, ToolError, tool
from subagents.runs.settings import RunSettings
from subagents.runs.temporal.sealing import Recipient, seal
from subagents.runs.types import Answer, Progressed, VariablesSet
from subagents.vault import UNUSABLE, Vault
from tests.subagents.runs.bench import agent, asks, echo, last_error, then
from tests.support.scripts import Call

Pin = Annotated[str, Digits(4, secret=True)]


@tool(idempotent=True)
def verify(pin: Pin, context: ToolContext) -> dict:
    """Verify the caller.

    Args:
        pin: What is your PIN?
    """
    if pin == "1357":
        raise ToolError(f"{pin} is wrong. Again?")
    logging.getLogger("bank").warning("Checking %s", pin)
    context.progress(f"Checking {' '.join(pin)}.")
    context.variables["pin"] = pin
    return {"right": pin == "2468", "pin": int(pin), "said": "two four six eight"}


@tool(inject={"code": "pin"})
def unlock(code: str, note: str) -> str:
    return f"{code == '2468'} {note == '2468'}"


@tool
def change(old: Pin, new: Annotated[int, Digits(4, secret=True)]) -> str:
    raise ValueError(f"{(old, new) == ('2468', 8642)}: {old} to {new}")


async def test_a_nested_run_asks_until_it_has_the_secret_and_the_tool_cannot_echo_it(bench, caplog):
    store = then(Call("verify", {"pin": "0000"}), Call("unlock", {"note": "[secret pin b]"}), echo)
    clerk = then(Call("ask_store", {"request": "Verify."}), echo)
    agents = agent("clerk", asks("store")), agent("store", verify, unlock)
    shop, vault, questions = await bench(*agents, clerk=clerk, store=store), Vault(), []
    job = shop.start(vault=vault)
    for pin in (None, "1357", "2468"):
        asked = await job.asked()
        questions.append((asked.question, asked.detail.secret))
        job.run.answer(Answer(vault.keep("pin", pin) if pin else UNUSABLE))
    assert (await job.finished()).text.endswith("True False")
    assert questions == [
        ("What is your PIN?", True),
        ("Sorry, I didn't get that. What is your PIN?", True),
        ("[secret pin] is wrong. Again?", True),
    ]
    assert '"right": true' in shop.prompts("store")[1].result
    assert job.all(Progressed) == [Progressed("Checking [secret pin b].")]
    assert job.all(VariablesSet) == [VariablesSet({"pin": "[secret pin b]"})]
    seen = f"{job.events} {shop.prompts()} {shop.prompts('store')} {caplog.text}"
    assert "Checking [secret pin b]" in caplog.text
    assert not any(each in seen for each in (" 2468", "'2468'", "1357 ", "two four", "2 4 6 8"))


async def test_a_volunteered_secret_is_not_asked_for_and_a_traceback_holds_none(bench, caplog):
    shop, vault = await bench(agent("clerk", change), clerk=then(Call("change", {}), echo)), Vault()
    job = shop.start(vault=vault, secrets={"old": vault.keep("old", "2468")})
    assert (await job.asked()).question == "Could you tell me the new?"
    job.run.answer(Answer(vault.keep("new", "8642")))
    await job.finished()
    assert "ValueError: True: [secret old] to [secret new]" in caplog.text


async def test_lookups_that_are_called_together_ask_for_their_secrets_in_turn(bench):
    had = {}

    @tool(read_only=True)
    def balance(pin: Pin) -> str:
        had["pin"] = pin
        return "Forty."

    @tool(read_only=True)
    def voucher(code: Pin) -> str:
        had["code"] = code
        return "Valid."

    clerk = then([Call("balance", {}), Call("voucher", {})], echo)
    shop, vault = await bench(agent("clerk", balance, voucher), clerk=clerk), Vault()
    job, given = shop.start(vault=vault), {"pin": "2468", "code": "1357"}
    for name, value in given.items():
        assert (await job.asked()).argument == name
        job.run.answer(Answer(vault.keep(name, value)))
    await job.finished()
    assert had == given


async def test_other_words_at_the_question_go_to_the_model(bench):
    shop = await bench(agent("clerk", verify), clerk=then(Call("verify", {}), echo))
    job = shop.start()
    await job.asked()
    job.run.answer(Answer("Make it 50."))
    assert '"caller_said": "Make it 50."' in (await job.finished()).text


async def test_a_tool_is_not_called_without_the_value(bench):
    shop = await bench(agent("clerk", verify), clerk=then(Call("verify", {}), last_error))
    assert (await shop.finish(secrets={"pin": "[secret pin]"})).text == "failed"


@pytest.mark.parametrize(("workers", "opens"), [(("a", "b"), True), (("c",), False), ((), False)])
def test_only_its_recipient_opens_a_sealed_value_and_only_with_the_key(workers, opens):
    def settings(*letters):
        first, *rest = [letter * 16 for letter in letters] or [None]
        return RunSettings(encryption_key=first, previous_encryption_keys=rest)

    recipient, values = Recipient(settings(*workers)), {"[secret pin]": "2468"}
    sealed = seal(values, recipient.key, settings("b"))
    assert (recipient.open(sealed) == values) == opens
    assert Recipient(settings("b")).open(sealed) == {}
