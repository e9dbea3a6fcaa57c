"""Messages for the staff of an invented library. They go no further than this list."""

from subagents import FreeText, PersonName, Phone, tool

messages: list[tuple[str, str, str]] = []


def reset() -> None:
    messages.clear()


@tool(confirm="Shall I pass this on from {name}, at {phone}: {message}?", action="the message")
def leave_message(name: PersonName, phone: Phone, message: FreeText) -> str:
    """Take a message for the staff.

    "I'd like to leave a message." "Can a librarian call me back?"

    Args:
        name: What is your full name?
        phone: What is the best phone number for you?
        message: What is the message?
    """
    messages.append((name, phone, message))
    return "I've passed that on, and a librarian will call you back."
