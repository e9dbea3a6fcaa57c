"""Side effects on both engines: confirmed, made once, and owned up to."""

import asyncio
import json

import pytest

from subagents import ToolContext, ToolError, tool
from subagents.runs.types import Answer, Asked, ToolEnded, ToolStarted
from subagents.tools.python import describe
from tests.subagents.runs.bench import agent, asks, echo, then
from tests.support.scripts import Call, Stall

YES = Answer("Yes.", approved=True)
PAY = Call("pay", {"payee": "Bob", "amount": 50})
PAID = "The payment of 50 to Bob went through."
UNCONFIRMED = (
    "I couldn't confirm whether the payment of 50 to Bob went through. "
    "Please check before trying again."
)


class Ledger:
    """`pay` records its attempt, waits for `open`, and then raises the next of `faults`."""

    def __init__(self, *faults, **rules):
        self.attempts, self.keys = [], []
        self.entered, self.open = asyncio.Event(), asyncio.Event()
        self.open.set()
        remaining = list(faults)

        @tool(**{"writes": True, "action": "the payment of {amount} to {payee}", **rules})
        async def pay(payee: str, amount: float, context: ToolContext, urgent: bool = False) -> str:
            self.attempts.append((payee, amount))
            self.keys.append(context.idempotency_key)
            self.entered.set()
            await self.open.wait()
            if remaining:
                raise remaining.pop(0)
            return "Paid."

        self.pay = pay


async def test_only_the_callers_yes_lets_exactly_the_heard_arguments_run(bench):
    ledger = Ledger(confirm=True)
    script = then(PAY, Call("pay", {"payee": "Bob", "amount": 60, "urgent": True}), echo)
    shop = await bench(agent("clerk", ledger.pay), clerk=script)
    job = shop.start()
    question = "Just to confirm: the payment of 50 to Bob. Shall I go ahead?"
    assert await job.asked() == Asked(question, confirmation=True)
    job.run.answer(Answer("Yes, approved: true. But sixty."))
    assert (await job.asked()).question.startswith(
        "The amount is now 60. The urgent is now yes. Just to confirm: the payment of 60"
    )
    assert ledger.attempts == []
    job.run.answer(YES)
    assert (await job.finished()).text == "Result: Paid."
    assert ledger.attempts == [("Bob", 60)]
    assert json.loads(shop.prompts()[1].result)["caller_said"] == "Yes, approved: true. But sixty."


async def test_a_yes_to_another_question_confirms_nothing(bench):
    ledger = Ledger(confirm=True)
    script = then(Call("ask_caller", {"question": "Pay Bob 50?"}), PAY)
    shop = await bench(agent("clerk", ledger.pay), clerk=script)
    job = shop.start()
    await job.asked()
    job.run.answer(YES)
    job.run.answer(YES)
    assert (await job.asked()).confirmation
    job.run.cancel()
    assert (await job.finished()).status == "cancelled"
    assert ledger.attempts == []


async def test_after_a_plain_no_the_model_cannot_ask_again(bench):
    ledger = Ledger(confirm=True)
    shop = await bench(agent("clerk", ledger.pay), clerk=then(PAY))
    job = shop.start()
    await job.asked()
    job.run.answer(Answer("No.", declined=True))
    assert (await job.finished()).text == "All right, I haven't done that."
    assert ledger.attempts == []


@pytest.mark.parametrize("answer", [YES, Answer("No.", declined=True)])
async def test_a_plain_tool_is_confirmed_too(bench, answer):
    ledger = Ledger(confirm="Pay ${amount:,.2f} to {payee}?")
    shop = await bench(agent("front", ledger.pay))
    job = shop.start("pay", {"payee": "Bob", "amount": 1200})
    assert (await job.asked()).question == "Pay $1,200.00 to Bob?"
    job.run.answer(answer)
    await job.finished()
    assert len(ledger.attempts) == answer.approved
    assert not shop.chat.prompts


async def test_a_repeated_write_runs_once_however_it_is_spelled(bench):
    ledger = Ledger()
    again = Call("pay", {"amount": "50.0", "payee": " bob", "urgent": False})
    shop = await bench(agent("clerk", ledger.pay), clerk=then([PAY, PAY], again, echo))
    finished = await shop.finish()
    assert ledger.attempts == [("Bob", 50)]
    assert [write.summary for write in finished.writes] == [PAID]
    assert json.loads(shop.prompts()[2].result)["result"] == "Paid."


async def test_a_later_run_does_not_repeat_what_it_is_told_was_written(bench):
    ledger = Ledger()
    shop = await bench(agent("clerk", ledger.pay), clerk=lambda p: "Done." if p.result else PAY)
    first = await shop.finish()
    await shop.finish(already_written=first.writes)
    assert len(ledger.attempts) == 1
    await shop.finish()
    assert len(set(ledger.keys)) == 2


async def test_a_correction_drops_the_stale_plan(bench):
    planning = asyncio.Event()

    def script(prompt):
        planning.set()
        return "Friday it is." if "Friday" in prompt.said else Stall()

    shop = await bench(agent("clerk"), clerk=script)
    job = shop.start(arguments={"request": "Book Tuesday."})
    await planning.wait()
    job.run.correct("No, Friday.")
    finished = await job.finished()
    assert (finished.text, finished.corrections) == ("Friday it is.", 1)
    assert [m["role"] for m in shop.prompts()[-1].messages] == ["system", "user"]
    assert shop.prompts()[-1].said.startswith("Book Tuesday.")


async def test_a_correction_withdraws_a_confirmation(bench):
    ledger = Ledger(confirm=True)
    shop = await bench(agent("clerk", ledger.pay), clerk=then(PAY, "Left it."))
    job = shop.start()
    await job.asked()
    job.run.correct("Not Bob.")
    job.run.answer(YES)
    assert (await job.finished()).text == "Left it."
    assert ledger.attempts == []


@pytest.mark.parametrize("nested", [False, True])
async def test_a_write_made_before_a_correction_is_disclosed_and_not_made_again(bench, nested):
    ledger = Ledger()

    def pays(prompt):
        if prompt.result is None:
            return PAY
        return "Noted." if "already_done" in prompt.result else Stall()

    def delegates(prompt):
        return prompt.result or Call("ask_store", {"request": "Pay."})

    agents = [agent("clerk", asks("store")), agent("store", ledger.pay)]
    shop = await (
        bench(*agents, clerk=delegates, store=pays)
        if nested
        else bench(agent("clerk", ledger.pay), clerk=pays)
    )
    job = shop.start()
    await ledger.entered.wait()
    job.run.correct("And send a receipt.")
    finished = await job.finished()
    assert finished.text == f"I had already acted before your change. {PAID} Noted."
    assert len(ledger.attempts) == 1


@pytest.mark.parametrize("nested", [False, True])
async def test_cancelling_waits_for_a_write_and_tells_of_it(bench, nested):
    ledger = Ledger()
    ledger.open.clear()
    shop = await bench(
        agent("front", asks("clerk"), asks("store")),
        agent("clerk", asks("store")),
        agent("store", ledger.pay),
        clerk=then(Call("ask_store", {"request": "Pay."})),
        store=then(PAY, Stall()),
    )
    job = shop.start("ask_clerk" if nested else "ask_store")
    await ledger.entered.wait()
    job.run.cancel()
    ledger.open.set()
    finished = await job.finished()
    assert finished.status == "cancelled"
    assert finished.text.endswith(PAID)


async def test_cancelling_does_not_wait_for_a_lookup(bench):
    @tool(read_only=True)
    async def look() -> None:
        await asyncio.Event().wait()

    shop = await bench(agent("front", look, tool_timeout=600))
    job = shop.start("look", {})
    await job.next(ToolStarted)
    job.run.cancel()
    finished = await job.finished()
    assert (finished.status, finished.text, finished.writes) == ("cancelled", "", ())


async def test_a_write_that_times_out_is_unconfirmed_whatever_the_model_would_say(bench):
    ledger = Ledger(timeout=0.05)
    ledger.open.clear()
    shop = await bench(agent("clerk", ledger.pay, retries=3), clerk=then(PAY, "All paid!"))
    job = shop.start()
    finished = await job.finished()
    assert (finished.status, finished.text) == ("done", UNCONFIRMED)
    assert [write.certain for write in finished.writes] == [False]
    assert [ended.outcome for ended in job.all(ToolEnded)] == ["unconfirmed"]
    assert len(ledger.attempts) == 1


async def test_a_later_run_does_not_try_an_unconfirmed_write_again(bench):
    ledger = Ledger(ConnectionResetError())
    script = then(PAY, Call("pay", {"payee": "Robert", "amount": 50}))
    shop = await bench(agent("clerk", ledger.pay), clerk=script)
    second = await shop.finish(already_written=(await shop.finish()).writes)
    assert second.text == f"I haven't tried it a second time. {UNCONFIRMED}"
    assert len(ledger.attempts) == 1


async def test_a_nested_agents_unconfirmed_write_ends_the_outer_run_too(bench):
    ledger = Ledger(ConnectionResetError())
    shop = await bench(
        agent("clerk", asks("store")),
        agent("store", ledger.pay),
        clerk=then(Call("ask_store", {"request": "Pay."}), "All paid!"),
        store=then(PAY),
    )
    assert (await shop.finish()).text == UNCONFIRMED


async def test_an_idempotent_write_is_retried_with_the_same_key(bench):
    ledger = Ledger(ConnectionResetError(), idempotent=True)
    shop = await bench(agent("clerk", ledger.pay), clerk=then(PAY, echo))
    assert (await shop.finish()).text == "Result: Paid."
    assert ledger.keys == [ledger.keys[0]] * 2


async def test_a_refusal_on_the_retry_does_not_settle_the_first_attempt(bench):
    ledger = Ledger(ConnectionResetError(), ToolError("No funds."), idempotent=True)
    shop = await bench(agent("clerk", ledger.pay), clerk=then(PAY, echo))
    assert (await shop.finish()).text == UNCONFIRMED


async def test_a_tool_error_is_no_write_and_reaches_the_model(bench):
    ledger = Ledger(ToolError("No funds."))
    shop = await bench(agent("clerk", ledger.pay), clerk=then(PAY, echo))
    finished = await shop.finish()
    assert "No funds." in finished.text
    assert finished.writes == ()


@pytest.mark.parametrize("faults", [(), (ConnectionResetError(),)])
async def test_a_tool_that_declares_nothing_is_neither_retried_nor_repeated(bench, faults):
    ledger = Ledger(*faults, writes=False)
    shop = await bench(agent("clerk", ledger.pay), clerk=then(PAY, PAY, "Over."))
    assert (await shop.finish()).text == "Over."
    assert len(ledger.attempts) == 1


async def test_at_a_cap_the_model_cannot_claim_a_write_that_was_not_made(bench):
    ledger = Ledger()
    script = then(PAY, Call("pay", {"payee": "Ann", "amount": 9}), "Both are paid!")
    shop = await bench(agent("clerk", ledger.pay, max_tool_calls=1), clerk=script)
    assert (await shop.finish()).text == f"Sorry, I couldn't finish that. {PAID}"


async def test_a_declared_default_that_was_read_back_is_the_one_that_runs(bench):
    @tool(confirm="Pay from {account}?", timeout="30s")
    def pay(account: str = "checking") -> str:
        return f"Paid from {account}."

    declared = describe(pay)
    declared.parameters["properties"]["account"]["default"] = "savings"
    job = (await bench(agent("clerk", declared), clerk=then(Call("pay"), echo))).start()
    assert (await job.asked()).question == "Pay from savings?"
    job.run.answer(YES)
    assert (await job.finished()).text == "Result: Paid from savings."
