"""What kind of answer a question expects, and what came of reading one."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Kind = Literal[
    "digits", "amount", "date", "birth_date", "time", "name", "email", "phone", "postcode", "text"
]


@dataclass(frozen=True, slots=True)
class Detail:
    kind: Kind
    length: int | None = None
    """How many digits there are, if that is known."""
    secret: bool = False
    """Only the tool may have the value."""


@dataclass(frozen=True, slots=True)
class Setting:
    language: str = "en"
    """A tag. Its region, as in `en-GB`, orders dates and shapes phone numbers and postcodes."""
    now: datetime = field(default_factory=datetime.now)
    """On the service's own clock."""
    said: str = ""
    """The agent's last words, which may offer times or dates."""
    refused: str = ""
    """The name or the address that the caller is correcting, of which a part may be right."""
    names: tuple[str, ...] = ()
    """Those given in the call, which an email address may be made of."""


@dataclass(frozen=True, slots=True)
class Doubt:
    alternatives: tuple[Any, ...]
    """In the order in which the question names them. There are none if it asks for a part."""
    question: str
    so_far: str = ""
    """What is known already, if it asks for a part."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A value, or a doubt, or neither.

    An amount is a number. The rest are strings: `1980-05-02`, `15:30`, `+442079460000`, `M1 4BT`.
    """

    value: Any = None
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Mention:
    value: Any
    start: int
    end: int
    money: bool = False
    doubt: Doubt | None = None
    """If there is one, `value` is only the first of its alternatives."""
