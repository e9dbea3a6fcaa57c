"""The members of an invented library, kept in memory until the process ends."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Annotated, Literal

from subagents import Digits, Email, ToolError, tool

Card = Annotated[str, Digits(6)]
Branch = Literal["Central", "Riverside", "Hillcrest"]
LOAN = timedelta(weeks=3)


@dataclass
class Member:
    loans: list[str]
    due: date
    dollars_owed: int = 0
    email: str | None = None
    holds: list[tuple[str, Branch]] = field(default_factory=list)


members: dict[str, Member] = {}


def reset() -> None:
    today = date.today()
    members.clear()
    members["204817"] = Member(["Moby Dick", "Little Women"], today + timedelta(2))
    members["551032"] = Member(["Jane Eyre"], today - timedelta(2), dollars_owed=6)
    members["738264"] = Member(["Peter Pan", "Black Beauty"], today + timedelta(6), dollars_owed=2)
    members["916453"] = Member(["War and Peace"], today + timedelta(1))
    members["362975"] = Member(["Dracula", "Emma"], today + timedelta(9), dollars_owed=11)


@tool(read_only=True)
def list_loans(card_number: Card) -> str:
    """Tell you what you have out and when it is due.

    "When are my books due?" "What do I have checked out?" "Is anything overdue?"

    Args:
        card_number: What is your six-digit library card number?
    """
    member = _member(card_number)
    return f"You have {' and '.join(member.loans)}, due on {member.due:%A, %B %-d}."


@tool(confirm="Shall I renew everything on card {card_number}?", action="the renewal")
def renew_loans(card_number: Card) -> str:
    """Renew your books.

    "Can I keep my book longer?" "Please extend my loan." "I need more time."

    Args:
        card_number: What is your six-digit library card number?
    """
    member = _member(card_number)
    member.due += LOAN
    return f"That's renewed until {member.due:%A, %B %-d}."


@tool(
    confirm="Shall I reserve {title} on card {card_number}, to pick up at {branch}?",
    action="the hold",
)
def place_hold(title: str, card_number: Card, branch: Branch) -> str:
    """Place a hold on a book.

    "Can I reserve a book?" "Set a copy aside for me." "Put me on the waiting list."

    Args:
        title: What is the title of the book?
        card_number: What is your six-digit library card number?
        branch: Which branch is best for pickup, Central (main, downtown), Riverside or Hillcrest?
    """
    _member(card_number).holds.append((title, branch))
    return "The hold is placed. We'll let you know when it's ready."


@tool(read_only=True)
def check_fines(card_number: Card) -> str:
    """Tell you what you owe in fines.

    "Do I have any late fees?" "How much do I owe?" "What is my balance?"

    Args:
        card_number: What is your six-digit library card number?
    """
    if owed := _member(card_number).dollars_owed:
        return f"You owe {owed} dollars, which you can pay at any branch."
    return "You have no fines."


@tool(
    confirm="Shall I change the email address on card {card_number} to {email}?",
    action="the change",
)
def change_email(card_number: Card, email: Email) -> str:
    """Change the email address on your account.

    "I have a new email." "Send my notices somewhere else." "I don't get your reminders."

    Args:
        card_number: What is your six-digit library card number?
        email: What is the new email address?
    """
    _member(card_number).email = email
    return "That's saved, and your notices will go there from now on."


def _member(card_number: str) -> Member:
    if card_number not in members:
        raise ToolError("That one is not in our records. What is your library card number?")
    return members[card_number]


reset()
