"""How `tests/NAME.yaml` is written."""

import re
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from gateway.call.events import KEYS, TransferOutcome
from gateway.service.values import Cap, NamesAsMapping, Section
from subagents.durations import Duration

PRESSES = f"[{KEYS}]+"
BLANK = re.compile(r"<fill in: ([^<>]+)>")
"""Stands, in a script made from a record, for what the record did not keep."""


def _has_words(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("must have words in it")
    return text


def _moment(text: str) -> str:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("must be a time such as 2027-03-02T09:30") from None
    return text


Words = Annotated[str, AfterValidator(_has_words)]
Arguments = dict[str, Any]


class StandIn(Section):
    result: Any = Field(default=None, description="What the tool returns.")
    error: str | None = Field(default=None, description="Or the message that it fails with.")
    variables: dict[str, Any] = Field(default={}, description="Call variables that it sets.")
    delay: Duration | None = Field(default=None, description="How long it takes.")

    @model_validator(mode="after")
    def _has_one_outcome(self) -> Self:
        if len(self.model_fields_set & {"result", "error"}) != 1:
            raise ValueError("must have either `result` or `error`")
        return self


class Expectations(Section):
    tools: Annotated[
        dict[str, Arguments | Annotated[list[Arguments], Field(min_length=1)]], NamesAsMapping
    ] = Field(
        default={},
        description="Tools that must be called, each with some of its arguments, or a list of "
        "those for several calls.",
    )
    not_tools: list[str] = Field(default=[], description="Tools that must not be called.")
    hear: list[Words] = Field(default=[], description="Phrases that must all be heard.")
    hear_any: list[Words] = Field(default=[], description="Phrases of which one must be heard.")
    not_hear: list[Words] = Field(default=[], description="Phrases that must not be heard.")
    transfer: str | None = Field(default=None, description="The agent or person who takes over.")
    ends: bool | None = Field(default=None, description="Whether the agent hangs up.")
    judge: list[Words] = Field(default=[], description="Statements that a model must find true.")

    def calls(self) -> dict[str, list[Arguments]]:
        return {tool: as_list(expected) for tool, expected in self.tools.items()}


class Turn(Expectations):
    say: Words | None = Field(default=None, description="What the caller says.")
    audio: str | None = Field(default=None, description="Or a recording, relative to this file.")
    press: str | None = Field(default=None, pattern=f"^{PRESSES}$", description="Or keypad keys.")
    hang_up: bool = Field(default=False, description="Or the caller hangs up.")
    during: str | None = Field(
        default=None, description="Take this turn as soon as that tool is at work."
    )

    @model_validator(mode="after")
    def _has_one_action(self) -> Self:
        if len([each for each in (self.say, self.audio, self.press, self.hang_up) if each]) > 1:
            raise ValueError("must have only one of `say`, `audio`, `press` and `hang_up`")
        return self

    @property
    def acts(self) -> bool:
        return bool(self.say or self.audio or self.press or self.hang_up)


class CallExpectations(Expectations):
    no_other_writes: bool = Field(
        default=False,
        description="Allow only the writes that `tools` expects. "
        "A writing tool that it never names is not run.",
    )
    outcome: dict[str, Any] = Field(
        default={}, description="Expected fields of the service's `outcome`."
    )


class Simulation(Section):
    goal: Words = Field(description="What the caller wants, in their own words.")
    facts: dict[Words, Annotated[list[Words], Field(min_length=1)]] = Field(
        default={},
        description="What they know, by argument, topic or question. A list gives successive "
        "answers.",
    )
    keyed: list[str] = Field(default=[], description="Facts that are entered on the keypad.")
    model: str | None = Field(
        default=None,
        description="The model that plays the caller. With none, the facts are fixed answers.",
    )
    agrees_to: list[Words] = Field(
        default=[],
        description="Words that a read-back needs to get a yes. With none, only a model agrees.",
    )
    agreement: Words = Field(default="Yes.", description="Said to agree.")
    refusal: Words = Field(default="No.", description="Said to any other read-back.")
    max_turns: Cap = Field(default=20, le=200, description="The script fails if it needs more.")


class ScriptFile(Section):
    name: str | None = Field(default=None, description="By default, the file's.")
    caller: str = Field(default="", description="The caller's number.")
    dialled: str = Field(default="", description="The number dialled.")
    transport: str = Field(default="test", description="The transport that the service sees.")
    outbound: bool = Field(default=False, description="Hooks see an outbound call.")
    parameters: dict[str, str] = Field(
        default={}, description="The transport's per-call parameters."
    )
    now: Annotated[str, AfterValidator(_moment)] | None = Field(
        default=None, description="The call's local time, as in `2027-03-02T09:30`."
    )
    stand_ins: dict[str, StandIn | Annotated[list[StandIn], Field(min_length=1)]] = Field(
        default={},
        description="Replacements for tools, by name. A list serves successive calls, and its "
        "last entry the rest.",
    )
    transfer_outcome: TransferOutcome = Field(
        default="connected", description="How each transfer to a person ends."
    )
    not_hear: list[Words] = Field(default=[], description="Phrases that must never be heard.")
    timeout: Duration = Field(default=120.0, description="The longest wait for an answer.")
    turns: list[Turn] = Field(
        default=[],
        min_length=1,
        description="The caller's turns. A first turn that says nothing checks the greeting.",
    )
    simulate: Simulation | None = Field(
        default=None, description="A caller who answers what is asked, after any `turns`."
    )
    expect: CallExpectations = Field(
        default_factory=CallExpectations, description="What must be true of the whole call."
    )
    judge_model: str | None = Field(
        default=None, description="The model that judges. By default, the service's."
    )


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
