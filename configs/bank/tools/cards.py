"""Replacing and freezing cards. An argument's description is the question that asks for it."""

import secrets
import sqlite3
from typing import Literal

from subagents import ToolContext, tool

from .ledger import Ledger, opened, spoken_day, write_once

Card = Literal["debit", "credit"]


@tool(
    idempotent=True,
    confirm="Shall I cancel your {card} card and send you a new one?",
    action="the order for a new {card} card",
)
def replace_card(card: Card, context: ToolContext) -> str:
    """Send a new card to replace one that is lost, stolen, damaged or not working.

    "I can't find my card." "My card is broken." "Someone stole my card." "I need a new card."

    Args:
        card: Which card needs replacing, your debit card or your credit card?
    """

    def replace(ledger: Ledger) -> str:
        old = _set_status(ledger, card, "cancelled")
        [new] = ledger.query(
            "INSERT INTO cards (customer, kind, last_four, status, arrives)"
            " VALUES (:customer, :card, :last_four, 'active', date('now', '+7 days')) RETURNING *",
            card=card,
            last_four=f"{secrets.randbelow(10_000):04}",
        )
        return f"{_name(old)} is cancelled. A new one will arrive by {spoken_day(new['arrives'])}."

    return write_once(context, replace)


@tool(idempotent=True, confirm="Shall I freeze your {card} card?", action="the card freeze")
def freeze_card(card: Card, context: ToolContext) -> str:
    """Freeze a card: lock it, block it or suspend it for now.

    "Put my card on hold." "Stop anyone from using my account."

    Args:
        card: Which card shall I freeze, your debit card or your credit card?
    """
    return write_once(
        context, lambda ledger: f"{_name(_set_status(ledger, card, 'frozen'))} is now frozen."
    )


@tool(idempotent=True, confirm="Shall I unfreeze your {card} card?", action="unfreezing the card")
def unfreeze_card(card: Card, context: ToolContext) -> str:
    """Unfreeze a card: unlock it, unblock it or turn it back on.

    "Take the freeze off my card." "I want to use my frozen card again."

    Args:
        card: Which card shall I unfreeze, your debit card or your credit card?
    """
    return write_once(
        context, lambda ledger: f"{_name(_set_status(ledger, card, 'active'))} is active again."
    )


@tool(read_only=True)
def card_status(context: ToolContext, card: Card | None = None) -> str:
    """Say whether a card is active or frozen, and when a new card will arrive.

    "Is my card locked?" "How long until I get the replacement?"
    """
    with opened(context) as ledger:
        cards = ledger.query(
            "SELECT *, arrives > date('now') AS in_the_mail FROM cards WHERE customer = :customer"
            " AND kind = coalesce(:card, kind) AND status != 'cancelled'",
            card=card,
        )
    sentences = [_status(each) for each in cards]
    if not any(each["in_the_mail"] for each in cards):
        sentences.append("A replacement takes up to seven days.")
    return " ".join(sentences)


def _set_status(ledger: Ledger, card: Card, status: str) -> sqlite3.Row:
    [changed] = ledger.query(
        "UPDATE cards SET status = :status"
        " WHERE customer = :customer AND kind = :card AND status != 'cancelled' RETURNING *",
        card=card,
        status=status,
    )
    return changed


def _name(card: sqlite3.Row) -> str:
    return f"Your {card['kind']} card ending in {card['last_four']}"


def _status(card: sqlite3.Row) -> str:
    if card["in_the_mail"] and card["status"] == "active":
        return f"Your new {card['kind']} card will arrive by {spoken_day(card['arrives'])}."
    return f"{_name(card)} is {card['status']}."
