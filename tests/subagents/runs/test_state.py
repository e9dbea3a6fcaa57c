import asyncio

import pytest

from subagents.catalog import Rules
from subagents.chat.types import ToolCall
from subagents.runs.read_back import SpokenCall
from subagents.runs.state import RunState
from subagents.runs.steps import Intent
from subagents.runs.types import Answer, RunRequest
from subagents.runs.wording import wording_for


async def test_the_time_budgets_clock_stands_still_while_the_caller_thinks(monkeypatch):
    now = 0.0
    monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: now)

    def think_then_answer(question):
        nonlocal now
        now += 300
        state.answer(Answer("Blue."))

    state = RunState(RunRequest("1", "1", "shop/front", "ask", {}), think_then_answer)
    now += 2
    await state.ask("Which colour?")
    now += 3
    assert state.clock() == 5


@pytest.mark.parametrize(
    ("language", "question"),
    [
        ("en-GB", "Just to confirm: pay bill, with valor 12.5 and now yes. Shall I"),
        ("pt_BR", "Só para confirmar: pay bill, com valor 12.5 e now sim. Posso"),
        ("it", "Per conferma: pay bill, con valor 12.5 e now sì. Procedo?"),
        ("es", "Para confirmar: pay bill, con valor 12.5 y now sí. ¿Continúo?"),
    ],
)
def test_a_read_back_holds_every_argument_in_the_agents_language(language, question):
    call = ToolCall("1", "pay_bill", {"amount": 12.5, "now": True})
    intent = Intent(call, "tool", rules=Rules(confirm=True), titles={"amount": "valor"})
    assert SpokenCall(intent, call.arguments, {}, language).read_back().startswith(question)


def test_a_value_is_never_read_as_a_field_of_the_template():
    call = ToolCall("1", "pay", {"payee": "{secret}", "amount": "7"})
    rules = Rules(confirm="Pay {payee} {amount:.2f} from {account}?")
    intent = Intent(call, "tool", rules=rules, defaults={"account": "savings"})
    question = SpokenCall(intent, call.arguments | {"secret": "x"}, {}, "en").read_back()
    assert question == "Pay {secret} 7.00 from savings?"


@pytest.mark.parametrize(
    ("language", "action", "summary"),
    [
        ("en", None, "Your request (annuler, with id 7) went through."),
        ("en", "the cancellation of {id}", "The cancellation of 7 went through."),
        ("fr", None, "C'est fait pour votre demande (annuler, avec id 7)."),
        ("de", None, "Das ist erledigt: Ihr Auftrag (annuler, mit id 7)."),
    ],
)
def test_no_sentence_is_built_on_a_tools_name(language, action, summary):
    call, wording = ToolCall("1", "annuler", {"id": 7}), wording_for(language)
    intent = Intent(call, "tool", rules=Rules(action=action))
    named = SpokenCall(intent, call.arguments, {}, language).action()
    assert wording.summary(named, certain=True) == summary
