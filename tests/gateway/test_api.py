import aiohttp
import pytest

import gateway
from gateway import Gateway, GatewayError, Subagent, load_service, run_subagent
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import BALANCE, Call

CARDS = {
    "cards.py": '''
from subagents import ToolContext, tool

@tool(confirm="Replace the {card} card?")
def replace(card: str, context: ToolContext) -> str:
    """Replace a card."""
    context.variables["replaced"] = card
    return "Replaced."
''',
    "agents/cards.yaml": {"use": [{"toolset": {"python": "cards.py"}}]},
}


def card_specialist(prompt):
    results = prompt.texts("tool")
    if not results:
        return Call("ask_caller", {"question": "Which card?"})
    return Call("replace", {"card": "debit"}) if len(results) == 1 else "That is all."


def test_every_exported_name_can_be_imported():
    assert all(getattr(gateway, name).__name__ == name for name in gateway.__all__)
    assert not hasattr(gateway, "absent")


async def test_a_subagent_runs_by_text_on_its_own_model_alone(tmp_path):
    async with providers() as stand_ins:
        service = load_service(write_desk(tmp_path), environ=environment(stand_ins))
        result = await run_subagent(service, "accounts", "What is my balance?")
        assert (result.status, result.text) == ("done", BALANCE)
        assert not stand_ins.chat.asked("fast-model")
        with pytest.raises(GatewayError, match="Did you mean `accounts`"):
            await run_subagent(service, "account", "Hello?")


async def test_questions_go_to_the_answerer_and_only_true_approves(tmp_path):
    async def agree(asked):
        return True if asked.confirmation else "The debit card."

    async with providers(deep=card_specialist) as stand_ins:
        service = load_service(write_desk(tmp_path, CARDS), environ=environment(stand_ins))
        async with Subagent(service, "cards") as cards:
            agreed = await cards.run("I lost a card.", answer=agree, variables={"customer": 1})
            in_words = await cards.run("I lost a card.", answer=lambda asked: "Yes.")
            unanswered = await cards.run("I lost a card.")
    assert agreed.variables == {"customer": 1, "replaced": "debit"} and len(agreed.writes) == 1
    assert (in_words.variables, in_words.writes) == ({}, ())
    assert (unanswered.status, unanswered.question) == ("cancelled", "Which card?")


async def test_the_gateway_can_be_embedded(tmp_path):
    async with providers() as stand_ins:
        service = load_service(write_desk(tmp_path, examples=False), environ=environment(stand_ins))
        async with Gateway([service]) as embedded, aiohttp.ClientSession() as session:
            await embedded.ready()
            assert (await session.get(f"{embedded.url}/readyz")).status == 200
