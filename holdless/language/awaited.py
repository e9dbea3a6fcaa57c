"""What a call is waiting to hear."""

from dataclasses import dataclass

from holdless.language.details.types import Detail


@dataclass(frozen=True, slots=True)
class Awaited:
    question: str | None = None
    """The agent's last sentence, if it asks something."""
    detail: Detail | None = None
    """The kind of answer that a run's open question declares."""
    preamble: str = ""
    """What led up to the question, such as the choices on offer."""
