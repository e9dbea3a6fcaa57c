"""What kind of answer a question expects."""

from dataclasses import dataclass
from typing import Literal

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
