"""What the call has come to, for the person who is asked to take it over."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from subagents.runs.types import Said, Write

if TYPE_CHECKING:
    from gateway.delegation.job import Job


@dataclass(frozen=True, slots=True)
class Recap:
    conversation: tuple[Said, ...]
    requests: tuple[str, ...]
    """The caller's turns that started a job."""
    details: tuple[tuple[str, object], ...]
    """The latest value of each argument that a tool was given."""
    writes: tuple[Write, ...]
    writing: bool
    """A job that has sent a change is still at work."""


def recap_of(conversation: tuple[Said, ...], jobs: "list[Job]") -> Recap:
    details: dict[str, object] = {}
    for job in jobs:
        if not job.tool.takes_words:
            details |= job.call.arguments
        for used in job.outcome.used if job.outcome else ():
            details |= used.arguments
    details.pop("request", None)
    return Recap(
        conversation,
        tuple(dict.fromkeys(job.turns[0].text for job in jobs if job.stopped_as != "cancelled")),
        tuple(details.items()),
        tuple(dict.fromkeys(write for job in jobs for write in job.writes)),
        any(job.has_written and job.outcome is None for job in jobs),
    )
