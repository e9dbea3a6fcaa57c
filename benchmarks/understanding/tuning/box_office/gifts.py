"""The gift vouchers of an invented theatre."""

from subagents import Amount, Email, tool


@tool(confirm="Shall I send a voucher for {amount:g} dollars to {email}?", action="the voucher")
def buy_voucher(amount: Amount, email: Email) -> str:
    """Buy a gift voucher. "I'm looking for a present."

    Args:
        amount: What amount would you like on the voucher?
        email: Which email address should it go to?
    """
    return "The voucher is on its way, with a link to pay."
