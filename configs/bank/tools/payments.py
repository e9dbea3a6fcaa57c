"""Bills and transfers. The runtime verifies the caller and gets their yes before any of these."""

from typing import Annotated, Literal

from pydantic import Field

from subagents import ToolContext, ToolError, tool

from .ledger import Ledger, dollars, listed, opened, spoken_day, write_once

Account = Literal["checking", "savings"]
Bill = Literal["electricity", "water", "gas", "phone", "internet", "credit card"]
Dollars = Annotated[float, Field(ge=0.01)]


@tool(read_only=True)
def bills_due(context: ToolContext, bill: Bill | None = None) -> str:
    """Say which bills are due, how much is owed on a bill and when it is due.

    "How much do I owe?" "When is my bill due?" "How much is my bill?"
    """
    with opened(context) as ledger:
        if bill == "credit card":
            return f"You owe {dollars(_owed(ledger, bill))} on your credit card."
        bills = ledger.query(
            "SELECT * FROM bills WHERE customer = :customer AND kind = coalesce(:bill, kind)"
            " AND cents > 0 ORDER BY due",
            bill=bill,
        )
    if not bills:
        return f"Nothing is due for {bill}." if bill else "You have no bills due."
    owed = listed([f"{dollars(each['cents'])} for {each['kind']}" for each in bills])
    which = "It" if len(bills) == 1 else "The first"
    return f"You owe {owed}. {which} is due on {spoken_day(bills[0]['due'])}."


@tool(
    idempotent=True,
    requires="verified",
    confirm="Shall I pay ${amount:,.2f} from checking to your {bill} bill?",
    action="the payment of ${amount:,.2f} to your {bill} bill",
)
def pay_bill(bill: Bill, amount: Dollars, context: ToolContext) -> str:
    """Pay a bill.

    "I need to pay my bill." "Put $30 on my credit card." "I want to make a payment."

    Args:
        bill: Which bill would you like to pay: electricity (power, light, energy), water, gas
            (heating), phone (mobile, cell, telephone), internet (broadband, wifi) or credit card?
        amount: How much would you like to pay?
    """
    return write_once(context, lambda ledger: _pay(ledger, bill, round(amount * 100)))


@tool(
    idempotent=True,
    requires="verified",
    confirm="Shall I pay your {bill} bill in full from checking?",
    action="the payment of your {bill} bill",
)
def pay_in_full(bill: Bill, context: ToolContext) -> str:
    """Pay off the full amount of a bill.

    "Pay the whole bill." "All of it." "Everything I owe."

    Args:
        bill: Which bill would you like to pay in full?
    """
    return write_once(context, lambda ledger: _pay(ledger, bill, _owed(ledger, bill)))


@tool(
    idempotent=True,
    requires="verified",
    confirm="Shall I move ${amount:,.2f} from {from_account} to {to_account}?",
    action="the transfer of ${amount:,.2f} to {to_account}",
)
def move_money(
    amount: Dollars, to_account: Account, from_account: Account, context: ToolContext
) -> str:
    """Transfer or move money between the checking and savings accounts.

    "Put $100 in my savings." "I want to make a transfer."

    Args:
        amount: How much would you like to move?
        to_account: Should it go to your checking or your savings?
        from_account: Should it come from your checking or your savings?
    """
    if from_account == to_account:
        raise ToolError("I can only move money between two different accounts.")
    cents = round(amount * 100)

    def move(ledger: Ledger) -> str:
        _withdraw(ledger, from_account, cents, to_account)
        ledger.post(to_account, cents, from_account)
        return f"I moved {dollars(cents)} from {from_account} to {to_account}."

    return write_once(context, move)


def _owed(ledger: Ledger, bill: Bill) -> int:
    if bill == "credit card":
        return max(0, -ledger.balances()[bill])
    rows = ledger.query(
        "SELECT cents FROM bills WHERE customer = :customer AND kind = :bill", bill=bill
    )
    if not rows:
        raise ToolError(f"You have no {bill} bill set up with us.")
    return max(0, int(rows[0]["cents"]))


def _pay(ledger: Ledger, bill: Bill, cents: int) -> str:
    owed = _owed(ledger, bill)
    if not cents:
        raise ToolError(f"Nothing is due on your {bill} bill, so I haven't paid anything.")
    if bill == "credit card":
        _withdraw(ledger, "checking", cents, "your credit card")
        ledger.post(bill, cents, "checking")
    else:
        [paid] = ledger.query(
            "UPDATE bills SET cents = cents - :cents"
            " WHERE customer = :customer AND kind = :bill RETURNING company",
            bill=bill,
            cents=cents,
        )
        _withdraw(ledger, "checking", cents, paid["company"])
    left = f"{dollars(owed - cents)} {'in credit' if cents > owed else 'to pay'}"
    outcome = "That settles it." if cents == owed else f"That leaves {left}."
    return f"I paid {dollars(cents)} to your {bill} bill. {outcome}"


def _withdraw(ledger: Ledger, account: Account, cents: int, party: str) -> None:
    available = ledger.balances()[account]
    if cents > available:
        raise ToolError(f"You only have {dollars(available)} in {account}, so nothing was sent.")
    ledger.post(account, -cents, party)
