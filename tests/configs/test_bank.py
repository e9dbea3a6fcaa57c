"""The bundled bank's files and ledger, on the real run loop and matcher."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import configs
from benchmarks.understanding.bank_caller import written_in
from gateway.call.screening import SecretScreen, declared_secrets
from gateway.service.hooks import CallInfo
from gateway.service.loader import load_service
from holdless.language.awaited import Awaited
from subagents import ToolContext
from subagents.local.model import LocalModel
from subagents.local.settings import LocalOptions
from subagents.runs.types import Asked, RunRequest, Said
from subagents.vault import Vault
from tests.subagents.local.desk import MuteLlama, Talk, bench_for
from tests.subagents.runs.bench import Job

PIN = "Two four six eight."


class ScreenedTalk(Talk):
    """Takes the PIN out of the caller's words, as a call does."""

    def __init__(self, job, screen):
        super().__init__(job)
        self._screen = screen

    async def say(self, text):
        asked = self.job.all(Asked)[-1]
        awaited = Awaited(asked.question, asked.detail)
        return await super().say(self._screen.screen(text, awaited, "en", final=True))


@pytest.fixture(autouse=True)
def ledger(tmp_path, monkeypatch):
    monkeypatch.setenv("HOLDLESS_BANK_LEDGER", str(tmp_path / "a folder" / "ledger.sqlite3"))
    return Path(os.environ["HOLDLESS_BANK_LEDGER"])


@pytest.fixture(scope="module")
def bank():
    return load_service(Path(configs.__file__).with_name("bank"))


@pytest.fixture
async def ask(bank):
    model = LocalModel("mute", MuteLlama(), LocalOptions(tool_calls="planner"))
    bench = await bench_for(bank.catalog, dict.fromkeys(bank.catalog.models, model))

    vault = Vault()
    screen = SecretScreen(declared_secrets(bench.engine.tools("bank/payments")), vault)

    def ask(agent, request, *earlier, number=""):
        variables = bank.on_call_start(CallInfo("call", "test", caller=number))
        said = tuple(Said("caller", text) for text in (*earlier, request))
        arguments = {"request": request}
        run = RunRequest(request, "call", bank.root, f"ask_{agent}", arguments, said, variables)
        return ScreenedTalk(Job(bench.engine, run, vault), screen)

    yield ask
    await bench.engine.aclose()


async def test_a_known_number_gets_its_own_balance_and_any_other_the_demo_customers(ask):
    known = ask("accounts", "What's my checking balance?", number="+15555550102")
    assert await known.heard() == "You have $604.12 in checking."
    assert "$2,418.37" in await ask("accounts", "What's my balance?").heard()


async def test_a_card_is_replaced_after_asking_which_and_with_no_pin(ask, ledger):
    talk = ask("cards", "I lost my card.")
    assert "debit card or your credit card" in await talk.heard()
    assert "cancel your credit card" in await talk.say("The credit one.")
    assert not written_in(ledger)
    assert "9035 is cancelled" in await talk.say("Yes.")
    assert written_in(ledger) == ["replace credit"]


async def test_a_reply_that_is_no_yes_no_or_change_gets_the_read_back_once_more(ask, ledger):
    talk = ask("cards", "I lost my debit card.")
    read_back = await talk.heard()
    assert await talk.say("The debit one.") == read_back
    assert await talk.say("The debit one.") == "All right, I haven't done that."
    assert not written_in(ledger)


async def test_both_cards_are_confirmed_one_by_one(ask, ledger):
    talk = ask("cards", "Put my cards on hold.")
    await talk.heard()
    assert await talk.say("Both of them.") == "Shall I freeze your debit card?"
    assert (await talk.say("Yes.")).endswith("is now frozen. Shall I freeze your credit card?")
    assert "credit card" in await talk.say("Yes.")
    assert written_in(ledger) == ["freeze debit", "freeze credit"]


async def test_a_refused_replacement_can_become_a_freeze(ask, ledger):
    talk = ask("cards", "I lost my debit card.")
    await talk.heard()
    assert await talk.say("No, just freeze the card.") == "Shall I freeze your debit card?"
    await talk.say("Yes.")
    assert written_in(ledger) == ["freeze debit"]


async def test_a_payment_needs_its_details_then_the_pin_then_a_yes(ask, ledger):
    talk = ask("payments", "I'd like to pay the bills.")
    assert (await talk.heard()).endswith("water, gas, phone, internet or credit card?")
    assert "How much" in await talk.say("The power bill.")
    assert (await talk.say("How much do I owe?")).startswith("You owe $84.20 for electricity.")
    assert "PIN" in await talk.say("Twenty dollars.")
    assert "doesn't match" in await talk.say("One two three four.")
    assert "$20.00 from checking to your electricity bill" in await talk.say(PIN)
    assert not written_in(ledger)
    assert "leaves $64.20" in await talk.say("Yes.")
    assert written_in(ledger) == ["pay electricity 20.00"]


async def test_after_three_wrong_pins_even_the_right_one_fails_on_that_call(ask, ledger):
    talk = ask("payments", "Pay $20 on my gas bill.")
    await talk.heard()
    heard = [await talk.say(pin) for pin in ("1111", "1111", "2222")]
    assert "couldn't verify" in heard[-1]
    again = ask("payments", "Pay $30 on my gas bill.")
    await again.heard()
    assert "couldn't verify" in await again.say(PIN)
    assert not written_in(ledger)


async def test_a_transfer_follows_corrections(ask, ledger):
    talk = ask("payments", "Transfer $50 into checking from my savings.")
    assert "PIN" in await talk.heard()
    assert "PIN" in await talk.correct("Make that sixty dollars.")
    assert (await talk.say(PIN)).endswith("Shall I move $60.00 from savings to checking?")
    assert "from checking to savings" in await talk.say("No, the other way round.")
    await talk.say("Yes.")
    assert written_in(ledger) == ["move savings 60.00"]


async def test_a_payment_beyond_the_balance_changes_nothing(ask, ledger):
    talk = ask("payments", "Pay $9,000 on my water bill.")
    await talk.heard()
    await talk.say(PIN)
    assert "only have $2,418.37" in await talk.say("Yes.")
    assert not written_in(ledger)


async def test_it_is_the_bill_that_was_named_last(ask):
    talk = ask("payments", "Pay it off in full.", "How much is my gas bill?")
    await talk.heard()
    assert await talk.say(PIN) == "Shall I pay your gas bill in full from checking?"


def test_racing_writes_to_a_new_ledger_happen_once_for_each_key(bank, ledger):
    move = bank.catalog.agents["bank/payments"].tools["move_money"].target.function

    def attempt(number):
        return move(1, "savings", "checking", ToolContext(idempotency_key=str(number % 6)))

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(attempt, range(24))) == {"I moved $1.00 from checking to savings."}
    assert written_in(ledger) == ["move savings 6.00"]
    with closing(sqlite3.connect(ledger)) as connection:
        total = connection.execute("SELECT sum(cents) FROM accounts WHERE customer = 1").fetchone()
    assert total == (241837 + 815000 - 31245,)


async def test_no_entry_of_the_pin_changes_the_amount(ask, ledger):
    talk = ask("payments", "Pay 5 dollars on my gas bill")
    assert "PIN" in await talk.heard()
    assert "PIN" in await talk.say("246")
    assert "$5.00" in await talk.say("2468")
    assert "$5.00" in await talk.say("2468")
    assert "I paid $5 " in (await talk.say("Yes.")).replace(".00", "")


async def test_the_amount_can_be_changed_at_the_pin_question(ask, ledger):
    talk = ask("payments", "Pay 5 dollars on my gas bill")
    await talk.heard()
    assert "PIN" in await talk.say("Make it 50.")
    assert "$50.00 from checking" in await talk.say(PIN)
