"""Who is calling, and whether they have proved it.

This is an example and no real check: a caller's number can be forged, the PINs are stored as they
are, and each new call gets three more tries.
"""

import hmac
from typing import Annotated

from gateway.service.hooks import CallInfo
from subagents import Digits, ToolContext, ToolError, tool

from .ledger import DEMO_CUSTOMER, opened

_TRIES = 3


def look_up(call: CallInfo) -> dict[str, object]:
    """An unknown number is the demo customer. A real bank would raise `TurnAway`, or ask."""
    with opened() as ledger:
        known = ledger.query("SELECT id FROM customers WHERE phone = :phone", phone=call.caller)
    return {"customer": known[0]["id"] if known else DEMO_CUSTOMER}


@tool(idempotent=True)
def verify_caller(pin: Annotated[str, Digits(4, secret=True)], context: ToolContext) -> str:
    """Verify the caller's identity by their PIN.

    "Here is my PIN."

    Args:
        pin: For security, what is your four-digit PIN?
    """
    call = context.call_id
    with opened(context, writing=True) as ledger:
        wrong = len(ledger.query("SELECT 1 FROM wrong_pins WHERE call = :call", call=call))
        [customer] = ledger.query("SELECT pin FROM customers WHERE id = :customer")
        if wrong < _TRIES and hmac.compare_digest(pin, customer["pin"]):
            context.variables["verified"] = True
            return "Thank you, you are verified."
        ledger.query("INSERT INTO wrong_pins VALUES (:call)", call=call)
    if wrong + 1 < _TRIES:
        raise ToolError("That PIN doesn't match. Could you say it again, one digit at a time?")
    raise ToolError("I couldn't verify you, so I can't move any money on this call.")
