"""How `tests/NAME.yaml` is written."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from gateway.service.values import NamesAsMapping, Section
from subagents.durations import Duration


def _has_words(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("must have words in it")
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


class Turn(Section):
    say: Words | None = Field(default=None, description="What the caller says.")
    audio: str | None = Field(default=None, description="A recording, relative to this file.")
    press: str | None = Field(default=None, pattern=r"^[0-9*#A-D]+$", description="Keypad keys.")
    tools: Annotated[dict[str, Arguments], NamesAsMapping] = Field(
        default={}, description="Tools that must be called, each with some of its arguments."
    )
    not_tools: list[str] = Field(default=[], description="Tools that must not be called.")
    hear: list[Words] = Field(default=[], description="Each must be heard.")
    hear_any: list[Words] = Field(default=[], description="One of these must be heard.")
    not_hear: list[Words] = Field(default=[], description="None of these may be heard.")
    transfer: str | None = Field(default=None, description="The agent or person who takes over.")
    ends: bool | None = Field(default=None, description="Whether the agent hangs up.")

    @model_validator(mode="after")
    def _has_one_action(self) -> Self:
        if len([each for each in (self.say, self.audio, self.press) if each]) > 1:
            raise ValueError("must have only one of `say`, `audio` and `press`")
        return self

    @property
    def acts(self) -> bool:
        return bool(self.say or self.audio or self.press)


class ScriptFile(Section):
    name: str | None = Field(default=None, description="Left out, the file's name.")
    caller: str = Field(default="", description="The caller's number.")
    dialled: str = Field(default="", description="The number that was dialled.")
    parameters: dict[str, str] = Field(default={}, description="Per-call parameters.")
    stand_ins: dict[str, StandIn] = Field(default={}, description="Replace tools, by name.")
    not_hear: list[Words] = Field(default=[], description="Never heard in the whole call.")
    timeout: Duration = Field(default=120.0, description="The longest wait for one turn's answer.")
    turns: list[Turn] = Field(
        min_length=1, description="A first turn that says nothing is the greeting."
    )
