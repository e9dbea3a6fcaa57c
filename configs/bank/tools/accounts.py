"""Balances, transactions and spending. Each tool returns a sentence that is spoken as written."""

import sqlite3
from typing import Literal

from subagents import ToolContext, tool

from .ledger import dollars, listed, opened, spoken_day

Account = Literal["checking", "savings", "credit card"]
Category = Literal["groceries", "restaurants", "fuel", "shopping", "travel"]


@tool(read_only=True)
def balance(context: ToolContext, account: Account | None = None) -> str:
    """Get the balance: how much money is in an account, or is owed on the credit card.

    "How much do I have in checking?" "Is there enough money in my account?"
    "What is in my savings?"
    """
    with opened(context) as ledger:
        balances = ledger.balances()
    if account == "credit card":
        return f"You owe {dollars(min(0, balances[account]))} on your credit card."
    kinds = [account] if account else ["checking", "savings"]
    return f"You have {listed([f'{dollars(balances[kind])} in {kind}' for kind in kinds])}."


@tool(read_only=True)
def recent_transactions(context: ToolContext, account: Account | None = None) -> str:
    """List the latest transactions: recent charges, purchases, payments and deposits.

    "Did my payment go through?" "What has gone in and out of my account?"
    "What did I buy last?"
    """
    with opened(context) as ledger:
        entries = ledger.query(
            "SELECT * FROM entries WHERE customer = :customer"
            " AND account = coalesce(:account, account) ORDER BY day DESC, id DESC LIMIT 3",
            account=account,
        )
    if not entries:
        return "There are no transactions on that account."
    return " ".join(map(_entry, entries))


@tool(read_only=True)
def spending(context: ToolContext, category: Category | None = None) -> str:
    """Add up how much was spent lately, in total or on one category.

    "How much did I spend on fuel?" "What has my spending been this month?"

    Args:
        category: One of groceries (supermarket), restaurants (eating out, dining, takeout),
            fuel (gas, petrol), shopping (clothes) or travel (trips, transport).
    """
    with opened(context) as ledger:
        [total] = ledger.query(
            "SELECT coalesce(sum(cents), 0) AS cents FROM entries WHERE customer = :customer"
            " AND category = coalesce(:category, category) AND day >= date('now', '-30 days')",
            category=category,
        )
    subject = f"on {category}" if category else "in all"
    return f"In the last thirty days you spent {dollars(total['cents'])} {subject}."


def _entry(entry: sqlite3.Row) -> str:
    direction = "went to" if entry["cents"] < 0 else "came in from"
    return f"On {spoken_day(entry['day'])}, {dollars(entry['cents'])} {direction} {entry['party']}."
