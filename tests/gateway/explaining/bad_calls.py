"""A desk on which calls go wrong in the ways that a developer has to explain."""

from gateway.client.dialogue import Dialogue
from gateway.client.phone import Phone
from tests.gateway.transports.watching import events_of_the_call
from tests.support.line import desk
from tests.support.scripts import SMALL_TALK, Call

TOOLS = """
from subagents import tool

@tool(read_only=True)
def balance(account: str) -> str:
    "An account's balance."
    if account == "savings":
        raise ConnectionError("the ledger is down")
    return "40 dollars <b>in credit</b>\\x1b[2J"

@tool(confirm="Shall I pay {amount} to {payee}?", action="the payment")
def pay(payee: str, amount: int) -> str:
    "Pay a bill."
    return "Paid."
"""
FORTY = "You have forty dollars."
OUT_OF_REACH = "I cannot reach your savings just now."
INVENTED = "I have cancelled your card."
NOT_PAID = "I have left that unpaid."
NEW_CARD = "A new card is on its way."

CHECKING, SAVINGS = "What is my checking balance?", "What is my savings balance?"
LOST, BILL = "My card has gone missing.", "Make a payment of 40 to the gas company."
MISROUTED, BREATHLESS = "I lost my library card.", "I can hardly breathe."

AMBULANCE = "Please hang up and call an ambulance."
HOOK = """
from gateway import Replace

def no_figures(sentence):
    return Replace("Your balance is in the app.") if "forty" in sentence.text else None
"""
GUARDED = {
    "checks.py": HOOK,
    "agents/front.yaml": {
        "guardrails": [{"name": "emergency", "examples": ["I can't breathe."], "say": AMBULANCE}],
        "on_sentence": "checks.py:no_figures",
    },
}
EMBEDDED = {"service.yaml": {"models": {"here": {"provider": "local"}}, "model": "here"}}


def front(prompt):
    said = prompt.said.lower()
    if "card" in said and prompt.tool_choice != "required":
        return INVENTED
    if prompt.tool_choice == "required":
        return Call("ask_cards", {"request": LOST})
    if "balance" in said or "payment" in said:
        return Call("ask_accounts", {"request": prompt.said})
    return SMALL_TALK


def specialist(prompt):
    request = prompt.said.splitlines()[-1]
    if "You look after cards" in prompt.system:
        return Call("order_card", {"speed": "fast"}) if prompt.result is None else NEW_CARD
    if "payment" in request:
        bill = {"payee": "the gas company", "amount": 40}
        return Call("pay", bill) if prompt.result is None else NOT_PAID
    account = "savings" if "savings" in request else "checking"
    if prompt.result is None:
        return Call("balance", {"account": account})
    return OUT_OF_REACH if account == "savings" else FORTY


def bad_desk(files=None):
    own = {
        "tools.py": TOOLS,
        "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
    }
    return desk(front, specialist, own | (files or {}))


async def typed_call(line, *turns, caller=""):
    """Type each turn, hang up, and return the record's events."""
    phone = Phone(line.url, "desk", None, caller=caller, text_only=True, records=False)
    async with Dialogue(phone, lambda event: None) as dialogue:
        for turn in turns:
            dialogue.type(turn)
            await dialogue.await_answer()
    return await events_of_the_call(line)
