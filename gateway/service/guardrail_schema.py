"""How a speaking agent's `guardrails`, `on_turn` and `on_sentence` are written."""

from typing import Literal

from pydantic import Field

from gateway.service.values import Section, Speech
from subagents.durations import Duration

LONGEST_HOOK_SECONDS = 3.0
"""The caller hears nothing while a turn is checked."""


class GuardrailEntry(Section):
    name: Speech | None = Field(
        default=None, description="How the record names it. Left out, by its first example."
    )
    examples: list[Speech] = Field(
        min_length=1, description="A turn, or a clause of it, that means one of these trips it."
    )
    unless: list[Speech] = Field(
        default=[], description="Harmless turns that resemble the examples and must not trip it."
    )
    say: Speech | None = Field(
        default=None, description="Said at once and in full, before any transfer or hang-up."
    )
    transfer: str | None = Field(
        default=None, description="Put the caller through to this one of the service's `transfers`."
    )
    otherwise: Speech | None = Field(
        default=None, description="Said if the transfer reaches nobody, or is outside its hours."
    )
    end_call: bool = Field(default=False, description="Hang up after `say`, or after a goodbye.")
    threshold: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="The least similarity to an example: 0.57 in English, 0.67 in other languages.",
    )


class HookEntry(Section):
    function: str = Field(description="FILE.py:FUNCTION, sync or async, with one parameter.")
    timeout: Duration = Field(
        default=1.0, description="Slower than this, it has failed. At most 3s."
    )
    on_failure: Literal["block", "pass"] = Field(
        default="block", description="Whether words are held back, with an apology, if it fails."
    )
