"""Messages and forms. They go no further than these lists: put your inbox and mailer here."""

from subagents import Email, FreeText, PersonName, Phone, tool

messages: list[tuple[str, str, str]] = []
forms_sent_to: list[str] = []


@tool(confirm="Shall I leave this message from {name}, on {phone}: {message}?")
def leave_message(name: PersonName, phone: Phone, message: FreeText) -> str:
    """Take a message for the staff, who will call back.

    "I'd like to leave a message." "Please ask the dentist to call me."

    Args:
        name: What is your full name?
        phone: What is the best phone number to reach you on?
        message: What is the message?
    """
    messages.append((name, phone, message))
    return "I've passed that on, and someone will call you back."


@tool(confirm="Shall I send the forms to {email}?")
def send_forms(email: Email) -> str:
    """Email the forms that a new patient fills in.

    "Can you send me the new patient forms?" "I need the registration paperwork."

    Args:
        email: What is your email address?
    """
    forms_sent_to.append(email)
    return "The forms are on their way."
