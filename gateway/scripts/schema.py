"""How `tests/NAME.yaml` is written."""

import re
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from gateway.call.events import TransferOutcome
from gateway.service.values import Cap, NamesAsMapping, Section
from subagents.durations import Duration

KEYS = r"[0-9*#A-D]+"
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
    error: str | None = Field(default=None, description="The tool fails with this message.")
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
        description="Tools that must be called, each with some of its arguments, "
        "or with a list of those for several calls.",
    )
    not_tools: list[str] = Field(default=[], description="Tools that must not be called.")
    hear: list[Words] = Field(default=[], description="Each must be heard.")
    hear_any: list[Words] = Field(default=[], description="One of these must be heard.")
    not_hear: list[Words] = Field(default=[], description="None of these may be heard.")
    transfer: str | None = Field(default=None, description="The agent or person who takes over.")
    ends: bool | None = Field(default=None, description="Whether the agent hangs up.")
    judge: list[Words] = Field(
        default=[], description="Statements about what happened, which a model must find true."
    )

    def calls(self) -> dict[str, list[Arguments]]:
        return {tool: as_list(expected) for tool, expected in self.tools.items()}


class Turn(Expectations):
    say: Words | None = Field(default=None, description="What the caller says.")
    audio: str | None = Field(default=None, description="A recording, relative to this file.")
    press: str | None = Field(default=None, pattern=f"^{KEYS}$", description="Keypad keys.")
    hang_up: bool = Field(default=False, description="The caller hangs up.")
    during: str | None = Field(
        default=None,
        description="Take this turn as soon as that tool is at work, "
        "without waiting for the answer to the turn before.",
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
        description="Every write must be one that `tools` expects, here or in a turn. "
        "A writing tool that none names is not run.",
    )
    outcome: dict[str, Any] = Field(
        default={}, description="Values of some fields of the service's declared `outcome`."
    )


class Simulation(Section):
    goal: Words = Field(
        description="What the caller wants. With no model it is said as the first turn, "
        "so write it in the caller's words."
    )
    facts: dict[Words, Annotated[list[Words], Field(min_length=1)]] = Field(
        default={},
        description="What the caller knows, by a tool's argument, a topic or a question. "
        "A list gives the next answer each time that it is asked for.",
    )
    keyed: list[str] = Field(default=[], description="The facts that are entered on the keypad.")
    model: str | None = Field(
        default=None,
        description="The entry of `models` that plays the caller. Left out, the facts are "
        "fixed answers and no model is used.",
    )
    agrees_to: list[Words] = Field(
        default=[],
        description="The caller agrees only to a read-back that has all of these words. "
        "Left out, fixed answers never agree, and a model decides for itself.",
    )
    agreement: Words = Field(default="Yes.", description="What the caller says to agree.")
    refusal: Words = Field(default="No.", description="What it says to any other read-back.")
    max_turns: Cap = Field(
        default=20, le=200, description="The script fails if the caller needs more turns."
    )


class ScriptFile(Section):
    name: str | None = Field(default=None, description="Left out, the file's name.")
    caller: str = Field(default="", description="The caller's number.")
    dialled: str = Field(default="", description="The number that was dialled.")
    transport: str = Field(default="test", description="The transport that the service is told.")
    outbound: bool = Field(default=False, description="Hooks are told that the gateway called.")
    parameters: dict[str, str] = Field(default={}, description="Per-call parameters.")
    now: Annotated[str, AfterValidator(_moment)] | None = Field(
        default=None,
        description="The call's date and time, such as 2027-03-02T09:30. "
        "Without an offset it is in the service's zone.",
    )
    stand_ins: dict[str, StandIn | Annotated[list[StandIn], Field(min_length=1)]] = Field(
        default={},
        description="Replace tools, by name. A list serves one call after another, "
        "and its last entry all the rest.",
    )
    transfer_outcome: TransferOutcome = Field(
        default="connected", description="How each transfer to a person ends."
    )
    not_hear: list[Words] = Field(default=[], description="Never heard in the whole call.")
    timeout: Duration = Field(default=120.0, description="The longest wait for one turn's answer.")
    turns: list[Turn] = Field(
        default=[], min_length=1, description="A first turn that says nothing is the greeting."
    )
    simulate: Simulation | None = Field(
        default=None, description="A caller who answers what is asked. It follows any `turns`."
    )
    expect: CallExpectations = Field(
        default_factory=CallExpectations, description="What must be true of the whole call."
    )
    judge_model: str | None = Field(
        default=None,
        description="The entry of `models` that judges. Left out, the service's own chat model.",
    )


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
