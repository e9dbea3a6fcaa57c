"""How a speaking agent's `guardrails`, `on_turn` and `on_sentence` are written."""

from typing import Literal

from pydantic import Field

from gateway.service.values import Section, Speech
from subagents.durations import Duration

LONGEST_HOOK_SECONDS = 3.0
"""The caller hears nothing while a turn is checked."""


class GuardrailEntry(Section):
    name: Speech | None = Field(
        default=None, description="For the record. By default, its first example."
    )
    examples: list[Speech] = Field(
        min_length=1, description="A turn or clause that means one of these trips it."
    )
    unless: list[Speech] = Field(default=[], description="Harmless turns that resemble them.")
    say: Speech | None = Field(
        default=None, description="Said at once and in full, before any transfer or hang-up."
    )
    transfer: str | None = Field(default=None, description="One of the service's `transfers`.")
    otherwise: Speech | None = Field(
        default=None, description="Said if the transfer reaches nobody."
    )
    end_call: bool = Field(default=False, description="Hang up afterwards.")
    threshold: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="The least similarity that trips it. By default 0.52 in English, else 0.62.",
    )


class HookEntry(Section):
    function: str = Field(description="`FILE.py:FUNCTION`.")
    timeout: Duration = Field(default=1.0, description="Slower, it has failed. At most 3s.")
    on_failure: Literal["block", "pass"] = Field(
        default="block", description="Hold the words back with an apology, or let them pass."
    )
