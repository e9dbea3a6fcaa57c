"""What the desk's models do unless a test says otherwise, and the steps to write a script with."""

from gateway.loadtest.standins.steps import Call, Delta, Disconnect, HttpError, Raw, Stall

__all__ = ["Call", "Delta", "Disconnect", "HttpError", "Raw", "Stall"]

GREETING = "Hello, how can I help?"
ACKNOWLEDGEMENTS = ("One second.", "Got it.")
BALANCE = "Your balance is forty dollars."
NEW_CARD = "A new card is on its way."
SMALL_TALK = "We close at five."


def delegating_front(prompt):
    """Hands balances, payments and cards on, and answers anything else with small talk."""
    said = prompt.said.lower()
    wanted = {
        "ask_accounts": "balance" in said or "payment" in said,
        "ask_cards": "card" in said,
    }
    calls = [Call(tool, {"request": prompt.said}) for tool, named in wanted.items() if named]
    return calls if calls and prompt.result is None else SMALL_TALK


def specialist(prompt):
    return NEW_CARD if "You look after cards" in prompt.system else BALANCE


def after(wait, script=specialist):
    """The script, held back for some seconds or until an `asyncio.Event` is set."""

    def held(prompt):
        yield wait
        reply = script(prompt)
        yield from reply if isinstance(reply, list) else [reply]

    return held


def in_turn(*replies):
    """A script that gives these replies one after another, and then the last again."""
    remaining = list(replies)
    return lambda prompt: remaining.pop(0) if len(remaining) > 1 else remaining[0]
